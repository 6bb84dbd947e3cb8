"""Plain loops and exact fractions, with a search for the Dutch book."""

from collections import namedtuple
from fractions import Fraction
from itertools import product

Stakes = namedtuple("Stakes", "on_a on_b on_union")
TOLERANCE = Fraction(1, 10**9)


def exact(number):
    return Fraction(str(number))


class DiscreteProbabilitySpace:
    def __init__(self, outcomes, probs):
        self.mass = {}
        for outcome, chance in zip(outcomes, probs, strict=True):
            if chance < 0:
                raise ValueError(f"{outcome} has a negative probability")
            self.mass[outcome] = exact(chance)
        if abs(sum(self.mass.values()) - 1) > TOLERANCE:
            raise ValueError("the total is not 1")

    def prob(self, event):
        members = filter(event, self.mass) if callable(event) else set(event)
        total = 0
        for member in members:
            total += self.mass.get(member, 0)
        return total

    def complement(self, event):
        return self.prob(tuple(self.mass)) - self.prob(event)


die = DiscreteProbabilitySpace(list(range(1, 7)), [Fraction(1, 6)] * 6)
p_even = die.prob((2, 4, 6))
p_above_four = die.prob(lambda face: face >= 5)
p_odd = die.complement([2, 4, 6])


def inclusion_exclusion(p_a, p_b, p_both):
    only_a, only_b = exact(p_a) - exact(p_both), exact(p_b) - exact(p_both)
    return only_a + only_b + exact(p_both)


def bet_payoffs(p_a, p_b, p_union):
    tickets = [({"A"}, p_a), ({"B"}, p_b), ({"A", "B"}, p_union)]
    rows = []
    for outcome in ("A", "B", "neither"):
        rows.append([(outcome in event) - exact(price) for event, price in tickets])
    return rows


def dutch_book_payoffs(p_a, p_b, p_union):
    return [on_a + on_b - on_union for on_a, on_b, on_union in bet_payoffs(p_a, p_b, p_union)]


def find_dutch_book(p_a, p_b, p_union):
    rows = bet_payoffs(p_a, p_b, p_union)
    for x, y, z in product((-1, 0, 1), repeat=3):
        if all(x * a + y * b + z * union < -TOLERANCE for a, b, union in rows):
            return Stakes(Fraction(x, 1000), Fraction(y, 1000), Fraction(z, 1000))
    return Stakes(0, 0, 0)


def simulate_flips(p, n, rng):
    flips = []
    while len(flips) < n:
        flips.append(bool(rng.uniform() >= 1 - p))
    return flips


def running_frequency(flips):
    heads, shares = 0, []
    for count, flip in enumerate(flips, start=1):
        if flip:
            heads += 1
        shares.append(Fraction(heads, count))
    return shares


def frequency_error(flips, p):
    return tuple(max(share - p, p - share) for share in running_frequency(flips))


def standard_error(p, n):
    variance = 0
    for value, chance in ((0, 1 - p), (1, p)):
        variance += chance * (value - p) ** 2
    return (variance / n) ** 0.5


def positive_rate(prevalence, sensitivity, specificity):
    sick = exact(prevalence)
    negative = 0
    for share, chance in ((sick, 1 - exact(sensitivity)), (1 - sick, exact(specificity))):
        negative += share * chance
    return 1 - negative


def disease_posterior(prevalence, sensitivity, specificity):
    false_alarms = (1 - exact(prevalence)) * (1 - exact(specificity))
    return 1 - false_alarms / positive_rate(prevalence, sensitivity, specificity)


def bayes_factor(sensitivity, specificity):
    return positive_rate(1, sensitivity, specificity) / positive_rate(0, sensitivity, specificity)


def odds(p):
    favourable, total = exact(p).as_integer_ratio()
    return Fraction(favourable, total - favourable)


def posterior_odds(prior, factor):
    return odds(prior) * exact(factor)
