"""Searches for the one edit that makes a wrong answer right.

The edits are made and run where the student's code is. This side only judges what they return, so
their process is never told an expected value.
"""

from collections.abc import Callable, Sequence

from ..checks.feedback.messages import Finding
from ..checks.model.question import Case, Question, by_case
from ..checks.reply import NOT_RUN, Reply
from ..checks.source.program import Program
from ..checks.source.reading import is_attempt

MOST_EDITS = 1200
MOST_EDITS_IF_NAMED = 240  # a known mistake has its hint already, and often needs more than one
BATCH = 15

# Runs those edits, by number, on that call. Edit 0 changes nothing. The last argument says that
# they are being run for the first time; then fewer replies mean that there are no more to try.
TryEdits = Callable[[Sequence[int], str, bool], Sequence[Reply]]


def mending_edit(question: Question, finding: Finding, try_edits: TryEdits) -> int | None:
    """The number of the first edit that passes every case that the finding is about.

    Each call is on freshly run code. So edit 0 passes for a function that keeps something between
    calls, and for a value that is only out of date.
    """
    passed = dict(zip(range(len(question.cases)), finding.comparisons, strict=False))
    order = sorted(passed, key=lambda n: (passed[n].right, _cost(question.cases[n])))
    cases = [question.cases[number] for number in order]
    most = MOST_EDITS if finding.mistake is None else MOST_EDITS_IF_NAMED
    batch = max(1, BATCH // runs(question))
    for start in range(0, min(most, MOST_EDITS // runs(question)), batch):
        edits, complete = _passing(question, cases, range(start, start + batch), try_edits)
        if edits:
            return edits[0] if edits[0] or finding.unsteady or question.is_value else None
        if not complete:
            break
    return None


def can_be_mended(program: Program, question: Question) -> bool:
    """One random value says too little to tell a right edit from a lucky one."""
    return not (question.kind.random and question.is_value) and is_attempt(program, question)


def runs(question: Question) -> int:
    """The calls in one case. A random answer has many, so it gets fewer edits and more steps."""
    return len(question.cases[0].calls)


def _passing(
    question: Question, cases: list[Case], edits: Sequence[int], try_edits: TryEdits
) -> tuple[Sequence[int], bool]:
    """Those edits that pass every case, and whether all could be tried.

    A case that stops edits which the others let by is moved up in `cases`, to be asked sooner.
    """
    complete = True
    for turn, case in enumerate(cases):
        replies, all_tried = _replies(case, edits, try_edits, first=turn == 0)
        complete = complete and all_tried
        edits = [number for number in replies if question.compare(case, replies[number]).right]
        if not edits:
            cases.insert(min(turn, 1), cases.pop(turn))
            break
    return edits, complete


def _replies(
    case: Case, edits: Sequence[int], try_edits: TryEdits, first: bool
) -> tuple[dict[int, Reply], bool]:
    """Each edit's reply to the case, and whether all of them could be tried."""
    found: dict[int, list[Reply]] = {number: [] for number in edits}
    complete = True
    for turn, call in enumerate(case.calls):
        alive = [n for n, got in found.items() if not got or got[-1].value is not None]
        replies = try_edits(alive, call, first and not turn) if alive else []
        complete = complete and len(replies) == len(alive)
        for number, reply in zip(alive, [*replies, *[NOT_RUN] * len(alive)], strict=False):
            found[number].append(reply)
    return {number: by_case([case], got)[0] for number, got in found.items()}, complete


def _cost(case: Case) -> tuple[bool, int, int]:
    """Ordinary cases first, since many wrong edits are right at a boundary; then small ones."""
    return bool(case.edge), len(repr(case.expected)) // 40, len(case.call) // 80
