"""The kinds of answer, and how close is close enough for each."""

import math
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Tolerance:
    absolute: float = 1e-4  # admits four decimals and 1.96 together
    relative: float = 1e-3
    relative_below: float = 0  # expected values smaller than this are compared relatively

    def admits(self, got: float, expected: float) -> bool:
        small = abs(expected) < self.relative_below
        allowed = self.relative * abs(expected) if small else self.absolute
        return got == expected or abs(got - expected) <= allowed


FOUR_DECIMALS = Tolerance()
EXACT = Tolerance(absolute=1e-9)
RELATIVE = Tolerance(relative_below=math.inf)
TAIL = Tolerance(relative_below=1e-3)  # four decimals would let zero pass for a tiny p-value


@dataclass(frozen=True)
class Kind:
    """How an answer is judged. Its shape is that of the expected value."""

    form: str = "numbers"
    tolerance: Tolerance = FOUR_DECIMALS
    # Exceptions to `tolerance`, by a table's column name or a tuple's position ("0", "1", ...).
    parts: dict[str, Tolerance] = field(default_factory=dict)


# One right answer: a number, a tuple, an array or a table.
NUMBERS = Kind()
COUNTS = Kind(tolerance=EXACT)
RATIO = Kind(tolerance=RELATIVE)
P_VALUE = Kind(tolerance=TAIL)
INTERVAL = Kind("interval")
POSTERIOR = Kind("posterior", EXACT)  # (a, b) or a frozen Beta, or a sequence of them

# Many right answers: open_answers.py says what each is judged against.
SURE_LOSS = Kind("sure loss")
COIN_FLIPS = Kind("coin flips")
SHUFFLED = Kind("shuffled")

CHOICE = Kind("choice")
WRITTEN = Kind("written")
