"""One student's grade: a result, with a person's marks and the term's policy on top of it."""

from dataclasses import dataclass
from typing import Literal

from graders.marking.result import Outcome, Result

from .assignment import Item
from .marks import Mark, SavedComment
from .policy import Adjustment
from .students import Attempt, Record, Student

# Why a grade is withheld. The first three wait for a decision, and the last for ordinary marking.
Cause = Literal["held", "review", "changed", "to mark"]


@dataclass(frozen=True, slots=True)
class Doubt:
    cause: Cause
    subject: str  # of the mark that settles it: a question's id, TOTAL or REVIEW
    reason: str
    version: str  # that such a mark must have


@dataclass(frozen=True, slots=True)
class Line:
    """One student's answer to one question."""

    question: Item
    outcome: Outcome | None  # if the autograder judges it
    answer: str  # if it is written
    figure: str  # if it is drawn: a PNG, in base 64
    mark: Mark | None  # only if it was given to this answer
    comments: tuple[SavedComment, ...]
    score: float | None  # None until a person has marked it
    lifted: bool  # by the mark that everyone was given

    @property
    def is_written_or_drawn(self) -> bool:
        return bool(self.answer or self.figure)

    @property
    def is_marked(self) -> bool:
        return bool(self.mark and self.mark.points is not None)

    @property
    def is_simply_right(self) -> bool:
        """Whether there is nothing more to say of it."""
        outcome = self.outcome
        return bool(outcome and outcome.verdict == "right" and not (outcome.message or self.mark))

    @property
    def lost_points(self) -> bool:
        return self.score is not None and self.score < self.question.points


@dataclass(frozen=True, slots=True)
class Grade:
    record: Record
    attempt: Attempt  # the one that counts
    result: Result
    lines: tuple[Line, ...]
    overall: Mark | None  # only if it was given to this work
    due: str
    is_extended: bool
    days_late: int
    penalty: float
    adjustment: Adjustment | None
    so_far: float  # the total, counting what has no score yet as 0
    reviews: tuple[str, ...]  # the reasons for review, settled or not
    doubts: tuple[Doubt, ...]  # those that are not settled

    @property
    def student(self) -> Student:
        return self.record.student

    @property
    def total(self) -> float | None:
        """Nothing in doubt is a grade."""
        return None if self.doubts else self.so_far

    @property
    def status(self) -> str:
        return self.doubts[0].cause if self.doubts else "graded"

    @property
    def is_late(self) -> bool:
        """The folder's due time overrules the site's, where there is a time to compare."""
        return self.days_late > 0 if self.due and self.attempt.time else self.attempt.late

    @property
    def attempts(self) -> int:
        return len(self.record.standing_attempts)
