"""Says what a notebook's failed statements mean, to the student and to the TA."""

import re
import subprocess
import sys
from collections.abc import Iterable, Mapping, Sequence

from graders.checks.key import Key
from graders.checks.reply import BLANK, Failure, Reply
from graders.checks.text import shorten
from graders.errors import Held
from graders.intake.work import Cells, Work, defines
from graders.marking.result import Outcome
from graders.notebook.cells import Place

Failures = Mapping[Place, Failure]
Replies = Mapping[str, Sequence[Reply]]

SYNTAX_ERRORS = {"SyntaxError", "IndentationError", "TabError"}
# Errors that the student's own machine may not have given.
OF_THE_GRADER = {
    "ModuleNotFoundError",
    "ImportError",
    "OSError",
    "PermissionError",
    "FileNotFoundError",
    "",  # it had to be stopped
}
MAX_NOTES = 20
MAX_WRITTEN = 20_000  # characters


def written_answers(key: Key, work: Work, replies: Replies) -> dict[str, str]:
    values = {question.id: replies[question.id][0].value for question in key.written}
    return {
        id: shorten(value.strip(), MAX_WRITTEN) if isinstance(value, str) else ""
        for id, value in values.items()
    }


def review(
    key: Key,
    work: Work,
    cells: Cells,
    failed: Failures,
    replies: Replies,
    outcomes: Sequence[Outcome],
) -> tuple[tuple[str, ...], list[str]]:
    """Notes for the student, and flags for the TA."""
    hold_newer_syntax(failed, cells)
    found = list(work.flags)
    for id in (question.id for question in key.written):
        (reply,) = replies[id]
        missing = reply.value == BLANK.value and not why_undefined(id, failed, cells)
        if not missing and not isinstance(reply.value, str):
            found.append(f"The cell of {id} gives no text: read the answer in the notebook")
    if wrong := [outcome.id for outcome in outcomes if outcome.verdict == "wrong"]:
        errors = [reply.error for id in wrong for reply in replies[id] if reply.failure]
        found += flags(failed, errors, cells)
    return notes(failed, cells), found


def notes(failures: Failures, cells: Cells) -> tuple[str, ...]:
    return tuple(
        _describe(cell, failures[cell, n], cells) for cell, n in sorted(failures)[:MAX_NOTES]
    )


def why_undefined(id: str, failures: Failures, cells: Cells) -> str:
    """The failures in the last cell that tries to define the answer."""
    for cell in sorted({cell for cell, _ in failures}, reverse=True):
        if id in defines(cells.get(cell, "")):
            there = {place: reply for place, reply in failures.items() if place[0] == cell}
            return "\n".join([f"{id} was never defined.", *notes(there, cells)])
    return ""


def flags(failures: Failures, errors: Iterable[str], cells: Cells) -> list[str]:
    """Reasons to doubt that the points a submission lost are the student's doing."""
    found = [
        f"Cell {cell} needs {name}, which is defined further down"
        for (cell, _), reply in sorted(failures.items())[:MAX_NOTES]
        if (name := _defined_below(cell, reply, cells))
    ]
    if doubtful := OF_THE_GRADER & {*errors, *(reply.error for reply in failures.values())}:
        causes = ", ".join(sorted(error or "stopped" for error in doubtful))
        found.append(f"It lost points, and met a limit or lacked a library or file ({causes})")
    return found


def hold_newer_syntax(failures: Failures, cells: Cells) -> None:
    """Ruff's parser knows the grammar of later Pythons, and which version added what."""
    ours = "{}.{}".format(*sys.version_info)
    broken = sorted({cell for (cell, _), reply in failures.items() if reply.error in SYNTAX_ERRORS})
    for cell in broken[:MAX_NOTES]:
        from ruff import find_ruff_bin

        command = [find_ruff_bin(), "check", "--isolated", "--no-cache", "--select=E9"]
        command += ["--output-format=concise", f"--target-version=py{ours.replace('.', '')}", "-"]
        source = cells.get(cell, "").encode(errors="replace")
        said = subprocess.run(command, input=source, capture_output=True, timeout=60).stdout
        if added := re.search(rb"syntax was added in Python (3\.\d+)", said):
            theirs = added[1].decode()
            raise Held(f"cell {cell} has syntax from Python {theirs}, and the grader runs {ours}")


def _describe(cell: int, reply: Failure, cells: Cells) -> str:
    # Jupyter does not show a cell's number, so its first line helps to find it.
    first_line = shorten(cells.get(cell, "").strip().partition("\n")[0], 50)
    where = f"cell {cell}, which begins `{first_line}`,"
    if reply.stopped:
        return f"In {where} a statement was left out: {reply}."
    text = f"In {where} Python raised {reply}"
    if name := _defined_below(cell, reply, cells):
        text += f"\n{name} is defined further down, and grading runs the notebook from the top."
    return text


def _defined_below(cell: int, reply: Failure, cells: Cells) -> str:
    missing = re.match(r"name '(\w+)' is not defined", reply.message)
    name = missing[1] if missing else ""
    where = (
        number for number, code in cells.items() if name and name in code and name in defines(code)
    )
    return name if next(where, 0) > cell else ""
