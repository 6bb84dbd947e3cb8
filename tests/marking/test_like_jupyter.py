"""What works in Jupyter works in grading."""

import pytest

from graders.intake.files import upload_of
from tests.notebooks import grade, lost, outcome, text

CELLS = {
    "the last result": ["(4, 8)", "x = 1", "print(x)", "design_posterior = _"],
    "the one before": ["(4, 8)", "7", "9;", "design_posterior = __"],
    "a blank of their own": ["_ = 4, 8", "7", "design_posterior = _"],
    "await": ["import asyncio", "design_posterior = await asyncio.sleep(0, (4, 8))"],
    "a lazy import": ["lazy from math import comb", "design_posterior = comb(4, 1), comb(8, 1)"],
    "a lazy import of what is missing": ["lazy import not_installed", "design_posterior = 4, 8"],
    "a hint that is never imported": [
        "def both() -> Tuple[int, int]:\n    return 4, 8",
        "design_posterior: Tuple[int, int] = both()",
    ],
    "a template string": ["design_posterior = t'{4}{8}'.values"],
    "a frozendict": ["design_posterior = frozendict(a=4, b=8)"],
    "unpacking in a comprehension": ["design_posterior = [*x for x in [(4,), (8,)]]"],
    "two exceptions with no brackets": [
        "try:\n    1 / 0\nexcept KeyError, ZeroDivisionError:\n    design_posterior = 4, 8"
    ],
    "await in a loop": [
        "import asyncio\nasync def both():\n    yield 4\n    yield 8",
        "design_posterior = [x async for x in both()]",
    ],
}


@pytest.mark.parametrize("name", CELLS)
def test_jupyters_own_names_and_syntax(engine, keys, name):
    key = keys["likelihood"]
    result = grade(engine, key, design_posterior="", last=CELLS[name])
    assert not lost(key, result) and not result.notes


@pytest.mark.parametrize("module", ["reference", "assignments", "graders", "tests", "click"])
def test_their_own_module_comes_before_an_installed_one(engine, keys, module):
    key = keys["likelihood"]
    notebook = text(key, design_posterior=f"from {module} import design_posterior")
    own = upload_of(f"{module}.py", "design_posterior = 4, 8")
    assert not lost(key, engine.grade(key, [upload_of("hw.ipynb", notebook), own]))


def test_an_answer_may_be_imported_lazily(engine, keys):
    key = keys["likelihood"]
    ids = ["design_posterior", "binomial_likelihood"]
    module = "\n".join([key.setup, "design_posterior = 4, 8", key.question(ids[1]).solution])
    notebook = text(key, **{id: f"lazy from mine import {id}" for id in ids})
    files = [upload_of("hw.ipynb", notebook), upload_of("mine.py", module)]
    assert not lost(key, engine.grade(key, files))


def test_a_slip_is_found_in_code_that_uses_a_lazy_import(engine, keys):
    key = keys["intervals"]
    slip = "lazy from math import sqrt\ndef estimate(k, n):\n    p = k / n\n"
    slip += "    return p, sqrt(p * (1 + p) / n)"
    result = grade(engine, key, estimate=slip)
    assert lost(key, result) == {"estimate"} and outcome(result, "estimate").line == 4
