"""One student's grade: a result, with a person's marks and the course's policies on top of it."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from graders.checks.text import count
from graders.marking.result import Outcome, Result

from ..assignment import Item
from ..students import Attempt, Student, StudentWork
from ..terminal import points_text
from .marks import About, Mark, SavedComment
from .policy import Adjustment

if TYPE_CHECKING:
    from ..record.log import Step

# Why a grade is withheld. "to mark" is ordinary marking, and the others wait for a decision.
Cause = Literal["held", "regrade", "conflict", "decide", "review", "changed", "to mark"]


@dataclass(frozen=True, slots=True)
class Doubt:
    cause: Cause
    subject: str  # of the mark that settles it: a question's id, TOTAL or REVIEW; "" if none does
    reason: str


@dataclass(frozen=True)
class Decision:
    """A choice that is made once for all the students whom it concerns."""

    subject: str  # a question's id, or TOTAL
    topic: str  # tells it from other decisions on that subject
    text: str
    choices: dict[str, str]  # what each one does, by the word for it
    chosen: str = ""
    students: tuple[Student, ...] = ()


@dataclass(frozen=True, slots=True)
class Marking:
    """What people have given to one student's work on one subject."""

    about: About = About()  # noqa: RUF009 (it is frozen)
    mark: Mark | None = None  # the one that counts
    score: float | None = None  # that it gives
    stale: Mark | None = None  # one that was given, but does not count
    why: str = ""  # why a person must look at the stale one again, if they must
    rivals: tuple[tuple[Mark, "Step"], ...] = ()  # marks that disagree
    decision: Decision | None = None  # if the subject's points have changed since it was marked
    step: str = ""  # the latest that gave any of these


UNMARKED = Marking()


@dataclass(frozen=True, slots=True)
class Answer:
    """One student's answer to one question."""

    question: Item
    outcome: Outcome | None  # if the autograder judges it
    text: str  # if it is written
    figure: str  # if it is drawn: a PNG, in base 64
    score: float | None  # None until a person has marked it
    marking: Marking = UNMARKED
    comments: tuple[SavedComment, ...] = ()
    lifted: bool = False  # by the mark that everyone was given
    decision: Decision | None = None  # if the student's handout did not have this question
    note: str = ""  # for the student, if that decision set the score

    @property
    def mark(self) -> Mark | None:
        return self.marking.mark

    @property
    def is_written_or_drawn(self) -> bool:
        return bool(self.text or self.figure)

    @property
    def is_marked(self) -> bool:
        return self.marking.score is not None

    @property
    def lost_points(self) -> bool:
        return self.score is not None and self.score < self.question.points


@dataclass(frozen=True, slots=True)
class Scored:
    """One of a student's attempts, as it would be scored if it counted."""

    attempt: Attempt
    result: Result
    answers: tuple[Answer, ...]
    days_late: int
    penalty: float

    @property
    def earned(self) -> float:
        """Before the penalty, counting what has no score yet as 0."""
        return round(sum([answer.score or 0 for answer in self.answers]), 2)


@dataclass(frozen=True, slots=True)
class Grade:
    work: StudentWork
    attempts: tuple[Scored, ...]
    attempt: Attempt  # the one that counts
    result: Result
    answers: tuple[Answer, ...]
    markings: dict[str, Marking]  # by subject, for each that has ever been marked
    overall: Mark | None  # the mark for TOTAL
    review: Mark | None  # the mark for REVIEW
    due: str
    is_extended: bool
    days_late: int
    late_rate: float  # the percentage of the points that each day costs
    earned: float  # before the penalty and the adjustment
    penalty: float
    adjustment: Adjustment | None
    reviews: tuple[str, ...]  # the reasons for review, settled or not
    doubts: tuple[Doubt, ...]  # those that are not settled
    members: tuple["Grade", ...] = ()  # if a group submitted it

    @property
    def student(self) -> Student:
        return self.work.student

    @property
    def so_far(self) -> float:
        """The total, counting what has no score yet as 0."""
        adjustment = self.adjustment.points if self.adjustment else 0
        return round(max(0, self.earned - self.penalty + adjustment), 2)

    @property
    def total(self) -> float | None:
        """None while the grade is withheld."""
        return None if self.doubts else self.so_far

    @property
    def has_total(self) -> bool:
        """Whether a person gave the total, in place of the answers' scores and the penalty."""
        return bool(self.overall and self.overall.points is not None)

    @property
    def status(self) -> str:
        return self.doubts[0].cause if self.doubts else "graded"

    @property
    def is_late(self) -> bool:
        """The folder's due time overrules the site's, where there is a time to compare."""
        if self.due and self.attempt.time:
            return self.days_late > 0
        return self.attempt.late and not self.is_extended

    @property
    def terms(self) -> list[tuple[str, float]]:
        """The parts that add up to the total, each with its reason."""
        source = "Total given by the course staff" if self.has_total else "Sum of the questions"
        terms = [(source, self.earned)]
        if self.penalty:
            rate = f"{self.late_rate:g}% of the assignment's points for each day"
            terms.append((f"{count(self.days_late, 'day')} late, at {rate}", -self.penalty))
        if self.adjustment:
            reason = self.adjustment.reason or "Adjustment by the course staff"
            terms.append((reason, round(self.so_far - self.earned + self.penalty, 2)))
        return terms

    @property
    def decisions(self) -> list[Decision]:
        """Those that concern this student, or a member of this group."""
        own = [answer.decision for answer in self.answers]
        own += [marking.decision for marking in self.markings.values()]
        return [*filter(None, own), *(each for m in self.members for each in m.decisions)]

    def why_not(self, other: Scored) -> str:
        """Why that attempt does not count, or "" if it does."""
        if other.attempt == self.attempt:
            return ""
        if other.attempt.order <= self.attempt.order and other.penalty >= self.penalty:
            return "A later attempt counts instead."
        if other.result.held:
            return f"It could not be graded: {other.result.held}."
        if other.penalty > self.penalty:
            late = f"{count(other.days_late, 'day')} late"
            return f"It was {late}. With {points_text(other.penalty)} off for that, it earns less."
        return "Another attempt earns more."

    @property
    def notes(self) -> list[str]:
        """What a TA should know, although it does not withhold the grade."""
        notes = list(self.result.flags) if self.attempt.files is None else []
        if self.attempt.borrowed:
            names = ", ".join(file.name for file in self.attempt.files or ()) or "nothing"
            notes.append(f"the last upload had no notebook ({names}), so the one before it counts")
        for answer in self.answers:
            if answer.is_marked and answer.outcome and (answer.score or 0) < answer.outcome.score:
                mark, score = map(points_text, (answer.score or 0, answer.outcome.score))
                notes.append(f"{answer.question.id} is marked {mark}; the autograder gives {score}")
        return notes
