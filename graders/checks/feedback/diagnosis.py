"""Names the mistake behind a wrong answer, but only one that explains every reply."""

import math
from collections.abc import Sequence

from ..compare.comparison import Comparison
from ..compare.tolerance import EXACT
from ..model.question import Case, Mistake, Question, Symptom
from ..reply import Reply
from ..values import Plain, entries, is_number
from .slips import find_slip

ARITHMETIC_ERRORS = {"ZeroDivisionError", "OverflowError", "FloatingPointError", "ValueError"}


def diagnose(
    question: Question, replies: Sequence[Reply], comparisons: Sequence[Comparison]
) -> Mistake | None:
    """`replies` are to the first cases, and not all right. The simplest mistake is chosen."""
    symptoms = list(map(question.symptom, question.cases, replies))
    stopped = any(reply.failure and reply.failure.stopped for reply in replies)

    def explains(mistake: Mistake) -> bool:
        rows = list(zip(question.cases, symptoms, mistake.symptoms, comparisons, strict=False))
        shows = not stopped and any(not comparison.right for *_, comparison in rows)
        return shows and all(_alike(question, case, ours, known) for case, ours, known, _ in rows)

    return (
        next(filter(explains, question.mistakes), None)
        or find_slip(question, replies, comparisons)
        or next(filter(explains, question.derived), None)
    )


def _alike(question: Question, case: Case, theirs: Symptom, known: Symptom) -> bool:
    if theirs.error or known.error:
        return theirs.error == known.error or (_is_undefined(theirs) and _is_undefined(known))
    if not question.kind.one_right_value:
        return question.kind.alike(theirs.value, known.value)
    if question.is_value:
        return is_that_wrong_value(question, theirs.value, known.value, case.expected)
    return question.kind.compare(theirs.value, known.value).right


def is_that_wrong_value(question: Question, theirs: Plain, wrong: Plain, right: Plain) -> bool:
    """Whether a value is that wrong one, and not just another value which is close to it.

    Many mistakes give nearly the right value, nearly 0 or nearly 1. So a number must be the wrong
    one rounded, or be much closer to it than any of those three is.
    """
    comparison = question.kind.compare(theirs, wrong)
    if not comparison.right:
        return False
    rights = {part.path: part.got for part in question.kind.compare(right, wrong).parts}

    def is_clear(got: float, wrong: float, right: Plain) -> bool:
        others = [x for x in (0, 1, right) if is_number(x) and not EXACT.admits(x, wrong)]
        others += [x for x in (0, 1) if x != wrong]
        is_rounded = got not in (0, 1) and any(got == round(wrong, n) for n in range(3, 8))
        return is_rounded or abs(got - wrong) <= 0.01 * min(abs(x - wrong) for x in others)

    numbers = (p for p in comparison.parts if is_number(p.expected) and math.isfinite(p.expected))
    return all(is_clear(p.got, p.expected, rights.get(p.path)) for p in numbers)


def _is_undefined(symptom: Symptom) -> bool:
    """Dividing by zero is an error with Python's floats, and inf or nan with NumPy's."""
    floats = (entry for entry in entries(symptom.value) if isinstance(entry, float))
    return symptom.error in ARITHMETIC_ERRORS or not all(map(math.isfinite, floats))
