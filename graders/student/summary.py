"""Words the card that the last cell ends with."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import NamedTuple

from ..checks.compare.plain import plain
from ..checks.model.question import Question
from ..checks.source.barred import barred_call
from ..checks.text import listed
from ..checks.values import show
from ..notebook.calls import Names
from ..sandbox.failures import Failures
from ..sandbox.public_replies import PublicReplies
from ..sandbox.session import Session
from . import public
from .cards import Section
from .grading import grading
from .portable import as_grading_allows
from .public import GRADED_LATER, Note, handout, label

MOST_FAILURES = 5


class Summary(NamedTuple):
    to_do: str  # before submitting; "" if there is nothing
    sections: list[Section]
    notes: Mapping[str, Note] = {}  # on each answer

    def card(self, file: str, *more: Section) -> Section:
        """`file` is the zip, and `more` goes at the end."""
        parts = [*self.sections, *more]
        if self.to_do:
            again = f"Then run this cell again. If you are out of time, upload {file} as it is."
            return Section(f"Before you submit: {self.to_do}", again, parts)
        again = "If you change anything, run this cell again and submit the new zip."
        return Section(f"Now upload {file} to your course site", again, parts)


def summary_of(session: Session, found: PublicReplies, names: Names) -> Summary:
    """From a trial run, and the kernel's `names`. A cause comes before the answers that use it."""
    notes = {each.id: _note(each, session, found, names) for each in handout().questions}

    def having(status: str) -> list[str]:
        return [id for id, note in notes.items() if note.status == status and not note.warning]

    wrong, blank = having("not right yet"), having("not answered yet")
    uses = {id: session.program.uses(id).intersection(wrong + blank) for id in wrong}
    # Two answers that use each other are both causes.
    dependent = [id for id in wrong if any(id not in uses.get(used, ()) for used in uses[id])]
    causes = [id for id in wrong if id not in dependent]
    warned = [id for id, note in notes.items() if note.warning]
    passed = having("passed")
    said = {id: note.warning or note.text.removesuffix(GRADED_LATER) for id, note in notes.items()}
    said |= {id: f"It uses {_numbers(uses[id])}." for id in dependent} | dict.fromkeys(blank, "")

    def section(heading: str, ids: list[str], text: str = "") -> list[Section]:
        parts = [Section(label(handout().question(id)), said[id]) for id in ids]
        return [Section(heading, text, parts)] * bool(ids)

    once = "Fix that answer first, and then check these again. A mistake loses points only once."
    not_a_grade = f"{_numbers(passed)}. This is not your grade: grading also tries other inputs."
    tasks = {"fix": causes, "answer": blank, "look at": warned}
    to_do = "; ".join(f"{verb} {_numbers(ids)}" for verb, ids in tasks.items() if ids)
    sections = [
        *section("Not right yet", causes),
        *section("Not answered yet", blank),
        *section("Not right yet, and they use an answer listed above", dependent, once),
        *section("Different when the notebook runs from the top", warned),
        *_failures(session, told="\n".join(said.values())),
        *[Section("Passed their checks", not_a_grade)] * bool(passed),
        *section("Recorded, and graded after you submit", having("answer recorded")),
    ]
    return Summary(to_do, sections, notes)


def _numbers(ids: Iterable[str]) -> str:
    """Such as "Questions 2, 3 and 7"."""
    numbers = sorted(handout().question(id).number for id in ids)
    return f"Question{'s' * (len(numbers) > 1)} {listed(map(str, numbers))}" if numbers else ""


def _note(question: Question, session: Session, found: PublicReplies, names: Names) -> Note:
    id, replies = question.id, found.replies[question.id]
    if public.is_written(question):
        return public.note_on_writing(id, session.work, replies[0].value)
    if barred := barred_call(session.program, question, handout().setup):
        return Note("not right yet", barred)
    note = public.note_on(question, replies)
    if note.status == "not answered yet" and (why := Failures(session).why_undefined(id)):
        return Note("not right yet", why)
    # The trial run had the student's own Python and libraries.
    note = as_grading_allows(question, note, session.program, names)
    if note.status != "answer recorded" or question.kind.marked_by_hand:
        return note
    # No check can tell which of two values is the right one, so the student must choose.
    graded = show(replies[0].value)
    if id in found.in_own_cell:
        first = show(found.in_own_cell[id][0].value)
        said = f"It is {first} in its own cell, but a later cell changes it to {graded}. Keep only "
        return replace(note, warning=f"{said}the one that you want graded.")
    is_steady = question.kind.one_right_value and not question.is_changed_later(handout().questions)
    if is_steady and names.get(id, ...) is not ... and (last := show(plain(names[id]))) != graded:
        said = f"It was {last} when you last ran it, but from the top it is {graded}. Grading uses "
        return replace(note, warning=f"{said}{graded}. If you agree, run its cell again.")
    return note


def _failures(session: Session, told: str) -> Iterator[Section]:
    """The statements that failed, apart from those that the `told` text has."""
    texts = [failed.describe() for failed in Failures(session).all]
    if untold := [text for text in texts if text not in told]:
        more = [f"And {len(untold) - MOST_FAILURES} more."] * (len(untold) > MOST_FAILURES)
        parts = [Section("", text) for text in [*untold[:MOST_FAILURES], *more]]
        yield Section("Code that failed", "It loses no points unless an answer needs it.", parts)
    full, ours = grading().limits, session.limits
    if (session.skipped or session.stopped) and ours != full:
        yield Section(
            "About the time limit",
            f"To be quick, this cell stops code after {ours.cell_seconds:g} s. Grading allows "
            f"{full.cell_seconds:g} s for a cell and {full.call_seconds:g} s for a call, so code "
            "that is slow but not endless may finish there.",
        )
