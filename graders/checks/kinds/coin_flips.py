"""Independent flips of a coin, judged against (p, n) by two tests of chance."""

import math
import operator
from dataclasses import dataclass

from ..compare.comparison import as_sequence
from ..values import Plain
from .kind import OpenKind

FALSE_ALARM = 1e-8  # the most often that one test fails truly random flips


@dataclass(frozen=True, kw_only=True)
class CoinFlips(OpenKind):
    def read(self, got: Plain) -> Plain:
        flips = as_sequence(got)
        is_column = isinstance(flips, list) and flips and isinstance(flips[0], list)
        if is_column and all(isinstance(row, list) and len(row) == 1 for row in flips):
            return [row[0] for row in flips]
        return flips

    def judge(self, got: Plain, against: Plain) -> str | None:
        p, n = against[0], int(against[1])
        if not isinstance(got, list) or len(got) != n:
            return "The answer should be a list or an array with one entry for each flip."
        ones = got.count(1)
        if ones + got.count(0) != n:
            return "Every entry should be 0 or 1."
        if too_unlikely(ones, n, p):
            if not too_unlikely(ones, n, 1 - p):
                return "The proportion of ones is about 1 - p. It should be about p."
            if not too_unlikely(ones, n, 0.5):
                return "The proportion of ones is about 0.5. It should be about p."
            return "The proportion of ones is too far from p to be explained by chance."
        # Pairs that do not overlap are independent, so the number of mixed ones is binomial too.
        mixed = sum(map(operator.ne, got[::2], got[1::2]))
        if too_unlikely(mixed, n // 2, 2 * p * (1 - p)):
            return "The flips follow a pattern. Each flip should be drawn independently."
        return None


def too_unlikely(successes: int, trials: int, p: float) -> bool:
    """By Chernoff's bound, true of a Binomial(trials, p) count with chance below FALSE_ALARM."""
    surprise = sum(
        count * math.log(count / (trials * chance)) if chance else math.inf
        for count, chance in [(successes, p), (trials - successes, 1 - p)]
        if count
    )
    return surprise > math.log(2 / FALSE_ALARM)
