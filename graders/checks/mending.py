"""Searches for the one edit that makes a wrong answer right.

The edits are made and run where the student's code is. This side only judges what they return, so
their process is never told an expected value.
"""

from collections.abc import Callable, Sequence

from .messages import Finding
from .question import Case, Question
from .reply import Reply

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
    named = finding.mistake is not None
    for start in range(0, MOST_EDITS_IF_NAMED if named else MOST_EDITS, BATCH):
        edits: Sequence[int] = range(start, start + BATCH)
        more = True
        for turn, case in enumerate(cases):
            replies = try_edits(edits, case.call, not turn)
            more = more and len(replies) == len(edits)
            tried = zip(edits, replies, strict=False)
            if not (edits := [n for n, reply in tried if question.compare(case, reply).right]):
                break
        if edits:
            return edits[0] if edits[0] or finding.unsteady or question.is_value else None
        if not more:
            break
        if turn > 1:  # this case stopped edits that the others let by, so ask it sooner
            cases.insert(1, cases.pop(turn))
    return None


def _cost(case: Case) -> tuple[bool, int]:
    """Ordinary cases first, since many wrong edits are right at a boundary; then small ones."""
    return bool(case.edge), len(repr(case.expected)) // 40
