"""Final probabilities and endpoints to four decimals, with 1.96 at the 95% level."""

import numpy as np
from scipy import stats


def critical(level):
    return 1.96 if level == 0.95 else stats.norm.isf((1 - level) / 2)


def four_decimals(*values):
    return tuple(round(float(value), 4) for value in values)


def season_totals(data, player):
    last = data.loc[data["player"].eq(player)].iloc[-1]
    return [int(last["cum_ft"]), int(last["cum_fta"])]


def estimate(k, n):
    share = k / n
    return share, (share * (1 - share) / n) ** 0.5


def early_counts(log, min_attempts):
    reached = log[log["cum_fta"] >= min_attempts]
    return float(reached["cum_ft"].min()), float(reached["cum_fta"].min())


def wald_interval(k, n, level=0.95):
    share, error = estimate(k, n)
    margin = critical(level) * error
    return four_decimals(max(share - margin, 0), min(share + margin, 1))


def wilson_interval(k, n, level=0.95):
    share, pull = k / n, critical(level) ** 2 / n
    return four_decimals(*sorted(np.roots([1 + pull, -2 * share - pull, share**2]).real))


def clopper_pearson_interval(k, n, level=0.95):
    def lower_end(successes):
        return stats.beta.ppf((1 - level) / 2, successes, n - successes + 1) if successes else 0

    return four_decimals(lower_end(k), 1 - lower_end(n - k))


def wald_coverage(n, p, level=0.95):
    counts = np.arange(n + 1)
    shares, errors = estimate(counts, n)
    missed = counts[abs(shares - p) > critical(level) * errors]
    return round(1 - stats.binom.pmf(missed, n, p).sum(), 4)


def beta_posterior(k, n, a0=1, b0=1):
    return np.add([a0, b0], [k, n - k])


def beta_summary(a, b):
    mean, variance = stats.beta.stats(a, b)
    return four_decimals(mean, 1 / (1 + (b - 1) / (a - 1)), variance**0.5)


def credible_interval(a, b, level=0.95):
    tail = (1 - level) / 2
    return four_decimals(stats.beta.ppf(tail, a, b), stats.beta.isf(tail, a, b))


def prob_above(a, b, threshold):
    return round(1 - stats.beta.cdf(threshold, a, b), 4)


def z_test(k, n, p0):
    z = (k / n - p0) / (p0 * (1 - p0) / n) ** 0.5
    return np.array([z, stats.norm.sf(z)])


curry_posterior = (35, 3)
curry_credible = (0.8181, 0.983)
curry_prob_elite = 0.7297
coin_normal_ci = (0.4992, 0.9008)
coin_exact_ci = [0.4572, 0.8811]
coin_posterior = [15, 7]
coin_mean = 0.6818
coin_credible = (0.4782, 0.8541)
coin_prob_above_half = 0.9608
coin_p_value = 0.0368
