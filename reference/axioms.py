"""Sections 1.1 and 1.2: the axioms, Dutch books, long-run frequency and Bayes' theorem."""

import math
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from reference.inputs import (
    BELOW_ONE,
    FINITE,
    FLIPS,
    NOT_NEGATIVE,
    POSITIVE_COUNT,
    PROBABILITY,
    Rule,
    checked,
)

TOLERANCE = 1e-9  # a smaller difference is rounding error, not a broken axiom

OVERLAP = Rule(
    "from max(0, p_a + p_b - 1) to min(p_a, p_b)",
    lambda both, a, b: max(0, a + b - 1) - TOLERANCE <= both <= min(a, b) + TOLERANCE,
    ("p_a", "p_b"),
)
CAN_TEST_POSITIVE = Rule(
    "from 0 to 1, and such that somebody tests positive",
    lambda spec, prevalence, sens: (
        0 <= spec <= 1 and (prevalence * sens or max(prevalence, spec) < 1)
    ),
    ("prevalence", "sensitivity"),
)


class DiscreteProbabilitySpace:
    """Finitely many outcomes, with probabilities that obey Kolmogorov's axioms."""

    def __init__(self, outcomes: Sequence[Any], probs: Sequence[float]) -> None:
        if not len(set(outcomes)) == len(outcomes) == len(probs):
            raise ValueError("outcomes must be distinct, with one entry of probs for each")
        if not all(p >= 0 for p in probs):
            raise ValueError("probs must be numbers that are not negative (axiom 1)")
        if abs(sum(probs) - 1) > TOLERANCE:
            raise ValueError("probs must add up to 1 (axiom 2)")
        self.pmf = dict(zip(outcomes, probs, strict=True))

    def prob(self, event: Iterable[Any] | Callable[[Any], bool]) -> float:
        """P(E), the sum over the outcomes in E (axiom 3)."""
        members = set(filter(event, self.pmf) if callable(event) else event)
        return sum(p for outcome, p in self.pmf.items() if outcome in members)

    def complement(self, event: Iterable[Any] | Callable[[Any], bool]) -> float:
        """P(not E) = 1 - P(E)."""
        return 1 - self.prob(event)


@checked(p_a=PROBABILITY, p_b=PROBABILITY, p_both=OVERLAP)
def inclusion_exclusion(p_a: float, p_b: float, p_both: float) -> float:
    """P(A or B) = P(A) + P(B) - P(A and B)."""
    return p_a + p_b - p_both


# A price may be any number: those that are not probabilities are the point of a Dutch book.
@checked(p_a=FINITE, p_b=FINITE, p_union=FINITE)
def bet_payoffs(p_a: float, p_b: float, p_union: float) -> NDArray[np.float64]:
    """The buyer's net on $1 bets on A, B and their union (columns), in each outcome (rows)."""
    if_a, if_b, if_neither = [1, 0, 1], [0, 1, 1], [0, 0, 0]
    prices = np.array([p_a, p_b, p_union])
    return np.array([if_a - prices, if_b - prices, if_neither - prices])


@checked(p_a=FINITE, p_b=FINITE, p_union=FINITE)
def dutch_book_payoffs(p_a: float, p_b: float, p_union: float) -> NDArray[np.float64]:
    """The agent's net in each outcome, having bought the bets on A and B and sold the union."""
    stakes = [1, 1, -1]
    return np.asarray(bet_payoffs(p_a, p_b, p_union) @ stakes)


@checked(p_a=FINITE, p_b=FINITE, p_union=FINITE)
def find_dutch_book(p_a: float, p_b: float, p_union: float) -> tuple[int, int, int]:
    """Stakes (positive buys) that lose in every outcome: each broken axiom gives one set."""
    gap = p_a + p_b - p_union
    if gap > TOLERANCE:  # buy the dear parts, sell the cheap whole
        return 1, 1, -1
    if gap < -TOLERANCE:
        return -1, -1, 1
    if p_union > 1 + TOLERANCE:  # pay more than the bet can ever return
        return 0, 0, 1
    if p_a < -TOLERANCE:  # pay someone to take the bet
        return -1, 0, 0
    if p_b < -TOLERANCE:
        return 0, -1, 0
    return 0, 0, 0


@checked(p=PROBABILITY, n=POSITIVE_COUNT)
def simulate_flips(p: float, n: int, rng: np.random.Generator) -> NDArray[np.int64]:
    """n independent Bernoulli(p) draws."""
    return rng.binomial(1, p, size=n)


@checked(flips=FLIPS)
def running_frequency(flips: ArrayLike) -> NDArray[np.float64]:
    """(x_1 + ... + x_i) / i, for i = 1, ..., n."""
    heads = np.cumsum(flips, dtype=np.float64)
    return heads / np.arange(1, len(heads) + 1)


@checked(flips=FLIPS, p=PROBABILITY)
def frequency_error(flips: ArrayLike, p: float) -> NDArray[np.float64]:
    """The distance of the running frequency from p, after each flip."""
    return np.asarray(np.abs(running_frequency(flips) - p))


@checked(p=PROBABILITY, n=POSITIVE_COUNT)
def standard_error(p: float, n: int) -> float:
    """The standard deviation of a relative frequency: sqrt(p (1 - p) / n)."""
    return math.sqrt(p * (1 - p) / n)


@checked(prevalence=PROBABILITY, sensitivity=PROBABILITY, specificity=PROBABILITY)
def positive_rate(prevalence: float, sensitivity: float, specificity: float) -> float:
    """Total probability: P(T+) = P(T+ | D) P(D) + P(T+ | not D) P(not D)."""
    return sensitivity * prevalence + (1 - specificity) * (1 - prevalence)


@checked(prevalence=PROBABILITY, sensitivity=PROBABILITY, specificity=CAN_TEST_POSITIVE)
def disease_posterior(prevalence: float, sensitivity: float, specificity: float) -> float:
    """Bayes' theorem: P(D | T+) = P(T+ | D) P(D) / P(T+)."""
    return sensitivity * prevalence / positive_rate(prevalence, sensitivity, specificity)


@checked(sensitivity=PROBABILITY, specificity=BELOW_ONE)
def bayes_factor(sensitivity: float, specificity: float) -> float:
    """The evidence in a positive test: P(T+ | D) / P(T+ | not D)."""
    return sensitivity / (1 - specificity)


@checked(p=BELOW_ONE)
def odds(p: float) -> float:
    """The odds in favour: p / (1 - p)."""
    return p / (1 - p)


@checked(prior=BELOW_ONE, factor=NOT_NEGATIVE)
def posterior_odds(prior: float, factor: float) -> float:
    """Bayes' theorem in odds: the prior odds times the Bayes factor."""
    return odds(prior) * factor
