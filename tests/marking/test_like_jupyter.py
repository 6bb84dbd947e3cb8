"""What works in Jupyter works in grading."""

import pytest

from graders.intake.files import upload_of
from tests.notebooks import grade, lost, text

CELLS = {
    "the last result": ["(4, 8)", "x = 1", "print(x)", "design_posterior = _"],
    "the one before": ["(4, 8)", "7", "9;", "design_posterior = __"],
    "a blank of their own": ["_ = 4, 8", "7", "design_posterior = _"],
    "await": ["import asyncio", "design_posterior = await asyncio.sleep(0, (4, 8))"],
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
