"""Has SciPy's common distributions remember their results for plain numbers.

Each such call spends about 0.1 ms on checking its arguments, and grading makes the same few over
and over: `norm.ppf(0.975)` for every count in a loop, and again for every edit that is tried.
"""

import sys
from collections.abc import Callable
from functools import cache, lru_cache, wraps
from typing import Any

METHODS = ("ppf", "isf", "cdf", "sf", "pdf", "pmf", "interval", "mean", "median", "std", "var")
# These have no settings, so the same arguments always give the same result.
FAMILIES = ("beta", "binom", "chi2", "expon", "f", "gamma", "nbinom", "norm", "poisson", "t")


@cache
def remember_results() -> None:
    """Call it once `scipy.stats` has been imported."""
    stats = sys.modules["scipy.stats"]
    numbers = {int, float, sys.modules["numpy"].float64, sys.modules["numpy"].int64}
    own = {id(getattr(stats, name)) for name in FAMILIES}
    for family in (stats.rv_continuous, stats.rv_discrete):
        for name in METHODS:
            if method := getattr(family, name, None):
                setattr(family, name, _remembering(method, own, numbers))


def _remembering(method: Callable[..., Any], own: set[int], numbers: set[type]) -> Any:
    remembered = lru_cache(maxsize=4096, typed=True)(method)

    @wraps(method)
    def either(self: Any, *args: Any, **named: Any) -> Any:
        is_plain = id(self) in own and numbers.issuperset(map(type, (*args, *named.values())))
        return (remembered if is_plain else method)(self, *args, **named)

    return either
