"""Sorts the class's work into piles of cards. A card is one thing to grade or to decide."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from functools import cache

from msgspec import Struct
from msgspec.structs import replace

from graders.files import digest

from ..book import Book
from ..grades.grade import Grade
from ..grades.marks import REVIEW, TOTAL
from .copying import copied_pairs

# The piles that are not one question's. No question's id has a dash.
DECISIONS, NO_POINTS, COPIED = "-decisions", "-no-points", "-copied"


class Card(Struct, frozen=True):
    subject: str  # what a mark on it is about: a question's id, TOTAL, REVIEW, a pair or a decision
    students: list[str]  # by id
    done: bool = False
    pile: str = ""
    # Students share a card if both of these are the same.
    answer: Hashable = ""
    mark: Hashable = ""
    points: float = 0  # that are at stake for each student


class Pile(Struct, frozen=True):
    id: str
    title: str
    is_required: bool  # whether a grade waits for it
    done: int
    total: int


@cache
def anonymous_id(student_id: str) -> str:
    """What stands for a student in an address, so that answers can be graded without names."""
    return digest(student_id)


class Piles:
    """Call `update` after the book changes. It looks again only at the grades that changed."""

    def __init__(self, book: Book) -> None:
        self.book = book
        self._own: dict[str, tuple[Grade, list[Card]]] = {}  # each student's cards, by id
        self._results: object = None  # in which copied work was last looked for
        self._state: object = None  # of the book at the last update

    def update(self) -> None:
        book, grades = self.book, self.book.grades
        if self._state == (state := (book.version, dict(grades))):
            return
        if self._results != (results := {id: grade.result for id, grade in grades.items()}):
            pairs = copied_pairs(results, book.assignment.questions)
            self.pairs = {(f"alike:{anonymous_id(p.students[1])}", p.students[0]): p for p in pairs}
        self._state, self._results = state, results
        self.decisions = {f"decide:{digest(each.name)}": each for each in book.decisions()}
        self._cards: dict[str, list[Card]] = defaultdict(list)  # one for each student, by pile
        for subject, decision in sorted(self.decisions.items()):
            self._cards[DECISIONS].append(Card(subject, [""], bool(decision.chosen)))
        for subject, id in self.pairs:
            mark = book.marking(id, subject).mark
            self._cards[COPIED].append(Card(subject, [id], bool(mark and mark.settled), answer=id))
        for id in sorted(grades, key=anonymous_id):  # so that the order hides the names
            if id not in self._own or self._own[id][0] is not grades[id]:
                self._own[id] = grades[id], list(_cards_of(grades[id]))
            for card in self._own[id][1]:
                self._cards[card.pile].append(card)

    def listed(self) -> list[Pile]:
        """Those that are not empty, with the required ones first."""
        questions = self.book.assignment.questions
        required = {DECISIONS: "Needs a decision"} | {q.id: q.label for q in questions if q.written}
        titles = required | {NO_POINTS: "Wrong answers that got 0", COPIED: "Possibly copied"}
        return [
            Pile(id, title, id in required, sum([card.done for card in cards]), len(cards))
            for id, title in (titles | {q.id: q.label for q in questions}).items()
            if (cards := self._cards.get(id))
        ]

    def cards(self, pile: str) -> list[Card]:
        """The most points at stake come first. Giving a mark never changes the order."""
        same_answer = defaultdict(list)
        for card in self._cards.get(pile, ()):
            same_answer[card.subject, card.answer].append(card)
        shared: dict[Hashable, Card] = {}
        for group in sorted(same_answer.values(), key=lambda group: -len(group) * group[0].points):
            for card in group:
                key = card.subject, card.answer, card.mark
                shared.setdefault(key, replace(card, students=[])).students.extend(card.students)
        return list(shared.values())


def _cards_of(grade: Grade) -> Iterator[Card]:
    """Held and reviewed work stays in its pile once it is settled, so that it can be reopened."""
    id = grade.student.id
    waiting = {d.subject: d for d in grade.doubts if d.cause not in ("to mark", "decide")}
    settled = [TOTAL] * bool(grade.result.held) + [REVIEW] * bool(grade.reviews)
    for subject in dict.fromkeys([*settled, *waiting]):
        # A doubt that no mark can settle may be the whole class's, and gets one card.
        whose = id if subject else waiting[subject].reason
        yield Card(subject, [id], subject not in waiting, DECISIONS, whose)
    for answer in grade.answers:
        same: Hashable
        if (outcome := answer.outcome) and outcome.verdict == "wrong":
            same, done = (outcome.group or id, outcome.score), bool(answer.mark or answer.lifted)
        elif not outcome and answer.is_written_or_drawn:
            same, done = (answer.text, answer.figure), answer.score is not None
        else:
            continue
        question, marking = answer.question, answer.marking
        mark = marking.mark, marking.stale, marking.conflicting and id
        yield (card := Card(question.id, [id], done, question.id, same, mark, question.points))
        # The instructor has already said what a known mistake or a wrong choice is worth.
        if outcome and not outcome.score and not outcome.mistake:
            yield replace(card, pile=NO_POINTS)
