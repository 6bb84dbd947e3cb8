"""What a TA can do on the marking page. Each action is in `marks.csv` before it is answered."""

import secrets
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cache

from graders.errors import UserError

from ..assignment import Item
from ..files import digest
from ..marks import ALIKE, REVIEW, Mark, SavedComment
from ..marks_copies import save_marks
from ..marks_file import SAVED, Place, Row
from ..publish import describe_answer
from ..spreadsheet import read_number
from ..terminal import figure, one_line
from .desk import Card, Desk, Outdated, Seat

UNDO_DEPTH = 200


@dataclass(frozen=True)
class Marking:
    """A change to one card. With none of its options, it confirms what is there."""

    card: Card
    seen: str  # the token of what the page showed
    points: str | None = None  # as typed; "" takes the mark away
    comment: str | None = None
    toggle: str = ""  # the label of a saved comment to apply or take off
    full: bool = False


@dataclass(frozen=True)
class Commenting:
    """A new saved comment, which is applied to the card, or a change to one that there is."""

    card: Card
    seen: str  # of the card for a new comment; of the comment otherwise
    text: str = ""
    points: str = ""  # as typed: taken off a written answer, and added to the autograder's score
    label: str = ""
    delete: bool = False


def token_of(comment: SavedComment) -> str:
    return digest(comment)


class Actions:
    """Each returns a token with which it can be undone."""

    def __init__(self, desk: Desk) -> None:
        self.desk = desk
        self.history: dict[str, dict[Place, tuple[Row | None, Row | None]]] = {}  # before, after

    def mark(self, change: Marking) -> str:
        seats = self._as_seen(change.card, change.seen)
        mark = self._changed(seats[0], change)
        with self._saving(self._places(change.card, seats)) as undo:
            self._give(change.card.subject, seats, mark)
        return undo

    def _changed(self, seat: Seat, change: Marking) -> Mark:
        desk, mark, subject = self.desk, seat.mark, change.card.subject
        if subject in (REVIEW, ALIKE):
            return replace(mark, settled=True)
        if (most := desk.marks.out_of(subject)) is None:
            raise Outdated
        if change.full:
            mark = replace(mark, points=most, labels=())
        elif change.toggle:
            question = desk.assignment.question(subject)
            if not question or change.toggle not in desk.marks.saved:
                raise Outdated
            labels = tuple(label for label in mark.labels if label != change.toggle)
            labels += () if change.toggle in mark.labels else (change.toggle,)
            comments = desk.marks.comments(replace(mark, labels=labels))
            base = _base(desk, seat, question)
            mark = _rescored(mark, desk.marks.comments(mark), comments, base, question)
        elif change.points is not None:
            points = _number(change.points) if change.points.strip() else None
            mark = replace(mark, points=points, labels=() if points is None else mark.labels)
        elif change.comment is not None:
            mark = replace(mark, comment=one_line(change.comment))
        if not 0 <= (mark.points or 0) <= round(most, 2):
            raise UserError(f"The mark should be a number from 0 to {figure(most)}.")
        return mark

    def comment(self, change: Commenting) -> str:
        if not (question := self.desk.assignment.question(change.card.subject)):
            raise Outdated
        if not (change.delete or one_line(change.text)):
            raise UserError("Write the comment that students will read.")
        points = _number(change.points.strip() or "0") * (-1 if question.written else 1)
        # Two TAs' copies can be merged, so a label is not the next number.
        label = change.label or f"c{secrets.token_hex(3)}"
        comment = SavedComment(label, question.id, points, one_line(change.text))
        if change.label:
            return self._edit(question, label, change.seen, None if change.delete else comment)
        seats = self._as_seen(change.card, change.seen)
        with self._saving([(SAVED, label), *self._places(change.card, seats)]) as undo:
            self.desk.marks.save_comment(comment)
            mark = self._changed(seats[0], Marking(change.card, change.seen, toggle=label))
            self._give(question.id, seats, mark)
        return undo

    def _edit(self, question: Item, label: str, seen: str, new: SavedComment | None) -> str:
        """Rescores everyone who has the comment."""
        desk, marks = self.desk, self.desk.marks
        if label not in marks.saved or token_of(marks.saved[label]) != seen:
            raise Outdated
        at = desk.assignment.questions.index(question)
        users = {
            place: (mark, grade)
            for grade in desk.grades.values()
            if (mark := marks.mark(place := (grade.student.id, question.id)))
            and label in mark.labels
        }

        @cache
        def rescored(points: float | None, labels: tuple[str, ...], base: float) -> Mark:
            before = marks.comments(mark := Mark(points, labels=labels))
            after = tuple(filter(None, (new if each.label == label else each for each in before)))
            return _rescored(mark, before, after, base, question)

        with self._saving([(SAVED, label), *users]) as undo:
            for place, (mark, grade) in users.items():
                outcome = grade.lines[at].outcome
                now = rescored(
                    mark.points, mark.labels, outcome.score if outcome else question.points
                )
                marks.rescore(place, now)
                # For most students new points change nothing that the page takes from their grade.
                is_simple = new and not grade.reviews and len(grade.record.attempts) == 1
                if not is_simple or now.decides != mark.decides:
                    desk.remarked.add(grade.student.id)
            if new:
                marks.save_comment(new)
            else:
                marks.put((SAVED, label), None)
        return undo

    def undo(self, token: str) -> str:
        marks, rows = self.desk.marks, self.history.pop(token, None)
        if not rows or any(
            _said(marks.mark(p)) != _said(marks.mark_in(then)) for p, (_, then) in rows.items()
        ):
            raise Outdated
        with self._saving(rows) as redo:
            for place, (row, _) in rows.items():
                if row and len(row) != len(marks.sheet.header):  # a column was added since
                    raise UserError("That cannot be undone, since the file's columns have changed.")
                marks.put(place, row)
                self.desk.remarked.add(place[0])
        return redo

    def _as_seen(self, card: Card, seen: str) -> list[Seat]:
        seats, token = self.desk.seats(card)
        if token != seen:
            raise Outdated
        return seats

    def _places(self, card: Card, seats: list[Seat]) -> list[Place]:
        return [(seat.grade.student.id, card.subject) for seat in seats]

    def _give(self, subject: str, seats: list[Seat], mark: Mark) -> None:
        for seat in seats:
            student, answer = seat.grade.student, describe_answer(seat.grade, subject)
            self.desk.marks.give((student.id, subject), mark)
            self.desk.marks.describe(student, subject, seat.version, answer, "")
            self.desk.remarked.add(student.id)

    @contextmanager
    def _saving(self, places: Iterable[Place]) -> Iterator[str]:
        desk, token = self.desk, secrets.token_hex(8)
        before = {place: desk.marks.rows.get(place) for place in places}
        yield token
        save_marks(desk.folder, desk.marks)
        self.history[token] = {
            place: (row, desk.marks.rows.get(place)) for place, row in before.items()
        }
        if len(self.history) > UNDO_DEPTH:
            del self.history[next(iter(self.history))]


def _base(desk: Desk, seat: Seat, question: Item) -> float:
    outcome = desk.line(seat.grade, question).outcome
    return outcome.score if outcome else question.points


def _rescored(
    mark: Mark,
    before: tuple[SavedComment, ...],
    after: tuple[SavedComment, ...],
    base: float,
    question: Item,
) -> Mark:
    """The mark that those comments give. One that was typed by hand moves by the difference."""

    def within(points: float) -> float:
        return round(min(max(points, 0), question.points), 2)

    old, new = (sum(comment.points for comment in comments) for comments in (before, after))
    if mark.points is not None and not (before and mark.points == within(base + old)):
        points: float | None = within(mark.points + new - old)
    elif new or (after and question.written):
        points = within(base + new)
    else:
        points = None  # unmarked again, or left to the autograder
    return replace(mark, points=points, labels=tuple(comment.label for comment in after))


def _said(mark: Mark | None) -> object:
    return mark and (mark.points, mark.comment, mark.labels, mark.settled)


def _number(text: str) -> float:
    if (number := read_number(text.replace(",", "."))) is None:
        raise UserError(f'"{text}" is not a number.')
    return round(number, 2)
