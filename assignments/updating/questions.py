"""The questions of `updating`, in the lesson's order."""

from random import Random

from graders.authoring.declare import (
    EXACT,
    POSTERIOR,
    SHUFFLED,
    Assignment,
    Kind,
    Mistake,
    concept,
    function,
    value,
    written,
)
from reference import printed, updating
from reference.course_files import read_course_files


def log(seed: int, rows: int = 6, options: str = "") -> str:
    """A seeded log, with one game without an attempt, indexed from `seed`."""
    draw = Random(seed).randint
    fta = [draw(2, 12), 0, *(draw(2, 12) for _ in range(rows - 2))]
    return f"game_log({[draw(n // 3, n) for n in fta]}, {fta}, start={seed}{options})"


def drawn(seed: int, *ranges: tuple[int, int], cases: int = 4) -> list[str]:
    """Seeded cases: one whole number from each range."""
    draw = Random(seed).randint
    return [", ".join(str(draw(*ends)) for ends in ranges) for _ in range(cases)]


def sensitivity_with_mean(mean: str) -> str:
    """`sensitivity_table`, with each prior's mean found in another way."""
    return f"right(priors, k, n, threshold).assign(mean=[{mean} for a0, b0 in priors.values()])"


SHORT_LOG = "game_log([3, 0, 5], [4, 0, 8], start=10)"
GAPS = ", games=[2, 3, 7, 8, 12, 15]"
RNG = "np.random.default_rng(7)"
TWO_PRIORS = "{'weak': (2, 1), 'firm': (30, 10)}"
THREE_PRIORS = "{'poor': (5, 15), 'even': (0.5, 0.5), 'good': (45, 5)}"
CAREER = "career_prior(4236, 4645, 299, 324)"

ATTEMPTS_AS_MISSES = (
    "You added all the attempts to the second parameter. Add only the misses (the failures)."
)
VARIANCE = "Your `sd` column has the variance. The standard deviation is its square root."
PRIOR_WEIGHT = "That is the weight of the prior. The question asks for the weight of the data."

QUESTIONS = [
    function(
        updating.update,
        points=1,
        kind=POSTERIOR,
        public=["1, 1, 7, 7", "20, 3, 5, 8", "8, 2, 0, 0"],
        hidden=[
            "0.5, 0.5, 3, 4",
            "3937, 384, 34, 36",
            *drawn(1, (2, 40), (2, 20), (1, 6), (7, 14)),
        ],
        edges={"a game has no attempts": ["8, 2, 0, 0"]},
        mistakes=[
            Mistake(
                "attempts instead of misses",
                "(a + makes, b + attempts)",
                ATTEMPTS_AS_MISSES,
                share=0.45,
            ),
            Mistake(
                "a and b swapped",
                "(a + attempts - makes, b + makes)",
                "Makes and misses are swapped. Makes are added to the first parameter.",
                share=0.5,
            ),
            Mistake(
                "prior left out",
                "(makes, attempts - makes)",
                "These are only this game's counts. Add them to the prior's `a` and `b`.",
                share=0.3,
            ),
        ],
    ),
    function(
        updating.sequential_posteriors,
        points=3,
        kind=POSTERIOR,
        public=[SHORT_LOG, f"{SHORT_LOG}, 28, 8", "curry"],
        hidden=[
            log(1),
            log(2, 4),
            log(3, 9),
            log(4, 12),
            f"{log(5)}, 0.5, 0.5",
            f"{log(6)}, 12, 3",
        ],
        edges={"the log has one row": ["game_log([4], [6], start=3)"]},
        mistakes=[
            Mistake(
                "attempts instead of misses",
                "right(log.assign(fta=log['ft'] + log['fta']), a0, b0)",
                ATTEMPTS_AS_MISSES,
                share=0.45,
            ),
            Mistake(
                "cumulative columns added up",
                "right(log.assign(ft=log['cum_ft'], fta=log['cum_fta']), a0, b0)",
                "The columns that start with `cum_` are already running totals, so games are "
                "counted more than once. Use `ft` and `fta`.",
                share=0.5,
            ),
            Mistake(
                "each row starts from the prior",
                "[update(a0, b0, k, n) for k, n in zip(log['ft'], log['fta'])]",
                "Every row starts again from the first prior. "
                "Use each row's posterior as the prior for the next row.",
                share=0.4,
            ),
            Mistake(
                "prior always flat",
                "right(log)",
                "Your code ignores `a0` and `b0`, so it is right only for the flat prior. "
                "Start from them.",
                share=0.7,
            ),
            Mistake(
                "prior listed first",
                "[(a0, b0), *right(log, a0, b0)]",
                "Your list has one entry too many. Do not include the starting prior.",
                share=0.8,
            ),
            Mistake(
                "final posterior only",
                "right(log, a0, b0)[-1]",
                "That is only the last posterior. "
                "Return a list with the posterior after every row.",
                share=0.5,
            ),
        ],
    ),
    function(
        updating.checkpoint_table,
        points=3,
        kind=Kind(parts={"a": EXACT, "b": EXACT}),
        public=[
            f"{SHORT_LOG}, [1, 3]",
            "game_log([3, 0, 5, 2], [4, 0, 8, 2], games=[2, 3, 5, 9]), [2, 3]",
            "curry, [1, 3, 6, 20, 74]",
            f"{SHORT_LOG}, [3, 1]",
        ],
        hidden=[
            f"{log(7)}, [2, 4, 6]",
            f"{log(8)}, [5]",
            f"{log(9, 10)}, [1, 2, 9, 10]",
            f"{log(10, options=GAPS)}, [3, 8, 15]",
            f"{log(11, options=GAPS)}, [2, 7]",
            f"{log(12, options=GAPS)}, [12, 15]",
        ],
        edges={
            "the games are not in increasing order": [
                f"{SHORT_LOG}, [3, 1]",
                f"{log(13)}, [6, 1, 4]",
            ]
        },
        mistakes=[
            Mistake(
                "variance instead of sd",
                "right(log, games).assign(sd=lambda t: t['sd'] ** 2)",
                VARIANCE,
                share=0.8,
            ),
            Mistake(
                "alpha not halved",
                "right(log, games).assign(lower=lambda t: stats.beta.ppf(0.05, t['a'], t['b']), "
                "upper=lambda t: stats.beta.ppf(0.95, t['a'], t['b']))",
                "These are 90% intervals. For 95%, leave 2.5% in each tail.",
                share=0.7,
            ),
            Mistake(
                "MLE instead of mean",
                "right(log, games).assign(mean=lambda t: (t['a'] - 1) / (t['a'] + t['b'] - 2))",
                "Your `mean` column has the proportion of makes. "
                "The posterior mean also includes the prior.",
                share=0.75,
            ),
            Mistake(
                "game taken as a position",
                "right(log, [log['game'].iloc[game - 1] for game in games]).set_axis(games)",
                "A log may skip games, so game 5 may not be the fifth row. "
                "Find each row by its `game` column.",
                share=0.6,
            ),
            Mistake(
                "not indexed by game",
                "right(log, games).reset_index(drop=True)",
                "The numbers are right, but the rows are labeled 0, 1, 2. "
                "Use `games` as the index.",
                share=0.8,
            ),
        ],
    ),
    function(
        updating.shuffled_posteriors,
        points=2,
        kind=SHUFFLED,
        against="[(1, 1), *sequential_posteriors(log)]",
        public=[f"practice, {RNG}", f"{SHORT_LOG}, {RNG}"],
        # Order can be judged only on long logs, and an unshuffled answer should pass few cases.
        hidden=[f"{log(rows, rows)}, {RNG}" for rows in range(24, 30)],
        edges={"the log has one row": [f"game_log([4], [6], start=3), {RNG}"]},
        mistakes=[
            Mistake(
                "not shuffled",
                "sequential_posteriors(log)",
                "The rows are still in their original order. "
                "Shuffle them, and loop over the shuffled copy.",
                share=0.35,
            ),
            Mistake(
                "reversed or sorted",
                "sequential_posteriors(log[::-1])",
                "The rows are reversed or sorted. Use `rng` to put them in a random order.",
                share=0.3,
            ),
        ],
    ),
    concept(
        "concept_order",
        (
            "Shuffling changes nothing: the posterior is the same after every row.",
            "Before the last row, different shuffles have used different games, so their "
            "posteriors differ. Only the final posterior is always the same.",
        ),
        (
            "A season is long enough for the effect of order to average out.",
            "The final posteriors are exactly equal, even with only two games. "
            "So the length of the season is not the reason.",
        ),
        ("Only the total makes and total misses enter the posterior.", None),
        (
            "The prior is flat; with any other prior the order would matter.",
            "Any other prior adds the same amounts in every order, so the final posteriors "
            "are still equal.",
        ),
        points=1,
    ),
    function(
        updating.career_prior,
        points=2,
        kind=POSTERIOR,
        public=["4236, 4645, 299, 324", "500, 700, 80, 100"],
        hidden=[
            "61, 90, 20, 25",
            "1200, 2400, 150, 330",
            *drawn(2, (800, 1500), (1800, 2200), (100, 200), (210, 300)),
        ],
        edges={"the season has no attempts": ["300, 400, 0, 0"]},
        mistakes=[
            Mistake(
                "season counted twice",
                "right(career_ft, career_fta, 0, 0)",
                "The career totals include this season, so its shots would count twice. "
                "Subtract them.",
                share=0.3,
            ),
            Mistake(
                "attempts instead of misses",
                "(career_ft - season_ft, career_fta - season_fta)",
                "Your second number counts attempts. It should count misses.",
                share=0.45,
            ),
            Mistake(
                "flat prior added",
                "np.add(right(career_ft, career_fta, season_ft, season_fta), 1)",
                "Each parameter is 1 too large. "
                "This prior is just the makes and the misses, with nothing added.",
                share=0.65,
            ),
            Mistake(
                "season's misses kept",
                "(career_ft - season_ft, career_fta - career_ft)",
                "You subtracted this season's makes. Also subtract this season's misses.",
                share=0.5,
            ),
        ],
    ),
    function(
        updating.prior_mean,
        points=1,
        public=["3937, 384", "28, 8"],
        hidden=["0.5, 1.5", "3, 3", *drawn(3, (2, 60), (2, 30))],
        mistakes=[
            Mistake(
                "odds instead of mean",
                "a0 / b0",
                "You divided makes by misses, which gives the odds. "
                "For the mean, divide by all the shots.",
                share=0.25,
            ),
            Mistake(
                "mode instead of mean",
                "(a0 - 1) / (a0 + b0 - 2)",
                "That is the mode of the Beta distribution. The question asks for its mean.",
                share=0.3,
            ),
        ],
    ),
    function(
        updating.data_weight,
        points=1,
        public=["36, 1, 1", "36, 28, 8", "10, 30, 10", "0, 2, 3"],
        hidden=["324, 3937, 384", "5, 0.5, 0.5", *drawn(4, (5, 200), (2, 60), (2, 30))],
        edges={"n is 0": ["0, 2, 3"]},
        mistakes=[
            Mistake("prior's weight", "1 - right(n, a0, b0)", PRIOR_WEIGHT, share=0.4),
            Mistake(
                "n over n0",
                "n / (a0 + b0)",
                "You divided by the prior's strength only. "
                "Divide by all the shots: the real ones plus the prior's.",
                share=0.3,
            ),
            Mistake(
                "prior's misses left out",
                "n / (n + a0)",
                "You left out `b0`. The prior's strength counts both its makes and its misses.",
                share=0.4,
            ),
        ],
    ),
    function(
        updating.shrunk_mean,
        points=2,
        public=["34, 36, 28, 8", "3, 10, 30, 10"],
        hidden=[
            "34, 36, 0.5, 0.5",
            "299, 324, 28, 8",
            *drawn(5, (1, 20), (21, 50), (2, 60), (2, 30)),
        ],
        edges={"k is 0 or n": ["0, 5, 2, 2", "7, 7, 1, 1"]},
        mistakes=[
            Mistake(
                "weights swapped",
                "k / n + prior_mean(a0, b0) - right(k, n, a0, b0)",
                "The two weights are swapped. The data's weight should multiply k / n.",
                share=0.5,
            ),
            Mistake(
                "plain average",
                "(k / n + prior_mean(a0, b0)) / 2",
                "You gave the data and the prior equal weights. Use `data_weight` to weight them.",
                share=0.25,
            ),
            Mistake(
                "prior's part left out",
                "data_weight(n, a0, b0) * k / n",
                "You left out the prior's part. The prior mean gets the rest of the weight.",
                share=0.3,
            ),
        ],
    ),
    function(
        updating.sensitivity_table,
        points=3,
        kind=Kind(parts={"n0": EXACT}),
        public=["four_priors, 34, 36", f"{TWO_PRIORS}, 6, 10, 0.7"],
        hidden=[
            "four_priors, 299, 324",
            f"{TWO_PRIORS}, 18, 20",
            f"{THREE_PRIORS}, 47, 50",
            f"{THREE_PRIORS}, 9, 25, 0.4",
            f"{TWO_PRIORS}, 41, 60, 0.65",
            "{'only': (9, 1.5)}, 13, 15",
        ],
        edges={"k is 0 or n": [f"{TWO_PRIORS}, 7, 7"]},
        mistakes=[
            Mistake(
                "threshold ignored",
                "right(priors, k, n)",
                "Your code ignores `threshold`, so it is right only for 0.9. Use it for `p_above`.",
                share=0.8,
            ),
            Mistake(
                "cdf instead of sf",
                "right(priors, k, n, threshold).assign(p_above=lambda t: 1 - t['p_above'])",
                "Your `p_above` column has the probability below the threshold. "
                "It should be the probability above.",
                share=0.75,
            ),
            Mistake(
                "variance instead of sd",
                "right(priors, k, n, threshold).assign(sd=lambda t: t['sd'] ** 2)",
                VARIANCE,
                share=0.8,
            ),
            Mistake(
                "prior mean reported",
                sensitivity_with_mean("prior_mean(a0, b0)"),
                "Your `mean` column has the prior mean. It should be the posterior mean.",
                share=0.7,
            ),
            Mistake(
                "n0 includes the data",
                "right(priors, k, n, threshold).assign(n0=lambda t: t['n0'] + n)",
                "Your `n0` column includes the real shots. "
                "It should be the prior's strength, before any data.",
                share=0.75,
            ),
        ],
    ),
    concept(
        "concept_prior_strength",
        (
            "The sample size: past 30 or so observations, no prior matters.",
            "After all 324 shots, the career prior still has 93% of the weight. "
            "A sample is large or small only compared with the prior's strength.",
        ),
        ("Its strength compared with the number of observations.", None),
        (
            "How close the prior mean is to the MLE.",
            "That affects how much the mean moves, but the weights do not depend on it.",
        ),
        (
            "Whether the prior came from real data.",
            "That matters for whether you should trust a strong prior. "
            "The weights are the same for real and imagined shots.",
        ),
        points=1,
    ),
    value(
        "opening_weight",
        f"data_weight(7, *{CAREER})",
        points=1,
        public=True,
        mistakes=[
            Mistake("prior's weight", f"1 - data_weight(7, *{CAREER})", PRIOR_WEIGHT, share=0.4),
            Mistake(
                "flat prior used",
                "data_weight(7, 1, 1)",
                "You used a flat prior. This fan uses the career prior.",
                share=0,
            ),
        ],
    ),
    value(
        "opening_mean",
        f"shrunk_mean(7, 7, *{CAREER})",
        points=1,
        public=True,
        mistakes=[
            Mistake(
                "prior mean",
                f"prior_mean(*{CAREER})",
                "That is the prior mean, before the game. "
                "Update it with the 7 makes in 7 attempts.",
                share=0,
            ),
            Mistake(
                "flat prior used",
                "shrunk_mean(7, 7, 1, 1)",
                "You used a flat prior. This fan uses the career prior.",
                share=0,
            ),
            Mistake(
                "season counted twice",
                "shrunk_mean(7, 7, *career_prior(4236, 4645, 0, 0))",
                "Your prior includes this season, so the game counts twice. "
                "Subtract the season's totals first.",
                share=0.3,
            ),
        ],
    ),
    written(
        "written_strong_prior",
        points=3,
        rubric="One point each: 7 shots against a prior worth 4321 get a weight near 0.002; that "
        "strength is earned by real attempts of the same player; a case where it would not be, "
        "such as another player or a changed technique, with a weaker prior as the remedy.",
        model="""
The career prior is worth 4321 attempts, so seven more get a weight of only 0.0016 and move the
mean from 0.9111 to 0.9113. That is reasonable, because those were real shots by the same player,
and a 91% shooter makes seven in a row about half the time. I would not use so strong a prior if
his rate might have changed, say after a wrist injury: I would keep its mean and lower n0.
""",
    ),
]

ASSIGNMENT = Assignment(questions=QUESTIONS, printed=printed.UPDATING, data=read_course_files)
