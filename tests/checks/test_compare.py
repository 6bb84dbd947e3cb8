"""What counts as the same answer."""

from collections import namedtuple
from dataclasses import make_dataclass
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from graders.authoring.declare import (
    COUNTS,
    INTERVAL,
    NUMBERS,
    P_VALUE,
    POSTERIOR,
    RATIO,
    SURE_LOSS,
    Kind,
    Tolerance,
)
from graders.checks.compare.plain import plain
from graders.checks.kinds import Choice
from graders.checks.model.stored import dumps
from graders.sandbox.wire import decode

CHOICE = Choice(options={"A": "The MLE.", "B": "A fair coin.", "C": "The p-value, or its tail."})
BIRDS = pd.DataFrame({"species": list("xyyzzz"), "sex": list("ffmfmm"), "mass": range(6)})
COUNTED = BIRDS.groupby("species")["mass"].count()
CROSSED = BIRDS.groupby(["species", "sex"])["mass"].agg(["sum", "count"])
Summary = make_dataclass("Summary", ["mean", "mode", "sd"])
TABLE = pd.DataFrame({"a": [8, 20], "mean": [0.8889, 0.9524]}, index=[1, 3])
WILSON = stats.binomtest(34, 36).proportion_ci(method="wilson")


class ClaimsEquality:
    def __eq__(self, other):
        return True


def is_right(kind, got, expected):
    """As the judge sees it, after the trip from the student's process."""
    _, reply = decode(dumps(["reply", plain(got), False, False]).encode())
    return kind.compare(reply.value, plain(expected)).right


@pytest.mark.parametrize(
    ("kind", "got", "expected"),
    [
        *(
            (NUMBERS, x, 1 / 3)
            for x in (
                0.3333,
                Fraction(1, 3),
                Decimal("0.33333"),
                np.float32(1 / 3),
                np.array(1 / 3),
            )
        ),
        *(
            (COUNTS, x, (3, 4))
            for x in (
                [3.0, 4],
                np.array([3, 4]),
                pd.Series([3, 4], ["k", "n"]),
                namedtuple("Counts", "k n")(3, 4),
            )
        ),
        (INTERVAL, WILSON, (0.8186, 0.9846)),
        (POSTERIOR, stats.beta(35, 3), (35, 3)),
        (POSTERIOR, stats.beta(b=3, a=35), (35, 3)),
        (POSTERIOR, [stats.beta(1, 2), (3, 4)], [(1, 2), (3, 4)]),
        (POSTERIOR, pd.DataFrame({"b": [2, 4], "a": [1, 3]}), [(1, 2), (3, 4)]),
        (POSTERIOR, zip([1, 3], [2, 4], strict=True), [(1, 2), (3, 4)]),
        (NUMBERS, TABLE.iloc[::-1, ::-1], TABLE),
        (RATIO, 1.0001e-30, 1e-30),
        (P_VALUE, 0.0368, 0.036819),
        *(
            (CHOICE, x, "C")
            for x in (" (c) ", ["C"], "C. The p-value, or its tail.", "c) the tail", "Option C")
        ),
        *((CHOICE, x, "B") for x in ("A fair coin", "**B**", "`B`", "**B.** A fair coin.", "[B]")),
        (NUMBERS, pd.get_dummies(BIRDS, dtype=int), pd.get_dummies(BIRDS)),
        (NUMBERS, pd.get_dummies(BIRDS), pd.get_dummies(BIRDS, dtype=float)),
        (NUMBERS, (0.8, WILSON), (0.8, 0.8186, 0.9846)),
        (NUMBERS, (1, 2, 3), (1, np.array([2, 3]))),
        (NUMBERS, pd.Series({"const": 1, "x": 2}), pd.Series({"x": 2, "Intercept": 1})),
        *(
            (NUMBERS, x, 0.6)
            for x in ([0.6], np.array([[0.6]]), pd.Series([0.6], [7]), pd.DataFrame([0.6]))
        ),
        *(
            (NUMBERS, x, (0.3, 0.2, 0.1))
            for x in (
                {"mean": 0.3, "mode": 0.2, "sd": 0.1},
                Summary(0.3, 0.2, 0.1),
                np.array([[0.3], [0.2], [0.1]]),
                pd.DataFrame([[0.3, 0.2, 0.1]]),
                {"m": 0.3, "o": 0.2, "s": 0.1}.values(),
            )
        ),
        (INTERVAL, {"upper": 0.9, "lower": 0.1}, (0.1, 0.9)),
        (POSTERIOR, {"b": 3, "a": 35}, (35, 3)),
        (NUMBERS, {"sd": 1.00001, "mean": 4.2}, {"mean": 4.2, "sd": 1}),
        (NUMBERS, pd.Series({"mean": 4.2}), {"mean": 4.2}),
        (NUMBERS, (0.3, 0.2, 0.1), Summary(0.3, 0.2, 0.1)),
        *((NUMBERS, x, {2, 4, 16}) for x in (frozenset([16.0, 2, 4]), [4, 16, 2])),
        (NUMBERS, BIRDS["species"].value_counts(), COUNTED),
        (NUMBERS, COUNTED.to_frame(), COUNTED),
        (NUMBERS, CROSSED.iloc[::-1], CROSSED),
        (NUMBERS, BIRDS.astype({"sex": "category"})[::-1], BIRDS),
        (NUMBERS, stats.norm(scale=1, loc=4), stats.norm(4)),
        (NUMBERS, stats.gamma(1, scale=2), stats.expon(scale=2)),
        (NUMBERS, stats.multivariate_normal([0, 1]), stats.multivariate_normal([0, 1], np.eye(2))),
        (Kind(tolerance=Tolerance(relative=0.1)), 109, 100),
    ],
)
def test_the_same(kind, got, expected):
    assert is_right(kind, got, expected)


@pytest.mark.parametrize(
    ("kind", "got", "expected"),
    [
        *(
            (NUMBERS, x, 1.0)
            for x in (
                1.00011,
                np.nan,
                np.inf,
                True,
                np.True_,
                "1.0",
                None,
                1j,
                [1.0, 1.0],
                ClaimsEquality(),
            )
        ),
        (NUMBERS, np.array([True, False]), (0, 1)),
        (NUMBERS, (2, 0), (True, False)),
        (NUMBERS, (1, (3, 2)), (1, np.array([2, 3]))),
        (COUNTS, (3.00005, 4), (3, 4)),
        (INTERVAL, 0.5, (0.5, 0.5)),
        (INTERVAL, (0.50004, 0.5), (0.5, 0.50004)),
        (INTERVAL, {0.1, 0.2}, (0.1, 0.2)),
        (POSTERIOR, stats.beta(35, 3, 0, 2), (35, 3)),
        (POSTERIOR, stats.norm(35, 3), (35, 3)),
        (NUMBERS, TABLE.reset_index(drop=True), TABLE),
        (NUMBERS, TABLE[["a"]], TABLE),
        (NUMBERS, TABLE.set_axis([3, 1]), TABLE),
        (RATIO, 0, 1e-30),
        (P_VALUE, 0, 1e-6),
        *(
            (CHOICE, x, "B")
            for x in ("AB", ["B", "A"], "B or C", "B. or C.", "B) C)", "B. The MLE.")
        ),
        *(
            (NUMBERS, x, {"mean": 4.2})
            for x in ({}, {"mean": 4.3}, {"sd": 4.2}, {"mean": 4.2, "sd": 1}, 4.2)
        ),
        *((NUMBERS, x, {2, 4, 6}) for x in ({1}, {2, 4, 7}, [2, 4, 6, 6], set())),
        *(
            (NUMBERS, x, stats.norm(4, 1))
            for x in (stats.expon(99), stats.norm(4, 2), stats.t(1e4, 4))
        ),
        (NUMBERS, stats.poisson(2), stats.binom(10_000, 0.0002)),
        (NUMBERS, stats.dirichlet([1, 2]), stats.dirichlet([2, 1])),
        (NUMBERS, *(stats.rv_discrete(values=([0, 1], [p, 1 - p]))() for p in (0.31, 0.32))),
        (NUMBERS, COUNTED.set_axis(list("zyx")), COUNTED),
        (NUMBERS, COUNTED.reset_index(drop=True), COUNTED),
        (NUMBERS, CROSSED.swaplevel(), CROSSED),
        (NUMBERS, BIRDS.assign(sex="f"), BIRDS),
        (NUMBERS, {"mode": 0.2, "mean": 0.3, "sd": 0.1}, (0.3, 0.2, 0.1)),
        (POSTERIOR, {"b": 35, "a": 3}, (35, 3)),
        (NUMBERS, ClaimsEquality(), ClaimsEquality()),
        (NUMBERS, {ClaimsEquality: 1}, {ClaimsEquality: 1}),
        (COUNTS, 2**60 + 1, 2**60),
        (RATIO, 1e308, np.inf),
        (Kind(tolerance=Tolerance(relative=0.1)), 111, 100),
        (Kind(tolerance=Tolerance(relative=0.1)), 2e-5, 1e-5),
    ],
)
def test_not_the_same(kind, got, expected):
    assert not is_right(kind, got, expected)


def test_a_kind_is_not_made_from_a_name():
    with pytest.raises(TypeError):
        Kind("ks test")


def test_stakes_may_come_in_any_container():
    payoffs = [[0.4, -0.5, 0.1], [-0.6, 0.5, 0.1], [-0.6, -0.5, -0.9]]
    assert is_right(SURE_LOSS, {"a": 1, "b": 1, "union": -1}, [payoffs, True])


# Each takes two values and a whole number, and puts all three somewhere that must be compared.
CONTAINERS = [
    lambda x, y, n: [x, y, n],
    lambda x, y, n: (n, (x, y)),
    lambda x, y, n: {"x": x, n: y},
    lambda x, y, n: Summary(x, y, n),
    lambda x, y, n: [{n, -1}, x, y],
    lambda x, y, n: [np.array([[n, 0.5]]), x, y],
    lambda x, y, n: [pd.Series([1, 2], [f"row {n}", "z"]), x, y],
    lambda x, y, n: [pd.DataFrame({"text": [f"t{n}", None]}), x, y],
    lambda x, y, n: [pd.DataFrame({("c", n): [1.5]}), x, y],
    lambda x, y, n: [pd.Series([1], pd.MultiIndex.from_tuples([("r", n)])), x, y],
    lambda x, y, n: [pd.Series([1], [pd.Timestamp(2000 + n, 1, 1)]), x, y],
    lambda x, y, n: [stats.gamma(2, scale=1 + n), x, y],
]
LEAVES = [float, int, str, lambda n: n % 2 == 0]
shapes = st.recursive(
    st.sampled_from(LEAVES),
    lambda inner: st.tuples(st.sampled_from(CONTAINERS), inner, inner),
    max_leaves=4,
)


def built(shape, numbers):
    if not isinstance(shape, tuple):
        return shape(next(numbers))
    container, left, right = shape
    return container(built(left, numbers), built(right, numbers), next(numbers))


@settings(derandomize=True, database=None, deadline=None, max_examples=80)
@given(shapes, st.lists(st.integers(0, 50), min_size=12, max_size=12))
def test_values_that_differ_in_any_leaf_are_never_the_same(shape, numbers):
    unused = iter(numbers)
    value = built(shape, unused)
    assert is_right(NUMBERS, built(shape, iter(numbers)), value)
    for at in range(len(numbers) - len(list(unused))):
        other = built(shape, (n + (place == at) for place, n in enumerate(numbers)))
        assert not is_right(NUMBERS, other, value) and not is_right(NUMBERS, value, other)


@pytest.mark.parametrize("inner", [[2, 3], [2, 3, 4]])
def test_the_numbers_of_a_nested_result_each_have_a_place_of_their_own(inner):
    parts = NUMBERS.compare([1, [0] * len(inner)], [1, inner]).parts
    assert len({part.path[-1] for part in parts}) == 1 + len(inner)
    assert [part.right for part in parts] == [True] + [False] * len(inner)


def test_row_labels_that_were_left_in_a_column_are_named_and_their_values_count():
    expected = pd.DataFrame({"mean": [0.2, 0.7]}, index=["Flat", "Career"])
    found = NUMBERS.compare(plain(expected.reset_index(names="prior")), plain(expected))
    assert not found.right and all(part.right for part in found.parts)
    assert "'prior'" in found.complaint and "set_index" in found.complaint
