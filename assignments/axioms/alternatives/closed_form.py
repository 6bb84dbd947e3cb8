"""Textbook formulas in NumPy, returning arrays and tuples."""

import numpy as np


class DiscreteProbabilitySpace:
    def __init__(self, outcomes, probs):
        self.outcomes = list(outcomes)
        self.probs = np.array(probs, dtype=float)
        if (self.probs < 0).any() or abs(self.probs.sum() - 1) > 1e-9:
            raise ValueError("not a probability distribution")

    def prob(self, event):
        holds = event if callable(event) else event.__contains__
        return self.probs @ np.array([bool(holds(outcome)) for outcome in self.outcomes])

    def complement(self, event):
        return 1 - self.prob(event)


die = DiscreteProbabilitySpace([1, 2, 3, 4, 5, 6], [1 / 6] * 6)
p_even = die.prob({2, 4, 6})
p_above_four = die.prob(lambda face: face > 4)
p_odd = die.complement({2, 4, 6})


def inclusion_exclusion(p_a, p_b, p_both):
    return p_a + p_b - p_both


def bet_payoffs(p_a, p_b, p_union):
    return np.array([[1, 0, 1], [0, 1, 1], [0, 0, 0]]) - np.array([p_a, p_b, p_union])


def dutch_book_payoffs(p_a, p_b, p_union):
    return bet_payoffs(p_a, p_b, p_union) @ [1, 1, -1]


def find_dutch_book(p_a, p_b, p_union):
    gap = p_a + p_b - p_union
    if abs(gap) > 1e-9:
        return np.array([1, 1, -1]) / gap  # loses exactly one dollar
    if p_a < -1e-9:
        return (-1, 0, 0)
    if p_b < -1e-9:
        return (0, -1, 0)
    if p_union > 1 + 1e-9:
        return (0, 0, 1)
    return (0, 0, 0)


def simulate_flips(p, n, rng):
    return rng.random(n) < p


def running_frequency(flips):
    return np.cumsum(flips) / np.arange(1, len(flips) + 1)


def frequency_error(flips, p):
    return np.abs(running_frequency(flips) - p)


def standard_error(p, n):
    return np.sqrt(p * (1 - p) / n)


def positive_rate(prevalence, sensitivity, specificity):
    return prevalence * sensitivity + (1 - prevalence) * (1 - specificity)


def disease_posterior(prevalence, sensitivity, specificity):
    return np.asarray(
        prevalence * sensitivity / positive_rate(prevalence, sensitivity, specificity)
    )


def bayes_factor(sensitivity, specificity):
    return sensitivity / (1 - specificity)


def odds(p):
    return p / (1 - p)


def posterior_odds(prior, factor):
    return factor * odds(prior)
