"""What a run of the grader found, as it is kept in the folder's `results.json`."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from graders.checks.key import Key
from graders.errors import UserError
from graders.marking.result import Outcome, Result

from .sites import Student

RESULTS = "results.json"
FORMAT = 1


@dataclass(frozen=True)
class Submission:
    """A student's latest attempt."""

    student: Student
    file: str  # as it appears in what the TA gave
    size: int = 0
    time: str = ""  # if the site says
    late: bool = False  # if the site says
    attempts: int = 1


@dataclass(frozen=True)
class Item:
    """What marking needs of a question. Its answers stay in the key."""

    id: str
    points: float
    written: bool = False
    rubric: str = ""


@dataclass(frozen=True)
class Run:
    assignment: str
    title: str
    questions: tuple[Item, ...]
    graded: tuple[tuple[Submission, Result], ...] = ()
    confinement: str = ""

    @property
    def points(self) -> float:
        return sum(question.points for question in self.questions)

    @property
    def autograded(self) -> list[Item]:
        return [question for question in self.questions if not question.written]


def empty_run(key: Key) -> Run:
    written = {question.id for question in key.written}
    items = (Item(q.id, q.points, q.id in written, q.rubric) for q in key.questions)
    return Run(key.name, key.title, tuple(items))


def dump_run(run: Run) -> str:
    return json.dumps({"format": FORMAT, **vars(run)}, default=vars)


def load_run(path: Path) -> Run:
    try:
        data = json.loads(path.read_bytes())
        if (version := data.pop("format")) != FORMAT:
            raise UserError(
                f"{path} is in format {version}, and this stat418 reads format {FORMAT}. "
                "Use the version that wrote it, or grade into a new folder."
            )
        questions = tuple(Item(**item) for item in data["questions"])
        graded = tuple((_submission(**sent), _result(**result)) for sent, result in data["graded"])
        return Run(**data | {"questions": questions, "graded": graded})
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        raise UserError(
            f"{path} is damaged, or is not from stat418. Grade into a new folder, "
            "with a copy of marks.csv in it."
        ) from error


def _submission(student: dict[str, str], **rest: Any) -> Submission:
    return Submission(Student(**student), **rest)


def _result(outcomes: list[Any], notes: list[str], flags: list[str], **rest: Any) -> Result:
    loaded = tuple(Outcome(**outcome) for outcome in outcomes)
    return Result(outcomes=loaded, notes=tuple(notes), flags=tuple(flags), **rest)
