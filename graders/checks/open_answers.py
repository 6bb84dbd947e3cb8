"""Judges answers of which many are right, by the property that they all have.

Each judge returns its complaint, or "". Complaints quote no number, so that two answers which
are wrong in the same way get the same one: that is how their known mistakes are recognised.
"""

import math
import operator
from collections import Counter
from collections.abc import Callable
from itertools import pairwise

from .plain import Plain, is_number

FALSE_ALARM = 1e-8  # the most often that one test of frequency fails truly random draws
LONG_ENOUGH_TO_TELL = 20  # rows; fewer can be shuffled into a tidy order by chance


def sure_loss(stakes: Plain, against: Plain) -> str:
    """`against` is (payoffs by outcome and bet, whether a sure loss exists)."""
    payoffs, exists = against
    if not finite_numbers(stakes, len(payoffs[0])):
        return f"The answer should be {len(payoffs[0])} stakes, each a number."
    scale = max(map(abs, stakes))
    if not exists:
        return "These prices are coherent, so every stake should be 0." if scale else ""
    if not scale:
        return "These prices are not coherent: some stakes do lose in every outcome."
    outcomes = nets([stake / scale for stake in stakes], payoffs)
    if max(outcomes) < -1e-12:  # beyond rounding error
        return ""
    if min(outcomes) > 1e-12:
        return "These stakes win in every outcome."
    return "These stakes do not lose in every outcome."


def nets(stakes: list[float], payoffs: list[list[float]]) -> list[float]:
    return [math.fsum(map(operator.mul, row, stakes)) for row in payoffs]


def coin_flips(flips: Plain, against: Plain) -> str:
    """`against` is (p, n)."""
    p, n = against[0], int(against[1])
    if not isinstance(flips, list) or len(flips) != n:
        return "The answer should be a sequence with one entry for each flip."
    ones = flips.count(1)
    if ones + flips.count(0) != n:
        return "Every entry should be 0 or 1."
    if _too_unlikely(ones, n, p):
        if not _too_unlikely(ones, n, 1 - p):
            return "The share of ones fits 1 - p, and not p."
        if not _too_unlikely(ones, n, 0.5):
            return "The share of ones fits a fair coin, and not p."
        return "The share of ones is too far from p to be chance."
    # Pairs that do not overlap are independent, so the number of mixed ones is binomial too.
    mixed = sum(map(operator.ne, flips[::2], flips[1::2]))
    if _too_unlikely(mixed, n // 2, 2 * p * (1 - p)):
        return "The flips follow a pattern: neighbours are not independent."
    return ""


def shuffled(path: Plain, against: Plain) -> str:
    """`against` is the starting totals, then the running totals with the rows in order."""
    start, *ordered = against
    if not isinstance(path, list) or len(path) != len(ordered):
        return "The answer should have one entry for each row."
    if not all(finite_numbers(totals, len(start)) for totals in path):
        return f"Each entry should be {len(start)} numbers."
    steps, rows = _steps([start, *path]), _steps(against)
    if Counter(steps) != Counter(rows):
        if path[-1] != ordered[-1]:
            return "It does not end where the rows in their own order end."
        return "Its steps are not the rows, each taken once."
    if len(rows) >= LONG_ENOUGH_TO_TELL:
        if steps == rows:
            return "The rows are still in their own order."
        measures = [*zip(*steps, strict=True), map(sum, steps)]
        if steps == rows[::-1] or any(_is_sorted(list(measure)) for measure in measures):
            return "The rows are reversed or sorted, which is not a random order."
    return ""


JUDGES: dict[str, Callable[[Plain, Plain], str]] = {
    "sure loss": sure_loss,
    "coin flips": coin_flips,
    "shuffled": shuffled,
}


def _too_unlikely(successes: int, trials: int, p: float) -> bool:
    """By Chernoff's bound, true of a Binomial(trials, p) count with chance below FALSE_ALARM."""
    surprise = sum(
        count * math.log(count / (trials * chance)) if chance else math.inf
        for count, chance in [(successes, p), (trials - successes, 1 - p)]
        if count
    )
    return surprise > math.log(2 / FALSE_ALARM)


def finite_numbers(values: Plain, length: int) -> bool:
    if not isinstance(values, list) or len(values) != length:
        return False
    return all(is_number(value) and math.isfinite(value) for value in values)


def _steps(path: list[list[float]]) -> list[tuple[float, ...]]:
    return [tuple(map(operator.sub, after, before)) for before, after in pairwise(path)]


def _is_sorted(values: list[float]) -> bool:
    return len(set(values)) > 1 and sorted(values) in (values, values[::-1])
