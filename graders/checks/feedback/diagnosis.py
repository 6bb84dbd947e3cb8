"""Names the mistake behind a wrong answer, but only one that explains every reply."""

import math
from collections.abc import Sequence

from ..compare.comparison import Comparison, Part
from ..model.question import Mistake, Question, Symptom
from ..reply import Reply
from ..values import entries, is_number
from .slips import find_slip

ARITHMETIC_ERRORS = {"ZeroDivisionError", "OverflowError", "FloatingPointError", "ValueError"}


def diagnose(
    question: Question, replies: Sequence[Reply], comparisons: Sequence[Comparison]
) -> Mistake | None:
    """`replies` are to the first cases, and not all right. The simplest account wins."""
    symptoms = list(map(question.symptom, question.cases, replies))
    stopped = any(reply.failure and reply.failure.stopped for reply in replies)

    def explains(mistake: Mistake) -> bool:
        pairs = list(zip(symptoms, mistake.symptoms, comparisons, strict=False))
        shows = not stopped and any(not comparison.right for *_, comparison in pairs)
        return shows and all(_alike(question, theirs, known) for theirs, known, _ in pairs)

    return (
        next(filter(explains, question.mistakes), None)
        or find_slip(question, replies, comparisons)
        or next(filter(explains, question.derived), None)
    )


def _alike(question: Question, theirs: Symptom, known: Symptom) -> bool:
    if theirs.error or known.error:
        return theirs.error == known.error or (_is_undefined(theirs) and _is_undefined(known))
    if not question.kind.one_right_value:
        return question.kind.alike(theirs.value, known.value)
    comparison = question.kind.compare(theirs.value, known.value)
    return comparison.right and (not question.is_value or all(map(_tells, comparison.parts)))


def _tells(part: Part) -> bool:
    """Many mistakes give nearly 0 or nearly 1, so one such number must agree in how near it is."""
    if not is_number(part.expected):
        return True
    end = min((0, 1), key=lambda end: abs(part.expected - end))
    near = abs(part.expected - end) < 1e-3
    return not near or math.isclose(part.got - end, part.expected - end, rel_tol=0.01)


def _is_undefined(symptom: Symptom) -> bool:
    """Dividing by zero is an error with Python's floats, and inf or nan with NumPy's."""
    floats = (entry for entry in entries(symptom.value) if isinstance(entry, float))
    return symptom.error in ARITHMETIC_ERRORS or not all(map(math.isfinite, floats))
