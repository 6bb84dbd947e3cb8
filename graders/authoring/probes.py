"""Tests each question's tolerance with zero, half and double the right answer."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from graders.checks.compare.tolerance import FOUR_DECIMALS, NOISE, Whole
from graders.checks.model.question import Question
from graders.checks.values import Fitted, Labelled, Plain, Table, is_number, show

PROBES = {"zero": 0, "half the right answer": 0.5, "double the right answer": 2}
MAYBE_NOISE = 1e-8  # a result below this may be a zero with floating-point error


def loose_tolerance(question: Question) -> Iterator[str]:
    """A problem if a probe passes every case, in the whole answer or in one column of a table."""
    cases = [case for case in question.cases if not case.refused and question.kind.one_right_value]
    # Where all answers are tiny, a tolerance of the instructor's own is taken to be meant.
    tiny = tiny_answers(question) if question.kind.tolerance == FOUR_DECIMALS else ""
    for probe, factor in PROBES.items():
        passes = defaultdict(list)
        for case in cases:
            if (largest := _largest(case.expected)) > MAYBE_NOISE or tiny:
                found = question.kind.compare(_times(factor, case.expected), case.expected)
                passes[""].append(found.right)
                noise = MAYBE_NOISE + 2 * NOISE * largest
                for path, _, expected, right in found.parts:
                    is_real = is_number(expected) and abs(expected) > noise
                    if is_real and path and path[-1].noun == "column":
                        passes[f" in column `{path[-1].at}`"].append(right)
        for place in (place for place in passes if all(passes[place])):
            advice = tiny or "Use the default tolerance, or a tighter one of your own."
            yield f"{question.id}: {probe}{place} would get full points. {advice}"
            return


def tiny_answers(question: Question) -> str:
    """Advice, if all of its answers are tiny. Only the instructor knows whether they are zero."""
    size, tolerance = max(_largest(c.expected) for c in question.cases), question.kind.tolerance
    if 0 < size <= MAYBE_NOISE and (tolerance == FOUR_DECIMALS or tolerance.admits(0, size)):
        return (
            f"The answer is tiny ({show(size)}). If it is really zero, round it in the solution. "
            "If it is really this small, use `kind=RATIO`."
        )
    return ""


def _largest(value: Plain) -> float:
    return Whole(None, value.coefficients if isinstance(value, Fitted) else value).largest


def _times(factor: float, value: Plain) -> Plain:
    match value:
        case list():
            return [_times(factor, item) for item in value]
        case Labelled():
            return replace(value, values=_times(factor, value.values))
        case Table():
            return replace(value, columns=_times(factor, value.columns))
        case Fitted():
            return replace(value, coefficients=_times(factor, value.coefficients))
    return factor * value if is_number(value) else value
