"""Finds the answer to a manual question: the cells in its part of the notebook that are new."""

import re
from collections.abc import Sequence
from dataclasses import replace
from textwrap import indent

from graders.checks.reply import Failure
from graders.checks.text import shorten
from graders.intake.notebooks import SavedCell
from graders.marking.result import Result
from graders.marking.review import MAX_WRITTEN
from graders.sandbox.session import Session

from .model import OtterKey, OtterQuestion

BEGIN, END = "<!-- BEGIN QUESTION -->", "<!-- END QUESTION -->"
OTTERS_TEXT = re.compile(r"<!-- \w+ QUESTION -->|^grader\.\w+\(.*\)$", re.M)
NOT_HERE = "No answer is written under this question. The submission also has:"
PNG = re.compile(r"iVBOR[\w+/=]{1,4000000}", re.ASCII)


def with_manual_answers(result: Result, key: OtterKey, session: Session) -> Result:
    """An answer is "", and so scores 0 without a person, only if it cannot be anywhere else."""
    manual = [question for question in key.questions if not question.check]
    if not manual:
        return result
    work, failed = session.work, {place.cell - 1: how for place, how in session.failures.items()}
    given = {_words(cell.source) for cell in key.cells} | {()}
    new = {at: cell for at, cell in enumerate(work.notebook) if _words(cell.source) not in given}
    found = _handout_cells_in(work.notebook, key)
    parts = {q.id: [at for at in _part(q, found, work.notebook) if at in new] for q in manual}
    prose = (at for at in new if new[at].type != "code")
    unplaced = [_shown(new[at]) for at in prose if not any(at in part for part in parts.values())]
    elsewhere = [*unplaced, *(f"The file {path}" for path in work.documents)]
    elsewhere = [NOT_HERE, *elsewhere] if elsewhere else []
    written, figures = {}, {}
    for id, part in parts.items():
        texts = [_shown(new[at], failed.get(at)) for at in part] or elsewhere
        written[id] = shorten("\n\n".join(texts), MAX_WRITTEN)
        for png in filter(PNG.fullmatch, ("".join(new[at].png.split()) for at in part)):
            figures[id] = png
    result = replace(result, written=written, figures=figures, unplaced_files=work.documents)
    return replace(result, unplaced_text=shorten("\n\n".join(unplaced), MAX_WRITTEN))


def _part(question: OtterQuestion, found: dict[int, int], notebook: Sequence[SavedCell]) -> range:
    """If the cells around a question were changed or deleted, its part grows to the next ones."""
    first, last = min(question.shown, default=0), max(question.shown, default=0)
    start = max((theirs for ours, theirs in found.items() if ours <= first), default=0)
    ends = [theirs for ours, theirs in found.items() if ours > last]
    ends += [at for at, cell in enumerate(notebook) if cell.source.startswith(END)]
    return range(start, min((at for at in ends if at > start), default=len(notebook)))


def _shown(cell: SavedCell, failure: Failure | None = None) -> str:
    """Below a code cell come its saved output, and any error that it gave in grading."""
    lines = [OTTERS_TEXT.sub("", cell.source).strip()]
    if cell.type == "code" and not cell.png:
        lines.append(indent(cell.output or "(none was saved)", "# Output: "))
    if failure:
        lines.append(indent(f"In grading, this cell failed: {failure}", "# "))
    return "\n".join(lines)


def _handout_cells_in(notebook: Sequence[SavedCell], key: OtterKey) -> dict[int, int]:
    """Where the handout's cells are, by their text, and by Otter's marks if none is missing."""
    theirs = {_words(cell.source): at for at, cell in enumerate(notebook)}
    ours = [_words(cell.source) for cell in key.cells]
    found = {
        at: theirs[text]
        for at, text in enumerate(ours)
        if text and text in theirs and ours.count(text) == 1
    }
    our_marks = [at for at, cell in enumerate(key.cells) if BEGIN in cell.source]
    marks = [at for at, cell in enumerate(notebook) if BEGIN in cell.source]
    if len(marks) == len(our_marks):
        found.update(zip(our_marks, marks, strict=True))
    return found


def _words(source: str) -> tuple[str, ...]:
    return tuple(OTTERS_TEXT.sub("", source).split())
