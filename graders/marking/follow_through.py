"""Finds out whether an answer is wrong only because an earlier one is."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary

from graders.checks.feedback.messages import Finding, examine
from graders.checks.model.key import Key
from graders.checks.model.question import Question
from graders.checks.reply import Reply
from graders.checks.source.program import Line
from graders.checks.source.reading import is_attempt
from graders.checks.values import Labelled, entries, is_number
from graders.marking.sealed import SealedRun
from graders.sandbox.session import Session

MOST_REMEMBERED = 2000
# What the reference gives when it is built on some mistakes. A class makes the same ones often.
_built_on: WeakKeyDictionary[Key, dict[tuple[str, ...], list[Reply]]] = WeakKeyDictionary()


@dataclass(frozen=True)
class Marked:
    """An earlier answer, as those that follow need to know it."""

    question: Question
    replies: Sequence[Reply]
    finding: Finding
    causes: tuple[str, ...] = ()  # the answers that it follows through from, if it does
    line: Line | None = None  # that one edit would mend
    # Whether later code that uses it needs the right one in its place. It does not if its own
    # code is sound, since putting right what it rests on is then enough.
    is_faulty: bool = False

    @property
    def is_in_another_container(self) -> bool:
        """Such as a dictionary for a pair. It is right, but code that expects a pair would fail."""
        value, expected = self.replies[0].value, self.question.cases[0].expected
        is_record = isinstance(value, Labelled) and value.positional
        return isinstance(expected, list) and not isinstance(value, list) and not is_record


def sealed_runs(
    session: Session, question: Question, view: int, earlier: Mapping[str, Marked]
) -> Iterator[SealedRun]:
    """Runs of the student's code with right answers in place of the faulty ones that it uses.

    The first hands those over in the student's own containers, and the next in the reference's.
    """
    faulty = [id for id, each in earlier.items() if each.is_faulty]
    unusual = [id for id, each in earlier.items() if each.is_in_another_container]
    used = session.program.uses(question.id, without=faulty) if faulty or unusual else set()
    theirs = {id: _example(earlier[id]) for id in faulty if id in used}
    ours = {id: "" for id in earlier if id in theirs or (id in unusual and id in used)}
    # While all of its views fail, there is no telling which suits it: see `cells.Answer`.
    for each in dict.fromkeys([view, *range(int(session.views.get(question.id, 0)))]):
        if theirs:
            yield SealedRun(session, question, each, theirs, set(earlier))
        if ours != theirs:
            yield SealedRun(session, question, each, ours, set(earlier))


def retyped_from(
    session: Session, question: Question, replies: Sequence[Reply], earlier: Mapping[str, Marked]
) -> list[str]:
    """The earlier answers whose mistakes were copied into this one, if that explains it wholly.

    `credible_interval(15, 21)` calls nothing that is wrong, but the 21 is from a wrong posterior.
    The reference is run on their mistakes, in a process that holds no code of the student's.
    """
    if not question.kind.one_right_value or any(reply.failure for reply in replies[:1]):
        return []
    if not is_attempt(session.program, question) or _could_be_a_guess(question, replies):
        return []
    cells, causes = _carried(question, earlier)
    faulty = {id for id in question.builds_on if id in earlier and not earlier[id].finding.right}
    if not causes or faulty <= session.program.uses(question.id):  # nothing was retyped
        return []
    built = _reference_on(session, question, (*cells, question.solution))
    cases = [
        replace(case, expected=reply.value, refused=False)
        for case, reply in zip(question.cases, built, strict=True)
    ]
    for case, ours, theirs in zip(cases, built, replies, strict=True):
        if not (theirs.error == ours.error != "" or question.compare(case, theirs).right):
            return []
    return [] if examine(question, built).right else causes


def _could_be_a_guess(question: Question, replies: Sequence[Reply]) -> bool:
    """A round number, or a function that always gives the same, may agree by luck."""
    if not question.is_value:
        return all(reply.value == replies[0].value for reply in replies if not reply.failure)
    return all(is_number(x) and round(x, 1) == x <= 1 for x in entries(replies[0].value))


def _example(marked: Marked) -> str:
    """A call of the student's own answer that is safe to make again."""
    stopped = any(reply.failure and reply.failure.stopped for reply in marked.replies)
    return "" if stopped or marked.finding.blank else marked.question.cases[0].calls[0]


def _carried(question: Question, earlier: Mapping[str, Marked]) -> tuple[list[str], list[str]]:
    """The earlier answers that are not right, as code that we can trust, and those at fault."""
    cells: list[str] = []
    causes: list[str] = []
    for marked in (earlier[id] for id in question.builds_on if id in earlier):
        if marked.finding.right:
            continue
        id, value, mistake = marked.question.id, marked.replies[0].value, marked.finding.mistake
        if marked.question.is_value:
            numbers = marked.question.kind.read(value)
            if isinstance(numbers, list | int | float) and all(map(is_number, entries(numbers))):
                cells.append(f"{id} = {numbers!r}")
                causes += marked.causes or [id]
            continue
        before, their_causes = _carried(marked.question, earlier)
        if mistake and mistake.source and not marked.causes:
            cells += [*before, mistake.source]
            causes += [*their_causes, id]
        elif their_causes:
            cells += [*before, marked.question.solution]
            causes += their_causes
    return cells, list(dict.fromkeys(causes))


def _reference_on(session: Session, question: Question, cells: tuple[str, ...]) -> list[Reply]:
    key = session.key
    remembered = _built_on.setdefault(key, {})
    if (replies := remembered.get(cells)) is None:
        whole = [key.setup, *(each.solution for each in key.autograded), *cells]
        with closing(session.beside(whole)) as reference:
            replies = reference.ask({question.id: question.cases}, {})[question.id]
        if len(remembered) < MOST_REMEMBERED:
            remembered[cells] = replies
    return replies
