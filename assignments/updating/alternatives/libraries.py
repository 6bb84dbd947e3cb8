"""Frozen SciPy distributions and pandas idioms, with named indexes and reordered columns."""

import numpy as np
import pandas as pd
from scipy import stats


def update(a, b, makes, attempts):
    return stats.beta(a + makes, b + attempts - makes)


def sequential_posteriors(log, a0=1, b0=1):
    totals = log[["ft", "fta"]].cumsum()
    return [update(a0, b0, *row) for row in totals.itertuples(index=False)]


def checkpoint_table(log, games):
    totals = log.set_index("game").loc[games]
    belief = update(1, 1, totals["cum_ft"], totals["cum_fta"])
    lower, upper = belief.interval(0.95)
    a, b = (parameter.to_numpy() for parameter in belief.args)
    table = totals.assign(a=a, b=b, mean=belief.mean(), sd=belief.std(), lower=lower, upper=upper)
    return table[["lower", "mean", "upper", "sd", "a", "b"]]


def shuffled_posteriors(log, rng):
    return sequential_posteriors(log.sample(frac=1, random_state=rng))


def career_prior(career_ft, career_fta, season_ft, season_fta):
    shots = pd.DataFrame({"ft": [season_ft, career_ft], "fta": [season_fta, career_fta]})
    return shots.assign(misses=shots["fta"] - shots["ft"])[["ft", "misses"]].diff().iloc[-1]


def prior_mean(a0, b0):
    return stats.beta.mean(a0, b0)


def data_weight(n, a0, b0):
    return np.average([1, 0, 0], weights=[n, a0, b0])


def shrunk_mean(k, n, a0, b0):
    w = data_weight(n, a0, b0)
    return np.average([k / n, prior_mean(a0, b0)], weights=[w, 1 - w])


def sensitivity_table(priors, k, n, threshold=0.9):
    table = pd.DataFrame.from_dict(priors, orient="index", columns=["a0", "b0"])
    belief = update(table["a0"], table["b0"], k, n)
    return (
        table.assign(
            p_above=belief.sf(threshold),
            sd=belief.std(),
            mean=belief.mean(),
            w=table.apply(lambda prior: data_weight(n, *prior), axis="columns"),
            n0=table.sum(axis="columns"),
        )
        .drop(columns=["a0", "b0"])
        .rename_axis("prior")
        .convert_dtypes()
    )


career = pd.read_csv("data/nba_freethrow_career.csv").set_index("player").loc["Stephen Curry"]
curry = pd.read_csv("data/nba_freethrows_2023_24.csv").query("player == 'Stephen Curry'")
record = career_prior(career["career_ft"], career["career_fta"], *curry[["ft", "fta"]].sum())
opening_weight = data_weight(7, *record)
opening_mean = update(*record, 7, 7).mean()
