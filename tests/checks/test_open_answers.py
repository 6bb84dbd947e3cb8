import numpy as np
import pytest
from scipy import stats

from graders.checks.kinds import COIN_FLIPS, SHUFFLED, SURE_LOSS
from graders.checks.kinds.coin_flips import FALSE_ALARM, too_unlikely
from graders.checks.model.own_kinds import own_kind
from tests.notebooks import question

coin_flips, shuffled, sure_loss = COIN_FLIPS.judge, SHUFFLED.judge, SURE_LOSS.judge

PAYOFFS = [[0.4, -0.5, 0.1], [-0.6, 0.5, 0.1], [-0.6, -0.5, -0.9]]


@pytest.fixture
def cases(keys):
    asked = question(keys["axioms"], "simulate_flips").cases
    return [(p, int(n)) for p, n in (case.against for case in asked)]


def chance_of_failing(n, p, truth):
    """Exactly: the binomial probability of every count that the test rejects."""
    rejected = [k for k in range(n + 1) if too_unlikely(k, n, p)]
    return stats.binom.pmf(rejected, n, truth).sum()


def test_right_flips_fail_less_than_once_in_a_million(cases):
    tests = [*cases, *((2 * p * (1 - p), n // 2) for p, n in cases)]
    chances = [chance_of_failing(n, p, p) for p, n in tests]
    assert max(chances) < FALSE_ALARM and 0 < sum(chances) < 1e-6


@pytest.mark.parametrize("error", [0.02, -0.02])
def test_p_off_by_two_hundredths_is_all_but_surely_caught(cases, error):
    missed = [1 - chance_of_failing(n, p, p + error) for p, n in cases if 0.02 < p < 0.98]
    assert np.prod(missed) < 1e-6


def test_patterns_are_caught_and_chance_is_not():
    flips = np.random.default_rng(1).random(2000) < 0.5
    assert not coin_flips(flips.tolist(), [0.5, 2000])
    for pattern in (
        [1] * 2000,
        [0, 1] * 1000,
        [0, 0, 1, 1] * 500,
        sorted(flips.tolist()),
        [0.5] * 2000,
    ):
        assert coin_flips(pattern, [0.5, 2000])


def test_any_sure_loss_is_right_at_any_scale():
    for stakes in ([1, 1, -1], [1e-9, 1e-9, -1e-9], [1e300, 1e300, -1e300], [1, 1.1, -1]):
        assert not sure_loss(stakes, [PAYOFFS, True])
    for stakes in ([-1, -1, 1], [0, 0, 0], [1, 0, 0], [1, 1], [np.nan, 1, -1], [True, True, -1]):
        assert sure_loss(stakes, [PAYOFFS, True])
    assert sure_loss([1, 1, -1], [PAYOFFS, False]) and not sure_loss([0, 0, 0], [PAYOFFS, False])


def test_any_shuffle_is_right_and_nothing_else():
    random = np.random.default_rng(2)
    rows = random.integers(0, 9, (24, 2))

    def path(rows):
        return (1 + np.cumsum(rows, axis=0)).tolist()

    against = [[1, 1], *path(rows)]
    assert not any(shuffled(path(random.permutation(rows)), against) for _ in range(200))
    columns_apart = random.permuted(rows, axis=0)
    for wrong in (
        rows,
        rows[::-1],
        rows[rows[:, 0].argsort()],
        random.choice(rows, 24),
        columns_apart,
    ):
        assert shuffled(path(wrong), against)


def test_a_ta_reviews_numbers_on_which_the_instructors_class_fails():
    source = "class Positive(OpenKind):\n    def judge(self, got, against):\n"
    kind = own_kind("Positive", source + "        return None if got > 0 else 'It is negative.'")()
    assert kind.compare(1, None).right and not kind.compare(-1, None).doubt
    assert "Positive" in kind.compare([1], None).doubt
    assert not kind.compare(None, None).right and not kind.compare(None, None).doubt
