"""What the class as a whole got right and wrong, so that the instructor knows what to reteach."""

import math
from array import array
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from statistics import correlation, fmean, median

from ..assignment import Assignment, Item
from ..grade import Doubt, Grade
from ..students import Student
from ..terminal import count, figure

BINS = 10
FEWEST_TO_CORRELATE = 5


@dataclass(frozen=True, slots=True)
class Row:
    """The little of a grade that is kept while the rest of the class passes through."""

    student: Student
    name: str
    page: str
    entry: str
    time: str
    is_late: bool
    penalty: float
    attempts: int
    autograded: float | None
    total: float | None
    status: str
    doubts: tuple[Doubt, ...]
    notes: tuple[str, ...]


@dataclass(frozen=True)
class Distribution:
    is_final: bool  # or else of the autograded points, while written answers wait for marks
    points: float
    mean: float
    median: float
    counts: list[int]  # of scores in each tenth of the points; full marks count in the last


@dataclass
class Answers:
    """The class's answers to one question, leaving out held work."""

    question: Item
    scores: "array[float]" = field(default_factory=lambda: array("f"))
    rest: "array[float]" = field(default_factory=lambda: array("f"))  # on the autograded others
    unmarked: int = 0
    blank: int = 0
    wrong: dict[str, list[Row]] = field(default_factory=lambda: defaultdict(list))  # by mistake

    @property
    def is_marked(self) -> bool:
        """Until every answer is marked, the scores are mostly the zeros of the blank ones."""
        return bool(self.scores) and not self.unmarked and self.question.points > 0

    @property
    def mean(self) -> float | None:
        """As a share of the points."""
        return fmean(self.scores) / self.question.points if self.is_marked else None

    @property
    def discrimination(self) -> float | None:
        """Against the score on the others. Against the total, the question would count twice."""
        varies = len(set(self.scores)) > 1 and len(set(self.rest)) > 1
        if not (self.is_marked and varies and len(self.scores) >= FEWEST_TO_CORRELATE):
            return None
        return correlation(self.scores, self.rest)

    @property
    def mistakes(self) -> list[tuple[str, list[Row]]]:
        """The commonest first, and last under "" those that no known mistake explains."""
        return sorted(self.wrong.items(), key=lambda pair: (not pair[0], -len(pair[1])))


class Tally:
    def __init__(self, assignment: Assignment, unused: Sequence[str] = ()) -> None:
        self.assignment = assignment
        self.unused = unused  # marks that count for nobody
        self.rows: list[Row] = []
        self.questions = [Answers(question) for question in assignment.questions]
        self.autograded: list[float] = []  # with any marks that override the autograder

    def add(self, grade: Grade) -> None:
        record, attempt, result = grade.record, grade.attempt, grade.result
        row = Row(
            student=record.student,
            name=record.name,
            page=record.page,
            entry=attempt.entry,
            time=attempt.time,
            is_late=grade.is_late,
            penalty=grade.penalty,
            attempts=grade.attempts,
            autograded=None if result.held else result.total,
            total=grade.total,
            status=grade.status,
            doubts=grade.doubts,
            notes=tuple(_notes(grade)),
        )
        self.rows.append(row)
        if result.held:
            return
        autograded = sum(line.score or 0 for line in grade.lines if not line.question.written)
        self.autograded.append(autograded)
        for line, answers in zip(grade.lines, self.questions, strict=True):
            if line.score is None:
                answers.unmarked += 1
            else:
                answers.scores.append(line.score)
                answers.rest.append(round(autograded - (line.score if line.outcome else 0), 2))
            if not line.outcome:
                answers.blank += not line.is_written_or_drawn
            elif line.outcome.verdict == "wrong":
                answers.wrong[line.outcome.mistake].append(row)
            else:
                answers.blank += line.outcome.verdict == "not answered"

    @property
    def autograded_points(self) -> float:
        return sum(question.points for question in self.assignment.autograded)

    def distribution(self) -> Distribution | None:
        is_final = not any(doubt.cause == "to mark" for row in self.rows for doubt in row.doubts)
        points = self.assignment.points if is_final else self.autograded_points
        totals = [row.total for row in self.rows if row.total is not None]
        if not ((scores := totals if is_final else self.autograded) and points):
            return None
        bins = Counter(min(math.floor(round(BINS * s / points, 6)), BINS - 1) for s in scores)
        counts = [bins[number] for number in range(BINS)]
        return Distribution(is_final, points, fmean(scores), median(scores), counts)

    def sentence(self) -> str:
        scores = [row.autograded for row in self.rows if row.autograded is not None]
        said = f"Graded {len(scores)} of {count(len(self.rows), 'submission')}"
        if scores:
            said += (
                f"; mean {fmean(scores):.1f} of {figure(self.autograded_points)} autograded points"
            )
        return f"{said}."


def _notes(grade: Grade) -> Iterator[str]:
    """What a TA should know of a grade that is not in doubt."""
    attempt = grade.attempt
    if attempt.borrowed:
        names = ", ".join(file.name for file in attempt.files or ()) or "nothing"
        yield f"the last upload had no notebook ({names}), so the one before it counts"
    if attempt.files is None:
        yield from grade.result.flags
    for line in grade.lines:
        if line.is_marked and line.outcome and (line.score or 0) < line.outcome.score:
            scores = (
                f"{figure(line.score or 0)}, and the autograder gives {figure(line.outcome.score)}"
            )
            yield f"{line.question.id} is marked {scores}"
