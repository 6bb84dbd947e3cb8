"""Finds the answer to a manual question: the cells in its part of the notebook that are new."""

import re
from collections.abc import Sequence
from dataclasses import replace

from graders.checks.text import shorten
from graders.intake.notebooks import SavedCell
from graders.intake.work import Work
from graders.marking.result import Result
from graders.marking.review import MAX_WRITTEN

from .model import OtterKey

BEGIN = "<!-- BEGIN QUESTION -->"
OTTERS_TEXT = re.compile(r"<!-- \w+ QUESTION -->|^grader\.\w+\(.*\)$", re.M)
PNG = re.compile(r"iVBOR[\w+/=]{1,4000000}", re.ASCII)


def with_manual_answers(result: Result, key: OtterKey, work: Work) -> Result:
    """If cells around a question were changed or deleted, its part grows to the next ones."""
    found, written, figures = _handout_cells_in(work.notebook, key), {}, {}
    given = {_words(cell.source) for cell in key.cells} | {()}
    for question in (each for each in key.questions if not each.check):
        first, last = min(question.shown, default=0), max(question.shown, default=0)
        start = max((theirs for ours, theirs in found.items() if ours <= first), default=0)
        after = (theirs for ours, theirs in found.items() if ours > last and theirs > start)
        part = work.notebook[start : min(after, default=len(work.notebook)) + 1]
        cells = [cell for cell in part if _words(cell.source) not in given]
        files = "\n".join(f"The answer may be in the file {path}." for path in work.documents)
        written[question.id] = shorten("\n\n".join(map(_shown, cells)) or files, MAX_WRITTEN)
        images = ("".join(cell.png.split()) for cell in cells)
        figures |= {question.id: png for png in images if PNG.fullmatch(png)}
    return replace(result, written=written, figures=figures, unplaced_files=work.documents)


def _shown(cell: SavedCell) -> str:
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
