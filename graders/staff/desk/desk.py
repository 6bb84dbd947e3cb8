"""The class as the marking page sees it: piles of cards, kept in step with the folder."""

import gc
import threading
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

from graders.errors import UserError

from ..assignment import Item
from ..files import digest
from ..folder import Folder
from ..grade import Grade, Line
from ..marks import ALIKE, Mark
from ..marks_copies import open_marks
from ..publish import version_for
from ..reckoning import Reckoner
from ..versions import holds

QUEUE = "-queue"  # the pile of what waits for a decision; no question's id has a dash


class Outdated(UserError):
    """The page asks about something that has changed since it was shown."""

    def __init__(self) -> None:
        super().__init__(
            "That was changed elsewhere, so nothing was saved. This is how it stands now."
        )


@dataclass(frozen=True)
class Card:
    """One thing to mark, for one student or for several who did the same."""

    subject: str  # a question's id, TOTAL, REVIEW or ALIKE
    students: list[str]  # by handle
    done: bool = False


@dataclass(frozen=True)
class Pile:
    id: str
    section: str  # "queue", "written" or "code"
    done: int  # students
    total: int


@dataclass(frozen=True)
class Seat:
    """Where one student stands on one subject."""

    grade: Grade
    version: str  # of their work now
    mark: Mark  # empty if none was given
    is_stale: bool


class Desk:
    """Students are known to the page by a handle, so that it need not be told their names."""

    def __init__(self, folder: Folder) -> None:
        self.folder = folder
        self.turn = threading.Lock()
        self.version: int | None = None  # of the record, when it was last read
        self.warning = ""  # for the page to show once

    @contextmanager
    def session(self) -> Iterator[None]:
        """Holds the folder for one request only, so other commands can run between two."""
        with self.turn, self.folder.writing():
            if self.version != self.folder.version or not self.marks.is_as_read():
                self._read()
            try:
                yield
            except Outdated:
                raise
            except BaseException:
                self.version = None  # what is in memory may not have been saved
                raise

    def _read(self) -> None:
        self.version = None
        self.marks, warning = open_marks(self.folder)
        self.assignment, self.warning = self.marks.assignment, warning or self.warning
        self.reckoner = Reckoner(self.folder, self.marks)
        grades = {digest(grade.student.id): grade for grade in self.reckoner.grades()}
        self.grades = dict(sorted(grades.items()))  # an order that gives no name away
        self.remarked: set[str] = set()  # the ids of those whose grades are older than their marks
        self.alike = _alike(self.grades)
        self.version = self.folder.version
        gc.freeze()  # or the collector would pause an action to walk through every grade

    def grade(self, handle: str) -> Grade:
        if handle not in self.grades:
            raise Outdated
        if (id := self.grades[handle].student.id) in self.remarked:
            self.remarked.remove(id)
            self.grades[handle] = self.reckoner.grade(self.grades[handle].record)
        return self.grades[handle]

    def seat(self, handle: str, subject: str) -> Seat:
        grade = self.grades.get(handle)
        # A lone attempt's answers do not depend on the marks, so an older grade will do for them.
        if not grade or len(grade.record.attempts) > 1 or not self.assignment.question(subject):
            grade = self.grade(handle)
        version = version_for(grade, subject, self.folder)
        mark = self.marks.mark((grade.student.id, subject)) or Mark()
        return Seat(grade, version, mark, not holds(mark, version, self.marks.out_of(subject)))

    def line(self, grade: Grade, question: Item) -> Line:
        return next(line for line in grade.lines if line.question.id == question.id)

    def seats(self, card: Card) -> tuple[list[Seat], str]:
        """The card's students, who must still belong together, and a token of all that it shows."""
        seats = [self.seat(handle, card.subject) for handle in card.students]
        question = self.assignment.question(card.subject)
        if not seats or (question and len({self._likeness(s, question) for s in seats}) > 1):
            raise Outdated
        marks = {(replace(seat.mark, version=""), seat.is_stale): None for seat in seats}
        return seats, digest([*marks], [seat.version for seat in seats])

    def _likeness(self, seat: Seat, question: Item) -> tuple[object, ...]:
        """The same for answers that one mark can serve: the same replies or text, marked alike."""
        mark = seat.mark
        same = _same_answer(self.line(seat.grade, question)) or seat.grade.student.id
        return same, mark.points, mark.comment, mark.labels, seat.is_stale

    def is_done(self, card: Card) -> bool:
        seat = self.seat(card.students[0], card.subject)
        if question := self.assignment.question(card.subject):
            is_marked = seat.mark.decides if question.written else seat.mark != Mark()
            is_moot = seat.mark == Mark() and not _is_to_mark(self.line(seat.grade, question))
            return is_moot or (is_marked and not seat.is_stale)
        if card.subject == ALIKE:
            seats = (self.seat(handle, ALIKE) for handle in card.students)
            return all(seat.mark.settled and not seat.is_stale for seat in seats)
        return all(doubt.subject != card.subject for doubt in seat.grade.doubts)

    def cards(self, pile: str) -> list[Card]:
        """A question's largest groups come first."""
        if pile == QUEUE:
            return self._queue()
        if not (question := self.assignment.question(pile)):
            raise Outdated
        groups = defaultdict(list)
        for handle in self.grades:
            if _is_to_mark(self.line(self.grade(handle), question)):
                groups[self._likeness(self.seat(handle, question.id), question)].append(handle)
        cards = (Card(question.id, group) for group in groups.values())
        by_size = sorted(cards, key=lambda card: -len(card.students))
        return [replace(card, done=self.is_done(card)) for card in by_size]

    def _queue(self) -> list[Card]:
        doubts = [(doubt, handle) for handle in self.grades for doubt in self.grade(handle).doubts]
        waiting = [
            Card(doubt.subject, [handle])
            for cause in ("held", "review", "changed")
            for doubt, handle in doubts
            if doubt.cause == cause
        ]
        return waiting + [card for card in self.alike if not self.is_done(card)]

    def piles(self) -> list[Pile]:
        piles = [Pile(QUEUE, "queue", 0, len(self._queue()))]
        for at, question in enumerate(self.assignment.questions):
            lines = [line for grade in self.grades.values() if _is_to_mark(line := grade.lines[at])]
            done = sum(line.is_marked if question.written else bool(line.mark) for line in lines)
            if lines:
                section = "written" if question.written else "code"
                piles.append(Pile(question.id, section, done, len(lines)))
        return sorted(piles, key=lambda pile: ("queue", "written", "code").index(pile.section))

    def take_warning(self) -> str:
        warning, self.warning = self.warning, ""
        return warning


def _is_to_mark(line: Line) -> bool:
    if line.lifted and not line.lost_points:
        return False
    return line.outcome.verdict == "wrong" if line.outcome else line.is_written_or_drawn


def _same_answer(line: Line) -> object:
    """Nothing, for an answer that is like no other."""
    if line.outcome:
        return line.outcome.group and (line.outcome.group, line.outcome.score)
    return line.is_written_or_drawn and (line.answer, line.figure)


def _alike(grades: dict[str, Grade]) -> Sequence[Card]:
    """Students whose own code and written answers are the same text, other than a group's."""
    same = defaultdict(list)
    for handle, grade in grades.items():
        code = [outcome.code for outcome in grade.result.outcomes]
        written = [" ".join(text.split()) for text in grade.result.written.values()]
        if any(code) and any(written):
            same[tuple(code + written)].append(handle)
    return [
        Card(ALIKE, handles)
        for handles in same.values()
        if len({grades[handle].attempt.entry for handle in handles}) > 1
    ]
