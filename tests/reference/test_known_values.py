"""Values that the chapter does not print. The audit holds the reference to those that it does."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from reference import axioms, intervals, likelihood, updating

# Newcombe (1998), "Two-sided confidence intervals for the single proportion", as transcribed in
# public test suites: k, n, Wilson, Clopper-Pearson.
NEWCOMBE = [
    (81, 263, (0.2553, 0.3662), (0.2527, 0.3676)),
    (15, 148, (0.0624, 0.1605), (0.0578, 0.1617)),
    (0, 20, (0, 0.1611), (0, 0.1684)),
    (1, 29, (0.0061, 0.1718), (0.0009, 0.1776)),
]

# Skips games, has one without an attempt, and is not indexed from zero.
LOG = pd.DataFrame(
    {
        "game": [2, 3, 7],
        "ft": [3, 0, 5],
        "fta": [4, 0, 8],
        "cum_ft": [3, 3, 8],
        "cum_fta": [4, 4, 12],
    },
    index=[10, 11, 12],
)


def to_four_decimals(expected):
    return approx(expected, abs=5e-5)


@pytest.mark.parametrize(("k", "n", "wilson", "exact"), NEWCOMBE)
def test_intervals_match_newcombe(k, n, wilson, exact):
    assert intervals.wilson_interval(k, n) == to_four_decimals(wilson)
    assert intervals.clopper_pearson_interval(k, n) == to_four_decimals(exact)


@pytest.mark.parametrize(("n", "coverage"), [(17, 0.9510), (40, 0.9193)])
def test_wald_coverage_can_fall_as_n_grows(n, coverage):
    assert intervals.wald_coverage(n, 0.5) == to_four_decimals(coverage)


def test_the_two_designs_give_different_p_values():
    assert likelihood.binomial_p_value(3, 10, 0.5) == approx(176 / 1024)
    assert likelihood.negative_binomial_p_value(3, 10, 0.5) == approx(46 / 512)


def test_likelihood_ratio_puts_the_first_value_on_top():
    assert likelihood.likelihood_ratio(0.3, 0.5, 3, 10) == to_four_decimals(2.2769)


def test_bet_payoffs_has_outcomes_as_rows():
    expected = [[0.4, -0.5, 0.1], [-0.6, 0.5, 0.1], [-0.6, -0.5, -0.9]]
    assert axioms.bet_payoffs(0.6, 0.5, 0.9) == approx(np.array(expected))


def test_additive_prices_can_still_be_booked():
    stakes = axioms.find_dutch_book(0.6, 0.5, 1.1)
    assert max(axioms.bet_payoffs(0.6, 0.5, 1.1) @ stakes) < 0


def test_rounding_error_breaks_no_axiom():
    assert axioms.find_dutch_book(0.1, 0.2, 0.3) == (0, 0, 0)
    assert axioms.DiscreteProbabilitySpace(range(10), [0.1] * 10).prob(range(10)) == approx(1)


def test_an_event_counts_each_outcome_once():
    assert axioms.DiscreteProbabilitySpace("ab", [0.25, 0.75]).prob(["a", "a", "z"]) == 0.25


def test_early_counts_stops_at_exactly_enough_attempts():
    assert intervals.early_counts(LOG, 4) == (3, 4)
    assert intervals.early_counts(LOG, 5) == (8, 12)


def test_checkpoints_are_game_numbers_and_not_positions():
    table = updating.checkpoint_table(LOG, [7, 3])
    assert list(table[["a", "b"]].itertuples()) == [(7, 9, 5), (3, 4, 2)]
