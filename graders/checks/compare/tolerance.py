"""How close is close enough."""

import math
from dataclasses import dataclass

DEFAULT_ABSOLUTE = 1e-4  # admits four decimals and 1.96 together
DEFAULT_RELATIVE = 1e-3


@dataclass(frozen=True)
class Tolerance:
    """`Tolerance(absolute=0.01)` admits 0.01 either way, and `Tolerance(relative=0.1)` 10%.

    Given both, it admits whichever is wider. With `relative_below`, expected values smaller than
    that are compared relatively, and the rest absolutely.
    """

    absolute: float | None = None
    relative: float | None = None
    relative_below: float | None = None

    def __post_init__(self) -> None:
        if not all(size is None or size >= 0 for size in vars(self).values()):
            raise ValueError("a tolerance must be 0 or more")

    def admits(self, got: float, expected: float) -> bool:
        if got == expected or not math.isfinite(expected):
            return got == expected
        return abs(got - expected) <= self._width(abs(expected))

    def _width(self, size: float) -> float:
        if self.relative_below is not None and size < self.relative_below:
            return size * (DEFAULT_RELATIVE if self.relative is None else self.relative)
        if self.relative_below is None and self.relative is not None:
            return max(size * self.relative, self.absolute or 0)
        return DEFAULT_ABSOLUTE if self.absolute is None else self.absolute


FOUR_DECIMALS = Tolerance()
EXACT = Tolerance(absolute=1e-9)
RELATIVE = Tolerance(relative=DEFAULT_RELATIVE)
TAIL = Tolerance(relative_below=1e-3)  # four decimals would let zero pass for a tiny p-value
