"""Section 1.3: confidence and credible intervals for k successes in n trials."""

import math

import pandas as pd
from scipy import stats

from reference.inputs import (
    ABOVE_ONE,
    COUNT,
    GAME_LOG,
    INSIDE,
    LEVEL,
    POSITIVE,
    POSITIVE_COUNT,
    PROBABILITY,
    Rule,
    at_most,
    checked,
)

LISTED = Rule("in the data's player column", lambda x, data: x in set(data["player"]), ("data",))
REACHED = Rule(
    "from 0 to the log's last cum_fta", lambda x, log: 0 <= x <= log["cum_fta"].max(), ("log",)
)


@checked(data=GAME_LOG, player=LISTED)
def season_totals(data: pd.DataFrame, player: str) -> tuple[int, int]:
    """One player's makes and attempts, (k, n), over the whole season."""
    log = data[data["player"] == player]
    return int(log["ft"].sum()), int(log["fta"].sum())


@checked(k=at_most("n"), n=POSITIVE_COUNT)
def estimate(k: int, n: int) -> tuple[float, float]:
    """The MLE p = k / n, and its standard error sqrt(p (1 - p) / n)."""
    p = k / n
    return p, math.sqrt(p * (1 - p) / n)


@checked(log=GAME_LOG, min_attempts=REACHED)
def early_counts(log: pd.DataFrame, min_attempts: int) -> tuple[int, int]:
    """The running totals (k, n) at the first row with at least min_attempts attempts."""
    row = log[log["cum_fta"] >= min_attempts].iloc[0]
    return int(row["cum_ft"]), int(row["cum_fta"])


@checked(k=at_most("n"), n=POSITIVE_COUNT, level=LEVEL)
def wald_interval(k: int, n: int, level: float = 0.95) -> tuple[float, float]:
    """The normal approximation, MLE +/- z SE, clipped to [0, 1]."""
    p, se = estimate(k, n)
    z = stats.norm.ppf((1 + level) / 2)
    return max(0.0, p - z * se), min(1.0, p + z * se)


@checked(k=at_most("n"), n=POSITIVE_COUNT, level=LEVEL)
def wilson_interval(k: int, n: int, level: float = 0.95) -> tuple[float, float]:
    """Wilson's score interval: the two roots in p of (k/n - p)^2 = z^2 p (1 - p) / n."""
    z = stats.norm.ppf((1 + level) / 2)
    centre = (k + z**2 / 2) / (n + z**2)
    half_width = z * math.sqrt(k * (n - k) / n + z**2 / 4) / (n + z**2)
    # At k = 0 and k = n a root is 0 or 1, which rounding error could overshoot.
    return max(0.0, centre - half_width), min(1.0, centre + half_width)


@checked(k=at_most("n"), n=POSITIVE_COUNT, level=LEVEL)
def clopper_pearson_interval(k: int, n: int, level: float = 0.95) -> tuple[float, float]:
    """The exact interval: where each binomial tail is alpha / 2, found as Beta quantiles."""
    alpha = 1 - level
    lower = 0.0 if k == 0 else stats.beta.ppf(alpha / 2, k, n - k + 1)
    upper = 1.0 if k == n else stats.beta.ppf(1 - alpha / 2, k + 1, n - k)
    return lower, upper


@checked(n=POSITIVE_COUNT, p=PROBABILITY, level=LEVEL)
def wald_coverage(n: int, p: float, level: float = 0.95) -> float:
    """The Binomial(n, p) probability of the counts whose Wald interval holds p."""
    intervals = [wald_interval(k, n, level) for k in range(n + 1)]
    covering = [k for k, (lower, upper) in enumerate(intervals) if lower <= p <= upper]
    return float(stats.binom.pmf(covering, n, p).sum())


@checked(k=at_most("n"), n=COUNT, a0=POSITIVE, b0=POSITIVE)
def beta_posterior(k: int, n: int, a0: float = 1, b0: float = 1) -> tuple[float, float]:
    """Conjugacy: a Beta(a0, b0) prior becomes Beta(a0 + k, b0 + n - k)."""
    return a0 + k, b0 + n - k


@checked(a=ABOVE_ONE, b=ABOVE_ONE)
def beta_summary(a: float, b: float) -> tuple[float, float, float]:
    """The mean, mode and standard deviation of Beta(a, b). The mode needs a, b > 1."""
    mean = a / (a + b)
    mode = (a - 1) / (a + b - 2)
    sd = math.sqrt(mean * (1 - mean) / (a + b + 1))
    return mean, mode, sd


@checked(a=POSITIVE, b=POSITIVE, level=LEVEL)
def credible_interval(a: float, b: float, level: float = 0.95) -> tuple[float, float]:
    """The central interval of Beta(a, b), with (1 - level) / 2 in each tail."""
    tail = (1 - level) / 2
    lower, upper = stats.beta.ppf([tail, 1 - tail], a, b)
    return lower, upper


@checked(a=POSITIVE, b=POSITIVE, threshold=PROBABILITY)
def prob_above(a: float, b: float, threshold: float) -> float:
    """P(theta > threshold) under Beta(a, b)."""
    return float(stats.beta.sf(threshold, a, b))


@checked(k=at_most("n"), n=POSITIVE_COUNT, p0=INSIDE)
def z_test(k: int, n: int, p0: float) -> tuple[float, float]:
    """z = (k/n - p0) / sqrt(p0 (1 - p0) / n), and its upper-tail p-value against p <= p0."""
    z = (k / n - p0) / math.sqrt(p0 * (1 - p0) / n)
    return z, stats.norm.sf(z)
