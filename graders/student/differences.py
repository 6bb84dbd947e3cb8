"""Says why the kernel's answer is not what grading will get by running the notebook from the top.

It compares two lists of statements: those that gave the answer its value in this kernel, and
those that the answer depends on in the notebook.
"""

import ast
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ..checks.model.question import Question
from ..checks.source.program import Program, Statement
from ..checks.text import shorten
from ..intake.work import Work
from ..notebook.supplied import needed, normal
from .history import history, program_of_cells
from .packing import own_modules
from .public import FOLDER, handout

RUN_FROM_THERE = "Run the cells from that one down to this check again."


class Difference(NamedTuple):
    text: str
    stops_check: bool = True  # true if the kernel's answer says nothing about the grade


class Step(NamedTuple):
    """A statement, with what is needed to compare it and to quote it."""

    statement: Statement
    meaning: str  # the same for statements that differ only in comments and layout
    line: str  # its first
    cell: str  # the whole text


Steps = Sequence[Step]


def difference(question: Question, notebook: Work | None, passes: bool) -> Difference | None:
    """`notebook` is None if no file is up to date. `passes` is about the kernel's answer."""
    key, kernel = handout(), history()
    later = key.questions[key.questions.index(question) + 1 :]
    needed_names = {name for each in key.foundations({question.id}) for name in each.names}
    if any(needed_names.intersection(other.names) for other in later):
        return None  # a later question changes a variable that this one uses
    is_answered = kernel.answering_cell(question.id) is not None
    if not is_answered and (question.updates or not notebook):
        return None
    now = program_of_cells(dict(needed(notebook.cells, key)) if notebook else kernel.started)
    written, ran = _steps(now), _steps(program_of_cells(kernel.completed))
    if notebook and question.is_value:
        graded = _used(question.names, written)
    else:  # `behind` takes the last version of each answer, wherever it is
        behind = {each.start for each in now.behind(question.id)}
        graded = [step for step in written if step.statement.start in behind]
    used = _used(question.names if is_answered else (), ran)
    # `unused` are steps that only grading would use, and `extra` those that only the kernel did.
    unused, extra = _without(graded, used), _without(used, graded)
    own = [step for step in graded if not step.statement.binds.isdisjoint(question.names)]
    # A cell may be so broken that it no longer seems to set the answer.
    suspects = own or [step for step in written if question.id in step.statement.reads]
    if failed := next((s for s in [*unused, *suspects] if normal(s.cell) in kernel.errors), None):
        said = _failed(failed, kernel.errors[normal(failed.cell)], written)
        return Difference(said, failed in unused or not own)

    code = "\n".join(step.cell for step in used)
    if edited := next(filter(kernel.is_edited_since_import, own_modules(code, FOLDER)), None):
        return Difference(
            f"You have changed {edited.name}, but Python still uses the version that it imported. "
            "Restart the kernel, run the cells from the top, and check again."
        )

    present = {step.meaning: step for step in written} if notebook else {}
    only_order = not _without(unused, ran) and all(step.meaning in present for step in extra)
    if passes and not question.is_value and only_order and not set(own).intersection(unused):
        return None  # grading also tries a function with the names that the notebook ends with
    if unused or extra:
        return _first_mismatch(unused, extra, graded, own, present)
    earlier = own and _same_name(own[-1], [s for s in written if s.cell != own[-1].cell])
    if notebook and earlier and not question.updates and not (passes and question.public):
        return _set_again(earlier, own[-1])
    return None


def _first_mismatch(
    unused: Steps, extra: Steps, graded: Steps, own: Steps, present: Mapping[str, Step]
) -> Difference | None:
    """Only grading will use the `unused` steps, and only the kernel used the `extra` ones.

    `own` are those of the `graded` steps that set the answer. `present` has all of the notebook's
    by their meaning, and is empty if no file is up to date.
    """
    if unused:
        step, other = unused[-1], _same_name(unused[-1], extra)
        if other and (in_file := present.get(other.meaning)):
            is_second = in_file.statement.start > step.statement.start
            return _overwritten(step, in_file) if is_second else _set_again(in_file, step)
        if other and not present and other.statement.start > step.statement.start:
            return None  # with no file, a cell that was edited and run again looks like this
        is_below = own and step.statement.start.cell > own[-1].statement.start.cell
        return _further_down(step) if is_below and not other else _to_run(step)
    step = extra[-1]
    is_gone = present and step.meaning not in present
    if other := _same_name(step, graded):
        return _to_run(other) if is_gone else _overwritten(other, step)
    if is_gone:
        return _gone(step)
    return _further_down(step) if present else None


def _failed(step: Step, error: str, written: Steps) -> str:
    said = f"The cell that begins {_begins(step)} failed when you last ran it:\n    {error}\n"
    missing = set(re.findall(r"name '(\w+)' is not defined", error))
    below = (each for each in written if each.statement.start > step.statement.start)
    if later := next((each for each in below if each.statement.binds & missing), None):
        return said + _further_down(later).text
    return f"{said}Fix that cell, run it, and check again."


def _to_run(step: Step) -> Difference:
    return Difference(
        f"This check would use an old result, because the cell that begins {_begins(step)} is new "
        f"or has changed. {RUN_FROM_THERE}"
    )


def _gone(step: Step) -> Difference:
    return Difference(
        f"Your answer needs a line that is no longer in the notebook:\n    {step.line}\n"
        "Python still remembers it, but grading will not. Put it back, and check again."
    )


def _further_down(step: Step) -> Difference:
    return Difference(
        f"Your answer needs this line, which is further down the notebook:\n    {step.line}\n"
        "Move it above your answer. Then run both cells, and check again."
    )


def _overwritten(first: Step, second: Step) -> Difference:
    return Difference(
        f"{_name(first, second)} was overwritten by this line:\n    {second.line}\n"
        "So it cannot be checked now, although grading may still accept it. Use another name in "
        f"that line, and go to the cell that begins {_begins(first)}. {RUN_FROM_THERE}"
    )


def _set_again(first: Step, second: Step) -> Difference:
    return Difference(
        f"{_name(first, second)} is set in two places, and the second overwrites the first:\n"
        f"    {first.line}\n    {second.line}\n"
        "The check and the grade may not use the same one. Keep only the one that you want graded, "
        "run its cell, and check again.",
        stops_check=False,
    )


def _steps(program: Program) -> list[Step]:
    def meaning(each: Statement) -> str:
        if isinstance(each.node, ast.Import | ast.ImportFrom):  # there are many ways to write one
            return f"import {sorted(each.binds)}"
        return ast.dump(each.node) if each.node else program.source(each)

    return [
        Step(each, meaning(each), shorten(program.source(each).partition("\n")[0], 100), cell)
        for number, cell in program.cells.items()
        for each in program.statements(number)
    ]


def _used(names: Sequence[str], ran: Steps) -> list[Step]:
    """The steps that gave the names their values. A function reads names when it is called."""
    found: set[tuple[int, int]] = set()
    waiting = [(name, len(ran)) for name in names]
    while waiting:
        name, when = waiting.pop()
        at = next((n for n in reversed(range(when)) if name in ran[n].statement.binds), None)
        if at is not None:
            reads_at = when if ran[at].statement.is_definition else at
            if (at, reads_at) not in found:
                found.add((at, reads_at))
                waiting += [(read, reads_at) for read in ran[at].statement.reads]
    return [ran[at] for at in sorted({at for at, _ in found})]


def _without(steps: Steps, others: Steps) -> list[Step]:
    meanings = {step.meaning for step in others}
    return [step for step in steps if step.meaning not in meanings]


def _same_name(step: Step, others: Steps) -> Step | None:
    """The last of the others that sets one of the same names."""
    return next((s for s in reversed(others) if s.statement.binds & step.statement.binds), None)


def _name(first: Step, second: Step) -> str:
    return f"`{min(first.statement.binds & second.statement.binds)}`"


def _begins(step: Step) -> str:
    """The first line of its cell, by which a student can find that cell."""
    return f"`{shorten(step.cell.strip().splitlines()[0], 50)}`"
