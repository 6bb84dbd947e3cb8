"""Runs Otter's tests in the student's process, and reports what they print and raise.

This file's text is the key's set-up, so it imports nothing of ours. The judge keeps the expected
output of each doctest, and does the comparing.
"""

import inspect
import io
import linecache
import random
import sys
import traceback
from collections.abc import Callable
from contextlib import redirect_stdout
from functools import cache
from types import SimpleNamespace
from typing import Any

import numpy as np
import pandas as pd
from IPython.core.getipython import get_ipython
from matplotlib import pyplot

LONGEST_OUTPUT = 1_000_000  # characters
SEED: dict[str, Any] = {}  # Otter's `seed` and `seed_variable`; the key adds a line that sets them

# As in Jupyter, a wide table is wrapped, and a figure is closed once it is shown.
pd.set_option("display.max_columns", 20)
vars(pyplot)["show"] = lambda *args, **kwargs: pyplot.close("all")


def before_cell(source: str, names: dict[str, Any] | None = None) -> None:
    """Jupyter starts each cell with no open figure. Otter has imported `sys`, and sets the seed."""
    names = names or _notebook()
    names.setdefault("sys", sys)
    pyplot.close("all")
    if SEED.get("seed") is None or source.startswith("%%"):
        return
    if SEED.get("seed_variable"):
        names[SEED["seed_variable"]] = SEED["seed"]
    else:
        np.random.seed(SEED["seed"])
        random.seed(SEED["seed"])


def run_doctest(examples: list[str]) -> list[list[str]]:
    """As in `doctest`, the examples of one case share a copy of the notebook's names."""
    names = dict(_notebook())
    return [_observe(_show, example, names) for example in examples]


def run_function(file: str, name: str) -> list[list[str]]:
    """Each parameter of an exception-based test gets the notebook's value of that name."""

    def call() -> None:
        test, names = _test_file(file)[name], _notebook()
        wanted = inspect.signature(test).parameters
        test(**{each: names if each == "env" else names.get(each) for each in wanted})

    return [["", *_observe(call)[1:]]]  # it may print anything


def _observe(run: Callable[..., None], *arguments: Any) -> list[str]:
    """What it printed, the exception that it raised, and the line that raised it."""
    printed, raised, where = io.StringIO(), "", ""
    try:
        with redirect_stdout(printed):
            run(*arguments)
    except (Exception, SystemExit) as error:
        raised = traceback.format_exception_only(error)[-1]
        frames = traceback.extract_tb(error.__traceback__)
        where = next((f.line or "" for f in frames[::-1] if f.filename.startswith("<cell")), "")
    return [text[:LONGEST_OUTPUT] for text in (printed.getvalue(), raised, where)]


def _show(example: str, names: dict[str, Any]) -> None:
    """Prints the value of an expression, as Python's prompt does. `display` prints nothing."""
    sys.displayhook = sys.__displayhook__
    shell: Any = get_ipython()
    if shell:
        shell.display_pub.publish = lambda *args, **kwargs: None
    exec(compile(example, "<test>", "single"), names)


@cache
def _test_file(source: str) -> dict[str, Any]:
    decorators: Any = SimpleNamespace(test_case=lambda *args, **kwargs: lambda test: test)
    sys.modules["otter.test_files"] = decorators
    file = "<cell of tests>"  # named like a cell, so that `_observe` quotes the line that fails
    linecache.cache[file] = (len(source), None, source.splitlines(keepends=True), file)
    exec(compile(source, file, "exec"), names := dict[str, Any]())
    return names


def _notebook() -> dict[str, Any]:
    return vars(sys.modules["__main__"])
