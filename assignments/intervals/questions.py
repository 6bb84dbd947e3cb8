"""The questions of `intervals`, in the lesson's order."""

from random import Random

from graders.authoring.declare import (
    COUNTS,
    INTERVAL,
    P_VALUE,
    POSTERIOR,
    TAIL,
    Assignment,
    Kind,
    Mistake,
    concept,
    function,
    value,
    written,
)
from reference import intervals, printed
from reference.course_files import read_course_files


def counts(seed: int, *endings: str) -> list[str]:
    """Seeded cases "k, n", one for each ending. Small n is where the methods part."""
    draw = Random(seed).randint
    sizes = [draw(12, 60) for _ in endings]
    return [f"{draw(n // 4, n - 5)}, {n}{end}" for n, end in zip(sizes, endings, strict=True)]


def log(seed: int) -> str:
    """A seeded log of six games, one of them without an attempt, indexed from `seed`."""
    draw = Random(seed).randint
    fta = [draw(4, 12), 0, *(draw(4, 12) for _ in range(4))]
    return f"game_log({[draw(n // 2, n) for n in fta]}, {fta}, start={seed})"


LEVELS = "", "", ", 0.9", ", 0.99", ", 0.8"
LEAGUE = f"league(Ada={log(1)}, Ben={log(2)}, Cy={log(3)})"
SHORT_LOG = "game_log([3, 0, 5, 2], [4, 0, 6, 5], start=10)"

Z = "stats.norm.ppf((1 + level) / 2)"
MARGIN = f"{Z} * estimate(k, n)[1]"
LEVEL_IGNORED = (
    "Your code ignores `level`, so it is right only for 95%. Use `level` in the calculation."
)
ONE_TAIL = "This interval is too narrow. Split 1 - level equally between the two tails."
LEVEL_AS_ALPHA = (
    "This interval is far too narrow. "
    "`level` is the probability inside the interval, and you used it as the probability outside."
)
LEVEL_MISTAKES = [
    Mistake("level ignored", "right(k, n)", LEVEL_IGNORED, share=0.6),
    Mistake("alpha not halved", "right(k, n, 2 * level - 1)", ONE_TAIL, share=0.6),
    Mistake("level used as alpha", "right(k, n, 1 - level)", LEVEL_AS_ALPHA, share=0.5),
]
ATTEMPTS_AS_MISSES = (
    "You added all the attempts to the second parameter. Add only the misses (the failures)."
)
NO_PRIOR = "These are only the counts from the data. Add the prior's parameters to them."
SWAPPED = "The two parameters are swapped. Successes are added to the first one."
LOWER_TAIL = (
    "That is the probability below the threshold. The question asks for the probability above it."
)


def other_method(name: str, call: str) -> Mistake:
    hint = f"That is the {name} interval. Look again at which method this question asks for."
    return Mistake(f"{name} interval", call, hint, share=0)


def posterior_mistakes(k: int, n: int) -> list[Mistake]:
    """For a named posterior from a flat prior."""
    return [
        Mistake("n instead of n - k", f"(1 + {k}, 1 + {n})", ATTEMPTS_AS_MISSES, share=0.4),
        Mistake("prior left out", f"({k}, {n - k})", NO_PRIOR, share=0.35),
        Mistake("a and b swapped", f"beta_posterior({n - k}, {n})", SWAPPED, share=0.5),
        counts_as_parameters(f"({k}, {n})"),
    ]


def counts_as_parameters(call: str) -> Mistake:
    hint = "You used k and n as the Beta's parameters. Compute the posterior's a and b first."
    return Mistake("k and n used as a and b", call, hint, share=0)


QUESTIONS = [
    function(
        intervals.season_totals,
        points=1,
        kind=COUNTS,
        public=[
            "season, 'Stephen Curry'",
            "league(Ada=game_log([3, 5], [4, 6]), Ben=game_log([1, 0, 2], [2, 0, 7])), 'Ben'",
        ],
        hidden=[
            *(f"{LEAGUE}, {player!r}" for player in ("Ada", "Ben", "Cy")),
            *(f"league(Di={log(seed)}, Ed={log(seed + 1)}), 'Ed'" for seed in (4, 6, 8)),
        ],
        edges={"one name is part of another": [f"league(Ann={log(10)}, Anna={log(11)}), 'Ann'"]},
        mistakes=[
            Mistake(
                "all players added up",
                "(data['ft'].sum(), data['fta'].sum())",
                "These totals include every player. Keep only the rows for `player`.",
                share=0.4,
            ),
            Mistake(
                "cumulative columns added up",
                "right(data.assign(ft=data['cum_ft'], fta=data['cum_fta']), player)",
                "The columns that start with `cum_` are already running totals, so their sum "
                "counts games more than once. Add up `ft` and `fta`.",
                share=0.4,
            ),
            Mistake(
                "misses instead of attempts",
                "(right(data, player)[0], np.diff(right(data, player))[0])",
                "Your second number counts the misses. It should count all the attempts.",
                share=0.6,
            ),
        ],
    ),
    function(
        intervals.estimate,
        points=1,
        public=["34, 36", "3, 10"],
        hidden=["299, 324", "1, 4", *counts(1, "", "", "", "")],
        edges={"k is 0 or n": ["0, 8", "7, 7"]},
        mistakes=[
            Mistake(
                "no square root",
                "(k / n, right(k, n)[1] ** 2)",
                "Your second number is the variance. The standard error is its square root.",
                share=0.55,
            ),
            Mistake(
                "n - 1 instead of n",
                "(k / n, right(k, n)[1] * np.sqrt(n / (n - 1)))",
                "The standard error is slightly too large. Divide by n, not by n - 1.",
                share=0.7,
            ),
            Mistake(
                "n outside the root",
                "(k / n, right(k, n)[1] / np.sqrt(n))",
                "The standard error is too small. "
                "You divided by n outside the square root, and it should be inside.",
                share=0.55,
            ),
        ],
    ),
    function(
        intervals.early_counts,
        points=2,
        kind=COUNTS,
        public=["curry, 30", f"{SHORT_LOG}, 7", f"{SHORT_LOG}, 10"],
        hidden=[f"{log(seed)}, {least}" for seed, least in enumerate((13, 15, 17, 18, 19, 20), 20)],
        edges={
            "a row has exactly min_attempts": [f"{SHORT_LOG}, 10", "game_log([2, 6], [3, 8]), 11"],
            "the first row is enough": [f"{log(30)}, 1"],
        },
        mistakes=[
            Mistake(
                "threshold itself excluded",
                "log.loc[log['cum_fta'] > min_attempts, ['cum_ft', 'cum_fta']].iloc[0]",
                "You skipped a row with exactly `min_attempts` attempts. "
                "'At least' includes that row.",
                share=0.75,
            ),
            Mistake(
                "last row taken",
                "log[['cum_ft', 'cum_fta']].iloc[-1]",
                "You took the last row. Take the first row that has enough attempts.",
                share=0.3,
            ),
            Mistake(
                "one game's counts",
                "log.loc[log['cum_fta'] >= min_attempts, ['ft', 'fta']].iloc[0]",
                "You found the right row, but used only its own shots. "
                "Use the running totals, `cum_ft` and `cum_fta`.",
                share=0.5,
            ),
        ],
    ),
    function(
        intervals.wald_interval,
        points=2,
        kind=INTERVAL,
        public=["14, 20", "12, 40, 0.9", "34, 36", "1, 15"],
        hidden=["81, 263", "15, 148", "9, 18", *counts(2, *LEVELS)],
        edges={
            "the interval would pass 0 or 1": ["34, 36", "1, 15", "2, 30, 0.99"],
            "k is 0 or n": ["9, 9"],
        },
        mistakes=[
            *LEVEL_MISTAKES,
            Mistake(
                "not clipped",
                f"(k / n - {MARGIN}, k / n + {MARGIN})",
                "An interval for a probability must stay between 0 and 1. Clip both ends.",
                share=0.7,
            ),
            Mistake(
                "clipped at 1 only",
                f"(k / n - {MARGIN}, min(1, k / n + {MARGIN}))",
                "You clipped the upper end at 1. Also clip the lower end at 0.",
                share=0.8,
            ),
            Mistake(
                "no square root",
                f"np.clip(k / n + np.array([-1, 1]) * {Z} * estimate(k, n)[1] ** 2, 0, 1)",
                "This interval is far too narrow. "
                "You used the variance instead of the standard error.",
                share=0.55,
            ),
            Mistake(
                "t quantile",
                "right(k, n, 2 * stats.norm.cdf(stats.t.ppf((1 + level) / 2, n - 1)) - 1)",
                "This interval is a little too wide. "
                "The Wald interval uses a normal quantile, not a t quantile.",
                share=0.65,
            ),
            other_method("Wilson", "wilson_interval(k, n, level)"),
        ],
    ),
    function(
        intervals.wilson_interval,
        points=3,
        kind=INTERVAL,
        public=["34, 36", "14, 20", "12, 40, 0.9", "0, 20"],
        hidden=["15, 148", "1, 29", *counts(3, *LEVELS)],
        edges={"k is 0 or n": ["0, 20", "7, 7"]},
        mistakes=[
            *LEVEL_MISTAKES,
            Mistake(
                "centered on the MLE",
                "right(k, n, level) - np.mean(right(k, n, level)) + k / n",
                "The width is right, but the center is wrong. "
                "The Wilson interval is not centered on k / n.",
                share=0.55,
            ),
            other_method("Wald", "wald_interval(k, n, level)"),
            other_method("Clopper-Pearson", "clopper_pearson_interval(k, n, level)"),
        ],
    ),
    function(
        intervals.clopper_pearson_interval,
        points=3,
        kind=INTERVAL,
        public=["34, 36", "12, 40, 0.9", "0, 20", "7, 7"],
        hidden=["81, 263", "1, 29", "11, 12", *counts(4, *LEVELS)],
        edges={"k is 0 or n": ["0, 20", "7, 7", "0, 5, 0.9"]},
        mistakes=[
            *LEVEL_MISTAKES,
            Mistake(
                "NaN at k = 0 or n",
                "stats.beta.ppf([(1 - level) / 2, (1 + level) / 2], [k, k + 1], [n - k + 1, "
                "n - k])",
                "A Beta with a parameter of 0 gives nan. Handle two cases separately: the lower "
                "end is 0 when k = 0, and the upper end is 1 when k = n.",
                share=0.75,
            ),
            Mistake(
                "one Beta for both ends",
                "credible_interval(*beta_posterior(k, n), level)",
                "That is the credible interval for a flat prior. "
                "Clopper-Pearson uses a different Beta for each end.",
                share=0.35,
            ),
            other_method("Wilson", "wilson_interval(k, n, level)"),
        ],
    ),
    # Cases keep p clear of every endpoint, so that 1.96 and the exact quantile cover alike.
    function(
        intervals.wald_coverage,
        points=3,
        public=["17, 0.5", "40, 0.5", "20, 0.3, 0.9", "6, 1"],
        hidden=["36, 0.92", "10, 0.2", "25, 0.65", "30, 0.07", "12, 0.4, 0.8", "22, 0.85, 0.99"],
        edges={"p is 0 or 1": ["5, 0", "6, 1"]},
        mistakes=[
            Mistake("level ignored", "right(n, p)", LEVEL_IGNORED, share=0.6),
            Mistake(
                "nominal level returned",
                "level",
                "You returned `level`. "
                "Compute the actual probability that the interval contains p.",
                share=0,
            ),
            Mistake(
                "counts not weighted",
                "np.mean([a <= p <= b for k in range(n + 1) "
                "for a, b in [wald_interval(k, n, level)]])",
                "You treated every value of k as equally likely. "
                "Weight each k by its binomial probability.",
                share=0.45,
            ),
            Mistake(
                "standard error from the true p",
                "sum(stats.binom.pmf(k, n, p) for k in range(n + 1) "
                f"if abs(k / n - p) <= {Z} * np.sqrt(p * (1 - p) / n))",
                "You used the true p in the standard error. "
                "The Wald interval uses the estimate k / n.",
                share=0.45,
            ),
        ],
    ),
    concept(
        "concept_confidence",
        (
            "There is a 95% probability that his true rate lies between 0.82 and 0.98.",
            "To a frequentist the true rate is fixed, and so is this interval once it is computed. "
            "A probability for the rate itself needs a prior.",
        ),
        (
            "In 95% of new samples of 36 shots, "
            "his share of makes would fall between 0.82 and 0.98.",
            "The interval is about his true rate, not about future samples. "
            "Those vary around the true rate, not around this estimate.",
        ),
        (
            "If the season were replayed many times, "
            "his true rate would fall between 0.82 and 0.98 in 95% of them.",
            "The true rate is the same in every replay. It is the interval that changes.",
        ),
        (
            "About 95% of the intervals that this method builds from repeated samples "
            "hold the true rate.",
            None,
        ),
        points=1,
    ),
    function(
        intervals.beta_posterior,
        points=2,
        kind=POSTERIOR,
        public=["34, 36", "7, 10", "7, 10, 2, 5"],
        hidden=["299, 324", *counts(5, "", "", ", 0.5, 0.5", ", 28, 8", ", 3, 1.5", ", 4")],
        edges={"k is 0 or n": ["0, 6", "7, 7"]},
        mistakes=[
            Mistake("n instead of n - k", "(a0 + k, b0 + n)", ATTEMPTS_AS_MISSES, share=0.4),
            Mistake("a and b swapped", "(a0 + n - k, b0 + k)", SWAPPED, share=0.5),
            Mistake("prior left out", "(k, n - k)", NO_PRIOR, share=0.35),
            Mistake(
                "prior always flat",
                "right(k, n)",
                "Your code ignores `a0` and `b0`, so it is right only for the flat prior. "
                "Start from them.",
                share=0.6,
            ),
        ],
    ),
    function(
        intervals.beta_summary,
        points=2,
        public=["35, 3", "2, 5"],
        hidden=["15, 7", "1.5, 4.5", "3, 3", *counts(6, "", "", "")],
        mistakes=[
            Mistake(
                "variance instead of sd",
                "(*right(a, b)[:2], right(a, b)[2] ** 2)",
                "Your third number is the variance. The standard deviation is its square root.",
                share=0.7,
            ),
            Mistake(
                "mean and mode swapped",
                "[right(a, b)[i] for i in (1, 0, 2)]",
                "The mean and the mode are swapped. Return the mean first.",
                share=0.7,
            ),
            Mistake(
                "median instead of mode",
                "(right(a, b)[0], stats.beta.median(a, b), right(a, b)[2])",
                "Your second number is the median. The mode is where the density is highest.",
                share=0.65,
            ),
            Mistake(
                "sd of a sample share",
                "(*right(a, b)[:2], np.sqrt(a * b / (a + b) ** 3))",
                "The standard deviation is slightly too large. You used the formula for a sample "
                "proportion. Use the variance of a Beta distribution.",
                share=0.7,
            ),
        ],
    ),
    function(
        intervals.credible_interval,
        points=2,
        kind=INTERVAL,
        public=["35, 3", "4, 8, 0.9"],
        hidden=["300, 26", "8, 1", "0.5, 6.5", *counts(7, *LEVELS)],
        mistakes=[
            Mistake("level ignored", "right(a, b)", LEVEL_IGNORED, share=0.6),
            Mistake("alpha not halved", "right(a, b, 2 * level - 1)", ONE_TAIL, share=0.6),
            Mistake("level used as alpha", "right(a, b, 1 - level)", LEVEL_AS_ALPHA, share=0.5),
            Mistake(
                "a and b swapped",
                "right(b, a, level)",
                "This is the interval for the chance of a miss. Check the order of the parameters.",
                share=0.5,
            ),
            Mistake(
                "normal approximation",
                "stats.norm.interval(level, stats.beta.mean(a, b), stats.beta.std(a, b))",
                "You used a normal approximation, but a Beta can be skewed. "
                "Use the Beta's own quantiles.",
                share=0.3,
            ),
        ],
    ),
    function(
        intervals.prob_above,
        points=1,
        public=["35, 3, 0.9", "4, 8, 0.5"],
        hidden=[
            "300, 26, 0.93",
            "8, 1, 0.75",
            "2.5, 6, 0.2",
            "15, 7, 0.6",
            "12, 30, 0.35",
            "1, 1, 0.37",
        ],
        edges={"the threshold is 0 or 1": ["3, 4, 0", "3, 4, 1"]},
        mistakes=[
            Mistake("cdf instead of sf", "1 - right(a, b, threshold)", LOWER_TAIL, share=0.5),
            Mistake(
                "density instead of probability",
                "stats.beta.pdf(threshold, a, b)",
                "That is the density at the threshold. "
                "The probability is the area under the density, above the threshold.",
                share=0.2,
            ),
        ],
    ),
    value(
        "curry_posterior",
        "beta_posterior(34, 36)",
        points=0.5,
        public=True,
        kind=POSTERIOR,
        mistakes=posterior_mistakes(34, 36),
    ),
    value(
        "curry_credible",
        "credible_interval(*curry_posterior)",
        points=0.5,
        public=True,
        kind=INTERVAL,
        mistakes=[
            other_method("Wilson", "wilson_interval(34, 36)"),
        ],
    ),
    value(
        "curry_prob_elite",
        "prob_above(*curry_posterior, 0.9)",
        points=0.5,
        public=True,
        mistakes=[
            Mistake(
                "cdf instead of sf", "1 - prob_above(*curry_posterior, 0.9)", LOWER_TAIL, share=0.5
            )
        ],
    ),
    concept(
        "concept_credible",
        (
            "Given this prior and these shots, his true rate lies in it with probability 0.95.",
            None,
        ),
        (
            "Whatever his true rate is, intervals built this way hold it in exactly 95% "
            "of samples.",
            "That describes a confidence interval. "
            "A credible interval may not have 95% coverage for every true rate.",
        ),
        (
            "He will make between 82% and 98% of his shots in 95% of his games.",
            "The interval is about his true rate. "
            "The proportion that he makes in one game varies much more.",
        ),
        (
            "It means the same as the Wilson interval, since the endpoints nearly agree.",
            "The numbers are close, but they mean different things. Wilson's 95% is about "
            "many repeated samples. The credible 95% is about the true rate, given this "
            "sample.",
        ),
        points=1,
    ),
    function(
        intervals.z_test,
        points=2,
        kind=Kind(parts={"1": TAIL}),
        public=["14, 20, 0.5", "9, 30, 0.4", "43, 60, 0.45"],
        hidden=[
            "34, 36, 0.78",
            "299, 324, 0.9",
            "7, 12, 0.35",
            "45, 100, 0.5",
            "3, 25, 0.2",
            "26, 40, 0.6",
        ],
        edges={"the p-value is tiny": ["43, 60, 0.45"], "k is 0 or n": ["7, 7, 0.6"]},
        mistakes=[
            Mistake(
                "two-sided p-value",
                "(right(k, n, p0)[0], 2 * stats.norm.sf(abs(right(k, n, p0)[0])))",
                "This p-value counts both tails. "
                "The test is one-sided, so use only the upper tail.",
                share=0.6,
            ),
            Mistake(
                "cdf instead of sf",
                "(right(k, n, p0)[0], 1 - right(k, n, p0)[1])",
                "This p-value is the lower tail. "
                "Many successes are evidence against the null, so use the upper tail.",
                share=0.5,
            ),
            Mistake(
                "sign of z dropped",
                "(right(k, n, p0)[0], stats.norm.sf(abs(right(k, n, p0)[0])))",
                "You used the absolute value of z. "
                "Keep its sign: when k / n is below p0, the p-value is above 0.5.",
                share=0.7,
            ),
            Mistake(
                "standard error from the MLE",
                "(z := (k / n - p0) / estimate(k, n)[1], stats.norm.sf(z))",
                "You used k / n in the standard error. "
                "A test assumes that the null is true, so use p0.",
                share=0.55,
            ),
        ],
    ),
    value(
        "coin_normal_ci",
        "wald_interval(14, 20)",
        points=0.5,
        public=True,
        kind=INTERVAL,
        mistakes=[
            other_method("Wilson", "wilson_interval(14, 20)"),
            other_method("Clopper-Pearson", "clopper_pearson_interval(14, 20)"),
        ],
    ),
    value(
        "coin_exact_ci",
        "clopper_pearson_interval(14, 20)",
        points=0.5,
        public=True,
        kind=INTERVAL,
        mistakes=[
            other_method("Wilson", "wilson_interval(14, 20)"),
            other_method("Wald", "wald_interval(14, 20)"),
        ],
    ),
    value(
        "coin_posterior",
        "beta_posterior(14, 20)",
        points=0.5,
        public=True,
        kind=POSTERIOR,
        mistakes=posterior_mistakes(14, 20),
    ),
    value(
        "coin_mean",
        "beta_summary(*coin_posterior)[0]",
        points=0.5,
        public=True,
        mistakes=[
            Mistake(
                "mode instead of mean",
                "14 / 20",
                "That is the MLE, which is also the posterior's mode. "
                "The question asks for the posterior's mean.",
                share=0,
            )
        ],
    ),
    value(
        "coin_credible",
        "credible_interval(*coin_posterior)",
        points=0.5,
        public=True,
        kind=INTERVAL,
        mistakes=[
            other_method("Wilson", "wilson_interval(14, 20)"),
        ],
    ),
    value(
        "coin_prob_above_half",
        "prob_above(*coin_posterior, 0.5)",
        points=0.5,
        public=True,
        mistakes=[
            Mistake(
                "cdf instead of sf", "1 - prob_above(*coin_posterior, 0.5)", LOWER_TAIL, share=0.5
            ),
            Mistake(
                "one minus the p-value",
                "1 - z_test(14, 20, 0.5)[1]",
                "That is one minus the p-value, which is not a probability about p. "
                "Use the posterior distribution.",
                share=0,
            ),
        ],
    ),
    value(
        "coin_p_value",
        "z_test(14, 20, 0.5)[1]",
        points=0.5,
        public=True,
        kind=P_VALUE,
        mistakes=[
            Mistake(
                "z instead of the p-value",
                "z_test(14, 20, 0.5)[0]",
                "That is the test statistic z. The question asks for the p-value.",
                share=0.3,
            ),
            Mistake(
                "two-sided p-value",
                "2 * z_test(14, 20, 0.5)[1]",
                "This p-value counts both tails. "
                "The test is one-sided, so use only the upper tail.",
                share=0.6,
            ),
            Mistake(
                "exact binomial test",
                "stats.binom.sf(13, 20, 0.5)",
                "That is the exact binomial p-value. The question asks for the z test's.",
                share=0.25,
            ),
        ],
    ),
    written(
        "written_two_answers",
        points=3,
        rubric="One point each: the posterior probability is about p, given the data and the flat "
        "prior; the p-value is about data at least this extreme, given p = 0.5; only the first "
        "answers the question, and one minus the p-value is not the chance that p > 0.5.",
        model="""
Given the 14 heads and a flat prior, the probability that the coin favours heads is about 0.96.
That answers her question, at the cost of assuming a prior. The p-value of about 0.04 says
something else: how often a fair coin would give a result at least this far toward heads. It takes
p as fixed, so one minus it is not a probability about p, however close the two numbers are here.
""",
    ),
]

ASSIGNMENT = Assignment(questions=QUESTIONS, printed=printed.INTERVALS, data=read_course_files)
