"""Checks one answer on its public cases, in the student's own Python."""

from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Literal

from ..checks.feedback.messages import CHANGES_ARGUMENT, examine, picture
from ..checks.model.key import Key, load_key
from ..checks.model.question import Question, by_case, calls_of
from ..checks.reply import BLANK, Reply
from ..checks.source.barred import barred_call
from ..checks.text import listed, shorten
from ..checks.values import show
from ..intake.work import Work
from ..intake.written import read_prose
from ..notebook.calls import Names, ask, set_up
from .second_look import program_of, second_look

FOLDER = Path(__file__).resolve().parents[2]  # the handout's
GRADED_LATER = "This check does not say whether it is right. It is graded after you submit."
CHANGED_LATER = (
    "A later question changes this variable. If you have run that cell, restart the kernel and run "
    "only the cells down to this check."
)
QUOTED = 70  # characters of a written answer

Status = Literal["passed", "answer recorded", "not right yet", "not answered yet", "not checked"]


@dataclass(frozen=True)
class Note:
    status: Status
    text: str = ""
    picture: str = ""  # HTML
    quote: str = ""  # of a wrong answer, the part of the text that is not a hint
    warning: str = ""  # what the student must read first, whatever the status

    @property
    def is_accepted(self) -> bool:
        return self.status in ("passed", "answer recorded")


@cache
def handout() -> Key:
    """The key without its secrets."""
    return load_key((Path(__file__).parents[1] / "public.json").read_text(encoding="utf-8"))


@cache
def given() -> Names:
    return set_up(handout().setup, FOLDER / "data")


def check(id: str, own: Names) -> Note:
    """With all that can be said of a wrong answer. `quick_check` gives no line to fix."""
    question = handout().question(id)
    replies = _replies(question, own)
    note = note_on(question, replies)
    if said := barred_call(program_of(handout(), own), question, handout().setup):
        return Note("not right yet", said)
    if note.status != "not right yet" or not question.public:
        return note
    if question.is_changed_later(handout().questions):
        return replace(note, text=f"{note.text}\n{CHANGED_LATER}")
    names = _seen_by_cases(question, own)
    finding = second_look(handout(), question, examine(question, replies), replies, own, names)
    return replace(note, text=finding.message)


def quick_check(id: str, own: Names) -> Note:
    question = handout().question(id)
    return note_on(question, _replies(question, own))


def note_on(question: Question, replies: list[Reply]) -> Note:
    """What the replies to a question's public cases show, or to its name if it has none."""
    if not question.public:
        values = [reply.value for reply in replies]
        if all(x == BLANK.value or (isinstance(x, str) and not x.strip()) for x in values):
            return Note("not answered yet")
        for name, value in zip(question.names, values, strict=True):
            if complaint := question.kind.form_complaint(value):
                return Note("not right yet", f"`{name}`: " * (len(values) > 1) + complaint)
        read = listed(show(question.kind.read(x) if question.options else x) for x in values)
        said = f"Your answer is {read}."
        if question.is_random_value:
            said += " Grading runs your simulation again, so do not type in its result."
        return Note("answer recorded", f"{said} {GRADED_LATER}")
    finding = examine(question, replies)
    if finding.blank:
        return Note("not answered yet")
    if not finding.right:
        drawing = picture(question, finding, replies)
        return Note("not right yet", finding.message, drawing, finding.quote)
    if question.kind.marked_by_hand:
        return Note("answer recorded", "Your code draws a figure. A TA grades it after you submit.")
    if question.is_random_value:
        return Note("passed", "This value is plausible. Grading runs your simulation more times.")
    if question.is_value:
        return Note("passed", "This value is right.")
    said = "It passes the test cases of this check. Grading will also try other inputs."
    changes = any(reply.changed_argument for reply in replies)
    return Note("passed", f"{said}\n{CHANGES_ARGUMENT}" if changes else said)


def note_on_writing(id: str, work: Work, value: object) -> Note:
    """`value` is what running the notebook gave the answer's name."""
    prose = read_prose(handout(), work, {id: value})
    if text := shorten(" ".join(prose.answer(id).split()), QUOTED):
        return Note("answer recorded", f"A TA grades it after you submit. You wrote: {text}")
    said = (
        "Write your answer between the triple quotes and run that cell. Or write it in a Markdown "
        "cell right below the question, and save the notebook."
    )
    return Note("not answered yet", said)


def is_written(question: Question) -> bool:
    return question.kind.marked_by_hand and question.is_value


def label(question: Question) -> str:
    return f"Question {question.number} ({question.id})"


def verify(env: Names, id: str) -> None:
    """The body of each test in `tests/`, for Otter's own `Notebook` and `otter check`."""
    if not (note := check(id, env)).is_accepted:
        raise AssertionError(note.text or "Not answered yet.")


def _replies(question: Question, own: Names) -> list[Reply]:
    answer = {name: own[name] for name in question.names if name in own}
    names, watch = _seen_by_cases(question, own), not question.is_value
    replies = (
        ask(call, names, answer, own, watch_arguments=watch)
        if (call in answer if question.is_value else answer)
        else BLANK
        for call in calls_of(question.cases)
    )
    return by_case(question.cases, replies)


def _seen_by_cases(question: Question, own: Names) -> Names:
    """The set-up's names, and the student's earlier answers."""
    earlier = (name for id in question.builds_on for name in handout().question(id).names)
    return given() | {name: own[name] for name in earlier if name in own}
