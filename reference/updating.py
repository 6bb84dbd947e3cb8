"""Sections 1.4 and 1.5: sequential updating of a Beta prior, and how much that prior matters."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from scipy import stats

from reference.inputs import (
    COUNT,
    GAME_LOG,
    POSITIVE,
    POSITIVE_COUNT,
    PROBABILITY,
    Rule,
    at_most,
    checked,
)

PLAYED = Rule(
    "one or more values of the log's game column",
    lambda games, log: len(games) and set(games) <= set(log["game"]),
    ("log",),
)
# A Beta prior needs at least one make and one miss from outside the season.
BEYOND_SEASON = Rule(
    "a whole number that leaves both makes and misses outside the season",
    lambda ft, fta, season_ft, season_fta: ft % 1 == 0 and 0 < ft - season_ft < fta - season_fta,
    ("career_fta", "season_ft", "season_fta"),
)
PRIORS = Rule(
    "a dictionary from names to pairs of positive numbers",
    lambda priors: (
        priors and all(POSITIVE.holds(a) and POSITIVE.holds(b) for a, b in priors.values())
    ),
)


@checked(a=POSITIVE, b=POSITIVE, makes=at_most("attempts"), attempts=COUNT)
def update(a: float, b: float, makes: int, attempts: int) -> tuple[float, float]:
    """One conjugate step: Beta(a, b) becomes Beta(a + makes, b + misses)."""
    return a + makes, b + attempts - makes


@checked(log=GAME_LOG, a0=POSITIVE, b0=POSITIVE)
def sequential_posteriors(
    log: pd.DataFrame, a0: float = 1, b0: float = 1
) -> list[tuple[float, float]]:
    """(a, b) after each row: each row's posterior is the next one's prior."""
    a, b = a0, b0
    path = []
    for makes, attempts in zip(log["ft"], log["fta"], strict=True):
        a, b = update(a, b, makes, attempts)
        path.append((a, b))
    return path


@checked(log=GAME_LOG, games=PLAYED)
def checkpoint_table(log: pd.DataFrame, games: Sequence[int]) -> pd.DataFrame:
    """The flat-prior posterior after each of these games, with its central 95% interval."""
    after = dict(zip(log["game"], sequential_posteriors(log), strict=False))
    a, b = np.transpose([after[game] for game in games])
    mean, variance = stats.beta.stats(a, b)
    lower, upper = stats.beta.ppf(0.025, a, b), stats.beta.ppf(0.975, a, b)
    return pd.DataFrame(
        {"a": a, "b": b, "mean": mean, "sd": np.sqrt(variance), "lower": lower, "upper": upper},
        index=games,
    )


@checked(log=GAME_LOG)
def shuffled_posteriors(log: pd.DataFrame, rng: np.random.Generator) -> list[tuple[float, float]]:
    """(a, b) after each row, from a flat prior, with the rows taken in random order."""
    order = rng.permutation(len(log))
    return sequential_posteriors(log.iloc[order])


@checked(
    career_ft=BEYOND_SEASON, career_fta=COUNT, season_ft=at_most("season_fta"), season_fta=COUNT
)
def career_prior(
    career_ft: int, career_fta: int, season_ft: int, season_fta: int
) -> tuple[int, int]:
    """(a0, b0): the makes and misses outside this season, so that no shot counts twice."""
    makes = career_ft - season_ft
    attempts = career_fta - season_fta
    return makes, attempts - makes


@checked(a0=POSITIVE, b0=POSITIVE)
def prior_mean(a0: float, b0: float) -> float:
    """The mean of Beta(a0, b0): a0 / (a0 + b0)."""
    return a0 / (a0 + b0)


@checked(n=COUNT, a0=POSITIVE, b0=POSITIVE)
def data_weight(n: int, a0: float, b0: float) -> float:
    """w = n / (n + n0), where n0 = a0 + b0 is the prior's strength."""
    return n / (n + a0 + b0)


@checked(k=at_most("n"), n=POSITIVE_COUNT, a0=POSITIVE, b0=POSITIVE)
def shrunk_mean(k: int, n: int, a0: float, b0: float) -> float:
    """The posterior mean as a weighted average: w MLE + (1 - w) prior mean."""
    w = data_weight(n, a0, b0)
    return w * k / n + (1 - w) * prior_mean(a0, b0)


@checked(priors=PRIORS, k=at_most("n"), n=POSITIVE_COUNT, threshold=PROBABILITY)
def sensitivity_table(
    priors: Mapping[str, tuple[float, float]], k: int, n: int, threshold: float = 0.9
) -> pd.DataFrame:
    """What each prior makes of the same k successes in n trials."""
    a, b = np.transpose([update(a0, b0, k, n) for a0, b0 in priors.values()])
    columns = {
        "n0": [a0 + b0 for a0, b0 in priors.values()],
        "w": [data_weight(n, a0, b0) for a0, b0 in priors.values()],
        "mean": [shrunk_mean(k, n, a0, b0) for a0, b0 in priors.values()],
        "sd": stats.beta.std(a, b),
        "p_above": stats.beta.sf(threshold, a, b),
    }
    return pd.DataFrame(columns, index=list(priors))
