"""The estimate to four decimals, with likelihoods, ratios and p-values left whole."""

from math import comb

import numpy as np
from scipy.stats import binom


def binomial_likelihood(p, h, n):
    return comb(n, h) * p**h * (1 - p) ** (n - h)


def negative_binomial_likelihood(p, h, n):
    return h / n * binomial_likelihood(p, h, n)


def grid_mle(grid, values):
    _, candidate = max(zip(values, grid, strict=True))
    return round(candidate, 4)


def design_constant(h, n):
    return comb(n, h) / comb(n - 1, h - 1)


def likelihood_ratio(p1, p2, h, n):
    return binomial_likelihood(p1, h, n) / binomial_likelihood(p2, h, n)


def binomial_p_value(h, n, p0):
    return binom.cdf(h, n, p0)


def negative_binomial_p_value(h, n, p0):
    return binomial_p_value(h - 1, n - 1, p0)


design_posterior = np.array([4.0, 8.0])
