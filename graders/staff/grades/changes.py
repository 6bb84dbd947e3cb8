"""How a step changed a student's grade, for the history."""

from collections.abc import Iterator
from dataclasses import dataclass

from graders.checks.text import count

from ..terminal import points_text
from .grade import Grade
from .marks import REVIEW, TOTAL


@dataclass(frozen=True, slots=True)
class Change:
    student: str  # the id
    name: str
    before: float | None = None  # the total so far; None if they were not in the class
    after: float | None = None
    detail: str = ""
    was: str = ""  # the grade's status before, and after
    now: str = ""
    is_other_work: bool = False  # another attempt counts now, or its result is different

    @property
    def text(self) -> str:
        """Such as "was 7, now 5: odds -2"."""
        totals = f"was {_standing(self.before, self.was)}, now {_standing(self.after, self.now)}"
        totals = totals.replace("was not in the class, now", "new,") if self.was or self.now else ""
        return ": ".join(filter(None, (totals, self.detail)))


def _standing(total: float | None, status: str) -> str:
    if total is None or status == "held":
        return status or "not in the class"
    remarks = {"graded": "", "to mark": " (so far)"}
    return points_text(total) + remarks.get(status, f" (withheld: {status})")


def change_between(old: Grade | None, new: Grade | None) -> Change | None:
    either = new or old
    assert either
    before, was = (old.so_far, old.status) if old else (None, "")
    after, now = (new.so_far, new.status) if new else (None, "")
    detail = ", ".join(_differences(old, new)) if new else ""
    is_other = (
        old is None or new is None or (old.attempt is not new.attempt and _work(old) != _work(new))
    )
    if (before, was) == (after, now) and not (detail or is_other):
        return None
    student = either.student
    return Change(student.id, str(student), before, after, detail, was, now, is_other)


def _work(grade: Grade) -> object:
    return grade.attempt.id, grade.result.total, grade.result.written


def _differences(old: Grade | None, new: Grade) -> Iterator[str]:
    if old:
        yield from _marks_that_differ(old, new)
    if new.penalty != (old.penalty if old else 0):
        yield f"late penalty {points_text(new.penalty)}"
    if new.adjustment != (old and old.adjustment):
        yield f"adjustment {new.adjustment or 'removed'}"


def _marks_that_differ(old: Grade, new: Grade) -> Iterator[str]:
    if old.attempt.id != new.attempt.id:
        yield "another attempt counts"
    earlier = {answer.question.id: answer for answer in old.answers}
    # If the work was held, every answer is new. Under a total, no answer matters.
    are_listed = not (old.result.held and not new.result.held) and not new.has_total
    for answer in [a for a in new.answers if earlier.get(a.question.id, a) is not a and are_listed]:
        before = earlier[id := answer.question.id]
        if before.text != answer.text:
            yield f"{id} rewritten"
        elif answer.marking.rivals and not before.marking.rivals:
            yield f"{id} has two marks"
        elif answer.is_marked and not answer.lifted and before.score != answer.score:
            yield f"{id} was given {count(answer.score or 0, 'point')}"
        elif gain := round((answer.score or 0) - (before.score or 0), 2):
            yield f"{id} {gain:+g}"
        elif (before.mark, before.comments) != (answer.mark, answer.comments):
            yield f"{id}: mark or comment changed"
    for subject, was, now in ((TOTAL, old.overall, new.overall), (REVIEW, old.review, new.review)):
        if was != now:
            yield f"{subject} marked" if now else f"the mark for {subject} no longer counts"
