"""Checks one answer on its public cases, in the student's own Python."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

from ..checks.feedback.messages import CHANGES_ARGUMENT, examine, picture
from ..checks.model.key import Key, load_key
from ..checks.model.question import Question, by_case, calls_of
from ..checks.reply import BLANK, Reply
from ..checks.source.barred import barred_call
from ..notebook.calls import Names, ask, set_up
from .second_look import program_of, second_look

FOLDER = Path(__file__).resolve().parents[2]  # the handout's

Status = Literal["passed", "not right yet", "not answered yet"]


@dataclass(frozen=True)
class Note:
    status: Status
    text: str = ""
    picture: str = ""  # HTML


@cache
def handout() -> Key:
    """The key without its secrets."""
    return load_key((Path(__file__).parents[1] / "public.json").read_text(encoding="utf-8"))


@cache
def given() -> Names:
    return set_up(handout().setup, FOLDER / "data")


def check(id: str, own: Names) -> Note:
    """With all that can be said of a wrong answer. `status` is quicker."""
    question = handout().question(id)
    replies = _replies(question, own)
    note = note_on(question, replies)
    if said := barred_call(program_of(handout(), own), question, handout().setup):
        return Note("not right yet", said)
    if note.status != "not right yet" or not question.public:
        return note
    finding = second_look(handout(), question, examine(question, replies), replies, own, given())
    text = finding.message
    if unsound := [used for used in question.builds_on if status(used, own) != "passed"]:
        text += f"\nIf this uses your {' or '.join(unsound)}, get that to pass first."
    return Note(note.status, text, note.picture)


def status(id: str, own: Names) -> Status:
    question = handout().question(id)
    return note_on(question, _replies(question, own)).status


def note_on(question: Question, replies: list[Reply]) -> Note:
    """What the replies to a question's public cases show, or to its name if it has none."""
    if not question.public:
        value = replies[0].value
        if value == BLANK.value or (isinstance(value, str) and not value.strip()):
            return Note("not answered yet")
        if complaint := question.kind.form_complaint(value):
            return Note("not right yet", complaint)
        return Note("passed", "Only the form was checked. The answer itself is graded later.")
    finding = examine(question, replies)
    if finding.blank:
        return Note("not answered yet")
    if not finding.right:
        return Note("not right yet", finding.message, picture(question, finding, replies))
    if question.kind.marked_by_hand:
        return Note("passed", "It draws a figure, which a person will mark.")
    if question.is_value:
        return Note("passed", "The value was checked, and it is right.")
    said = "Its values are right on the public cases. Grading tries more inputs."
    changes = any(reply.changed_argument for reply in replies)
    return Note("passed", f"{said}\n{CHANGES_ARGUMENT}" if changes else said)


def verify(env: Names, id: str) -> None:
    """The body of each test in `tests/`, for Otter's own `Notebook` and `otter check`."""
    note = check(id, env)
    if note.status != "passed":
        raise AssertionError(note.text or "Not answered yet.")


def _replies(question: Question, own: Names) -> list[Reply]:
    if question.id not in own:
        return [BLANK] * len(question.cases)
    answer = {question.id: own[question.id]}
    watch = not question.is_value
    calls = calls_of(question.cases)
    replies = (ask(call, given(), answer, own, watch_arguments=watch) for call in calls)
    return by_case(question.cases, replies)
