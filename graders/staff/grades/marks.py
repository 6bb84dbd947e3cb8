"""What a person gives: marks and comments, each tied to the work that they were given to."""

from collections.abc import Mapping
from dataclasses import dataclass

from graders.files import digest
from graders.marking.result import Result

from ..assignment import Item
from ..students import Attempt

MARKS = "marks.csv"
# What a mark may be about, other than one question.
TOTAL = "total"  # the whole submission
REVIEW = "review"  # the reasons to doubt its score
SETTLED = "ok"  # the mark that accepts a reviewed score


@dataclass(frozen=True, slots=True)
class SavedComment:
    """A comment on one question that is written once and applied to many answers."""

    label: str
    question: str
    points: float  # signed
    text: str


@dataclass(frozen=True, slots=True)
class Mark:
    points: float | None = None  # as typed, before the points of its saved comments are added
    comment: str = ""
    labels: tuple[str, ...] = ()  # of the saved comments that apply
    settled: bool = False

    def comments(self, saved: Mapping[str, SavedComment]) -> tuple[SavedComment, ...]:
        return tuple(saved[label] for label in self.labels if label in saved)


@dataclass(frozen=True, slots=True)
class About:
    """The work that a mark was given to.

    A mark on code still counts after a regrade of the same files, and after a resubmission that
    left that answer and its score alone. So there are two digests, and either may match.
    """

    files: str = ""
    answer: str = ""
    start: float = 0  # the autograder's score, or full points for a written answer
    out_of: float = 0

    def is_same_work(self, other: "About") -> bool:
        return self.files == other.files or self.answer == other.answer


@dataclass(frozen=True, slots=True)
class Given:
    """A mark as the record stores it."""

    mark: Mark
    about: About
    is_unsure: bool = False  # it may have been meant for the student's other work

    def may_be_for(self, work: About) -> bool:
        return self.is_unsure or self.about.is_same_work(work)


def score_of(mark: Mark, about: About, saved: Mapping[str, SavedComment]) -> float | None:
    """None if the mark gives no score, as with a comment on wrong code that carries no points."""
    if not (comments := mark.comments(saved)):
        return mark.points
    added = sum(comment.points for comment in comments)
    if mark.points is None and not added and about.start < about.out_of:
        return None
    start = about.start if mark.points is None else mark.points
    return round(min(max(start + added, 0), about.out_of), 2)


def what_is_marked(question: Item, attempt: Attempt, result: Result) -> tuple[object, object]:
    """The files and the answer, from which `About` takes its two digests."""
    files = attempt.former_work or attempt.work
    if outcome := next((each for each in result.outcomes if each.id == question.id), None):
        return files, (outcome.digest, float(outcome.score))
    if drawn := result.figures.get(question.id):
        return files, drawn  # the same files may draw other pixels when they are run again
    text = result.written.get(question.id)
    return text or files, text or files  # a person read this text, so no other text will do


def about_answer(question: Item, attempt: Attempt, result: Result) -> About:
    files, answer = what_is_marked(question, attempt, result)
    score = next((each.score for each in result.outcomes if each.id == question.id), 0)
    start = question.points if question.written else score
    return About(digest(files)[:8], digest(answer)[:8], start, question.points)


def about_attempt(attempt: Attempt, *reasons: str, start: float = 0, out_of: float = 0) -> About:
    """For a total, or for a review with those reasons."""
    whole = digest(attempt.former_work or attempt.work, *reasons)[:8]
    return About(whole, whole, start, out_of)
