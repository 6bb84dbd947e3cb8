"""A path of posteriors through the rows of a log, taken in random order.

It is judged against the prior, followed by the path with the rows in their own order.
"""

import operator
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from ..values import Plain
from .kind import OpenKind, finite_numbers
from .posterior import shapes

LONG_ENOUGH_TO_TELL = 20  # rows; fewer can be shuffled into a tidy order by chance


@dataclass(frozen=True, kw_only=True)
class Shuffled(OpenKind):
    def read(self, got: Plain) -> Plain:
        return shapes(got)

    def judge(self, got: Plain, against: Plain) -> str | None:
        start, *ordered = against
        if not isinstance(got, list) or len(got) != len(ordered):
            return "The answer should have one entry for each row."
        path = [totals for entry in got if (totals := finite_numbers(entry, len(start)))]
        if len(path) != len(got):
            return f"Each entry should be {len(start)} numbers."
        steps, rows = _steps([start, *path]), _steps(against)
        if Counter(steps) != Counter(rows):
            if path[-1] != ordered[-1]:
                return "The last entry is wrong. Shuffle the rows first, then add each row once."
            return "Each row should be used exactly once. Some are repeated or mixed up."
        if len(rows) >= LONG_ENOUGH_TO_TELL:
            if steps == rows:
                return "The rows are still in their original order. Shuffle them first."
            measures = [*zip(*steps, strict=True), map(sum, steps)]
            if steps == rows[::-1] or any(_is_sorted(list(measure)) for measure in measures):
                return "The rows are reversed or sorted. They should be in a random order."
        return None


def _steps(path: list[list[float]]) -> list[tuple[float, ...]]:
    return [tuple(map(operator.sub, after, before)) for before, after in pairwise(path)]


def _is_sorted(values: list[float]) -> bool:
    return len(set(values)) > 1 and sorted(values) in (values, values[::-1])
