"""How a step changed a student's grade, for the history."""

from collections.abc import Iterator

from msgspec import Struct

from graders.checks.text import count

from ..terminal import points_text
from .grade import Grade
from .marks import REVIEW, TOTAL

WITHHELD_UNTIL = {
    "regrade": "you run `stat418 grade` again",
    "decide": "you run `stat418 decide`",
    "conflict": "you choose between the two TAs",
    "review": "you review it in `stat418 mark`",
    "changed": "you confirm the mark in `stat418 mark`",
}


class Change(Struct, frozen=True, array_like=True):
    student: str  # the id
    name: str
    detail: str = ""  # such as "odds -2"
    before: str = ""  # the total, such as "7" or "7 (so far)"; "" if they were not in the class
    after: str = ""
    is_routine: bool = True  # it neither changed a finished grade nor put one in doubt
    is_other_work: bool = False  # another attempt counts now, or its result is different

    @property
    def text(self) -> str:
        """It is also read long afterwards, so it does not say what the total is "now"."""
        if not self.before:
            totals = self.after and f"was added to the grades with a total of {self.after}"
        elif not self.after:
            totals = f"had {self.before}, and was left out of the grades"
        elif self.before == self.after:
            totals = f"stayed at {self.after}"
        else:
            totals = f"went from {self.before} to {self.after}"
        return ": ".join(filter(None, (totals, self.detail)))

    def __str__(self) -> str:
        return f"{self.name}: {self.text}"


def change_between(old: Grade | None, new: Grade | None, id: str, name: str) -> Change | None:
    before, after = _total_text(old), _total_text(new)
    detail = ", ".join(_differences(old, new)) if new else ""
    is_other = not (old and new) or (old.attempt is not new.attempt and _work(old) != _work(new))
    if before == after and not (detail or is_other):
        return None
    is_routine = bool(new and new.status in ("graded", "to mark") and (not old or old.doubts))
    return Change(id, name, detail, before, after, is_routine, is_other)


def _total_text(grade: Grade | None) -> str:
    if not grade:
        return ""
    total, status = points_text(grade.so_far), grade.status
    if status in WITHHELD_UNTIL:
        return f"{total} (withheld until {WITHHELD_UNTIL[status]})"
    return {"to mark": f"{total} (so far)", "held": "no score"}.get(status, total)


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
        elif answer.marking.conflicting and not before.marking.conflicting:
            yield f"{id} has two marks"
        elif answer.is_marked and not answer.lifted and before.score != answer.score:
            yield f"{id} was given {count(answer.score or 0, 'point')}"
        elif gain := round((answer.score or 0) - (before.score or 0), 2):
            yield f"{id} {'gained' if gain > 0 else 'lost'} {count(abs(gain), 'point')}"
        elif (before.mark, before.comments) != (answer.mark, answer.comments):
            yield f"{id}: mark or comment changed"
    for subject, was, now in ((TOTAL, old.overall, new.overall), (REVIEW, old.review, new.review)):
        if was != now:
            given = "a TA typed the total" if subject == TOTAL else "a TA reviewed it"
            yield given if now else f"the mark for {subject} no longer counts"
