"""Textbook formulas and special functions, returning tuples and arrays."""

import numpy as np
from scipy.special import betainc, betaincinv, ndtr, ndtri
from scipy.stats import binom


def season_totals(data, player):
    rows = data[data["player"] == player]
    return rows["ft"].sum(), rows["fta"].sum()


def estimate(k, n):
    return k / n, np.sqrt(k * (n - k) / n) / n


def early_counts(log, min_attempts):
    position = np.searchsorted(log["cum_fta"].to_numpy(), min_attempts)
    return log[["cum_ft", "cum_fta"]].to_numpy()[position]


def wald_interval(k, n, level=0.95):
    mle, error = estimate(k, n)
    return np.clip(mle + np.array([-1, 1]) * ndtri((1 + level) / 2) * error, 0, 1)


def wilson_interval(k, n, level=0.95):
    z = ndtri((1 + level) / 2)
    centre = (k + z**2 / 2) / (n + z**2)
    half = z * np.sqrt(k * (n - k) / n + z**2 / 4) / (n + z**2)
    return centre - half, centre + half


def clopper_pearson_interval(k, n, level=0.95):
    tail = (1 - level) / 2
    lower = 0 if k == 0 else betaincinv(k, n - k + 1, tail)
    upper = 1 if k == n else betaincinv(k + 1, n - k, 1 - tail)
    return lower, upper


def wald_coverage(n, p, level=0.95):
    lower, upper = np.array([wald_interval(k, n, level) for k in range(n + 1)]).T
    return binom.pmf(np.arange(n + 1), n, p) @ ((lower <= p) & (p <= upper))


def beta_posterior(k, n, a0=1, b0=1):
    return a0 + k, b0 + n - k


def beta_summary(a, b):
    total = a + b
    return a / total, (a - 1) / (total - 2), np.sqrt(a * b / (total + 1)) / total


def credible_interval(a, b, level=0.95):
    return betaincinv(a, b, [(1 - level) / 2, (1 + level) / 2])


def prob_above(a, b, threshold):
    return np.asarray(betainc(b, a, 1 - threshold))


def z_test(k, n, p0):
    z = (k - n * p0) / np.sqrt(n * p0 * (1 - p0))
    return z, ndtr(-z)


curry_posterior = beta_posterior(34, 36)
curry_credible = credible_interval(*curry_posterior)
curry_prob_elite = prob_above(*curry_posterior, 0.9)
coin_normal_ci = wald_interval(14, 20)
coin_exact_ci = clopper_pearson_interval(14, 20)
coin_posterior = beta_posterior(14, 20)
coin_mean = beta_summary(*coin_posterior)[0]
coin_credible = credible_interval(*coin_posterior)
coin_prob_above_half = prob_above(*coin_posterior, 0.5)
coin_p_value = z_test(14, 20, 0.5)[1]
