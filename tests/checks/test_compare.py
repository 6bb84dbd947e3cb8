"""What counts as the same answer."""

from collections import namedtuple
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from graders.checks.compare import complaint
from graders.checks.kinds import CHOICE, COUNTS, INTERVAL, NUMBERS, P_VALUE, POSTERIOR, RATIO
from graders.checks.messages import examine
from graders.checks.plain import plain
from graders.checks.question import Case, Mistake, Question, Reply

TABLE = pd.DataFrame({"a": [8, 20], "mean": [0.8889, 0.9524]}, index=[1, 3])
WILSON = stats.binomtest(34, 36).proportion_ci(method="wilson")


class ClaimsEquality:
    def __eq__(self, other):
        return True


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
        (CHOICE, " (b) ", "B"),
    ],
)
def test_the_same(kind, got, expected):
    assert not complaint(kind, Reply(plain(got)), Reply(plain(expected)))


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
                [1.0],
                ClaimsEquality(),
            )
        ),
        (NUMBERS, np.array([True, False]), (1, 0)),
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
        (CHOICE, ["B"], "B"),
        (CHOICE, "AB", "B"),
    ],
)
def test_not_the_same(kind, got, expected):
    assert complaint(kind, Reply(plain(got)), Reply(plain(expected)))


def diagnosis(replies, *mistakes):
    cases = tuple(Case(f"f({x})", True, expected=Reply(x)) for x in (0.08756, 0.61234))
    mistake = examine(Question("f", 1, NUMBERS, cases, mistakes), replies).mistake
    return mistake and mistake.name


@pytest.mark.parametrize(
    ("values", "name"),
    [
        ((8.76, 61.23), "percentage"),
        ((0.9124, 0.3877), "complement"),
        ((-0.0876, -0.6123), "sign"),
        ((0.09, 0.61), "too few decimals"),
        ((None, None), "nothing returned"),
        ((0.9124, 0.5), None),  # a slip that explains only one reply is no diagnosis
    ],
)
def test_general_slips(values, name):
    assert diagnosis([Reply(value) for value in values]) == name


def test_printing_is_told_from_returning_nothing():
    assert diagnosis([Reply(printed=True)] * 2) == "printed, not returned"


def test_the_questions_own_mistake_wins():
    replies = (Reply(0.91244), Reply(0.38766))
    assert diagnosis(replies, Mistake("cdf for sf", "", "", replies)) == "cdf for sf"
