"""Finds the answer to a manual question: the cells in its part of the notebook that are new."""

import re
from collections.abc import Sequence

from graders.intake.notebooks import SavedCell

from .model import OtterKey, OtterQuestion

BEGIN = "<!-- BEGIN QUESTION -->"
OTTERS_TEXT = re.compile(r"<!-- \w+ QUESTION -->|^grader\.\w+\(.*\)$", re.M)


def answer_cells(
    key: OtterKey, question: OtterQuestion, notebook: Sequence[SavedCell]
) -> list[SavedCell]:
    """If cells around the question were changed or deleted, its part grows to the next ones."""
    found = _handout_cells_in(notebook, key)
    first, last = min(question.shown, default=0), max(question.shown, default=0)
    start = max((theirs for ours, theirs in found.items() if ours <= first), default=0)
    after = (theirs for ours, theirs in found.items() if ours > last and theirs > start)
    given = {_words(cell.source) for cell in key.cells} | {()}
    part = notebook[start : min(after, default=len(notebook)) + 1]
    return [cell for cell in part if _words(cell.source) not in given]


def as_markdown(cell: SavedCell) -> str:
    text = OTTERS_TEXT.sub("", cell.source).strip()
    return f"```python\n{text}\n```\n\n{cell.output}".strip() if cell.type == "code" else text


def _handout_cells_in(notebook: Sequence[SavedCell], key: OtterKey) -> dict[int, int]:
    """Where the handout's cells are, by their text, and by Otter's marks if none is missing."""
    theirs = {_words(cell.source): at for at, cell in enumerate(notebook)}
    ours = [_words(cell.source) for cell in key.cells]
    found = {
        at: theirs[text] for at, text in enumerate(ours) if text in theirs and ours.count(text) == 1
    }
    our_marks = [at for at, cell in enumerate(key.cells) if BEGIN in cell.source]
    marks = [at for at, cell in enumerate(notebook) if BEGIN in cell.source]
    return (
        found | dict(zip(our_marks, marks, strict=True)) if len(marks) == len(our_marks) else found
    )


def _words(source: str) -> tuple[str, ...]:
    return tuple(OTTERS_TEXT.sub("", source).split())
