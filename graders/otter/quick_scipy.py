"""Makes SciPy load about a third faster, which counts where it is loaded for each submission.

As it is imported, SciPy parses and rewrites some 600 docstrings. Nobody reads them in grading, so
its parser is given empty ones, as it is under `python -OO`. No result of SciPy's changes.
"""

import inspect
from importlib import import_module
from types import SimpleNamespace

PRELOAD = "from ..otter.quick_scipy import skip_docstrings; skip_docstrings()"  # for the sandbox


def skip_docstrings() -> None:
    parser = import_module("scipy._lib._docscrape")
    vars(parser)["inspect"] = SimpleNamespace(**vars(inspect) | {"getdoc": lambda function: ""})
