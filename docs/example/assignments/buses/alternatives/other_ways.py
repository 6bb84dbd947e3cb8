"""Right answers as a student might write them. The audit checks that they earn every point."""

import numpy as np


def middle(x):
    return sorted(x)[len(x) // 2]


def bootstrap_se(x, resamples, rng):
    return np.std([x[rng.integers(len(x), size=len(x))].mean() for _ in range(resamples)])


def draw_waits(n, longest, rng):
    proposals = longest * rng.random(4 * n)
    return proposals[longest * rng.random(4 * n) > proposals][:n]
