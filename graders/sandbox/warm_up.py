"""Does once, in the fork server, what some student in any class would have to do first."""

import io
from importlib import import_module

from ..notebook.cells import shell
from .remembered import remember_results

LIBRARIES = ("matplotlib.pyplot", "resource", "encodings.unicode_escape")
ROUNDS = 10  # early calls import more, fill caches and make Python rewrite the functions


def warm_up() -> None:
    import numpy as np
    import pandas as pd
    from scipy import stats

    for name in LIBRARIES:
        import_module(name)
    shell()
    grid = np.linspace(0.1, 0.9, 5)
    for _ in range(ROUNDS):
        table = pd.read_csv(io.StringIO("name,x\na,1\nb,2\na,3"))
        table.groupby("name").get_group("a").assign(y=table["x"].cumsum()).set_index("x")
        total = pd.DataFrame({"x": [table[table["name"] == "a"]["x"].sum()]})
        pd.concat([table.copy(), total]).iloc[0].tolist()
        stats.beta.std(grid, 3), stats.binom.pmf([1, 2], 2, 0.5)
        for law in (stats.norm(), stats.beta(2, 3), stats.binom(5, 0.5)):
            law.cdf(grid), law.sf(0.5), law.ppf(0.5), law.mean()
    remember_results()
