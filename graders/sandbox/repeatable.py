"""The same submission gets the same grade, whatever it draws and whichever Python runs it."""

import math
import random
import sys
from collections.abc import Iterable
from typing import Any

from ..notebook.cells import NOTEBOOK

SEED = 418


def make_repeatable() -> None:
    """Seeds every generator that the student leaves unseeded."""
    import numpy as np

    entropy, seed = random.Random(SEED).getrandbits, random.Random.seed

    def seeded(generator: random.Random, a: Any = None, version: int = 2) -> None:
        seed(generator, entropy(64) if a is None else a, version)

    random.Random.seed = seeded  # type: ignore[method-assign, assignment]
    random.seed = vars(random)["_inst"].seed
    vars(np.random.bit_generator)["randbits"] = entropy
    random.seed()
    np.random.seed()
    if sys.version_info < (3, 12):
        vars(NOTEBOOK)["sum"] = _compensated_sum


def _compensated_sum(items: Iterable[Any], /, start: Any = 0) -> Any:
    """`sum` as of Python 3.12 (Neumaier's method), where six sixths make exactly 1."""
    total, lost = start, 0.0
    for item in items:
        before, total = total, total + item
        if type(total) is float and math.isfinite(total):
            small, large = (item, before) if abs(item) <= abs(before) else (before, item)
            lost += (large - total) + small
    return total + lost if lost else total
