"""The same submission gets the same grade, whatever it draws."""

import random
from typing import Any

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
