"""Shot-by-shot loops, fractions and root finding, with tables filled a row at a time."""

import math
from collections import namedtuple
from fractions import Fraction

import pandas as pd
from scipy.optimize import brentq
from scipy.special import betainc

Beta = namedtuple("Beta", "a b")


def exact(number):
    return Fraction(str(number))


def update(a, b, makes, attempts):
    a, b = exact(a), exact(b)
    for shot in range(int(attempts)):
        if shot < makes:
            a += 1
        else:
            b += 1
    return Beta(a, b)


def sequential_posteriors(log, a0=1, b0=1):
    beliefs = [Beta(a0, b0)]
    for _, row in log.iterrows():
        beliefs.append(update(*beliefs[-1], row["ft"], row["fta"]))
    return beliefs[1:]


def mean_and_sd(a, b):
    mean = prior_mean(a, b)
    return mean, math.sqrt(mean * prior_mean(a + 1, b) - mean**2)


def quantile(a, b, area):
    return brentq(lambda theta: betainc(float(a), float(b), theta) - area, 0, 1)


def checkpoint_table(log, games):
    after = dict(zip(log["game"], sequential_posteriors(log), strict=True))
    rows = []
    for game in games:
        a, b = after[game]
        rows.append([a, b, *mean_and_sd(a, b), quantile(a, b, 0.025), quantile(a, b, 0.975)])
    return pd.DataFrame(rows, index=games, columns=["a", "b", "mean", "sd", "lower", "upper"])


def shuffled_posteriors(log, rng):
    unseen = log.to_dict("records")
    belief, beliefs = Beta(1, 1), []
    while unseen:
        row = unseen.pop(rng.integers(len(unseen)))
        belief = update(belief.a, belief.b, row["ft"], row["fta"])
        beliefs.append(belief)
    return beliefs


def career_prior(career_ft, career_fta, season_ft, season_fta):
    return update(0, 0, career_ft - season_ft, career_fta - season_fta)


def prior_mean(a0, b0):
    return 1 / (1 + exact(b0) / exact(a0))


def data_weight(n, a0, b0):
    imagined = exact(a0) + exact(b0)
    return 1 - imagined / (imagined + exact(n))


def shrunk_mean(k, n, a0, b0):
    start = prior_mean(a0, b0)
    return start + data_weight(n, a0, b0) * (exact(k) / exact(n) - start)


def sensitivity_table(priors, k, n, threshold=0.9):
    table = pd.DataFrame(index=list(priors), columns=["n0", "w", "mean", "sd", "p_above"])
    for name, (a0, b0) in priors.items():
        a, b = update(a0, b0, k, n)
        above = 1 - betainc(float(a), float(b), threshold)
        table.loc[name] = [a0 + b0, data_weight(n, a0, b0), *mean_and_sd(a, b), above]
    return table


record = career_prior(4236, 4645, 299, 324)
opening_weight = data_weight(7, record.a, record.b)
opening_mean = shrunk_mean(7, 7, record.a, record.b)
