"""Simulations as students write them: with seeds, in loops, and across several cells."""

import random

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from graders.authoring.lesson import filled_in
from graders.checks.kinds.simulated import run_of
from graders.intake.files import upload_of
from graders.notebook.calls import evaluate
from tests.authoring.courses import course, key_of

SEEDED = {
    "default_rng": "np.random.default_rng(42).random()",
    "a spawned generator": "np.random.default_rng([4, 2]).spawn(2)[1].random()",
    "np.random.seed": "np.random.seed(42) or np.random.rand()",
    "RandomState": "np.random.RandomState(0).rand()",
    "SciPy": "stats.norm.rvs(random_state=42)",
    "pandas": "pd.Series(range(10**4)).sample(1, random_state=1).item()",
    "random.seed": "random.seed('abc') or random.random()",
    "random.Random": "random.Random(1).random()",
}
LIBRARIES = {"np": np, "pd": pd, "random": random, "stats": stats}


@pytest.mark.parametrize("draw", SEEDED.values(), ids=SEEDED)
def test_only_the_students_own_seeds_vary_and_only_between_runs(draw):
    given, own = dict(LIBRARIES), dict(LIBRARIES)
    exec(f"def data(): return {draw}", given)
    exec(compile(f"def f(rng): return {draw}", "<cell 1>", "exec"), own)
    usual, call = own["f"](None), f"(f(rng), f(rng), data(), {draw})"
    runs = [evaluate(run_of(call, run), given, {"f": own["f"]}) for run in range(5)]
    first, second, in_set_up, in_case = zip(*runs, strict=True)
    assert len(set(first)) == 5 and first == second
    assert {*in_set_up, *in_case, own["f"](None)} == {usual}


SET_UP = """```python tags=["setup"]
source = np.random.default_rng(42)
x = source.gamma(2, 3, 30)
```"""
QUESTIONS = {
    "noise": """value("noise", "np.random.default_rng(42).normal(size=30)", points=1,
        kind=Kind(tolerance=Tolerance(1e-4)))""",
    "means": """value("means", "rng.choice(x + noise, (2000, 30)).mean(axis=1)", points=1,
        kind=DRAWS)""",
    "interval": """value("interval", "np.quantile(means, [0.025, 0.975])", points=1, kind=ESTIMATE,
        mistakes=[Mistake("90%", "np.quantile(means, [0.05, 0.95])", "Use 95%.", share=0.5)])""",
}
RIGHT = {
    "noise": "g = np.random.default_rng(42)\nnoise = g.normal(size=30)",
    "means": "means = rng.choice(x + noise, (2000, 30)).mean(axis=1)",
    "interval": "interval = np.percentile(means, [2.5, 97.5])",
}
NINETY = "interval = np.percentile(means, [5, 95])"


@pytest.fixture(scope="module")
def key(tmp_path_factory):
    return key_of(course(tmp_path_factory.mktemp("seeds"), "", *QUESTIONS.items(), lesson=SET_UP))


def graded(engine, key, **changes):
    result = engine.grade(key, [upload_of("hw.ipynb", filled_in(key, RIGHT | changes))])
    assert not result.held, result.traceback or result.held
    return [outcome.score for outcome in result.outcomes], result.flags


@pytest.mark.slow
@pytest.mark.parametrize(
    "means",
    [
        RIGHT["means"],
        "means = source.choice(x + noise, (2000, 30)).mean(axis=1)",
        "np.random.seed(42)\nmeans = np.random.choice(x + noise, (2000, 30)).mean(axis=1)",
        "from random import seed, choices\nseed(1)\nmeans = []\nadd = means.append\n"
        "y = list(x + noise)\nfor _ in range(2000):\n    add(sum(choices(y, k=30)) / 30)",
    ],
)
def test_a_right_simulated_value_passes_however_it_is_seeded(engine, key, means):
    assert graded(engine, key, means=means) == ([1, 1, 1], ())


@pytest.mark.slow
def test_a_90_percent_interval_is_wrong_even_with_follow_through(engine, key):
    assert graded(engine, key, interval=NINETY) == ([1, 1, 0.5], ())
    means = RIGHT["means"].replace("30)", "10)")
    (_, *wrong), flags = graded(engine, key, means=means, interval=NINETY)
    assert max(wrong) < 1 and not flags
    (_, own, later), flags = graded(engine, key, means=means)
    assert own < later == 1 and not flags


@pytest.mark.slow
def test_a_typed_value_goes_to_review_only_if_it_is_plausible(engine, key):
    low, high = (spread[1] for spread in key.question("interval").cases[0].against["spreads"])
    scores, flags = graded(engine, key, interval=f"interval = ({low:.4f}, {high:.4f})")
    assert scores == [1, 1, 0] and len(flags) == 1
    assert graded(engine, key, interval="interval = (1.2345, 20.5432)") == ([1, 1, 0], ())


@pytest.mark.slow
def test_a_notebook_that_cannot_run_again_is_graded_on_one_run_and_reviewed(engine, key):
    once = "import os\nos.mkdir('out') or globals().update(means=" + RIGHT["means"][8:] + ")"
    scores, flags = graded(engine, key, means=once)
    assert scores == [1, 1, 1] and flags
