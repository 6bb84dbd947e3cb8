"""Running sums and textbook formulas, with tables built from their columns."""

import numpy as np
import pandas as pd
from scipy.special import betainc, betaincinv


def update(a, b, makes, attempts):
    return a + makes, b + attempts - makes


def sequential_posteriors(log, a0=1, b0=1):
    return list(zip(*update(a0, b0, log["ft"].cumsum(), log["fta"].cumsum()), strict=True))


def beta_sd(a, b):
    return np.sqrt(a * b / (a + b + 1)) / (a + b)


def checkpoint_table(log, games):
    seen = log["game"].to_numpy() <= np.array(games)[:, None]
    a, b = update(1, 1, seen @ log["ft"].to_numpy(), seen @ log["fta"].to_numpy())
    columns = {"a": a, "b": b, "mean": a / (a + b), "sd": beta_sd(a, b)}
    columns.update(lower=betaincinv(a, b, 0.025), upper=betaincinv(a, b, 0.975))
    return pd.DataFrame(columns, index=games)


def shuffled_posteriors(log, rng):
    return sequential_posteriors(log.iloc[np.argsort(rng.random(len(log)))])


def career_prior(career_ft, career_fta, season_ft, season_fta):
    return career_ft - season_ft, (career_fta - career_ft) - (season_fta - season_ft)


def prior_mean(a0, b0):
    return a0 / (a0 + b0)


def data_weight(n, a0, b0):
    return n / (n + a0 + b0)


def shrunk_mean(k, n, a0, b0):
    w = data_weight(n, a0, b0)
    return w * k / n + (1 - w) * prior_mean(a0, b0)


def sensitivity_table(priors, k, n, threshold=0.9):
    a0, b0 = np.array(list(priors.values()), dtype=float).reshape(-1, 2).T
    a, b = update(a0, b0, k, n)
    columns = {"n0": a0 + b0, "w": data_weight(n, a0, b0), "mean": prior_mean(a, b)}
    columns.update(sd=beta_sd(a, b), p_above=betainc(b, a, 1 - threshold))
    return pd.DataFrame(columns, index=list(priors))


opening_weight = np.array(7 / 4328)
opening_mean = 3944 / 4328
