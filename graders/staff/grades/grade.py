"""One student's grade: a result, with a person's marks and the course's policies on top of it."""

from functools import lru_cache

from msgspec import Struct

from graders.checks.text import count
from graders.files import digest
from graders.marking.result import Outcome, Result

from ..assignment import Item
from ..students import Attempt, Student, StudentWork
from ..terminal import points_text
from .marks import REVIEW, SETTLED, TOTAL, UNMARKED, About, Decision, Mark, Marking, SavedComment
from .policy import Adjustment


class Cause(Struct, frozen=True):
    """The words for one reason why a grade is withheld."""

    tag: str  # on the pages
    heading: str  # in the terminal
    in_marks: str = ""  # what to do about it in marks.csv


CAUSES = {
    "held": Cause("Not autograded", "Could not be graded", "type the total"),
    "regrade": Cause("To regrade", "To grade again"),
    "conflict": Cause("Conflict", "In conflict", "type the right mark"),
    "decide": Cause("To decide", "To decide", "run `stat418 decide`, or type a new mark"),
    "review": Cause("To review", "To review", f"if the score is right, type {SETTLED} as the mark"),
    "changed": Cause(
        "Changed",
        "Changed since it was marked",
        "type a new mark; or to keep this one, clear the version cell",
    ),
    "to mark": Cause("To grade", "Not marked yet", "type the mark"),
}


class Doubt(Struct, frozen=True):
    cause: str  # one of CAUSES
    subject: str  # of the mark that settles it; "" if none does
    reason: str


@lru_cache(maxsize=100_000)
def work_digest(*parts: object) -> str:
    """One of the two digests in an `About`."""
    return digest(*parts)[:8]


class Answer(Struct, frozen=True):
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

    def what_is_marked(self, attempt: Attempt) -> tuple[object, object]:
        """The files and the answer, from which `About` takes its two digests."""
        if self.outcome:
            return attempt.files_digest, (self.outcome.digest, float(self.outcome.score))
        if self.figure:  # the same files may draw other pixels when they are run again
            return attempt.files_digest, self.figure
        text = self.text or attempt.files_digest
        return text, text  # a person read this text, so no other text will do

    def about(self, attempt: Attempt) -> About:
        (files, answer), points = self.what_is_marked(attempt), self.question.points
        start = self.outcome.score if self.outcome else points if self.question.written else 0
        return About(work_digest(files), work_digest(answer), start, points)


class Scored(Struct, frozen=True):
    """One of a student's attempts, as it would be scored if it counted."""

    attempt: Attempt
    result: Result
    answers: tuple[Answer, ...]
    markings: dict[str, Marking]  # by subject, for each that has ever been marked
    days_late: int
    earned: float  # before the penalty and any adjustment, counting what has no score yet as 0
    penalty: float


class Grade(Scored, frozen=True):
    """The attempt that counts, with all else that decides the student's total."""

    work: StudentWork
    attempts: tuple[Scored, ...]
    due: str
    is_extended: bool
    late_rate: float  # the percentage of the points that each day costs
    adjustment: Adjustment | None
    reviews: tuple[str, ...]  # the reasons for review, settled or not
    doubts: tuple[Doubt, ...]  # those that are not settled
    members: tuple["Grade", ...] = ()  # if a group submitted it

    @property
    def student(self) -> Student:
        return self.work.student

    @property
    def overall(self) -> Mark | None:
        return self.markings.get(TOTAL, UNMARKED).mark

    @property
    def review(self) -> Mark | None:
        return self.markings.get(REVIEW, UNMARKED).mark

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
        return TOTAL in self.markings and self.markings[TOTAL].score is not None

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
        for answer in (answer for answer in self.answers if answer.marking.score is not None):
            if answer.outcome and (answer.score or 0) < answer.outcome.score:
                mark, score = map(points_text, (answer.score or 0, answer.outcome.score))
                notes.append(f"{answer.question.id} is marked {mark}; the autograder gives {score}")
        return notes
