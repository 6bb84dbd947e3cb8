"""Makes SciPy load faster, which counts where it is loaded for each submission.

No result of SciPy's changes. Only the autograder zip's image uses this, with its pinned SciPy.
"""

import inspect
import sys
from importlib import import_module
from types import SimpleNamespace


def skip_docstrings() -> None:
    """SciPy parses and rewrites some 600 as it loads. It is given empty ones, as under `-OO`."""
    parser = import_module("scipy._lib._docscrape")
    vars(parser)["inspect"] = SimpleNamespace(**vars(inspect) | {"getdoc": lambda function: ""})


def load_stats() -> None:
    """Imports `scipy.stats`, but the 600 modules that it seldom uses only when it uses them."""
    sys.set_lazy_imports_filter(lambda importer, *_: str(importer).startswith("scipy."))
    sys.set_lazy_imports("all")
    try:
        import_module("scipy.stats")
    finally:  # the student's own imports work as usual
        sys.set_lazy_imports("normal")
        sys.set_lazy_imports_filter(None)
