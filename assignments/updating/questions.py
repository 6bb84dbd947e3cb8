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
    "The second parameter grew by the number of attempts. Which attempts should count toward it?"
)
VARIANCE = "The sd column holds variances. How is a standard deviation related to one?"
PRIOR_WEIGHT = "That is the prior's share of the weight. Should more data make w larger or smaller?"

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
                "attempts for misses", "(a + makes, b + attempts)", ATTEMPTS_AS_MISSES, share=0.45
            ),
            Mistake(
                "a and b swapped",
                "(a + attempts - makes, b + makes)",
                "Makes and misses have changed places. Which parameter grows with a make?",
                share=0.5,
            ),
            Mistake(
                "prior left out",
                "(makes, attempts - makes)",
                "These are this game's counts alone. What became of the belief before it?",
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
                "attempts for misses",
                "right(log.assign(fta=log['ft'] + log['fta']), a0, b0)",
                ATTEMPTS_AS_MISSES,
                share=0.45,
            ),
            Mistake(
                "cumulative columns added up",
                "right(log.assign(ft=log['cum_ft'], fta=log['cum_fta']), a0, b0)",
                "The columns that start with cum_ are running totals already. "
                "How often does the first game get counted?",
                share=0.5,
            ),
            Mistake(
                "each row starts afresh",
                "[update(a0, b0, k, n) for k, n in zip(log['ft'], log['fta'])]",
                "Every row starts again from the first prior. "
                "What should the second row's prior be?",
                share=0.4,
            ),
            Mistake(
                "prior always flat",
                "right(log)",
                "This is right for the flat prior only. Where do a0 and b0 enter?",
                share=0.7,
            ),
            Mistake(
                "prior listed first",
                "[(a0, b0), *right(log, a0, b0)]",
                "There is one entry too many. Does the first come before a row, or after it?",
                share=0.8,
            ),
            Mistake(
                "final posterior only",
                "right(log, a0, b0)[-1]",
                "That is where the log ends. The question asks for the posterior after every row.",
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
                "variance for sd",
                "right(log, games).assign(sd=lambda t: t['sd'] ** 2)",
                VARIANCE,
                share=0.8,
            ),
            Mistake(
                "alpha not halved",
                "right(log, games).assign(lower=lambda t: stats.beta.ppf(0.05, t['a'], t['b']), "
                "upper=lambda t: stats.beta.ppf(0.95, t['a'], t['b']))",
                "These intervals hold 90%. The 5% outside is shared between how many tails?",
                share=0.7,
            ),
            Mistake(
                "MLE for mean",
                "right(log, games).assign(mean=lambda t: (t['a'] - 1) / (t['a'] + t['b'] - 2))",
                "The mean column holds the share of makes. "
                "The posterior mean counts the prior too.",
                share=0.75,
            ),
            Mistake(
                "game taken as a position",
                "right(log, [log['game'].iloc[game - 1] for game in games]).set_axis(games)",
                "A log may skip games, so game 5 need not be the fifth row. "
                "Which column says what game a row is?",
                share=0.6,
            ),
            Mistake(
                "not indexed by game",
                "right(log, games).reset_index(drop=True)",
                "The numbers are right, but the rows are labelled 0, 1, 2. What should label them?",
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
                "The rows come in their own order. "
                "Is the shuffled copy the one that you loop over?",
                share=0.35,
            ),
            Mistake(
                "reversed or sorted",
                "sequential_posteriors(log[::-1])",
                "This is another order, but always the same one. Where does `rng` come in?",
                share=0.3,
            ),
        ],
    ),
    concept(
        "concept_order",
        (
            "Shuffling changes nothing: the posterior is the same after every row.",
            "The paths differ along the way, since they have seen different games. "
            "Only their ends must agree.",
        ),
        (
            "A season is long enough for the effect of order to average out.",
            "The agreement is exact, and holds for two games as well as for seventy.",
        ),
        ("Only the total makes and total misses enter the posterior.", None),
        (
            "The prior is flat; with any other prior the order would matter.",
            "Another prior moves the start of every path by the same amount, "
            "so their ends still agree.",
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
                "The career totals include this season, which is about to be used as data. "
                "How often would its shots count?",
                share=0.3,
            ),
            Mistake(
                "attempts for misses",
                "(career_ft - season_ft, career_fta - season_fta)",
                "The second number counts attempts. What does a Beta's second parameter count?",
                share=0.45,
            ),
            Mistake(
                "flat prior added",
                "np.add(right(career_ft, career_fta, season_ft, season_fta), 1)",
                "Each parameter is one too large. "
                "This prior is the record alone, with nothing added.",
                share=0.65,
            ),
            Mistake(
                "season's misses kept",
                "(career_ft - season_ft, career_fta - career_ft)",
                "The season's makes are out, but its misses are still in.",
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
                "odds for mean",
                "a0 / b0",
                "That compares makes with misses. A rate compares makes with what?",
                share=0.25,
            ),
            Mistake(
                "mode for mean",
                "(a0 - 1) / (a0 + b0 - 2)",
                "That is where the density peaks. The question asks where it balances.",
                share=0.3,
            ),
        ],
    ),
    function(
        updating.data_weight,
        points=1,
        public=["36, 1, 1", "36, 28, 8", "10, 30, 10", "0, 2, 3"],
        hidden=["324, 3937, 384", "5, 0.5, 0.5", *drawn(4, (5, 200), (2, 60), (2, 30))],
        edges={"there are no data": ["0, 2, 3"]},
        mistakes=[
            Mistake("prior's weight", "1 - right(n, a0, b0)", PRIOR_WEIGHT, share=0.4),
            Mistake(
                "n over n0",
                "n / (a0 + b0)",
                "This can be above 1. A weight is a share of all the evidence, old and new.",
                share=0.3,
            ),
            Mistake(
                "prior's misses left out",
                "n / (n + a0)",
                "A prior's strength counts all of its imagined shots, not only the makes.",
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
                "With more data this moves toward the prior. Which of the two should w multiply?",
                share=0.5,
            ),
            Mistake(
                "plain average",
                "(k / n + prior_mean(a0, b0)) / 2",
                "This trusts the data and the prior equally, however much there is of each.",
                share=0.25,
            ),
            Mistake(
                "prior's part left out",
                "data_weight(n, a0, b0) * k / n",
                "The data have their share of the weight. Where did the rest of it go?",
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
                "This is right for 0.9 only. Where does `threshold` enter?",
                share=0.8,
            ),
            Mistake(
                "cdf for sf",
                "right(priors, k, n, threshold).assign(p_above=lambda t: 1 - t['p_above'])",
                "p_above holds the area below the threshold. Which side does its name ask for?",
                share=0.75,
            ),
            Mistake(
                "variance for sd",
                "right(priors, k, n, threshold).assign(sd=lambda t: t['sd'] ** 2)",
                VARIANCE,
                share=0.8,
            ),
            Mistake(
                "prior mean reported",
                sensitivity_with_mean("prior_mean(a0, b0)"),
                "The mean column does not move with the data. "
                "Is it the prior's or the posterior's?",
                share=0.7,
            ),
            Mistake(
                "posterior's strength for n0",
                "right(priors, k, n, threshold).assign(n0=lambda t: t['n0'] + n)",
                "n0 includes the real shots. It should measure the prior before any data.",
                share=0.75,
            ),
        ],
    ),
    concept(
        "concept_prior_strength",
        (
            "The sample size: past 30 or so observations, no prior matters.",
            "After all 324 shots the career prior still has 93% of the weight. "
            "No sample is large in itself.",
        ),
        ("Its strength compared with the number of observations.", None),
        (
            "How close the prior mean is to the MLE.",
            "That sets how far apart the two ends of the average are, "
            "not the weight that each end gets.",
        ),
        (
            "Whether the prior came from real data.",
            "That decides whether a strong prior is defensible. "
            "The arithmetic treats real and imagined shots alike.",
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
                "That is the weight against a flat prior. Which prior does this fan hold?",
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
                "That is the mean before the game. "
                "Seven makes move it very little, but they do move it.",
                share=0,
            ),
            Mistake(
                "flat prior used",
                "shrunk_mean(7, 7, 1, 1)",
                "That starts from a flat prior. Which prior does this fan hold?",
                share=0,
            ),
            Mistake(
                "season counted twice",
                "shrunk_mean(7, 7, *career_prior(4236, 4645, 0, 0))",
                "This prior already holds the season that the game belongs to.",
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
