"""What a person gives: marks and comments, each tied to the work that they were given to."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from graders.errors import UserError

from ..spreadsheet import read_number
from ..terminal import points_text

if TYPE_CHECKING:
    from ..book import Book

MARKS = "marks.csv"
# The *subject* of a mark is a question's id, or one of these.
TOTAL = "total"  # the whole submission
REVIEW = "review"  # the reasons to doubt its score
SETTLED = "ok"  # the mark that accepts a reviewed score


class SavedComment(Struct, frozen=True):
    """A comment on one question that is written once and applied to many answers."""

    label: str
    question: str
    points: float  # signed
    text: str


Saved = Mapping[str, SavedComment]  # by label


class About(Struct, frozen=True):
    """The work that a mark was given to.

    A mark on code still counts after a regrade of the same files, and after a resubmission that
    left that answer and its score alone. So there are two digests, and either may match.
    """

    files: str = ""
    answer: str = ""
    start: float = 0  # the autograder's score, or full points for a written answer
    out_of: float = 0

    def read_score(self, typed: str) -> float:
        if (score := read_number(typed)) is None or not 0 <= score <= round(self.out_of, 2):
            most = points_text(self.out_of)
            raise UserError(f'The score must be a number from 0 to {most}, not "{typed}".')
        return score


class Mark(Struct, frozen=True):
    points: float | None = None  # as typed, before the points of its saved comments are added
    comment: str = ""
    labels: tuple[str, ...] = ()  # of the saved comments that apply
    settled: bool = False

    def comments(self, saved: Saved) -> tuple[SavedComment, ...]:
        return tuple([saved[label] for label in self.labels if label in saved])

    def score(self, about: About, saved: Saved) -> float | None:
        """None if it gives no score, as with a comment on wrong code that carries no points."""
        if not (comments := self.comments(saved)):
            return self.points
        added = sum([comment.points for comment in comments])
        if self.points is None and not added and about.start < about.out_of:
            return None
        start = about.start if self.points is None else self.points
        return round(min(max(start + added, 0), about.out_of), 2)

    def with_score(self, score: float, saved: Saved) -> "Mark":
        """That is the final score, with the points of the saved comments already counted."""
        return replace(self, points=round(score - sum(c.points for c in self.comments(saved)), 2))


class Given(Struct, frozen=True):
    """A mark as the record stores it."""

    mark: Mark
    about: About
    is_unsure: bool = False  # it may have been meant for the student's other work

    def may_be_for(self, work: About) -> bool:
        return self.is_unsure or self.about.files == work.files or self.about.answer == work.answer

    def score(self, saved: Saved) -> float | None:
        return self.mark.score(self.about, saved)


class Decision(Struct, frozen=True):
    """A choice that is made once for all the students whom it concerns."""

    subject: str
    name: str  # under which the record stores the choice
    text: str
    choices: dict[str, str]  # what each one does, by the word for it
    chosen: str = ""
    students: int = 0  # how many it concerns


class Marking(Struct, frozen=True):
    """What people have given to one student's work on one subject."""

    about: About = About()
    step: str = ""  # the latest that gave any of the marks below
    mark: Mark | None = None  # the one that counts
    score: float | None = None  # that it gives
    stale: Mark | None = None  # one that was given, but does not count
    why: str = ""  # why a person must look at the stale one again, if they must
    conflicting: tuple[tuple[Mark, str], ...] = ()  # each with who gave it, and when
    decision: Decision | None = None  # if the subject's points have changed since it was marked


UNMARKED = Marking()


def marking_of(book: "Book", id: str, subject: str, about: About) -> Marking:
    """Finds which of the student's marks in the record counts for that work."""
    entries = book.log.current(("mark", id, subject))
    if not (here := [entry for entry in entries if entry.value.may_be_for(about)]):
        for entry in reversed(entries):
            if (score := entry.value.score(book.comments)) is not None:
                why = f"{subject} was marked {points_text(score)}, but that was for other work"
                return Marking(about, entry.step, stale=entry.value.mark, why=why)
        return Marking(about)
    given, step = here[-1].value, here[-1].step
    if len(here) > 1:
        if len({(e.value.score(book.comments), e.value.mark.settled) for e in here}) > 1:
            steps = ((e.value.mark, book.log.steps.get(e.step)) for e in here)
            conflicting = tuple((mark, f"{s.author}, {s.time[:16]}") for mark, s in steps if s)
            return Marking(about, step, conflicting=conflicting)
        # The score is not in doubt, so the student gets everyone's comments.
        comment = " ".join(dict.fromkeys(filter(None, (e.value.mark.comment for e in here))))
        is_unsure = all(entry.value.is_unsure for entry in here)
        given = Given(replace(given.mark, comment=comment), given.about, is_unsure)
    return _for_this_work(book, subject, given, about, step)


def _for_this_work(book: "Book", subject: str, given: Given, about: About, step: str) -> Marking:
    """The question's points, or the autograder's score, may have changed since it was given."""
    mark, then, score, decision = given.mark, given.about, given.score(book.comments), None
    if given.is_unsure and (mark.settled or score is not None):
        why = f"the mark for {subject} may have been meant for the student's other work"
        return Marking(about, step, stale=mark, why=why)
    if score is None or then == about:
        return Marking(about, step, None if mark == Mark() else mark, score)
    scale = about.out_of / then.out_of if then.out_of else 1
    if then.out_of != about.out_of:
        decision = _points_decision(book, subject, then.out_of, about.out_of)
        if not decision.chosen:
            return Marking(about, step, stale=mark, decision=decision)
        score *= scale if decision.chosen == "rescale" else 1
        mark = mark.with_score(min(score, about.out_of), book.comments)
    score = mark.score(about, book.comments)
    # A regrade may now give more than the mark. The mark must not lower it without a second look.
    has_risen = about.start > then.start * scale + 0.01
    if has_risen and mark.points is not None and (score or 0) < about.start:
        why = f"the autograder now gives {points_text(about.start)} for {subject}, above its mark"
        return Marking(about, step, stale=mark, why=why, decision=decision)
    return Marking(about, step, mark, score, decision=decision)


def _points_decision(book: "Book", subject: str, before: float, now: float) -> Decision:
    old, new = points_text(before), points_text(now)
    text = f"{subject} was marked out of {old}, and is now out of {new}"
    choices = {
        "rescale": f"multiplies each mark by {new}/{old}",
        "keep": f"keeps each mark as it is, up to {new}",
    }
    return Decision(subject, text, text, choices, book.policy.decisions.get(text, ""))
