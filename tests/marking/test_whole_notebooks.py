"""Notebooks with several mistakes, or with habits from another language."""

import re

import pytest

from graders.intake.files import upload_of
from tests.bench import whole
from tests.messages import mentions
from tests.notebooks import grade, lost, outcome, text
from tests.unforeseen import function as f

PRIOR_MEAN = {"prior_mean": f("prior_mean(a0, b0)", "return b0 / (a0 + b0)")}
CURRY = "shrunk_mean(7, 7, 3937, 384)"
Z_AT = f("z_at(q)", "return stats.norm.ppf(q)")
WALD = f(
    "wald_interval(k, n, level=0.95)",
    "p, se = estimate(k, n)",
    "return np.clip([p - {z} * se, p + {z} * se], 0, 1)",
)
WILSON = f(
    "wilson_interval(k, n, level=0.95)",
    "z = {z}",
    "half = z * np.sqrt(k * (n - k) / n + z * z / 4)",
    "return (k + z * z / 2 + np.array([-half, half])) / (n + z * z)",
)
# The assignment, the changes to a right notebook, and the answers that lose points.
CHARGED = {
    "through a table": (
        "updating",
        PRIOR_MEAN
        | {"opening_mean": f"t = pd.DataFrame()\nt.loc[0, 'm'] = {CURRY}\nopening_mean = t.m[0]"},
        {"prior_mean"},
    ),
    "a parameter with an answer's name": (
        "axioms",
        {
            "odds": f("odds(p)", "return (1 - p) / p"),
            "posterior_odds": f("posterior_odds(p, k)", "return (lambda odds: odds * k)(odds(p))"),
        },
        {"odds"},
    ),
    "a pair for a number": (
        "updating",
        {
            "career_prior": f("career_prior(a, b, c, d)", "return a, b - a"),
            "shrunk_mean": f("shrunk_mean(k, n, a, b)", "return (a + k) / (a + b + n), n"),
            "opening_mean": "prior = career_prior(4236, 4645, 299, 324)\n"
            "opening_mean, _ = shrunk_mean(7, 7, *prior)",
        },
        {"career_prior", "shrunk_mean"},
    ),
    "retyped from their own function": (
        "intervals",
        {"wald_interval": WALD.format(z=0.98), "coin_normal_ci": "coin_normal_ci = 0.5996, 0.8004"},
        {"wald_interval"},
    ),
    "retyped into a wrong function": (
        "intervals",
        {
            "curry_posterior": "curry_posterior = 35, 37",
            "prob_above": f("prob_above(a, b, x)", "return stats.beta.cdf(x, a, b)"),
            "curry_prob_elite": "curry_prob_elite = prob_above(35, 37, 0.9)",
        },
        {"curry_posterior", "prob_above"},
    ),
    "nearly zero for another reason": (
        "intervals",
        {
            "beta_posterior": f("beta_posterior(k, n, a0=1, b0=1)", "return a0 + k, b0 + n"),
            "curry_prob_elite": "curry_prob_elite = prob_above(34, 36, 0.9)",
        },
        {"beta_posterior", "curry_prob_elite"},
    ),
    "two wrong uses of a right helper": (
        "intervals",
        {
            "wald_interval": f"{Z_AT}\n{WALD.format(z='z_at(level)')}",
            "wilson_interval": WILSON.format(z="z_at((1 - level) / 2)"),
        },
        {"wald_interval", "wilson_interval"},
    ),
    **{
        f"a helper with {slip}": (
            "intervals",
            {
                "first": [f("crit(level)", f"return stats.norm.{slip}")],
                "wald_interval": WALD.format(z="crit(level)"),
                "wilson_interval": WILSON.format(z="crit(level)"),
            },
            {"wald_interval"},
        )
        for slip in ("ppf(level)", "pff((1 + level) / 2)")
    },
    "a wrong number in a shared variable": (
        "intervals",
        {
            "coin_normal_ci": "heads = 9\ncoin_normal_ci = wald_interval(heads, 20)",
            "coin_posterior": "coin_posterior = beta_posterior(heads, 20)",
            "coin_p_value": "coin_p_value = z_test(heads, 20, 0.5)[1]",
        },
        {"coin_normal_ci"},
    ),
    "a module's name reused above": (
        "intervals",
        {
            "beta_posterior": f("beta_posterior(k, n, a=1, b=1)", "return a + k, b + n - k")
            + "\nstats = 3"
        },
        set(),
    ),
    "one missing import": (
        "intervals",
        {
            "estimate": f("estimate(k, n)", "return k / n, sqrt(k * (n - k) / n**3)"),
            "z_test": f(
                "z_test(k, n, p)",
                "z = (k / n - p) / sqrt(p * (1 - p) / n)",
                "return z, stats.norm.sf(z)",
            ),
        },
        {"estimate"},
    ),
    "joined by semicolons": (
        "axioms",
        {
            "odds": "odds = lambda p: p / (1 + p); bayes_factor = lambda a, b: a / (1 + b)",
            "bayes_factor": "",
        },
        {"odds", "bayes_factor"},
    ),
    "a name reused in scratch work": ("intervals", {"last": ["coin_mean = 3"]}, set()),
    "a wrong value's name reused": (
        "intervals",
        {"coin_posterior": "coin_posterior = 14, 6", "last": ["coin_posterior = 'done'"]},
        {"coin_posterior"},
    ),
    "a function fixed at the end": (
        "intervals",
        {
            "prob_above": f("prob_above(a, b, x)", "return stats.beta.cdf(x, a, b)"),
            "last": [f("prob_above(a, b, x)", "return stats.beta.sf(x, a, b)")],
        },
        set(),
    ),
}


@pytest.mark.parametrize("name", CHARGED)
def test_each_mistake_is_charged_once(engine, keys, name):
    assignment, changes, charged = CHARGED[name]
    assert lost(keys[assignment], grade(engine, keys[assignment], **changes)) == charged


def test_a_module_is_marked_as_cells_are(engine, keys):
    key, right = keys["updating"], keys["updating"].question("shrunk_mean").solution
    code = {"data_weight": key.question("data_weight").solution, **PRIOR_MEAN, "shrunk_mean": right}
    notebook = text(key, **{id: f"from mine import {id}" for id in code})
    files = [upload_of("hw.ipynb", notebook), upload_of("mine.py", "\n".join(code.values()))]
    apart, inside = engine.grade(key, files), grade(engine, key, **code)
    assert [(o.score, o.message) for o in apart.outcomes] == [
        (o.score, o.message) for o in inside.outcomes
    ]


def test_to_rewrite_one_user_of_a_wrong_helper_lowers_no_total(engine, keys):
    key, helper = keys["intervals"], [Z_AT.replace("ppf(q)", "isf(q)")]
    wald, wilson = (each.format(z="z_at((1 + level) / 2)") for each in (WALD, WILSON))
    both = grade(engine, key, first=helper, wald_interval=wald, wilson_interval=wilson)
    assert lost(key, both) == {"wald_interval"}
    assert grade(engine, key, first=helper, wilson_interval=wilson).total >= both.total


def test_a_right_helper_is_not_blamed_for_how_it_is_called(engine, keys):
    wrong = WILSON.format(z="z_at(level)")
    wald = WALD.format(z="z_at(1 - level)")
    result = grade(
        engine, keys["intervals"], first=[Z_AT], wald_interval=wald, wilson_interval=wrong
    )
    assert "z = z_at(level)" in outcome(result, "wilson_interval").message


def test_a_name_that_is_set_further_down_is_not_called_a_misspelling(engine, keys):
    late = {"coin_mean": "coin_mean = heads / 22", "last": ["heads = 15"], "first": ["head = 1"]}
    said = outcome(grade(engine, keys["intervals"], **late), "coin_mean").message
    assert mentions(said, "`heads`", "down") and "`head`" not in said


def test_a_letter_needs_no_quotes(engine, keys):
    choice = next(q for q in keys["axioms"].questions if q.options)
    bare = {choice.id: f"{choice.id} = {choice.cases[0].expected}"}
    assert not lost(keys["axioms"], grade(engine, keys["axioms"], **bare))


# The assignment, the answer, its share, the line that is marked, and a word of the feedback.
CREDITED = {
    "weights swapped": (
        "updating",
        f(
            "shrunk_mean(k, n, a0, b0)",
            "w, m0, mle = data_weight(n, a0, b0), prior_mean(a0, b0), k / n",
            "return w * m0 + (1 - w) * mle",
        ),
        (0.5, 3, "w * mle"),
    ),
    "one too few": (
        "axioms",
        f("running_frequency(x)", "n = len(x)", "return np.cumsum(x) / np.arange(1, n)"),
        (0.5, 3, "n + 1"),
    ),
    "the prior first": (
        "updating",
        f(
            "sequential_posteriors(log, a=1, b=1)",
            "path = [(a, b)]",
            "for k, n in zip(log.ft, log.fta):",
            "    path.append(update(*path[-1], k, n) if path else update(a, b, k, n))",
            "return path",
        ),
        (0.8, 2, "path = []"),
    ),
    "a result that is named first": (
        "intervals",
        f("beta_posterior(k, n, a0=1, b0=1)", "a = a0 + k", "b = b0 + n", "return a, b"),
        (0.5, 3, "n - k"),
    ),
    "a bracket left out after a 1": (
        "axioms",
        f("odds(p)", "return p / 1 - p"),
        (0.5, 2, "(1 - p)"),
    ),
    "an arrow": (
        "axioms",
        f("positive_rate(p, s, t)", "fpr <- 1 - t", "return p * s + (1 - p) * fpr"),
        (0.5, 2, "`<-`"),
    ),
    "counted from one": (
        "axioms",
        f("dutch_book_payoffs(*p)", "m = bet_payoffs(*p)", "return m[:, 1] + m[:, 2] - m[:, 3]"),
        (0.5, 3, "from 0"),
    ),
    "a vector from R": ("likelihood", "design_posterior = c(4, 8)", (0.5, 1, "`c`")),
    "a caret": (
        "axioms",
        f("standard_error(p, n)", "return np.sqrt((p - p^2) / n)"),
        (0.5, 2, "`**`"),
    ),
    "a short name misspelt": (
        "updating",
        f("prior_mean(a0, b0)", "return a0 / (a0 + bo)"),
        (0.5, 2, "`b0`"),
    ),
    "a crash and a slip": (
        "axioms",
        f("standard_error(p, n)", "return sqrt(p * (1 + p) / n)"),
        (0.38, 2, "1 - p"),
    ),
    "inside a function": (
        "updating",
        f("main()", "opening_weight = 7 / 4328") + "\nmain()",
        (0.5, 2, "`main`"),
    ),
    "one slip in a short formula": (
        "axioms",
        f("bayes_factor(sensitivity, specificity)", "return sensitivity / specificity"),
        (0.45, 2, "1 - specificity"),
    ),
    "a return inside the loop": (
        "likelihood",
        f(
            "binomial_p_value(h, n, p0)",
            "total = 0",
            "for i in range(h + 1):",
            "    total = total + stats.binom.pmf(i, n, p0)",
            "    return total",
        ),
        (0.5, 5, "indentation"),
    ),
    "a one too many": (
        "likelihood",
        f("grid_mle(grid, values)", "return grid[min(np.argmax(values) + 1, len(grid) - 1)]"),
        (0.5, 2, "min(np.argmax(values), "),
    ),
    "two slips": (
        "intervals",
        f(
            "early_counts(log, n)",
            "row = log[log.cum_fta > n].iloc[0]",
            "return row.ft, row.cum_fta",
        ),
        (0.35, 0, ""),
    ),
    "three slips": (
        "intervals",
        f(
            "wilson_interval(k, n, level=0.95)",
            "p, z = k / n, stats.norm.ppf((1 + level) / 2)",
            "half = z * np.sqrt(p * (1 - p) / n + z**2 / (4 * n))",
            "return p + z**2 / n - half, p + z**2 / n + half",
        ),
        (0.35, 0, ""),
    ),
}


@pytest.mark.parametrize("name", CREDITED)
def test_credit_and_the_line(engine, keys, name):
    assignment, code, (share, line, word) = CREDITED[name]
    question = next(
        q for q in keys[assignment].questions if re.search(rf"(def {q.id}\(|\b{q.id} =)", code)
    )
    found = outcome(grade(engine, keys[assignment], **{question.id: code}), question.id)
    assert found.score / question.points == pytest.approx(share, abs=0.1), found.message
    assert found.line == line and word in found.message, found.message


@pytest.mark.parametrize(
    "value", ["shrunk_mean(7, 7, 3938, 385)", "shrunk_mean(299, 324, 3937, 384)"]
)
def test_a_value_that_is_only_near_a_known_mistake_gets_no_hint(engine, keys, value):
    result = grade(engine, keys["updating"], opening_mean=f"opening_mean = {value}")
    found = outcome(result, "opening_mean")
    assert found.verdict == "wrong" and found.mistake in ("", "flat prior added") and found.expected


def test_lazy_lines_earn_little(engine, keys):
    lines = {
        "inclusion_exclusion(a, b, c)": "a + b",
        "bet_payoffs(a, b, u)": "[[-a, -b, -u]] * 3",
        "dutch_book_payoffs(a, b, u)": "[a + b] * 3",
        "simulate_flips(p, n, rng)": "rng.integers(0, 2, size=n)",
        "running_frequency(flips)": "np.cumsum(flips)",
        "frequency_error(flips, p)": "np.array(flips) - p",
        "standard_error(p, n)": "p / n",
        "positive_rate(p, s, t)": "p * s",
        "disease_posterior(p, s, t)": "p * s",
        "bayes_factor(s, t)": "s / t",
        "odds(p)": "1 / p",
        "posterior_odds(p, k)": "p * k",
    }
    answers = {head.partition("(")[0]: f(head, f"return {line}") for head, line in lines.items()}
    result = grade(engine, keys["axioms"], **answers)
    points = sum(keys["axioms"].question(id).points for id in answers)
    assert sum(outcome(result, id).score for id in answers) < 0.15 * points


@pytest.mark.slow
def test_whole_notebooks_stay_close_to_their_labels(engine):
    for book, rows, _ in whole.marked(engine, whole.labelled("tuned")):
        assert abs(whole.out_of_100(rows, 2) - whole.out_of_100(rows, 3)) < 12, book["name"]


def test_a_power_in_a_docstring_is_not_blamed_for_a_syntax_error(engine, keys):
    code = f("odds(p)", '"""Not p^2."""', "return p / (1 - p))")
    found = outcome(grade(engine, keys["axioms"], odds=code), "odds")
    assert found.line == 3 and "**" not in found.message, found.message
