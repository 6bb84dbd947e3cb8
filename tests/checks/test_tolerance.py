"""The default tolerance, at every scale."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from graders.checks.compare.plain import plain
from graders.checks.kinds import INTERVAL, NUMBERS
from graders.checks.reply import Reply

DRAW = np.random.default_rng(0)
NUMBERS_OF_ANY_SIZE = (DRAW.choice([-1, 1], 2000) * 10 ** DRAW.uniform(-11, 14, 2000)).tolist()
TABLE = pd.DataFrame({"coef": [24092.480873, -0.731234], "p": [3.2e-5, 0.0412345]})


def is_right(got, expected, kind=NUMBERS):
    return kind.compare(plain(got), plain(expected)).right


@pytest.mark.parametrize("factor", [0, 0.5, 2, -1, 1.02, 0.98])
def test_a_multiple_of_the_answer_never_passes(factor):
    visible = [x for x in NUMBERS_OF_ANY_SIZE if abs(x - factor * x) > 1e-12]
    assert not any(is_right(factor * x, x) for x in visible)
    assert not any(is_right([factor * x, factor * x / 3], [x, x / 3]) for x in visible)


def test_what_a_person_would_type_passes():
    for x in NUMBERS_OF_ANY_SIZE:
        assert is_right(float(f"{x:.5g}"), x) and is_right(np.float32(x), x)
        assert is_right(round(x, 4), x) or abs(x) < 1.5e-4


def test_rounded_1_96_passes_at_any_scale():
    z = stats.norm.ppf(0.975)
    for se, center in zip(np.abs(NUMBERS_OF_ANY_SIZE), DRAW.uniform(0, 5, 2000), strict=True):
        assert is_right(1.96 * se, z * se)
        ends = [se * (center + np.array([-q, q])) for q in (1.96, z)]
        assert is_right(*ends, INTERVAL)


@pytest.mark.parametrize(
    ("got", "expected"),
    [
        (24092.48, 24092.480873),
        (24092, 24092.480873),
        (0.0016, 7 / 4328),
        (0.0016, 0.00168),
        (3.2e-5, 3.2468e-5),
        *((1 - stats.norm.cdf(z), stats.norm.sf(z)) for z in range(4, 12)),
        (0, 0.1 + 0.2 - 0.3),
        (2e-9, 0),
        ([5e6, -3e-9], [5e6, 7e-10]),
        (TABLE.round(4), TABLE),
        (TABLE.round(6), TABLE),
    ],
)
def test_right(got, expected):
    assert is_right(got, expected)


@pytest.mark.parametrize(
    ("got", "expected"),
    [
        (0, 3.2e-5),
        (6.4e-5, 3.2e-5),
        (0.0001, 0.00005),
        (7 / 4321, 7 / 4328),
        (0.0017, 7 / 4328),
        (0.002, 7 / 4328),
        (24090, 24092.480873),
        (24094.480873, 24092.480873),
        (3.14, np.pi),
        (1_234_568, 1_234_567),
        (1_234_568, 1_234_567.0),
        ((35, 0), (35, 3.2e-5)),
        ((24092.48, 0), (24092.480873, 3.2e-5)),
        ([[3e-5, 2e-5]], [[3e-5, 0]]),
        *((TABLE.assign(p=[p, 0.0412345]), TABLE) for p in (0, 1.6e-5, 6.4e-5)),
    ],
)
def test_wrong(got, expected):
    assert not is_right(got, expected)


@pytest.mark.parametrize(("got", "right"), [(7 / 4321, False), (0.0016, True)])
def test_the_opening_weight_of_chapter_1(keys, got, right):
    question = keys["updating"].question("opening_weight")
    assert question.compare(question.cases[0], Reply(got)).right == right
