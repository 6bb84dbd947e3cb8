"""Tables and final means to four decimals, with parameters and weights left whole."""

import numpy as np
import pandas as pd
from scipy.stats import beta


def update(a, b, makes, attempts):
    return np.add([a, b], [makes, attempts - makes], dtype=float)


def follow(shots, belief):
    beliefs = []
    for makes, attempts in shots:
        belief = update(*belief, makes, attempts)
        beliefs.append(belief)
    return beliefs


def sequential_posteriors(log, a0=1, b0=1):
    return follow(log[["ft", "fta"]].to_numpy(), (a0, b0))


def checkpoint_table(log, games):
    rows = []
    for game in games:
        a, b = update(1, 1, *log.loc[log["game"] <= game, ["ft", "fta"]].sum())
        row = {"game": game, "a": a, "b": b, "mean": beta.mean(a, b), "sd": beta.std(a, b)}
        rows.append(row | {"lower": beta.ppf(0.025, a, b), "upper": beta.isf(0.025, a, b)})
    return pd.DataFrame(rows).set_index("game").round(4)


def shuffled_posteriors(log, rng):
    shots = rng.permutation(log[["ft", "fta"]].to_numpy())
    return [belief.tolist() for belief in follow(shots, (1, 1))]


def career_prior(career_ft, career_fta, season_ft, season_fta):
    makes = career_ft - season_ft
    return [makes, career_fta - season_fta - makes]


def prior_mean(a0, b0):
    return 1 - b0 / (a0 + b0)


def data_weight(n, a0, b0):
    return n / sum([a0, b0, n])


def shrunk_mean(k, n, a0, b0):
    w = data_weight(n, a0, b0)
    return round(np.dot([w, 1 - w], [k / n, prior_mean(a0, b0)]), 4)


def sensitivity_table(priors, k, n, threshold=0.9):
    by_name = {}
    for name, prior in priors.items():
        belief = beta(*update(*prior, k, n))
        by_name[name] = {
            "mean": round(belief.mean(), 4),
            "sd": round(belief.std(), 4),
            "p_above": round(1 - belief.cdf(threshold), 4),
            "n0": sum(prior),
            "w": round(data_weight(n, *prior), 4),
        }
    return pd.DataFrame(by_name).T


opening_weight = 0.0016
opening_mean = 0.9112754158964879  # the prompt asks for every decimal
