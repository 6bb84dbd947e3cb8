"""The few statistics by which a sample or a chain is judged.

They depend only on how the draws fall between a few cuts, so heavy tails do them no harm.
"""

import math
import operator
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import accumulate, combinations
from typing import NamedTuple

LEVELS = (0, 0.01, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.99, 1)
ROUNDING = 1e-9  # relative: 0.1 + 0.2 and 0.3 are the same draw


class Statistic(NamedTuple):
    name: str  # worded to go before "is too high"
    value: float
    slack: float  # a difference this small is a convention or rounding, however steady it is
    is_share: bool = False  # whether it is a point of the distribution function


def cuts_of(draws: Sequence[float]) -> list[float]:
    """Just above the deciles and the extremes, and also just below any that is drawn repeatedly.

    The pair of cuts around such a value makes a discrete sampler hit it exactly.
    """
    ordered, counts = sorted(draws), Counter(draws)
    cuts = set()
    for level in LEVELS:
        value = ordered[round(level * (len(ordered) - 1))]
        nudge = ROUNDING * (abs(value) or 1)
        cuts.add(value + nudge)
        if level == 0 or counts[value] > len(draws) / 100:
            cuts.add(value - nudge)
    return sorted(cuts)


def statistics(
    columns: dict[str, list[float]], cuts: dict[str, list[float]]
) -> Iterator[Statistic]:
    """`columns` holds the draws of each variable, under the words for them, such as "draws"."""
    ranks = {name: [*map(partial(bisect_left, cuts[name]), columns[name])] for name in columns}
    for name, draws in columns.items():
        n, rank = len(draws), ranks[name]
        one_draw = 0.001 + 1 / n  # a chain may or may not count its starting point
        yield Statistic(f"the number of {name}", n, 0)
        repeats = sum(map(operator.eq, draws, draws[1:])) / n
        yield Statistic(
            f"the proportion of {name} that repeat the one before", repeats, 0.01 + one_draw
        )
        counts = Counter(rank)
        below = accumulate(counts[number] for number in range(len(cuts[name])))
        for cut, count in zip(cuts[name], below, strict=True):
            side = "below" if cut < round(cut, 7) else "up to"
            words = f"the proportion of {name} {side} {round(cut, 7) + 0:.4g}"
            yield Statistic(words, count / n, one_draw, is_share=True)
        neighbours = correlation(rank[:-1], rank[1:])
        yield Statistic(f"the correlation of consecutive {name}", neighbours, one_draw)
    for first, second in combinations(columns, 2):
        together = correlation(ranks[first], ranks[second])
        yield Statistic(f"the correlation of {first} with {second}", together, 0.001)


def correlation(x: Sequence[int], y: Sequence[int]) -> float:
    """Pearson's, over the length that both have; 0 where either is constant."""
    n = min(len(x), len(y))
    x, y = x[:n], y[:n]

    def co(a: Sequence[int], b: Sequence[int]) -> int:
        total: int = sum(map(operator.mul, a, b))
        return n * total - sum(a) * sum(b)

    scale = math.sqrt(co(x, x) * co(y, y))
    return co(x, y) / scale if scale else 0.0
