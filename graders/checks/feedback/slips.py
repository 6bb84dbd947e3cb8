"""Mistakes that any number can suffer, whatever the question."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from ..compare.comparison import Comparison, Part, as_sequence
from ..compare.tolerance import Tolerance
from ..model.question import Mistake, Question
from ..reply import Reply
from ..values import Plain, entries, is_number

PERCENTAGE = Mistake(
    "percentage", "", "That is 100 times too large. Give a proportion, not a percentage.", 0.7
)
COMPLEMENT = Mistake(
    "complement",
    "",
    "Your result is 1 minus the right answer. Check which of the two the question asks for.",
    0.4,
)
SIGN = Mistake("sign", "", "Your result has the wrong sign. Check the order of a subtraction.", 0.5)
ROUNDED = Mistake(
    "too few decimals",
    "",
    "Your result is rounded to too few digits. Do not round your answer.",
    0.75,
)
REVERSED = Mistake(
    "order reversed",
    "",
    "The values are right but in the opposite order to the one asked for.",
    0.7,
)
AS_TEXT = Mistake(
    "text for numbers",
    "",
    "The numbers are right, but they are text. Give the numbers alone.",
    0.75,
)
PRINTED = Mistake(
    "printed, not returned",
    "",
    "Your function prints its result, but returns nothing. Use `return`.",
)
NO_RETURN = Mistake("nothing returned", "", "Your function returns nothing. End it with `return`.")

ROUGH = 0.4  # the share for a value to two decimals, which can often be read off a plot
NUMBER = re.compile(r"(?<![\w.])-?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d{1,3})?(%?)")


def find_slip(
    question: Question, replies: Sequence[Reply], comparisons: Sequence[Comparison]
) -> Mistake | None:
    """The slip that explains every wrong reply, if one does."""
    if not question.is_value and all(r.value is None and not r.failure for r in replies):
        return PRINTED if any(reply.printed for reply in replies) else NO_RETURN
    if not (question.kind.worked_out and question.kind.one_right_value):
        return None
    judged = zip(question.cases, replies, comparisons, strict=False)
    wrong = [(reply, case.expected, found) for case, reply, found in judged if not found.right]
    if any(reply.failure or expected is None for reply, expected, _ in wrong):
        return None
    kind = question.kind
    if all(kind.compare(_reversed(kind.read(r.value)), expected).right for r, expected, _ in wrong):
        return REVERSED
    if all(_spells(reply.value, kind.read(expected)) for reply, expected, _ in wrong):
        return AS_TEXT
    parts = [part for _, _, found in wrong for part in found.parts if not part.right]
    if any(found.complaint for _, _, found in wrong) or not all(map(_has_numbers, parts)):
        return None
    for slip, explains in _changes(kind.tolerance):
        if any(part.got for part in parts) and all(explains(p.got, p.expected) for p in parts):
            is_rough = slip is ROUNDED and all(p.got == round(p.got, 2) for p in parts)
            return replace(slip, share=ROUGH) if is_rough and question.is_value else slip
    return None


def _changes(tolerance: Tolerance) -> Iterator[tuple[Mistake, Callable[[float, float], bool]]]:
    """Each slip, with its test of a number against the expected one."""
    yield (
        PERCENTAGE,
        lambda got, expected: 0 < expected <= 1 and tolerance.admits(got / 100, expected),
    )
    yield (
        COMPLEMENT,
        lambda got, expected: 0 <= expected <= 1 and tolerance.admits(1 - got, expected),
    )
    yield SIGN, lambda got, expected: tolerance.admits(-got, expected)
    for digits in range(2, 9):
        yield ROUNDED, partial(_is_rounded, digits)


def _is_rounded(digits: int, got: float, expected: float) -> bool:
    cut = math.trunc(expected * 10**digits) / 10**digits
    return math.isclose(got, round(expected, digits)) or math.isclose(got, cut)


def _has_numbers(part: Part) -> bool:
    return all(is_number(x) and abs(x) < 1e290 for x in (part.got, part.expected))


def _reversed(value: Plain) -> Plain:
    items = as_sequence(value)
    return items[::-1] if isinstance(items, list) else value


def _spells(got: Plain, expected: Plain) -> bool:
    """Whether the value is text with the expected numbers in it, to two decimals or more."""
    texts, ours = list(entries(got)), list(entries(expected))
    if not all(isinstance(text, str) for text in texts) or not all(map(is_number, ours)):
        return False
    found = NUMBER.finditer(" ".join(texts)[:10_000])
    theirs = [float(match[0].rstrip("%")) / (100 if match[1] else 1) for match in found]
    pairs = zip(theirs, ours, strict=False)
    return len(theirs) == len(ours) and all(abs(x - y) <= 0.005 and (x or not y) for x, y in pairs)
