"""Names the mistake behind a wrong answer, but only one that explains every reply."""

import math
from collections.abc import Sequence

from .comparison import Comparison
from .question import Mistake, Question, Symptom
from .reply import Reply
from .slips import find_slip
from .values import entries

ARITHMETIC_ERRORS = {"ZeroDivisionError", "OverflowError", "FloatingPointError", "ValueError"}


def diagnose(
    question: Question, replies: Sequence[Reply], comparisons: Sequence[Comparison]
) -> Mistake | None:
    """`replies` are to the first cases, and not all right. The question's own mistakes win."""
    symptoms = list(map(question.symptom, question.cases, replies))
    stopped = any(reply.failure and reply.failure.stopped for reply in replies)
    for mistake in () if stopped else (*question.mistakes, *question.derived):
        pairs = list(zip(symptoms, mistake.symptoms, comparisons, strict=False))
        shows = any(not comparison.right for *_, comparison in pairs)
        if shows and all(_alike(question, theirs, known) for theirs, known, _ in pairs):
            return mistake
    return find_slip(question, replies, comparisons)


def _alike(question: Question, theirs: Symptom, known: Symptom) -> bool:
    if theirs.error or known.error:
        return theirs.error == known.error or (_is_undefined(theirs) and _is_undefined(known))
    if not question.kind.one_right_value:
        return theirs.complaint == known.complaint
    return question.kind.compare(theirs.value, known.value).right


def _is_undefined(symptom: Symptom) -> bool:
    """Dividing by zero is an error with Python's floats, and inf or nan with NumPy's."""
    floats = (entry for entry in entries(symptom.value) if isinstance(entry, float))
    return symptom.error in ARITHMETIC_ERRORS or not all(map(math.isfinite, floats))
