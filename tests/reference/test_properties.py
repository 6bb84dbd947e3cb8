"""What must hold for every input, checked against another way of computing it."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy import optimize, stats
from statsmodels.stats.proportion import proportion_confint

from reference import axioms, intervals, likelihood, updating

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=50)

rates = st.floats(0.01, 0.99)
strengths = st.floats(0.5, 500)


def counts(least_k=0, least_n=1):
    return st.integers(least_n, 60).flatmap(
        lambda n: st.tuples(st.integers(least_k, n), st.just(n))
    )


@seeded
@given(st.lists(counts(least_n=0), min_size=1, max_size=20), st.integers(0, 1000))
def test_any_order_of_games_ends_at_the_one_step_posterior(games, seed):
    log = pd.DataFrame(games, columns=["ft", "fta"])
    at_once = intervals.beta_posterior(*log.sum())
    assert updating.sequential_posteriors(log)[-1] == at_once
    assert updating.shuffled_posteriors(log, np.random.default_rng(seed))[-1] == at_once


def test_a_dutch_book_is_found_exactly_when_no_probabilities_give_the_prices():
    payouts = [[1, 0, 0], [0, 1, 0], [1, 1, 0]]  # by bet, then outcome
    prices = [-0.25, 0, 0.25, 0.5, 0.75, 1, 1.25]
    for p_a, p_b, p_union in np.stack(np.meshgrid(prices, prices, prices)).reshape(3, -1).T:
        fit = optimize.linprog([0, 0, 0], A_eq=[*payouts, [1, 1, 1]], b_eq=[p_a, p_b, p_union, 1])
        stakes = axioms.find_dutch_book(p_a, p_b, p_union)
        if fit.success:
            assert stakes == (0, 0, 0)
        else:
            assert max(axioms.bet_payoffs(p_a, p_b, p_union) @ stakes) < 0


@pytest.mark.parametrize("n", [1, 7, 36])
@pytest.mark.parametrize("level", [0.8, 0.95, 0.99])
def test_clopper_pearson_covers_at_least_as_often_as_it_promises(n, level):
    k, p = np.arange(n + 1), np.linspace(0, 1, 1001)[:, None]
    lower, upper = np.transpose([intervals.clopper_pearson_interval(each, n, level) for each in k])
    coverage = (stats.binom.pmf(k, n, p) * ((lower <= p) & (p <= upper))).sum(axis=1)
    assert coverage.min() >= level


@pytest.mark.parametrize(
    ("interval", "method"),
    [
        (intervals.wald_interval, "normal"),
        (intervals.wilson_interval, "wilson"),
        (intervals.clopper_pearson_interval, "beta"),
    ],
)
@seeded
@given(counts(), rates)
def test_intervals_agree_with_statsmodels(interval, method, data, level):
    assert interval(*data, level) == approx(proportion_confint(*data, 1 - level, method), abs=1e-9)


@seeded
@given(rates, rates, rates)
def test_bayes_theorem_gives_the_same_answer_in_odds(prevalence, sensitivity, specificity):
    factor = axioms.bayes_factor(sensitivity, specificity)
    posterior = axioms.disease_posterior(prevalence, sensitivity, specificity)
    assert axioms.posterior_odds(prevalence, factor) == approx(axioms.odds(posterior))


@seeded
@given(counts(), strengths, strengths)
def test_the_weighted_average_is_the_posterior_mean(data, a0, b0):
    posterior = intervals.beta_posterior(*data, a0, b0)
    assert updating.shrunk_mean(*data, a0, b0) == approx(stats.beta.mean(*posterior))


@seeded
@given(counts(least_k=1), rates)
def test_the_negative_binomial_design_agrees_with_scipy(data, p):
    h, n = data
    assert likelihood.negative_binomial_likelihood(p, h, n) == approx(
        stats.nbinom.pmf(n - h, h, p), abs=0, rel=1e-9
    )
    assert likelihood.negative_binomial_p_value(h, n, p) == approx(
        stats.nbinom.sf(n - h - 1, h, p), abs=0, rel=1e-9
    )
    assert likelihood.design_constant(h, n) == approx(n / h)


def test_simulated_flips_settle_on_p():
    flips = axioms.simulate_flips(0.3, 10_000, np.random.default_rng(0))
    assert axioms.frequency_error(flips, 0.3)[-1] < 4 * axioms.standard_error(0.3, 10_000)
