"""SciPy's distributions and tests, with a frozen posterior."""

import numpy as np
import pandas as pd
from scipy import stats


def binomial_likelihood(p, h, n):
    return stats.binom.pmf(h, n, p)


def negative_binomial_likelihood(p, h, n):
    return stats.nbinom.pmf(n - h, h, p)


def grid_mle(grid, values):
    return pd.Series(values, index=grid).idxmax()


def design_constant(h, n):
    return np.exp(stats.binom.logpmf(h, n, 0.5) - stats.nbinom.logpmf(n - h, h, 0.5))


def likelihood_ratio(p1, p2, h, n):
    return np.divide(*binomial_likelihood(np.array([p1, p2]), h, n))


def binomial_p_value(h, n, p0):
    return stats.binomtest(h, n, p0, alternative="less").pvalue if n else 1.0


def negative_binomial_p_value(h, n, p0):
    return stats.nbinom(h, p0, loc=h).sf(n - 1)


design_posterior = stats.beta(4, b=8)
