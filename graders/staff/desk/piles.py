"""Sorts the class's work into piles of cards. A card is one thing to grade or to decide."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from graders.files import digest

from ..book import Book
from ..grades.grade import Answer, Decision, Grade
from ..grades.marks import REVIEW, TOTAL
from ..reports.pages import label
from .copying import Pair, copied_pairs

# The piles that are not one question's. No question's id has a dash.
DECISIONS, NO_POINTS, COPIED = "-decisions", "-no-points", "-copied"
TITLES = {
    DECISIONS: "Needs a decision",
    NO_POINTS: "Attempts that got 0",
    COPIED: "Possibly copied",
}


@dataclass
class Card:
    subject: str  # what a mark on it is about: a question's id, TOTAL, REVIEW, a pair or a decision
    students: list[str]  # by id; those with one answer and one mark
    done: bool = False


@dataclass(frozen=True)
class Pile:
    id: str
    title: str
    is_required: bool  # whether a grade waits for it
    done: int
    total: int


class Entry(NamedTuple):
    """One student's place in one pile. Entries with the same answer and mark share a card."""

    pile: str
    subject: str
    student: str
    answer: Hashable
    mark: Hashable
    done: bool
    points: float = 0  # that are at stake


@cache
def handle(student_id: str) -> str:
    """What stands for a student in an address, so that answers can be graded without names."""
    return digest(student_id)


class Piles:
    """Call `update` after the book changes. It looks again only at the grades that changed."""

    def __init__(self, book: Book) -> None:
        self.book = book
        self.grades: dict[str, Grade] = {}  # by handle, with each member of a group
        self.pairs: dict[tuple[str, str], Pair] = {}  # by subject and first student
        self.decisions: dict[str, Decision] = {}  # by the subject of its card
        self._own: dict[str, tuple[Grade, list[Entry]]] = {}
        self._entries: dict[str, list[Entry]] = {}
        self._cards: dict[str, list[Card]] = {}
        self._version = ""  # of the book; a mark on a pair changes that, and no grade

    def update(self) -> None:
        grades, known = self.book.grades, self._own
        changed = [g for id, g in grades.items() if id not in known or known[id][0] is not g]
        if known.keys() != grades.keys() or any(
            known[grade.student.id][0].result is not grade.result for grade in changed
        ):
            self._start_again()
            changed = list(grades.values())
        elif not changed and self._version == self.book.version:
            return
        self._version = self.book.version
        for grade in changed:
            self._own[grade.student.id] = grade, list(_entries_of(grade))
            self.grades |= {handle(each.student.id): each for each in (grade, *grade.members)}
        # Listing the decisions reads every answer, and most classes have none.
        if self.decisions or any(doubt.cause == "decide" for g in changed for doubt in g.doubts):
            self._list_decisions()
        self._entries, self._cards = defaultdict(list), {}
        for entries in (self._class_entries(), *(entries for _, entries in self._own.values())):
            for entry in entries:
                self._entries[entry.pile].append(entry)

    def _start_again(self) -> None:
        """For when work was added, removed or graded again."""
        grades = dict(sorted(self.book.grades.items(), key=lambda item: handle(item[0])))
        self.grades, self._own = {}, {id: (grade, []) for id, grade in grades.items()}
        results = {id: grade.result for id, grade in grades.items()}
        pairs = copied_pairs(results, self.book.assignment.questions)
        self.pairs = {(f"alike:{handle(p.students[1])}", p.students[0]): p for p in pairs}
        self._list_decisions()

    def _list_decisions(self) -> None:
        found = {f"decide:{digest(d.subject, d.topic)}": d for d in self.book.decisions()}
        self.decisions = dict(sorted(found.items()))

    def _class_entries(self) -> Iterator[Entry]:
        for subject, decision in self.decisions.items():
            yield Entry(DECISIONS, subject, "", "", "", bool(decision.chosen))
        for subject, student in self.pairs:
            mark = self.book.marking(student, subject).mark
            yield Entry(COPIED, subject, student, student, "", bool(mark and mark.settled))

    def listed(self) -> list[Pile]:
        """Those that are not empty, with the required ones first."""
        questions = self.book.assignment.questions
        required = {DECISIONS: TITLES[DECISIONS]} | {q.id: label(q) for q in questions if q.written}
        titles = required | TITLES | {q.id: label(q) for q in questions}
        return [
            Pile(id, title, id in required, sum(entry.done for entry in entries), len(entries))
            for id, title in titles.items()
            if (entries := self._entries.get(id))
        ]

    def cards(self, pile: str) -> list[Card]:
        if pile not in self._cards:
            self._cards[pile] = _cards_of(self._entries.get(pile, []))
        return self._cards[pile]


def _cards_of(entries: list[Entry]) -> list[Card]:
    """The most points at stake come first. Giving a mark never changes the order."""
    same_answer: dict[Hashable, list[Entry]] = defaultdict(list)
    for entry in entries:
        same_answer[entry.subject, entry.answer].append(entry)
    cards: dict[Hashable, Card] = {}
    for group in sorted(same_answer.values(), key=lambda group: -len(group) * group[0].points):
        for entry in group:
            key = entry.subject, entry.answer, entry.mark
            cards.setdefault(key, Card(entry.subject, [], entry.done)).students.append(
                entry.student
            )
    return list(cards.values())


def _entries_of(grade: Grade) -> Iterator[Entry]:
    """Held and reviewed work stays in its pile once it is settled, so that it can be reopened."""
    student = grade.student.id
    waiting = {d.subject: d for d in grade.doubts if d.cause not in ("to mark", "decide")}
    settled = [TOTAL] * bool(grade.result.held) + [REVIEW] * bool(grade.reviews)
    for subject in dict.fromkeys([*settled, *waiting]):
        # A doubt that no mark can settle may be the whole class's, and gets one card.
        whose = student if subject else waiting[subject].reason
        yield Entry(DECISIONS, subject, student, whose, "", subject not in waiting)
    for answer in grade.answers:
        question, outcome = answer.question, answer.outcome
        if outcome.verdict != "wrong" if outcome else not answer.is_written_or_drawn:
            continue
        marking = answer.marking
        mark = marking.mark, marking.stale, marking.rivals and student
        done = bool(answer.mark or answer.lifted) if outcome else answer.score is not None
        same = _same_answer(answer) or student
        entry = Entry(question.id, question.id, student, same, mark, done, question.points)
        yield entry
        # The instructor has already said what a known mistake or a wrong choice is worth.
        if outcome and not outcome.score and not outcome.mistake:
            yield entry._replace(pile=NO_POINTS)


def _same_answer(answer: Answer) -> Hashable:
    """Equal for answers that one mark can serve, and empty for one that is like no other."""
    if answer.outcome:
        return answer.outcome.group and (answer.outcome.group, answer.outcome.score)
    return answer.text, answer.figure
