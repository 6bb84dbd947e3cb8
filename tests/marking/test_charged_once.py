"""Follow-through in notebooks as untidy as real ones, and what it must not pay for."""

import pytest

from tests.notebooks import grade, lost, outcome
from tests.unforeseen import function

ODDS = {"odds": function("odds(p)", "return (1 - p) / p")}
ESTIMATE = {
    "estimate": function("estimate(k, n)", "p = k / n", "return p, np.sqrt(p * (1 - p)) / n")
}
POSTERIOR = {
    "beta_posterior": function("beta_posterior(k, n, a0=1, b0=1)", "return a0 + k, b0 + n")
}
WALD = function(
    "wald_interval(k, n, level=0.95)",
    "p, se = estimate(k, n)",
    "return np.clip([p - crit(level) * se, p + crit(level) * se], 0, 1)",
)
WILSON = function(
    "wilson_interval(k, n, level=0.95)",
    "z = crit(level)",
    "half = z * math.sqrt(k * (n - k) / n + z * z / 4)",
    "return (k + z * z / 2 + np.array([-half, half])) / (n + z * z)",
)
CRIT = "import math\n" + function("crit(level)", "return stats.norm.ppf((1 + level) / 2)") + "\n"
# The assignment, and the changes to a right notebook. Only the first answer may lose points.
NOTEBOOKS = {
    "its name reused": ("axioms", ODDS | {"last": ["posterior_odds = odds(0.01) * 9.5"]}),
    "redefined, but broken": (
        "axioms",
        ODDS | {"last": ["def posterior_odds(a, b):\n  return (a"]},
    ),
    "written to a file": (
        "axioms",
        ODDS | {"last": ["%%writefile s.py\ndef posterior_odds(a, b): return 0"]},
    ),
    "a helper's name reused": (
        "intervals",
        ESTIMATE | {"wald_interval": CRIT + WALD, "last": ["def crit(alpha): return 0"]},
    ),
    "a request for help": (
        "intervals",
        ESTIMATE | {"wald_interval": "stats.norm.ppf?\n" + CRIT + WALD},
    ),
    "a failed scratch cell": (
        "intervals",
        POSTERIOR | {"last": ["coin_mean = beta_summary(coin_posterior)[0]"]},
    ),
    "a list sorted in place": (
        "intervals",
        POSTERIOR
        | {
            "coin_credible": "tails = [0.975, 0.025]\ntails.sort()\n"
            "coin_credible = stats.beta.ppf(tails, *coin_posterior)"
        },
    ),
    "a renamed parameter": (
        "axioms",
        {
            "odds": function("odds(prob)", "return (1 - prob) / prob"),
            "posterior_odds": function("posterior_odds(p, f)", "return odds(prob=p) * f"),
        },
    ),
    "an attribute of their own": (
        "axioms",
        {
            "DiscreteProbabilitySpace": "class DiscreteProbabilitySpace:\n"
            "    def __init__(self, o, p): self.faces = o\n"
            "    def prob(self, event): return len(self.faces) / 7",
            "p_above_four": "die = DiscreteProbabilitySpace(range(1, 7), [1 / 6] * 6)\n"
            "p_above_four = die.prob({face for face in die.faces if face > 4})",
        },
    ),
    "a table labelled by game": (
        "updating",
        {
            "sequential_posteriors": function(
                "sequential_posteriors(log, a0=1, b0=1)",
                "ends = {'a': a0 + log.fta.cumsum(), 'b': b0 + log.ft.cumsum()}",
                "return pd.DataFrame(ends).set_axis(log.game)",
            ),
            "checkpoint_table": function(
                "checkpoint_table(log, games)",
                "t = sequential_posteriors(log).loc[games]",
                "d = stats.beta(t.a, t.b)",
                "t = t.assign(mean=d.mean(), sd=d.std())",
                "return t.assign(lower=d.ppf(0.025), upper=d.ppf(0.975))",
            ),
        },
    ),
    "a shared helper": (
        "intervals",
        {
            "wald_interval": CRIT.replace("(1 + level) / 2", "level") + WALD,
            "wilson_interval": WILSON,
        },
    ),
    "an import in a broken cell": (
        "intervals",
        {
            "estimate": "import math\ndef estimate(k, n):\n    return k / n, (",
            "wilson_interval": CRIT.removeprefix("import math\n") + WILSON,
            "beta_summary": function(
                "beta_summary(a, b)",
                "return a / (a + b), (a - 1) / (a + b - 2), stats.beta.std(a, b)",
            ),
            "z_test": function(
                "z_test(k, n, p0)",
                "z = (k / n - p0) / math.sqrt(p0 * (1 - p0) / n)",
                "return z, stats.norm.sf(z)",
            ),
        },
    ),
    "an answer from further down": (
        "axioms",
        ODDS
        | {
            "disease_posterior": function(
                "disease_posterior(p, hit, clear)",
                "return odds(p) * hit / (odds(p) * hit + 1 - clear)",
            )
        },
    ),
}


@pytest.mark.parametrize("name", NOTEBOOKS)
def test_only_the_slip_itself_loses_points(engine, keys, name):
    assignment, changes = NOTEBOOKS[name]
    result = grade(engine, keys[assignment], **changes)
    assert lost(keys[assignment], result) == {next(iter(changes))}


@pytest.mark.parametrize(
    ("assignment", "changes"),
    [
        (
            "likelihood",
            {
                "negative_binomial_likelihood": function(
                    "negative_binomial_likelihood(p, h, n)",
                    "p = np.atleast_1d(p)",
                    "return binomial_likelihood(p, h, n)",
                ),
                "design_constant": function(
                    "design_constant(h, n)", "if h > n: raise Exception('bad')", "return 1"
                ),
                "negative_binomial_p_value": function(
                    "negative_binomial_p_value(h, n, p0)",
                    "assert isinstance(h, int)",
                    "return binomial_p_value(h, n, p0) * 1",
                ),
            },
        ),
        (
            "intervals",
            {"coin_posterior": "coin_posterior = 2, 2", "coin_mean": "coin_mean = 1 / 2"},
        ),
    ],
)
def test_dressing_up_a_non_attempt_earns_nothing(engine, keys, assignment, changes):
    result = grade(engine, keys[assignment], **changes)
    assert {outcome(result, id).score for id in changes} == {0}


def test_a_mistake_made_twice_is_charged_twice_though_both_share_a_helper(engine, keys):
    wald, wilson = (code.replace("crit(level)", "crit(0.95)") for code in (WALD, WILSON))
    result = grade(engine, keys["intervals"], wald_interval=CRIT + wald, wilson_interval=wilson)
    assert lost(keys["intervals"], result) == {"wald_interval", "wilson_interval"}


@pytest.mark.parametrize(
    "change", ["coin_credible.pop()", "list.clear(ends)", "def drop(): ends.pop()\ndrop()"]
)
def test_a_later_change_to_a_value_is_not_forgiven(engine, keys, change):
    spoilt = f"coin_credible = ends = list(credible_interval(*coin_posterior))\n{change}"
    result = grade(engine, keys["intervals"], **POSTERIOR, coin_credible=spoilt)
    assert outcome(result, "coin_credible").verdict == "wrong"


def test_an_edit_cannot_make_a_recursion_explode(engine, keys):
    factorial = function("fact(n)", "return 1 if n <= 1 else n * fact(n - 1)")
    wrong = function(
        "binomial_likelihood(p, h, n)",
        "return fact(n) / fact(h) * fact(n - h) * p**h * (1 - p) ** (n - h)",
    )
    result = grade(engine, keys["likelihood"], binomial_likelihood=f"{factorial}\n{wrong}")
    assert outcome(result, "binomial_likelihood").diagnosis == "line"
