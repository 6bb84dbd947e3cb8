"""Mistakes that no assignment declares, each in an otherwise right notebook, and their marking.

The engine's tests run this table, and so do those of the other doors.
"""

from dataclasses import dataclass, field

Z = "z = stats.norm.ppf((1 + level) / 2)"
POSTERIORS = """
def checkpoint_table(log, games):
    after = dict(zip(log["game"], sequential_posteriors(log)))
    a, b = np.transpose([after[game] for game in games])
    lower, upper = stats.beta.interval(0.95, a, b)
    table = pd.DataFrame({"a": a, "b": b, "lower": lower, "upper": upper}, index=games)
    table["mean"] = a / (a + b)
"""


@dataclass(frozen=True)
class Slip:
    assignment: str
    id: str  # the only answer that may lose points
    source: str
    share: tuple[float, float]  # the least and the most that it may earn
    diagnosis: str
    said: str | tuple[str, ...] = ""  # what the feedback is about
    line: str = ""  # that is marked
    others: dict[str, str] = field(default_factory=dict)  # later answers, right in themselves


def function(header, *lines):
    return "\n    ".join([f"def {header}:", *lines])


HALF, MOST, NOTHING = (0.49, 0.51), (0.7, 0.9), (0, 0)
UPDATE, WILSON = "update(a, b, makes, attempts)", "wilson_interval(k, n, level=0.95)"
SLIPS = {
    "a sign": Slip(
        "updating",
        "update",
        function(UPDATE, line := "return a + makes, b + (makes - attempts)"),
        (0.49, 0.6),
        "line",
        line=line,
    ),
    "printed": Slip(
        "updating",
        "update",
        function(UPDATE, line := "print(a + makes, b + attempts - makes)"),
        HALF,
        "named",
        "`return`",
        line,
    ),
    "arguments swapped": Slip(
        "likelihood",
        "binomial_likelihood",
        "import math\n"
        + function(
            "binomial_likelihood(p, h, n)",
            line := "return math.comb(h, n) * p**h * (1 - p) ** (n - h)",
        ),
        HALF,
        "line",
        line=line,
    ),
    "not imported": Slip(
        "axioms",
        "standard_error",
        function("standard_error(p, n)", line := "return sqrt(p * (1 - p) / n)"),
        HALF,
        "line",
        "NameError",
        line,
    ),
    "a bracket left open": Slip(
        "axioms",
        "odds",
        function("odds(p)", line := "return p / (1 - p"),
        HALF,
        "line",
        "SyntaxError",
        line,
    ),
    "misnamed": Slip(
        "axioms",
        "odds",
        function("odd(p)", "return p / (1 - p)"),
        HALF,
        "line",
        ("`odd`", "`odds`"),
        "def odd(p):",
    ),
    "in a helper": Slip(
        "axioms",
        "odds",
        function("rest(p)", line := "return p - 1")
        + "\n"
        + function("odds(p)", "return p / rest(p) + 0 * p"),
        HALF,
        "named",
        line=line,
    ),
    "a list kept between calls": Slip(
        "updating",
        "sequential_posteriors",
        "path = []\n"
        + function(
            "sequential_posteriors(log, a0=1, b0=1)",
            "for k, n in zip(log.ft, log.fta):",
            "    a0, b0 = update(a0, b0, k, n)",
            "    path.append((a0, b0))",
            "return path",
        ),
        HALF,
        "line",
        "second",
        "path = []",
    ),
    "a misnamed column": Slip(
        "updating",
        "checkpoint_table",
        POSTERIORS + "    return table.assign(std=stats.beta.std(a, b))",
        MOST,
        "observed",
        ("include", "'sd'"),
    ),
    "one wrong column": Slip(
        "updating",
        "checkpoint_table",
        POSTERIORS + "    return table.assign(sd=np.sqrt(a) / (a + b) / 7)",
        MOST,
        "part",
        "`sd`",
    ),
    "a rounded table": Slip(
        "updating",
        "checkpoint_table",
        POSTERIORS + "    return table.assign(sd=stats.beta.std(a, b)).round(3)",
        MOST,
        "named",
        "digits",
        "return table.assign(sd=stats.beta.std(a, b)).round(3)",
    ),
    "two of three": Slip(
        "intervals",
        "beta_summary",
        function("beta_summary(a, b)", "return a / (a + b), np.log(a) / 9, stats.beta.std(a, b)"),
        (0.66, 0.67),
        "part",
        "second",
    ),
    "one payoff": Slip(
        "axioms",
        "bet_payoffs",
        function(
            "bet_payoffs(p_a, p_b, p_union)",
            "return np.array([",
            "    [1 - p_a, -p_b, 1 - p_union],",
            "    " + (line := "[-p_a, 1 - p_a, 1 - p_union],"),
            "    [-p_a, -p_b, -p_union],",
            "])",
        ),
        MOST,
        "line",
        ("second entry", "second row"),
        line,
    ),
    "a factor left out": Slip(
        "intervals",
        "wilson_interval",
        function(
            WILSON,
            Z,
            "p, shrink = k / n, 1 + z**2 / n",
            line := "half = z * np.sqrt(p * (1 - p) / n + z**2 / (4 * n))",
            "centre = p + z**2 / (2 * n)",
            "return (centre - half) / shrink, (centre + half) / shrink",
        ),
        HALF,
        "line",
        "wide",
        line,
    ),
    "two known mistakes": Slip(
        "intervals",
        "wald_interval",
        function(
            "wald_interval(k, n, level=0.95)",
            "p, se = estimate(k, n)",
            "return p - 1.96 * se, p + 1.96 * se",
        ),
        (0.4, 0.7),
        "named",
        ("\n1. ", "\n2. "),
    ),
    "inf for an error": Slip(
        "intervals",
        "z_test",
        function(
            "z_test(k, n, p0)",
            "z = (k / n - p0) / np.sqrt(k / n * (1 - k / n) / n)",
            "return z, stats.norm.sf(z)",
        ),
        (0.5, 0.6),
        "named",
        "null",
    ),
    "a function's mistake in a value": Slip(
        "intervals",
        "curry_prob_elite",
        "curry_prob_elite = prob_above(34, 36, 0.9)",
        (0.24, 0.26),
        "named",
        "parameters",
    ),
    "only at an edge": Slip(
        "intervals",
        "wald_coverage",
        function(
            "wald_coverage(n, p, level=0.95)",
            "total = 0",
            line := "for k in range(n):",
            "    low, high = wald_interval(k, n, level)",
            "    total += stats.binom.pmf(k, n, p) * (low <= p <= high)",
            "return total",
        ),
        (0.8, 0.95),
        "line",
        line=line,
    ),
    "an endless sum cut short": Slip(
        "likelihood",
        "negative_binomial_p_value",
        function(
            "negative_binomial_p_value(h, n, p0)",
            "return stats.nbinom.pmf(np.arange(n, 101) - h, h, p0).sum()",
        ),
        (0.3, 0.9),
        "observed",
        "long",
    ),
    "missing": Slip("updating", "update", "", NOTHING, "none", "answered"),
    "in a container of their own": Slip(
        "intervals",
        "estimate",
        "from collections import namedtuple\nFit = namedtuple('Fit', 'p se')\n"
        + function("estimate(k, n)", "return Fit(k / n, np.cos(k) ** 2)"),
        HALF,
        "part",
        others={
            "wald_interval": function(
                "wald_interval(k, n, level=0.95)",
                Z,
                "fit = estimate(k, n)",
                "return np.clip([fit.p - z * fit.se, fit.p + z * fit.se], 0, 1)",
            )
        },
    ),
    "retyped": Slip(
        "intervals",
        "coin_posterior",
        "coin_posterior = (17, 9)",
        NOTHING,
        "observed",
        others={
            "coin_credible": "coin_credible = credible_interval(17, 9)",
            "coin_mean": "coin_mean = 0.6538",
        },
    ),
    "in a helper that two answers share": Slip(
        "axioms",
        "bayes_factor",
        function("rest(p)", line := "return 1 + p")
        + "\n"
        + function("bayes_factor(hit, clear)", "return hit / rest(clear)"),
        (0.25, 0.25),  # what `odds` would earn alone, since its mistake has a lower share
        "line",
        line=line,
        others={"odds": function("odds(p)", "return p / rest(p)")},
    ),
    "in a variable that two values share": Slip(
        "axioms",
        "p_even",
        (line := "faces = range(1, 6)")
        + "\ndie = DiscreteProbabilitySpace(faces, [1 / len(faces)] * len(faces))"
        "\np_even = die.prob([2, 4, 6])",
        HALF,
        "line",
        line=line,
        others={"p_above_four": "p_above_four = die.prob([5, 6])"},
    ),
    "rounded, and so like another mistake": Slip(
        "updating", "opening_mean", "opening_mean = 0.911", (0.75, 0.75), "named", "digits"
    ),
    "a constant": Slip(
        "intervals",
        "wilson_interval",
        function(WILSON, "return 0, 1"),
        NOTHING,
        "observed",
        "same",
    ),
    "an argument handed back": Slip(
        "axioms",
        "running_frequency",
        function("running_frequency(flips)", "return np.array(flips)"),
        NOTHING,
        "part",
    ),
    "a bare call to another answer": Slip(
        "likelihood",
        "negative_binomial_likelihood",
        function("negative_binomial_likelihood(p, h, n)", "return binomial_likelihood(p, h, n)"),
        NOTHING,
        "named",
    ),
}


def answers(slip):
    return {slip.id: slip.source, **slip.others}
