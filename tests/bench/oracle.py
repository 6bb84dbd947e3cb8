"""Tells a wrong solution from the reference with NumPy alone, sharing none of the grader's judging.

It works on the objects that the two return, by the tolerances that the manual states.
"""

from collections import Counter

import numpy as np
import pandas as pd
from scipy import stats

from graders.authoring import solutions

RATIOS = {"bayes_factor", "odds", "posterior_odds", "design_constant", "likelihood_ratio"}
RATIOS |= {"binomial_likelihood", "negative_binomial_likelihood"}


def counterexample(key, question, source, calls):
    """The first call on which the source's answer is wrong, if there is one."""
    id, names = question.id, solutions.given(key)
    theirs, ours = solutions.define(key, id, {id: source})[id], solutions.solved(key)[id]

    def result(answer, call):
        try:
            return eval(call, names | {id: answer})
        except Exception as error:
            return error

    for call in calls:
        got, right = result(theirs, call), result(ours, call)
        if isinstance(got, Exception) or isinstance(right, Exception):
            agrees = type(got) is type(right)
        elif id in PROPERTIES:
            agrees = PROPERTIES[id](got, right, **result(dict, call))
        else:
            agrees = close(got, right, id in RATIOS)
        if not agrees:
            return call
    return None


def close(got, right, is_ratio):
    if isinstance(right, pd.DataFrame):
        got = got.loc[right.index, right.columns]
    got, right = np.squeeze(np.asarray(got, float)), np.squeeze(np.asarray(right, float))
    tolerance = {"rtol": 1e-3, "atol": 0} if is_ratio else {"rtol": 0, "atol": 1e-4}
    return got.shape == right.shape and np.allclose(got, right, **tolerance)


def is_a_dutch_book(stakes, right, p_a, p_b, p_union):
    nets = (np.array([[1, 0, 1], [0, 1, 1], [0, 0, 0]]) - [p_a, p_b, p_union]) @ stakes
    return (nets < 0).all() if any(right) else not any(stakes)


def are_flips(flips, right, p, n, rng):
    is_binary = np.shape(flips) == (n,) and np.isin(flips, (0, 1)).all()
    return is_binary and stats.binomtest(int(np.sum(flips)), n, p).pvalue > 1e-9


def is_a_shuffle(path, right, log, rng):
    def steps(totals):
        return Counter(map(tuple, np.diff([(1, 1), *totals], axis=0)))

    return steps(path) == steps(right)


PROPERTIES = {
    "find_dutch_book": is_a_dutch_book,
    "simulate_flips": are_flips,
    "shuffled_posteriors": is_a_shuffle,
}
