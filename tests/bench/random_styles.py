"""Simulation questions, each with its reference, honest answers in other styles, and wrong ones.

Every function takes a NumPy generator. All of them are model-written.
"""

import math
import random
from dataclasses import dataclass

import numpy as np
from scipy import stats

WAITS = np.random.default_rng(1).gamma(2, 3, size=30).round(1)
OTHER_WAITS = np.random.default_rng(2).gamma(2, 3.6, size=25).round(1)
B = N = 2000


@dataclass(frozen=True)
class Task:
    kind: str
    reference: object
    honest: dict
    wrong: dict
    too_close: tuple = ()  # the wrong ones whose error is near the smallest that one case catches


def stdlib(rng):
    return random.Random(int(rng.integers(2**32)))


def resampled(rng, statistic=np.mean, size=WAITS.size, times=B):
    return statistic(rng.choice(WAITS, (times, size)), axis=1)


def by_weights(rng):
    return rng.multinomial(len(WAITS), [1 / len(WAITS)] * len(WAITS), B) @ WAITS / len(WAITS)


def by_choices(rng):
    choices, waits = stdlib(rng).choices, WAITS.tolist()
    return [sum(choices(waits, k=len(waits))) / len(waits) for _ in range(B)]


def by_scipy(rng, statistic):
    return stats.bootstrap(
        (WAITS,), statistic, n_resamples=B, method="percentile", random_state=rng
    )


def permuted_gaps(rng):
    both = rng.permuted(np.tile(np.r_[WAITS, OTHER_WAITS], (B, 1)), axis=1)
    return both[:, len(WAITS) :].mean(axis=1) - both[:, : len(WAITS)].mean(axis=1)


def gaps_by_sorting(rng):
    both = np.r_[WAITS, OTHER_WAITS][rng.random((B, 55)).argsort(axis=1)]
    return both[:, :25].mean(axis=1) - both[:, 25:].mean(axis=1)


GAP = OTHER_WAITS.mean() - WAITS.mean()


def curve(x):
    return np.exp(-(x**2))


def hump(x):
    """Beta(3, 2), up to a constant. Its peak is 4/27."""
    return x**2 * (1 - x)


def rejection(rng, ceiling=4 / 27, density=hump):
    x = rng.random(20 * N)
    return x[rng.random(20 * N) * ceiling < density(x)][:N]


def rejection_in_a_loop(uniform):
    kept = []
    while len(kept) < N:
        if uniform() * 0.15 < hump(x := uniform()):
            kept.append(x)
    return kept


def log_gamma(x):
    return 2 * math.log(x) - x if x > 0 else -math.inf


def metropolis(rng, target=log_gamma, step=2.0, keep_rejected=True, power=1):
    x, chain = 2.0, []
    while len(chain) < N:
        for move, u in zip(rng.normal(0, step, N).tolist(), rng.random(N).tolist(), strict=True):
            accepted = math.log(u) < power * (target(x + move) - target(x))
            x += move * accepted
            chain += [x] * (accepted or keep_rejected)
    return chain[:N]


def metropolis_by_ratio(normal, uniform):
    chain = [2.0]
    while len(chain) < N:
        x = chain[-1]
        y = normal(x, 2.0)
        ratio = (y / x) ** 2 * math.exp(x - y) if y > 0 else 0
        chain.append(y if uniform() < min(1, ratio) else x)
    return chain


def gibbs(rng, stale=False, sd=0.6):
    x = y = 0.0
    chain = []
    for a, b in rng.normal(0, sd, (N, 2)).tolist():
        new = 0.8 * y + a
        x, y = new, 0.8 * (x if stale else new) + b
        chain.append((x, y))
    return chain


TASKS = {
    "bootstrap standard error": Task(
        "ESTIMATE",
        lambda rng: resampled(rng).std(ddof=1),
        {
            "ddof=0": lambda rng: resampled(rng).std(),
            "multinomial weights": lambda rng: by_weights(rng).std(),
            "random.choices": lambda rng: np.std(by_choices(rng)),
            "scipy": lambda rng: by_scipy(rng, np.mean).standard_error,
            "four decimals": lambda rng: round(resampled(rng).std(), 4),
        },
        {
            "a formula": lambda rng: WAITS.std() / math.sqrt(len(WAITS)),
            "half-size resamples": lambda rng: resampled(rng, size=15).std(),
            "the median's": lambda rng: resampled(rng, np.median).std(),
            "the variance": lambda rng: resampled(rng).var(),
            "one resample": lambda rng: rng.choice(WAITS, 30).std() / math.sqrt(30),
        },
        ("the median's", "one resample"),
    ),
    "percentile interval for a median": Task(
        "ESTIMATE",
        lambda rng: np.quantile(resampled(rng, np.median), [0.025, 0.975]),
        {
            "sorted": lambda rng: np.sort(resampled(rng, np.median))[[50, 1949]],
            "nearest": lambda rng: np.percentile(
                resampled(rng, np.median), [2.5, 97.5], method="nearest"
            ),
            "scipy": lambda rng: tuple(by_scipy(rng, np.median).confidence_interval),
        },
        {
            "80%": lambda rng: np.quantile(resampled(rng, np.median), [0.1, 0.9]),
            "of the data": lambda rng: np.quantile(WAITS, [0.025, 0.975]),
            "for the mean": lambda rng: np.quantile(resampled(rng), [0.025, 0.975]),
        },
    ),
    "permutation p-value": Task(
        "ESTIMATE",
        lambda rng: np.mean(abs(permuted_gaps(rng)) >= abs(GAP)),
        {
            "by sorting": lambda rng: np.mean(abs(gaps_by_sorting(rng)) >= abs(GAP)),
            "plus one": lambda rng: (sum(abs(permuted_gaps(rng)) >= abs(GAP)) + 1) / (B + 1),
        },
        {
            "one tail": lambda rng: np.mean(permuted_gaps(rng) >= abs(GAP)),
            "a t test": lambda rng: stats.ttest_ind(WAITS, OTHER_WAITS).pvalue,
        },
    ),
    "Monte Carlo integral": Task(
        "ESTIMATE",
        lambda rng: 2 * curve(rng.uniform(0, 2, N)).mean(),
        {
            "hit or miss": lambda rng: 2 * np.mean(rng.random(N) < curve(2 * rng.random(N))),
            "antithetic": lambda rng: (curve(u := rng.uniform(0, 2, N)) + curve(2 - u)).mean(),
            "stratified": lambda rng: 2 * curve((np.arange(N) + rng.random(N)) * 2 / N).mean(),
            "importance": lambda rng: np.mean(
                ((x := rng.exponential(size=N)) < 2) * curve(x) * np.exp(x)
            ),
        },
        {
            "no width": lambda rng: curve(rng.uniform(0, 2, N)).mean(),
            "a grid": lambda rng: 2 * curve(np.linspace(0, 2, N)).mean(),
            "one point": lambda rng: 2 * curve(rng.uniform(0, 2)),
        },
    ),
    "rejection sampler": Task(
        "DRAWS",
        rejection,
        {
            "a loop": lambda rng: rejection_in_a_loop(rng.random),
            "the random module": lambda rng: rejection_in_a_loop(stdlib(rng).random),
            "a loose envelope": lambda rng: rejection(rng, 1),
            "order statistics": lambda rng: np.sort(rng.random((N, 4)))[:, 2],
            "four decimals": lambda rng: rejection(rng).round(4),
        },
        {
            "no rejection": lambda rng: rng.random(N),
            "a low envelope": lambda rng: rejection(rng, 0.08),
            "mirrored": lambda rng: 1 - rejection(rng),
            "sorted": lambda rng: np.sort(rejection(rng)),
            "quantiles": lambda rng: stats.beta.ppf((np.arange(N) + 0.5) / N, 3, 2),
            "a normal with its moments": lambda rng: rng.normal(0.6, 0.2, N),
        },
    ),
    "Metropolis chain": Task(
        "DRAWS",
        metropolis,
        {
            "by ratio, with its start": lambda rng: metropolis_by_ratio(rng.normal, rng.random),
            "the random module": lambda rng: metropolis_by_ratio(
                (own := stdlib(rng)).gauss, own.random
            ),
        },
        {
            "constant": lambda rng: [3.0] * N,
            "rejections dropped": lambda rng: metropolis(rng, keep_rejected=False),
            "independent draws": lambda rng: rng.gamma(3, size=N),
            "ratio squared": lambda rng: metropolis(rng, power=2),
            "variance for sd": lambda rng: metropolis(rng, step=4),
        },
    ),
    "Gibbs sampler": Task(
        "DRAWS",
        gibbs,
        {
            "two arrays": lambda rng: np.transpose(gibbs(rng)),
            "y first": lambda rng: np.array(gibbs(rng))[:, ::-1],
        },
        {
            "stale value": lambda rng: gibbs(rng, stale=True),
            "variance for sd": lambda rng: gibbs(rng, sd=0.36),
        },
    ),
    "Poisson counts": Task(
        "DRAWS",
        lambda rng: rng.poisson(3, N),
        {
            "arrivals": lambda rng: (rng.exponential(size=(N, 30)).cumsum(axis=1) < 3).sum(axis=1),
            "inversion": lambda rng: stats.poisson.cdf(range(30), 3).searchsorted(rng.random(N)),
        },
        {
            "one too many": lambda rng: rng.poisson(3, N) + 1,
            "binomial": lambda rng: rng.binomial(10, 0.3, N),
            "not whole": lambda rng: rng.poisson(3, N) - rng.random(N) / 10,
        },
    ),
    "Cauchy draws": Task(
        "DRAWS",
        lambda rng: np.tan(np.pi * (rng.random(N) - 0.5)),
        {"a ratio": lambda rng: rng.normal(size=N) / rng.normal(size=N)},
        {"t with 2 degrees": lambda rng: rng.standard_t(2, N)},
    ),
}
