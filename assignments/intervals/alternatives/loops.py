"""Plain loops, bisection and numerical integration, returning named tuples and fractions."""

import math
from collections import namedtuple
from fractions import Fraction
from statistics import NormalDist

from scipy.integrate import quad

Counts = namedtuple("Counts", "makes attempts")
Interval = namedtuple("Interval", "lower upper")
Beta = namedtuple("Beta", "alpha beta")


def boundary(too_low, low=0.0, high=1.0):
    for _ in range(45):
        middle = (low + high) / 2
        if too_low(middle):
            low = middle
        else:
            high = middle
    return (low + high) / 2


def log_beta(a, b):
    return math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b)


def chance(counts, n, p):
    if p in (0, 1):
        return int(n * p in counts)
    total = 0
    for k in counts:
        power = k * math.log(p) + (n - k) * math.log1p(-p)
        total += math.exp(power - log_beta(k + 1, n - k + 1)) / (n + 1)
    return total


def season_totals(data, player):
    makes = attempts = 0
    for row in data.itertuples():
        if row.player == player:
            makes += row.ft
            attempts += row.fta
    return Counts(makes, attempts)


def estimate(k, n):
    mle = Fraction(int(k), int(n))
    squares = k * (1 - mle) ** 2 + (n - k) * mle**2
    return [mle, math.sqrt(squares) / n]


def early_counts(log, min_attempts):
    for _, row in log.iterrows():
        if row["cum_fta"] >= min_attempts:
            return Counts(row["cum_ft"], row["cum_fta"])
    raise ValueError("too few attempts")


def wald_interval(k, n, level=0.95):
    mle, error = estimate(k, n)
    step = -NormalDist().inv_cdf((1 - level) / 2) * error
    return Interval(max(0, mle - step), min(1, mle + step))


def wilson_interval(k, n, level=0.95):
    z, mle = NormalDist().inv_cdf((1 - level) / 2), k / n

    def kept(theta):
        return (mle - theta) ** 2 <= z * z * theta * (1 - theta) / n

    return Interval(boundary(lambda theta: not kept(theta), high=mle), boundary(kept, low=mle))


def clopper_pearson_interval(k, n, level=0.95):
    tail = (1 - level) / 2
    ends = [0, 1]
    if k > 0:
        ends[0] = boundary(lambda theta: chance(range(k, n + 1), n, theta) < tail)
    if k < n:
        ends[1] = boundary(lambda theta: chance(range(k + 1), n, theta) > tail)
    return ends


def wald_coverage(n, p, level=0.95):
    covering = []
    for k in range(n + 1):
        interval = wald_interval(k, n, level)
        if interval.lower <= p <= interval.upper:
            covering.append(k)
    return chance(covering, n, p)


def beta_posterior(k, n, a0=1, b0=1):
    a, b = Fraction(str(a0)), Fraction(str(b0))
    for shot in range(n):
        if shot < k:
            a += 1
        else:
            b += 1
    return Beta(a, b)


def beta_summary(a, b):
    moments = [1]
    for order in range(2):
        moments.append(moments[-1] * (a + order) / (a + b + order))
    mode = boundary(lambda theta: (a - 1) * (1 - theta) > (b - 1) * theta)
    return [moments[1], mode, math.sqrt(moments[2] - moments[1] ** 2)]


def prob_above(a, b, threshold):
    if threshold in (0, 1):
        return 1 - threshold
    a, b = float(a), float(b)
    scale = log_beta(a, b)

    def density(log_odds):  # on this scale it is bounded for all positive a and b
        softplus = max(log_odds, 0) + math.log1p(math.exp(-abs(log_odds)))
        return math.exp(a * log_odds - (a + b) * softplus - scale)

    cut, width = math.log(threshold / (1 - threshold)), math.sqrt(1 / a + 1 / b)
    if cut >= math.log(a / b):
        return width * quad(lambda step: density(cut + width * step), 0, math.inf)[0]
    return 1 - width * quad(lambda step: density(cut - width * step), 0, math.inf)[0]


def credible_interval(a, b, level=0.95):
    return Interval(
        boundary(lambda theta: prob_above(a, b, theta) > (1 + level) / 2),
        boundary(lambda theta: prob_above(a, b, theta) > (1 - level) / 2),
    )


def z_test(k, n, p0):
    z = (k / n - p0) * math.sqrt(n / p0 / (1 - p0))
    return [z, math.erfc(z / math.sqrt(2)) / 2]


curry_posterior = beta_posterior(34, 36)
curry_credible = credible_interval(curry_posterior.alpha, curry_posterior.beta)
curry_prob_elite = chance(range(35), 37, 0.9)
coin_normal_ci = wald_interval(14, 20)
coin_exact_ci = clopper_pearson_interval(14, 20)
coin_posterior = beta_posterior(14, 20)
coin_mean = Fraction(15, 22)
coin_credible = credible_interval(15, 7)
coin_prob_above_half = sum(Fraction(math.comb(21, heads), 2**21) for heads in range(15))
coin_p_value = z_test(14, 20, 0.5)[-1]
