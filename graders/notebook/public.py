"""Checks one answer on its public cases, in the student's own Python."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal

from ..checks.messages import NOT_ANSWERED, examine, form_complaint
from ..checks.pictures import picture
from ..checks.plain import BLANK
from ..checks.question import Question, load_question
from .calls import Names, ask, set_up

FOLDER = Path(__file__).resolve().parents[2]  # the handout's
NOTES = "__notes__"  # where in a test's namespace `verify` leaves its note, for `grader.check`

Status = Literal["passed", "not right yet", "not answered yet"]


@dataclass(frozen=True)
class Handout:
    questions: dict[str, Question]
    given: Names
    supplied: dict[str, list[str]]


@dataclass(frozen=True)
class Note:
    status: Status
    text: str = ""
    picture: str = ""  # HTML


@cache
def handout() -> Handout:
    data = json.loads((Path(__file__).parents[1] / "public.json").read_text(encoding="utf-8"))
    questions = {question["id"]: load_question(question) for question in data["questions"]}
    return Handout(questions, set_up(data["setup"], FOLDER / "data"), data["supplied"])


def check(id: str, own: Names) -> Note:
    if id not in own:
        return Note("not answered yet")
    question = handout().questions[id]
    replies = [ask(case.call, handout().given, {id: own[id]}, own) for case in question.cases]
    if not question.public:
        value = replies[0].value
        if value == BLANK or (isinstance(value, str) and not value.strip()):
            return Note("not answered yet")
        if problem := form_complaint(question, replies[0]):
            return Note("not right yet", problem)
        return Note("passed", "Only the form was checked. The answer itself is graded later.")
    finding = examine(question, replies)
    if finding.message == NOT_ANSWERED:
        return Note("not answered yet")
    if finding.shown is not None:
        text = finding.message
        if unsound := [used for used in question.builds_on if check(used, own).status != "passed"]:
            text += f"\nIf this uses your {' or '.join(unsound)}, get that to pass first."
        return Note("not right yet", text, picture(question, finding.shown, replies))
    if question.is_value:
        return Note("passed", "The value was checked, and it is right.")
    return Note("passed", "Its values are right on the public cases. Grading tries more inputs.")


def verify(env: Names, id: str) -> None:
    """The body of each Otter test."""
    own, notes = env.get(NOTES, (env, {}))
    note = notes[id] = check(id, own)
    if note.status != "passed":
        raise AssertionError(note.text or NOT_ANSWERED)
