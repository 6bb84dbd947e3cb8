"""Plain loops and exact fractions, with lists for arrays of candidates."""

from collections import namedtuple
from fractions import Fraction

import numpy as np

Beta = namedtuple("Beta", "a b")


def orders(h, n):
    count = 1
    for taken in range(int(h)):
        count = count * (int(n) - taken) // (taken + 1)
    return count


def chance(count, p, h, n):
    if np.ndim(p):
        return [float(chance(count, entry, h, n)) for entry in p]
    p = Fraction(str(p))
    return count * p ** int(h) * (1 - p) ** int(n - h)


def binomial_likelihood(p, h, n):
    return chance(orders(h, n), p, h, n)


def negative_binomial_likelihood(p, h, n):
    return chance(orders(h - 1, n - 1), p, h, n)


def grid_mle(grid, values):
    best = 0
    for position in range(1, len(grid)):
        if values[position] > values[best]:
            best = position
    return float(grid[best])


def design_constant(h, n):
    return Fraction(orders(h, n), orders(h - 1, n - 1))


def likelihood_ratio(p1, p2, h, n):
    return binomial_likelihood(p1, h, n) / binomial_likelihood(p2, h, n)


def binomial_p_value(h, n, p0):
    total = 0
    for heads in range(h + 1):
        total += binomial_likelihood(p0, heads, n)
    return total


def negative_binomial_p_value(h, n, p0):
    still_waiting = 1
    for flip in range(h, n):
        still_waiting -= negative_binomial_likelihood(p0, h, flip)
    return still_waiting


record = "TTHTTTHTTH"
design_posterior = Beta(1 + record.count("H"), 1 + record.count("T"))
