"""Impossible input is refused, by the name of the argument at fault."""

import inspect
import math

import numpy as np
import pandas as pd
import pytest

from reference import axioms, intervals, likelihood, updating
from tests.messages import about

LOG = pd.DataFrame(
    {
        "player": "Ada",
        "game": [1, 2],
        "ft": [3, 5],
        "fta": [4, 6],
        "cum_ft": [3, 8],
        "cum_fta": [4, 10],
    }
)

# One acceptable value for every parameter name in the reference.
GOOD = {
    **dict.fromkeys(["p", "p0", "p1", "p2", "p_a", "p_b", "p_both", "p_union", "prior"], 0.4),
    **dict.fromkeys(["prevalence", "sensitivity", "specificity", "level", "threshold"], 0.9),
    **dict.fromkeys(["a", "b", "a0", "b0", "factor", "k", "h", "makes", "season_ft"], 3),
    **dict.fromkeys(["n", "attempts", "min_attempts", "season_fta"], 10),
    **dict.fromkeys(["data", "log"], LOG),
    **dict.fromkeys(["grid", "values"], np.array([0.2, 0.6])),
    "career_ft": 50,
    "career_fta": 80,
    "flips": [0, 1],
    "games": [2],
    "player": "Ada",
    "priors": {"flat": (1, 1)},
    "rng": np.random.default_rng(0),
}

FUNCTIONS = [
    function
    for module in (axioms, intervals, updating, likelihood)
    for _, function in inspect.getmembers(module, inspect.isfunction)
    if function.__module__ == module.__name__
]


def call(function, **changes):
    return function(
        **{name: GOOD[name] for name in inspect.signature(function).parameters} | changes
    )


@pytest.mark.parametrize("function", FUNCTIONS)
@pytest.mark.parametrize("bad", [math.nan, math.inf, None, "0.5"])
def test_every_argument_refuses_what_is_not_a_number(function, bad):
    call(function)
    for name in inspect.signature(function).parameters.keys() - {"rng"}:
        with pytest.raises(ValueError, match=rf"^{name}\b"):
            call(function, **{name: bad})


@pytest.mark.parametrize(
    ("function", "name", "bad"),
    [
        (axioms.inclusion_exclusion, "p_both", 0.5),
        (axioms.running_frequency, "flips", [0, 2]),
        (axioms.positive_rate, "sensitivity", 95),
        (axioms.bayes_factor, "specificity", 1),
        (axioms.odds, "p", 1),
        (intervals.season_totals, "player", "Ben"),
        (intervals.early_counts, "min_attempts", 11),
        (intervals.estimate, "n", 0),
        (intervals.wald_interval, "k", 11),
        (intervals.wilson_interval, "k", 2.5),
        (intervals.wilson_interval, "level", 95),
        (intervals.clopper_pearson_interval, "k", -1),
        (intervals.beta_posterior, "a0", 0),
        (intervals.beta_summary, "b", 1),
        (intervals.z_test, "p0", 1),
        (updating.update, "makes", 11),
        (updating.sequential_posteriors, "log", LOG.assign(ft=[5, 5])),
        (updating.checkpoint_table, "games", [3]),
        (updating.career_prior, "career_ft", 2),
        (updating.career_prior, "career_ft", 75),
        (updating.sensitivity_table, "priors", {"improper": (0, 0)}),
        (likelihood.binomial_likelihood, "p", np.array([0.5, 1.5])),
        (likelihood.negative_binomial_likelihood, "h", 0),
        (likelihood.grid_mle, "values", np.array([0.1])),
    ],
)
def test_impossible_values_are_refused(function, name, bad):
    with pytest.raises(ValueError, match=rf"^{name}\b"):
        call(function, **{name: bad})


def test_a_positive_test_must_be_possible():
    with pytest.raises(ValueError, match=about("specificity", "positive")):
        axioms.disease_posterior(0, 0.9, 1)


@pytest.mark.parametrize(
    ("outcomes", "probs", "message"),
    [
        ("abc", [0.5, 0.6, -0.1], "^probs.*axiom 1"),
        ("abc", [0.3, 0.3, 0.3], "^probs.*axiom 2"),
        ("ab", [math.nan, 1], "^probs"),
        ("aa", [0.5, 0.5], "^outcomes"),
        ("abc", [0.5, 0.5], "^outcomes"),
    ],
)
def test_a_space_that_is_not_one_is_refused(outcomes, probs, message):
    with pytest.raises(ValueError, match=message):
        axioms.DiscreteProbabilitySpace(outcomes, probs)
