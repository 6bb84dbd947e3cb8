"""Section 1.6: h heads in n flips under two designs, and the likelihood principle."""

from math import comb

import numpy as np
from numpy.typing import NDArray
from scipy import stats

from reference.inputs import ALL_INSIDE, INSIDE, POSITIVE_COUNT, Rule, at_most, checked

GRID = Rule("one or more finite numbers", lambda grid: len(grid) and np.isfinite(grid).all())
ON_GRID = Rule(
    "one number for each grid point",
    lambda values, grid: np.shape(values) == np.shape(grid) and not np.isnan(values).any(),
    ("grid",),
)


@checked(p=ALL_INSIDE, h=at_most("n"), n=POSITIVE_COUNT)
def binomial_likelihood(
    p: float | NDArray[np.float64], h: int, n: int
) -> float | NDArray[np.float64]:
    """n was fixed in advance: L(p) = C(n, h) p^h (1 - p)^(n - h)."""
    return float(comb(n, h)) * p**h * (1 - p) ** (n - h)


@checked(p=ALL_INSIDE, h=at_most("n", least=1), n=POSITIVE_COUNT)
def negative_binomial_likelihood(
    p: float | NDArray[np.float64], h: int, n: int
) -> float | NDArray[np.float64]:
    """h was fixed, so the last flip is a head: L(p) = C(n - 1, h - 1) p^h (1 - p)^(n - h)."""
    return float(comb(n - 1, h - 1)) * p**h * (1 - p) ** (n - h)


@checked(grid=GRID, values=ON_GRID)
def grid_mle(grid: NDArray[np.float64], values: NDArray[np.float64]) -> float:
    """The grid point at which the values are highest."""
    return float(grid[np.argmax(values)])


@checked(h=at_most("n", least=1), n=POSITIVE_COUNT)
def design_constant(h: int, n: int) -> float:
    """The binomial likelihood over the negative binomial one, which is the same at every p."""
    return float(binomial_likelihood(0.5, h, n) / negative_binomial_likelihood(0.5, h, n))


@checked(p1=INSIDE, p2=INSIDE, h=at_most("n"), n=POSITIVE_COUNT)
def likelihood_ratio(p1: float, p2: float, h: int, n: int) -> float:
    """L(p1) / L(p2): above 1 when the data favour p1."""
    return float(binomial_likelihood(p1, h, n) / binomial_likelihood(p2, h, n))


@checked(h=at_most("n"), n=POSITIVE_COUNT, p0=INSIDE)
def binomial_p_value(h: int, n: int, p0: float) -> float:
    """P(at most h heads in n flips), if p = p0."""
    return float(stats.binom.cdf(h, n, p0))


@checked(h=at_most("n", least=1), n=POSITIVE_COUNT, p0=INSIDE)
def negative_binomial_p_value(h: int, n: int, p0: float) -> float:
    """P(the h-th head takes n flips or more) = P(at most h - 1 heads in n - 1), if p = p0."""
    return float(stats.binom.cdf(h - 1, n - 1, p0))
