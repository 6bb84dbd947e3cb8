"""Words the card that the last cell ends with."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace

from ..checks.compare.plain import plain
from ..checks.model.question import Question
from ..checks.text import listed
from ..checks.values import show
from ..notebook.calls import Names
from .cards import Section
from .grading import grading
from .portable import as_grading_allows
from .public import GRADED_LATER, Note, handout, label
from .rehearsal import Rehearsal

MOST_FAILURES = 5


def notes(rehearsal: Rehearsal, names: Names) -> dict[str, Note]:
    """What the card says of each answer."""
    return {each.id: _note(each, rehearsal, names) for each in handout().questions}


def contents(rehearsal: Rehearsal, notes: Mapping[str, Note]) -> tuple[str, list[Section]]:
    """What is left to do, and the sections. A cause comes before the answers that inherit it."""
    labels = {each.id: label(each) for each in handout().questions}

    def having(status: str) -> list[str]:
        return [id for id, note in notes.items() if note.status == status and not note.warning]

    wrong, blank = having("not right yet"), having("not answered yet")
    uses = {id: rehearsal.session.program.uses(id).intersection(wrong + blank) for id in wrong}
    # Two answers that use each other are both causes.
    heirs = [id for id in wrong if any(id not in uses.get(used, ()) for used in uses[id])]
    causes = [id for id in wrong if id not in heirs]
    warned = [id for id, note in notes.items() if note.warning]
    passed = having("passed")
    said = {id: note.warning or note.text.removesuffix(GRADED_LATER) for id, note in notes.items()}
    said |= {id: f"It uses {_numbers(uses[id])}." for id in heirs} | dict.fromkeys(blank, "")

    def section(heading: str, ids: list[str], text: str = "") -> list[Section]:
        return [Section(heading, text, [(labels[id], said[id]) for id in ids])] * bool(ids)

    once = "Fix that answer first, and then check these again. A mistake loses points only once."
    not_a_grade = f"{_numbers(passed)}. This is not your grade: grading also tries other inputs."
    tasks = {"fix": causes, "answer": blank, "look at": warned}
    return "; ".join(f"{verb} {_numbers(ids)}" for verb, ids in tasks.items() if ids), [
        *section("Not right yet", causes),
        *section("Not answered yet", blank),
        *section("Not right yet, and they use an answer listed above", heirs, once),
        *section("Different when the notebook runs from the top", warned),
        *_failures(rehearsal, told="\n".join(said.values())),
        *[Section("Passed their checks", not_a_grade)] * bool(passed),
        *section("Recorded, and graded after you submit", having("answer recorded")),
    ]


def _numbers(ids: Iterable[str]) -> str:
    """Such as "Questions 2, 3 and 7"."""
    numbers = sorted(handout().question(id).number for id in ids)
    return f"Question{'s' * (len(numbers) > 1)} {listed(map(str, numbers))}" if numbers else ""


def _note(question: Question, rehearsal: Rehearsal, names: Names) -> Note:
    id, found = question.id, rehearsal.found
    # The rehearsal had the student's own Python and libraries.
    note = as_grading_allows(question, rehearsal.notes[id], rehearsal.session.program, names)
    if note.status != "answer recorded" or question.kind.marked_by_hand:
        return note
    # No check can tell which of two values is the right one, so the student must choose.
    graded = show(found.replies[id][0].value)
    if id in found.in_own_cell:
        first = show(found.in_own_cell[id][0].value)
        said = f"It is {first} in its own cell, but a later cell changes it to {graded}. Keep only "
        return replace(note, warning=f"{said}the one that you want graded.")
    is_steady = question.kind.one_right_value and not question.is_changed_later(handout().questions)
    if is_steady and names.get(id, ...) is not ... and (last := show(plain(names[id]))) != graded:
        said = f"It was {last} when you last ran it, but from the top it is {graded}. Grading uses "
        return replace(note, warning=f"{said}{graded}. If you agree, run its cell again.")
    return note


def _failures(rehearsal: Rehearsal, told: str) -> Iterator[Section]:
    """The statements that failed, apart from those that the `told` text has."""
    session, failures = rehearsal.session, rehearsal.failures
    texts = [failed.describe() for failed in failures.all]
    if untold := [text for text in texts if text not in told]:
        more = [f"And {len(untold) - MOST_FAILURES} more."] * (len(untold) > MOST_FAILURES)
        details = [("", text) for text in [*untold[:MOST_FAILURES], *more]]
        yield Section("Code that failed", "It loses no points unless an answer needs it.", details)
    full, ours = grading().limits, session.limits
    if (session.skipped or session.stopped) and ours != full:
        yield Section(
            "About the time limit",
            f"To be quick, this cell stops code after {ours.cell_seconds:g} s. Grading allows "
            f"{full.cell_seconds:g} s for a cell and {full.call_seconds:g} s for a call, so code "
            "that is slow but not endless may finish there.",
        )
