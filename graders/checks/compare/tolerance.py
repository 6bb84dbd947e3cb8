"""How close is close enough."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from ..values import Plain, entries, is_number

DEFAULT_ABSOLUTE = 1e-4  # accepts four decimals and 1.96 together
DEFAULT_RELATIVE = 1e-3
SMALL = 0.01  # below this, 1e-4 would be more than 1% of the answer
ROUNDED_Z = 2e-5  # 1.96 differs from the exact quantile by a little less than this share
LARGEST_COUNT = 1e10  # above this, a float is often whole just for lack of digits
NOISE = 1e-12  # floating-point error, as a share of the numbers in a calculation


@dataclass
class Whole:
    """The two values that a pair of numbers is part of, such as two tables."""

    got: Plain
    expected: Plain

    @cached_property
    def largest(self) -> float:
        """The size of the largest expected number."""
        return max(map(abs, _finite(self.expected)), default=0)

    @cached_property
    def decimals(self) -> int:
        """The most decimals that any of the student's numbers has."""
        return max(map(_decimals, _finite(self.got)), default=0)


@dataclass(frozen=True)
class Tolerance:
    """`Tolerance(absolute=0.01)` accepts 0.01 either way, and `Tolerance(relative=0.1)` 10%.

    Given both, it accepts whichever is wider. With `relative_below`, expected values smaller than
    that are compared relatively, and the rest absolutely. Given nothing, it adapts to the size of
    the answer, as docs/tolerances.md describes.
    """

    absolute: float | None = None
    relative: float | None = None
    relative_below: float | None = None

    def __post_init__(self) -> None:
        if not all(size is None or size >= 0 for size in vars(self).values()):
            raise ValueError("A tolerance must be 0 or more.")

    def admits(self, got: float, expected: float, whole: Whole | None = None) -> bool:
        if got == expected:
            return True
        if not (math.isfinite(expected) and math.isfinite(got)):
            return math.isnan(got) and math.isnan(expected)
        if self != FOUR_DECIMALS:
            return abs(got - expected) <= self._width(abs(expected))
        if abs(expected) >= SMALL:
            return _is_near_large(got, expected)
        return _is_near_small(got, expected, whole or Whole(got, expected))

    def _width(self, size: float) -> float:
        if self.relative_below is not None and size < self.relative_below:
            return size * (DEFAULT_RELATIVE if self.relative is None else self.relative)
        if self.relative_below is None and self.relative is not None:
            return max(size * self.relative, self.absolute or 0)
        return DEFAULT_ABSOLUTE if self.absolute is None else self.absolute


def _is_near_large(got: float, expected: float) -> bool:
    error, size = abs(got - expected), abs(expected)
    if isinstance(expected, int) or (expected.is_integer() and size < LARGEST_COUNT):
        return error <= DEFAULT_ABSOLUTE  # it may be a count, where off by one is wrong
    return error <= max(DEFAULT_ABSOLUTE, ROUNDED_Z * size) or got == float(f"{expected:.5g}")


def _is_near_small(got: float, expected: float, whole: Whole) -> bool:
    error, size, largest = abs(got - expected), abs(expected), whole.largest
    # It may be the difference of two larger numbers, as the lower end of an interval is.
    inherited = min(DEFAULT_ABSOLUTE, ROUNDED_Z * largest, size / 20)
    slack = max(DEFAULT_RELATIVE * size, inherited, NOISE * max(1, largest))
    if error < slack:
        return True
    if not expected:  # zero has no size of its own
        return error <= DEFAULT_ABSOLUTE * (min(1, largest / SMALL) or 1)
    # Rounding a whole table to four decimals may wipe out a tiny entry. The fourth may be a 0.
    is_table = largest >= SMALL and whole.decimals >= 3
    if is_table and error < 0.5 / 10 ** max(4, whole.decimals) + slack:
        return True
    scale = 10 ** max(4, _decimals(got))
    is_rounded = error < 0.5 / scale + slack or got == math.trunc(expected * scale) / scale
    return is_rounded and error <= size / 3


def _decimals(number: float) -> int:
    return next((count for count in range(16) if round(number, count) == number), 16)


def _finite(value: Plain) -> Sequence[float]:
    return [entry for entry in entries(value) if is_number(entry) and math.isfinite(entry)]


FOUR_DECIMALS = Tolerance()
EXACT = Tolerance(absolute=1e-9)
RELATIVE = Tolerance(relative=DEFAULT_RELATIVE)
TAIL = Tolerance(relative_below=1e-3)
