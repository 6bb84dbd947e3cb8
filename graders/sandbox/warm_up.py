"""Does once, in the fork server, what some student in any class would have to do first."""

import ast
import io
from importlib import import_module

from ..notebook.cells import shell
from .remembered import remember_results

ROUNDS = 10  # early calls import more, fill caches and make Python rewrite the functions
ALWAYS = "from .warm_up import warm_up; warm_up()"
# Each of these makes every later fork slower, so it waits for a notebook that has the pattern.
ON_DEMAND = {
    r"matplotlib|seaborn|\.(plot|hist|boxplot)\b": "import matplotlib.pyplot",
    r"seaborn": "import seaborn",
    r"statsmodels": "import statsmodels.api, statsmodels.formula.api",
}


def warm_up() -> None:
    import numpy as np
    import pandas as pd
    from scipy import stats

    for name in ("resource", "encodings.unicode_escape"):
        import_module(name)
    shell()
    ast.unparse(ast.Pass())  # which imports its own module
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
