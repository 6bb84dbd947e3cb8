"""pandas, SciPy distributions and a linear program, returning labelled results."""

import numpy as np
import pandas as pd
from scipy import optimize, special, stats

PAYOUTS = pd.DataFrame(
    {"A": [1, 0, 0], "B": [0, 1, 0], "union": [1, 1, 0]}, index=["A", "B", "neither"]
)


class DiscreteProbabilitySpace:
    def __init__(self, outcomes, probs):
        self.mass = pd.Series(probs, index=pd.Index(outcomes, dtype=object), dtype=float)
        if self.mass.lt(0).any():
            raise ValueError("negative probability")
        if not np.isclose(self.mass.sum(), 1, rtol=0, atol=1e-9):
            raise ValueError("the total is not 1")

    def _mask(self, event):
        if callable(event):
            return np.array(self.mass.index.map(event), dtype=bool)
        return self.mass.index.isin(list(event))

    def prob(self, event):
        return self.mass[self._mask(event)].sum()

    def complement(self, event):
        return self.mass[~self._mask(event)].sum()


faces = list(range(1, 7))
die = DiscreteProbabilitySpace(faces, stats.randint(1, 7).pmf(faces).tolist())
p_even = die.prob(faces[1::2])
p_above_four = stats.randint(1, 7).sf(4)
p_odd = die.complement(lambda face: face % 2 == 0)


def inclusion_exclusion(p_a, p_b, p_both):
    return np.dot([p_a, p_b, p_both], [1, 1, -1])


def bet_payoffs(p_a, p_b, p_union):
    return PAYOUTS.sub([p_a, p_b, p_union], axis="columns").to_numpy()


def dutch_book_payoffs(p_a, p_b, p_union):
    net = pd.DataFrame(bet_payoffs(p_a, p_b, p_union), PAYOUTS.index, PAYOUTS.columns)
    return net["A"] + net["B"] - net["union"]


def find_dutch_book(p_a, p_b, p_union):
    # Maximise the cost of the tickets less the most that they can pay.
    # The objective is magnified because the solver's tolerance is coarser than 1e-9.
    loss = np.array([p_a, p_b, p_union, -1.0])
    best = optimize.linprog(
        -1e6 * loss,
        A_ub=PAYOUTS.assign(most=-1).to_numpy(),
        b_ub=np.zeros(3),
        bounds=[(-1, 1)] * 3 + [(None, None)],
    ).x
    return best[:3] if loss @ best > 1e-9 else np.zeros(3)


def simulate_flips(p, n, rng):
    return stats.bernoulli.rvs(p, size=n, random_state=rng)


def running_frequency(flips):
    return pd.Series(flips, dtype=float).expanding().mean()


def frequency_error(flips, p):
    return running_frequency(flips).sub(p).abs()


def standard_error(p, n):
    return np.sqrt(stats.binom.var(n, p)) / n


def positive_rate(prevalence, sensitivity, specificity):
    return np.average([sensitivity, 1 - specificity], weights=[prevalence, 1 - prevalence])


def disease_posterior(prevalence, sensitivity, specificity):
    joint = pd.Series({"sick": prevalence, "healthy": 1 - prevalence})
    joint = joint * [sensitivity, 1 - specificity]
    return joint.div(positive_rate(prevalence, sensitivity, specificity))["sick"]


def bayes_factor(sensitivity, specificity):
    return stats.bernoulli.pmf(1, sensitivity) / stats.bernoulli.pmf(0, specificity)


def odds(p):
    return np.exp(special.logit(p))


def posterior_odds(prior, factor):
    return np.prod([odds(prior), factor])
