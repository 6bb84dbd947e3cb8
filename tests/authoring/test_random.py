"""ESTIMATE and DRAWS, from the statistics up to a graded notebook."""

import numpy as np
import pytest
from scipy.stats import betabinom, binom

from graders.authoring.audit import audit, notes
from graders.checks import kinds
from graders.checks.compare import spread
from graders.checks.compare.plain import plain
from graders.checks.kinds.simulated import COMMONEST
from graders.checks.values import Runs
from graders.errors import UserError
from graders.settings import Settings
from tests.authoring.courses import course, key_of, marked
from tests.bench.random_styles import TASKS, metropolis
from tests.messages import about, mentions

SLOW = pytest.mark.slow
SAMPLERS = """
    def sample(n, rng):
        x = rng.random(4 * n)
        return x[rng.random(4 * n) < x][:n]

    def chain(n, step, rng):
        x, kept = 0.0, []
        for move, u in zip(rng.normal(0, step, n).tolist(), np.log(rng.random(n)).tolist()):
            if u < (x**2 - (x + move) ** 2) / 2:
                x += move
            kept.append(x)
        return kept
"""
SAMPLE = (
    'function(sample, points=2, kind=DRAWS, public=["500, rng"], hidden=["600, rng", "700, rng"])'
)
CHAIN = """function(chain, points=2, kind=DRAWS, public=["500, 2, rng"],
    hidden=["500, 1, rng", "500, 3, rng"],
    mistakes=[Mistake("thinned", "right(2 * n, step, rng)[::2]", "Keep every state.")])"""
MEAN = 'value("mean", "sample(1000, rng).mean()", points=1, kind=ESTIMATE)'


def runs(function, seed):
    return Runs(plain(function(rng)) for rng in np.random.default_rng(seed).spawn(spread.RUNS))


def calibrated(kind, reference):
    return kind.calibrate(lambda run: plain(reference(np.random.default_rng(run))), True)


def test_the_stated_bound_holds():
    n, m, tail = spread.RUNS, spread.REFERENCE_RUNS, spread.TAIL
    one_side = betabinom.pmf(n, n, tail, m + 1 - tail)
    outside = betabinom.sf(spread.MOST * n - 1, n, 2, m - 1)
    assert 2 * one_side + outside < spread.FALSE_ALARM
    q = np.linspace(0, 1, 1001)  # the chance of a result that every run might give
    assert max(q ** (n - 1) * binom.cdf(round(COMMONEST * m), m, q)) < spread.FALSE_ALARM


@pytest.mark.parametrize(
    "name",
    [pytest.param(x, marks=SLOW) if TASKS[x].kind == "DRAWS" else x for x in TASKS],
)
def test_honest_styles_pass_and_wrong_ones_fail(name):
    task = TASKS[name]
    kind = getattr(kinds, task.kind)
    against = calibrated(kind, task.reference)
    answers = task.honest | task.wrong
    passed = {s for s, answer in answers.items() if kind.compare(runs(answer, 1), against).right}
    assert passed - set(task.too_close) == set(task.honest)


def test_the_smallest_error_is_caught_and_a_quarter_of_it_is_not():
    against = calibrated(kinds.ESTIMATE, lambda rng: rng.normal(10))
    share, _ = kinds.ESTIMATE.smallest_error(against)

    def caught(error):
        shifted = (runs(lambda rng: rng.normal(10 + error), seed) for seed in range(50))
        return sum(not kinds.ESTIMATE.compare(each, against).right for each in shifted)

    assert caught(10 * share) >= 40 and caught(10 * share / 4) == 0


@pytest.mark.parametrize("kind", [kinds.ESTIMATE, kinds.DRAWS])
@pytest.mark.parametrize(
    "junk", [None, "a", [], [[]], [[], []], [1.0], [np.nan] * 9, {1}, [[1], 2], [1e308] * 9, {}]
)
def test_any_other_value_is_wrong_with_a_reason(kind, junk):
    against = calibrated(kind, lambda rng: rng.random(9))
    for got in (plain(junk), Runs([plain(junk)] * spread.RUNS)):
        found = kind.compare(got, against)
        assert not found.right and found.complaint


def test_a_single_chain_may_linger_in_a_tail_but_not_have_another_target():
    against = kinds.DRAWS.calibrate(lambda n: metropolis(np.random.default_rng(n)), repeated=False)
    chain = metropolis(np.random.default_rng(0))
    assert kinds.DRAWS.compare(chain[:-30] + [15 + n / 9 for n in range(30)], against).right
    assert not kinds.DRAWS.compare([2 * x for x in chain], against).right


def test_parts_are_matched_by_label_or_else_in_order():
    against = calibrated(kinds.ESTIMATE, lambda r: {"low": r.normal(0), "high": r.normal(50)})
    for answer, right in [
        (lambda r: {"high": r.normal(50), "low": r.normal(0)}, True),
        (lambda r: (r.normal(0), r.normal(50)), True),
        (lambda r: {"high": r.normal(0), "low": r.normal(50)}, False),
    ]:
        assert kinds.ESTIMATE.compare(runs(answer, 1), against).right == right


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    questions = ("sample", SAMPLE), ("chain", CHAIN), ("mean", MEAN)
    return course(tmp_path_factory.mktemp("random"), SAMPLERS, *questions)


@pytest.fixture(scope="module")
def key(folder):
    return key_of(folder)


def test_the_audit_is_clean_and_says_what_each_question_catches(folder, key, engine):
    assert audit(key, engine, Settings(course=folder)) == []
    assert [
        mentions(line, "error", id) for id, line in zip(key.names, notes(key), strict=True)
    ] == [True] * 3


@pytest.mark.parametrize(
    "body",
    [
        "np.random.seed(0); return np.sqrt(np.random.rand(n))",
        "from scipy import stats; return stats.beta.rvs(2, 1, size=n)",
        "import random; return [max(random.random(), random.random()) for _ in range(n)]",
        "import pandas; return pandas.Series(np.random.default_rng(42).beta(2, 1, n))",
    ],
)
def test_honest_samplers_earn_every_point(key, engine, body):
    found = marked(
        engine, key, f"def sample(n, rng):\n    {body}\nmean = np.mean(sample(1000, rng))"
    )
    assert {outcome.verdict for outcome in found.values()} == {"right"}


@pytest.mark.parametrize(
    ("returns", "said"),
    [
        ("[0.0] * n", "vary"),
        pytest.param("[*dict.fromkeys(right(9 * n, step, rng))][:n]", "repeat", marks=SLOW),
        ("right(n + 1, step, rng)", ("500 draws", "501")),
        pytest.param("right(2 * n, step, rng)[1::2]", "Keep every state.", marks=SLOW),
    ],
)
def test_a_wrong_chain_is_told_why_and_earns_half_at_most(key, engine, returns, said):
    found = marked(engine, key, f"right = chain\ndef chain(n, step, rng):\n    return {returns}")
    assert found["chain"].score <= 1 and mentions(found["chain"].message, said)


def test_a_random_value_follows_through_and_a_wrong_one_fails(key, engine):
    wrong = "def sample(n, rng):\n    return rng.random(n)\nmean = sample(1000, rng).mean()"
    found = marked(engine, key, wrong)
    assert (found["sample"].verdict, found["mean"].verdict) == ("wrong", "follow-through")
    # One run is within seven standard deviations of right, but twelve runs show the bias.
    assert marked(engine, key, "mean = sample(1000, rng).mean() + 0.035")["mean"].verdict == "wrong"
    assert "one number" in marked(engine, key, "mean = 1, 2")["mean"].public_message


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("kind=DRAWS", "kind=NUMBERS", ("kind=ESTIMATE", "seed")),
        ("kind=DRAWS", "kind=P_VALUE", ("kind=ESTIMATE", "seed")),
        ('"500, rng"', '"500, None"', ("sample(500, None)", "`rng`")),
        ("return x[", "return np.arange(n); x[", ("same", "`rng`")),
        ("return x[", "return np.nan * x[", ("sample(500, rng)", "nan")),
    ],
)
def test_a_question_that_would_fail_honest_students_is_refused(tmp_path, old, new, said):
    declared = SAMPLE.replace(old, new)
    if "kind=" in new:
        declared = declared.replace("rng", "np.random.default_rng(0)")
    with pytest.raises(UserError, match=about(said)):
        key_of(course(tmp_path, SAMPLERS.replace(old, new), ("sample", declared)))
