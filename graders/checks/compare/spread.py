"""Compares a few runs of a random answer with many runs of the reference.

The test is one of order alone (a precedence test), so it assumes no shape of distribution. If an
answer is random in the same way as the reference, all orders of the pooled runs are equally likely,
and the chance that `Spread.fault` finds anything is below `FALSE_ALARM`.
"""

import math
from collections.abc import Sequence
from enum import Enum
from typing import NamedTuple

RUNS = 12  # of a student's answer, for each case
REFERENCE_RUNS = 100
TAIL = 10  # the reference's usual range runs from its tenth lowest value to its tenth highest
MOST = 0.75  # an erratic answer has this share of its runs outside all of the reference's
FALSE_ALARM = 1e-9


class Fault(Enum):
    LOW = "too low"
    HIGH = "too high"
    ERRATIC = "too variable"


class Spread(NamedTuple):
    """Where one statistic fell in the reference's runs."""

    least: float
    low: float
    high: float
    most: float

    @classmethod
    def of(cls, values: Sequence[float]) -> "Spread":
        ordered = sorted(values)
        return cls(ordered[0], ordered[TAIL - 1], ordered[-TAIL], ordered[-1])

    def fault(self, values: Sequence[float], slack: float) -> Fault | None:
        """Every run on one side of the usual range is a fault, and so is a far wider scatter."""
        floor, ceiling = self.usual(len(values))
        if max(values) < floor - slack:
            return Fault.LOW
        if min(values) > ceiling + slack:
            return Fault.HIGH
        outside = sum(not self.least - slack <= value <= self.most + slack for value in values)
        scatter = math.dist(values, [self.middle] * len(values)) / math.sqrt(len(values))
        erratic = outside >= MOST * len(values) and scatter > self.far + slack
        return Fault.ERRATIC if erratic else None

    def usual(self, runs: int) -> tuple[float, float]:
        """A single run has no side to keep to, so it need only not be far out."""
        if runs == 1:
            return self.middle - self.far, self.middle + self.far
        return self.low, self.high

    @property
    def caught(self) -> float:
        """The smallest shift, up or down, that is a fault about nine times in ten."""
        return max(self.high - self.least, self.most - self.low)

    @property
    def middle(self) -> float:
        return (self.least + self.most) / 2

    @property
    def far(self) -> float:
        """About seven standard deviations, for a normal statistic."""
        return 1.4 * (self.most - self.least)
