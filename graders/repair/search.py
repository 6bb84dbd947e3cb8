"""Searches for the one edit that makes a wrong answer right.

The edits are made and run where the student's code is. This side only judges what they return, so
their process is never told an expected value.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from ..checks.feedback.messages import Finding
from ..checks.model.question import Case, Question, by_case
from ..checks.reply import NOT_RUN, Reply
from ..checks.source.program import Place
from .nodes import Span

MOST_EDITS = 600  # the likely ones come first, so nearly every fix is among the first hundred
EFFORT_IF_NAMED = 0.2  # a declared mistake has its hint already, and often needs several edits
FIRST_BATCH, BATCH = 6, 30  # edits that are tried together. Half of all fixes are in the first

# Calls the method of `Workbench` that has that name, with those arguments, and gives its replies.
Request = Callable[..., Sequence[Reply]]


class Found(NamedTuple):
    """Edits, by their numbers."""

    passing: int | None  # the first that passes every case
    running: list[int]  # those that at least give a value of the right shape on a failing case


class Scope(NamedTuple):
    """What a search may change."""

    statements: Sequence[Place]  # in the order in which to try them
    right_steps: Sequence[Span]
    may_change_numbers: bool
    given_numbers: Sequence[float] = ()  # which may take the place of a wrong one


def search(
    question: Question, finding: Finding, request: Request, scope: Scope, in_full: bool
) -> Found:
    """Each call is on freshly run code, and edit 0 changes nothing.

    So edit 0 passes for a function that keeps something between calls, and for a value that is
    only out of date.
    """
    runs = len(question.cases[0].calls)  # a random answer has many, so it gets fewer edits
    is_declared = finding.mistake and finding.mistake.symptoms
    effort = EFFORT_IF_NAMED if is_declared and not in_full else 1
    request("begin_search", runs, effort, scope)
    passed = finding.comparisons
    order = sorted(range(len(passed)), key=lambda n: (passed[n].right, _cost(question.cases[n])))
    cases, running = [question.cases[number] for number in order], list[int]()
    for edits in _batches(int(MOST_EDITS * min(1, 2 * effort, 2 / runs)), runs):
        complete = True
        for turn, case in enumerate(cases):
            replies, all_tried = _replies(case, edits, request, first=turn == 0)
            complete = complete and all_tried
            compared = {number: question.compare(case, reply) for number, reply in replies.items()}
            running += [n for n, c in compared.items() if not turn and c.parts and not c.complaint]
            edits = [number for number in compared if compared[number].right]
            if not edits:  # a case that stops edits which the others let by is asked sooner
                cases.insert(min(turn, 1), cases.pop(turn))
                break
        if edits:
            return Found(
                edits[0] if edits[0] or finding.unsteady or question.is_value else None, []
            )
        if not complete:
            break
    return Found(None, running)


def _batches(edits: int, runs: int) -> Iterator[list[int]]:
    """The edits' numbers, in batches that grow."""
    start, size = 0, FIRST_BATCH
    while start < edits:
        end = min(start + max(1, size // runs), edits)
        yield list(range(start, end))
        start, size = end, min(2 * size, BATCH)


def _replies(
    case: Case, edits: Sequence[int], request: Request, first: bool
) -> tuple[dict[int, Reply], bool]:
    """Each edit's reply to the case, and whether all of them could be tried."""
    found: dict[int, list[Reply]] = {number: [] for number in edits}
    complete = True
    for turn, call in enumerate(case.calls):
        alive = [n for n, got in found.items() if not got or got[-1].value is not None]
        replies = request("try_edits", alive, call, first and not turn) if alive else []
        complete = complete and len(replies) == len(alive)
        for number, reply in zip(alive, [*replies, *[NOT_RUN] * len(alive)], strict=False):
            found[number].append(reply)
    return {number: by_case([case], got)[0] for number, got in found.items()}, complete


def _cost(case: Case) -> tuple[bool, int, int]:
    """Ordinary cases first, since many wrong edits are right at a boundary; then small ones."""
    return bool(case.edge), len(repr(case.expected)) // 40, len(case.call) // 80
