"""What a student probably means by a name that their code uses and never defines."""

import importlib
import re
from collections.abc import Callable
from typing import Any

MODULES = {"np": "numpy", "pd": "pandas", "stats": "scipy.stats", "special": "scipy.special"}
IMPORTED_WHOLE = {"math", "numpy", "pandas", "random", "scipy", "statistics", "itertools"}
IMPORTED_FROM = (
    *("numpy", "math", "scipy.stats", "scipy.special", "pandas", "numpy.random"),
    *("typing", "dataclasses", "collections"),
)
# What to write in Python, and what the name means.
R_NAMES = {
    "c": ("a tuple or `np.array([...])`", "lambda *items: np.hstack(items)"),
    "length": ("`len`", "len"),
    "nrow": ("`len`", "len"),
    "choose": ("`math.comb`", "special.comb"),
    "ifelse": ("`np.where`", "np.where"),
    "sd": ("`np.std(x, ddof=1)`", "lambda x: np.std(x, ddof=1)"),
    "seq_along": ("`np.arange`", "lambda x: np.arange(1, len(x) + 1)"),
    "TRUE": ("`True`", "True"),
    "true": ("`True`", "True"),
    "FALSE": ("`False`", "False"),
    "false": ("`False`", "False"),
    "NULL": ("`None`", "None"),
}
R_DISTRIBUTION = re.compile(r"([dpq])(norm|beta|binom|nbinom|t|pois|chisq)")


def supply(name: str) -> Any:
    """It raises NameError for a name that no usual library has."""
    if name in R_NAMES:
        return eval(R_NAMES[name][1], {short: supply(short) for short in ("np", "special")})
    if from_r := R_DISTRIBUTION.fullmatch(name):
        return _as_in_r(*from_r.groups())
    if name in MODULES or name in IMPORTED_WHOLE:
        return importlib.import_module(MODULES.get(name, name))
    # statsmodels is too slow to import on the off chance.
    libraries = ["statsmodels.stats.proportion"] if name.startswith("proportion") else IMPORTED_FROM
    for library in map(importlib.import_module, libraries):
        if name in vars(library):
            return vars(library)[name]
    raise NameError(f"name '{name}' is not defined")


def _as_in_r(letter: str, family: str) -> Callable[..., Any]:
    law = getattr(supply("stats"), {"pois": "poisson", "chisq": "chi2"}.get(family, family))

    def function(*args: Any, lower_tail: bool = True, **named: Any) -> Any:
        density = "pmf" if hasattr(law, "pmf") else "pdf"
        lower, upper = {"d": (density, density), "p": ("cdf", "sf"), "q": ("ppf", "isf")}[letter]
        return getattr(law, lower if lower_tail else upper)(*args, *named.values())

    return function
