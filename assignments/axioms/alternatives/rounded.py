"""Final probabilities to four decimals, with odds and intermediate values left whole."""

import math
from itertools import accumulate


class DiscreteProbabilitySpace:
    def __init__(self, outcomes, probs):
        if min(probs, default=0) < 0 or not -1e-9 <= math.fsum(probs) - 1 <= 1e-9:
            raise ValueError("these probabilities break an axiom")
        self.pairs = list(zip(outcomes, probs, strict=True))

    def _total(self, event):
        if isinstance(event, set | frozenset | list | tuple):
            return math.fsum(chance for outcome, chance in self.pairs if outcome in event)
        return math.fsum(chance for outcome, chance in self.pairs if event(outcome))

    def prob(self, event):
        return round(self._total(event), 4)

    def complement(self, event):
        return round(1 - self._total(event), 4)


p_even = 0.5
p_above_four = 0.3333
p_odd = 0.5


def inclusion_exclusion(p_a, p_b, p_both):
    return round(p_a + (p_b - p_both), 4)


def bet_payoffs(p_a, p_b, p_union):
    return [[1 - p_a, -p_b, 1 - p_union], [-p_a, 1 - p_b, 1 - p_union], [-p_a, -p_b, -p_union]]


def dutch_book_payoffs(p_a, p_b, p_union):
    return tuple(round(row[0] + row[1] - row[2], 4) for row in bet_payoffs(p_a, p_b, p_union))


def find_dutch_book(p_a, p_b, p_union):
    breaches = [
        (p_a + p_b - p_union, [100, 100, -100]),
        (p_union - p_a - p_b, [-100, -100, 100]),
        (-p_a, [-250, 0, 0]),
        (-p_b, [0, -250, 0]),
        (p_union - 1, [0, 0, 0.5]),
    ]
    size, stakes = max(breaches)
    return stakes if size > 1e-9 else [0.0, 0.0, 0.0]


def simulate_flips(p, n, rng):
    heads = int(rng.binomial(n, p))
    flips = [1] * heads + [0] * (n - heads)
    rng.shuffle(flips)
    return flips


def running_frequency(flips):
    return [heads / count for count, heads in enumerate(accumulate(map(int, flips)), 1)]


def frequency_error(flips, p):
    return [round(abs(share - p), 4) for share in running_frequency(flips)]


def standard_error(p, n):
    return round(math.sqrt(p - p * p) / math.sqrt(n), 4)


def positive_rate(prevalence, sensitivity, specificity):
    return sensitivity * prevalence + (specificity - 1) * (prevalence - 1)


def disease_posterior(prevalence, sensitivity, specificity):
    return round(sensitivity / positive_rate(prevalence, sensitivity, specificity) * prevalence, 4)


def bayes_factor(sensitivity, specificity):
    return sensitivity * (1 - specificity) ** -1


def odds(p):
    return 1 / (1 - p) - 1


def posterior_odds(prior, factor):
    return float(odds(prior) * factor)
