"""Textbook formulas, with both tails written as incomplete beta functions."""

import numpy as np
from scipy.special import betainc, gammaln, xlog1py, xlogy


def binomial_likelihood(p, h, n):
    log_orders = gammaln(n + 1) - gammaln(h + 1) - gammaln(n - h + 1)
    return np.exp(log_orders + xlogy(h, p) + xlog1py(n - h, -p))


def negative_binomial_likelihood(p, h, n):
    return binomial_likelihood(p, h - 1, n - 1) * p


def grid_mle(grid, values):
    return grid[np.argmax(values)]


def design_constant(h, n):
    return n / h


def likelihood_ratio(p1, p2, h, n):
    return np.exp(h * np.log(p1 / p2) + (n - h) * np.log((1 - p1) / (1 - p2)))


def binomial_p_value(h, n, p0):
    return 1 if h == n else betainc(n - h, h + 1, 1 - p0)


def negative_binomial_p_value(h, n, p0):
    return np.where(h == n, 1.0, betainc(max(n - h, 1), h, 1 - p0))


design_posterior = (1 + 3, 1 + 7)
