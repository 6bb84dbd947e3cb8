"""SciPy, statsmodels and pandas, returning their own result objects."""

import numpy as np
import pandas as pd
from scipy import stats
from statsmodels.stats.proportion import proportion_confint, proportions_ztest


def season_totals(data, player):
    return data.groupby("player")[["ft", "fta"]].sum().loc[player]


def estimate(k, n):
    shots = np.repeat([1, 0], [k, n - k])
    return pd.Series({"mle": shots.mean(), "standard_error": stats.sem(shots, ddof=0)})


def early_counts(log, min_attempts):
    return log[log["cum_fta"].ge(min_attempts)].iloc[0][["cum_ft", "cum_fta"]]


def wald_interval(k, n, level=0.95):
    return np.clip(proportion_confint(k, n, alpha=1 - level, method="normal"), 0, 1)


def wilson_interval(k, n, level=0.95):
    return proportion_confint(k, n, alpha=1 - level, method="wilson")


def clopper_pearson_interval(k, n, level=0.95):
    return stats.binomtest(k, n).proportion_ci(confidence_level=level, method="exact")


def wald_coverage(n, p, level=0.95):
    counts = np.arange(n + 1)
    intervals = pd.IntervalIndex.from_arrays(*wald_interval(counts, n, level), closed="both")
    return stats.binom(n, p).pmf(counts[intervals.contains(p)]).sum()


def beta_posterior(k, n, a0=1, b0=1):
    return stats.beta(a0 + k, b0 + n - k)


def beta_summary(a, b):
    belief = stats.beta(a, b)
    mode = stats.beta.mean(a - 1, b - 1)
    return pd.Series({"mean": belief.mean(), "mode": mode, "sd": belief.std()})


def credible_interval(a, b, level=0.95):
    return stats.beta(a, b).interval(level)


def prob_above(a, b, threshold):
    return stats.beta(a, b).sf(threshold)


def z_test(k, n, p0):
    return proportions_ztest(k, n, value=p0, alternative="larger", prop_var=p0)


season = pd.read_csv("data/nba_freethrows_2023_24.csv")
curry_posterior = beta_posterior(*early_counts(season.query("player == 'Stephen Curry'"), 36))
curry_credible = curry_posterior.interval(0.95)
curry_prob_elite = curry_posterior.sf(0.9)
coin_normal_ci = proportion_confint(14, 20)
coin_exact_ci = stats.binomtest(14, 20).proportion_ci()
coin_posterior = stats.beta(a=15, b=7)
coin_mean = coin_posterior.mean()
coin_credible = pd.Series(coin_posterior.ppf([0.025, 0.975]), index=["lower", "upper"])
coin_prob_above_half = coin_posterior.sf(0.5)
_, coin_p_value = z_test(14, 20, 0.5)
