"""The questions of `likelihood`, in the lesson's order."""

from random import Random

from graders.authoring.declare import (
    P_VALUE,
    POSTERIOR,
    RATIO,
    Assignment,
    Mistake,
    concept,
    function,
    value,
    written,
)
from reference import likelihood, printed


def drawn(seed: int, template: str, cases: int = 4) -> list[str]:
    """Seeded cases. h / n stays near p and q, so that no likelihood or tail is tiny."""
    draw = Random(seed).randint
    return [
        template.format(p=draw(20, 39) / 100, q=draw(41, 55) / 100, h=draw(2, 5), n=draw(11, 16))
        for _ in range(cases)
    ]


def grid(seed: int) -> str:
    """An uneven grid and its values, with no ties."""
    draw = Random(seed).sample
    points = [x / 100 for x in sorted(draw(range(1, 100), 6))]
    return f"np.array({points}), np.array({[x / 10 for x in draw(range(1, 100), 6)]})"


KERNEL = "p**h * (1 - p) ** (n - h)"
NO_CONSTANT = Mistake(
    "coefficient left out",
    KERNEL,
    "That is the probability of one particular sequence of flips. "
    "Multiply by the number of sequences that give these data.",
    share=0.45,
)
TAILS_AS_HEADS = Mistake(
    "heads and tails swapped",
    "right(1 - p, h, n)",
    "Heads and tails are swapped. `p` is the probability of heads.",
    share=0.5,
)
FAILURES = "SciPy's `nbinom` takes the number of tails, not the total number of flips."

QUESTIONS = [
    function(
        likelihood.binomial_likelihood,
        points=2,
        kind=RATIO,
        public=["0.3, 3, 10", "np.array([0.2, 0.5, 0.7]), 2, 6"],
        hidden=[
            "0.9, 34, 36",
            "np.array([0.05, 0.4, 0.95]), 3, 10",
            "np.array([0.6, 0.8]), 14, 20",
            *drawn(1, "{p}, {h}, {n}"),
        ],
        edges={"h is 0 or n": ["0.2, 0, 5", "0.8, 7, 7"]},
        mistakes=[
            NO_CONSTANT,
            TAILS_AS_HEADS,
            Mistake(
                "n instead of n - h",
                "right(p, h, n) * (1 - p) ** h",
                "You used n as the number of tails. Only n - h of the flips are tails.",
                share=0.5,
            ),
            Mistake(
                "cdf instead of pmf",
                "stats.binom.cdf(h, n, p)",
                "That is the probability of at most h heads. "
                "The likelihood is the probability of exactly h heads.",
                share=0.35,
            ),
        ],
    ),
    function(
        likelihood.negative_binomial_likelihood,
        points=2,
        kind=RATIO,
        public=["0.3, 3, 10", "np.array([0.2, 0.5, 0.7]), 2, 6"],
        hidden=[
            "0.9, 34, 36",
            "np.array([0.05, 0.4, 0.95]), 3, 10",
            "np.array([0.6, 0.8]), 14, 20",
            *drawn(2, "{p}, {h}, {n}"),
        ],
        edges={"h is 1 or n": ["0.2, 1, 5", "0.8, 7, 7"]},
        mistakes=[
            NO_CONSTANT,
            TAILS_AS_HEADS,
            Mistake(
                "binomial coefficient",
                "binomial_likelihood(p, h, n)",
                "You used the binomial coefficient. "
                "Here the last flip must be a head, so there are fewer possible sequences.",
                share=0.35,
            ),
            Mistake(
                "last head counted twice",
                "binomial_likelihood(p, h, n) * (n - h) / n",
                "The last flip is one of the h heads, so the first n - 1 flips contain only h - "
                "1 heads.",
                share=0.55,
            ),
            Mistake("flips instead of failures", "stats.nbinom.pmf(n, h, p)", FAILURES, share=0.45),
        ],
    ),
    function(
        likelihood.grid_mle,
        points=1,
        public=[
            "np.array([0.1, 0.3, 0.5, 0.7]), np.array([0.06, 0.27, 0.12, 0.01])",
            "np.array([0.2, 0.25, 0.6, 0.9]), np.array([1.5, 4.0, 7.5, 2.0])",
            "np.array([0.1, 0.35, 0.7]), np.array([-6.5, -4.0, -2.5])",
        ],
        hidden=["np.array([0.15, 0.45, 0.8]), np.array([-9.2, -3.1, -4.7])", *map(grid, range(5))],
        edges={
            "the highest value is at an end of the grid": [
                "np.array([0.1, 0.4, 0.8]), np.array([0.6, 0.3, 0.1])",
                "np.array([0.1, 0.4, 0.8]), np.array([0.1, 0.3, 0.6])",
            ]
        },
        mistakes=[
            Mistake(
                "index instead of the grid point",
                "np.argmax(values)",
                "That is the index of the highest score. Return the value of `grid` at that index.",
                share=0.4,
            ),
            Mistake(
                "score instead of the grid point",
                "np.max(values)",
                "That is the highest score. Return the value of `grid` that has that score.",
                share=0.25,
            ),
            Mistake(
                "lowest value taken",
                "right(grid, -values)",
                "That is the value with the lowest score. Find the highest score instead.",
                share=0.45,
            ),
        ],
    ),
    function(
        likelihood.design_constant,
        points=1,
        kind=RATIO,
        public=["3, 10", "4, 6"],
        hidden=["34, 36", "14, 20", *drawn(3, "{h}, {n}")],
        edges={"h is 1 or n": ["1, 8", "5, 5"]},
        mistakes=[
            Mistake(
                "ratio upside down",
                "1 / right(h, n)",
                "The ratio is upside down. The binomial likelihood goes on top.",
                share=0.55,
            ),
            Mistake(
                "coefficients left out",
                "1",
                "The powers of p and 1 - p cancel, but the two coefficients in front of them do "
                "not.",
                share=0.2,
            ),
        ],
    ),
    function(
        likelihood.likelihood_ratio,
        points=2,
        kind=RATIO,
        public=["0.3, 0.5, 3, 10", "0.6, 0.8, 14, 20"],
        hidden=["0.9, 0.78, 34, 36", "0.7, 0.4, 4, 9", *drawn(4, "{p}, {q}, {h}, {n}")],
        edges={"h is 0 or n": ["0.2, 0.5, 0, 4", "0.9, 0.6, 7, 7"]},
        mistakes=[
            Mistake(
                "ratio upside down",
                "right(p2, p1, h, n)",
                "The ratio is upside down. The likelihood of `p1` goes on top.",
                share=0.55,
            ),
            Mistake(
                "log of the ratio",
                "np.log(right(p1, p2, h, n))",
                "That is the logarithm of the ratio. The question asks for the ratio itself.",
                share=0.6,
            ),
            Mistake(
                "tails left out",
                "(p1 / p2) ** h",
                "You used only the heads. The likelihood also has a factor for the tails.",
                share=0.35,
            ),
        ],
    ),
    concept(
        "concept_likelihood_ratio",
        ("The data are 2.28 times as probable if p = 0.3 as if p = 0.5.", None),
        (
            "Now that we have seen the data, p = 0.3 is 2.28 times as probable as p = 0.5.",
            "That describes posterior odds, which also need prior odds. "
            "It is true only if the two values were equally probable before the data.",
        ),
        (
            "The fair coin is rejected at the 5% level.",
            "Rejecting at the 5% level needs a p-value, which is a tail area. "
            "A likelihood ratio is not one.",
        ),
        (
            "The probability that p = 0.3 is 2.28 / 3.28, or about 0.69.",
            "That assumes that these two values are the only ones possible, "
            "and equally probable beforehand. The ratio says neither.",
        ),
        points=1,
    ),
    function(
        likelihood.binomial_p_value,
        points=2,
        kind=P_VALUE,
        public=["3, 10, 0.5", "5, 12, 0.3", "2, 25, 0.5"],
        hidden=["30, 36, 0.9", "14, 20, 0.6", *drawn(5, "{h}, {n}, {q}")],
        edges={"h is 0 or n": ["0, 6, 0.4", "5, 5, 0.7"], "the p-value is tiny": ["2, 25, 0.5"]},
        mistakes=[
            Mistake(
                "observed value left out",
                "stats.binom.cdf(h - 1, n, p0)",
                "You left out the observed result. 'At most h heads' includes exactly h.",
                share=0.6,
            ),
            Mistake(
                "observed value only",
                "stats.binom.pmf(h, n, p0)",
                "That is the probability of exactly h heads. "
                "A p-value also includes the results with fewer heads.",
                share=0.25,
            ),
            Mistake(
                "upper tail",
                "stats.binom.sf(h - 1, n, p0)",
                "That is the probability of at least h heads. The question asks for at most h.",
                share=0.4,
            ),
            Mistake(
                "two-sided p-value",
                "min(1, 2 * right(h, n, p0))",
                "You doubled the p-value. The question asks for one tail only.",
                share=0.55,
            ),
        ],
    ),
    function(
        likelihood.negative_binomial_p_value,
        points=3,
        kind=P_VALUE,
        public=["3, 10, 0.5", "5, 12, 0.3", "2, 80, 0.03"],
        hidden=["30, 36, 0.9", "14, 20, 0.6", *drawn(6, "{h}, {n}, {p}")],
        edges={
            "h is 1 or n": ["1, 6, 0.4", "5, 5, 0.7"],
            "the p-value is tiny": ["2, 22, 0.5"],
            "the wait may be very long": ["2, 80, 0.03", "3, 60, 0.02", "2, 400, 0.002"],
        },
        mistakes=[
            Mistake(
                "observed value left out",
                "right(h, n + 1, p0)",
                "That is the probability of more than n flips. Include exactly n flips too.",
                share=0.6,
            ),
            Mistake(
                "flips instead of failures", "stats.nbinom.sf(n - 1, h, p0)", FAILURES, share=0.45
            ),
            Mistake(
                "lower tail",
                "stats.nbinom.cdf(n - h, h, p0)",
                "That is the probability of n flips or fewer. "
                "The question asks for n flips or more.",
                share=0.35,
            ),
            Mistake(
                "binomial design",
                "binomial_p_value(h, n, p0)",
                "That is the p-value when the number of flips is fixed. "
                "Here the number of heads is fixed, and the number of flips is random.",
                share=0.25,
            ),
        ],
    ),
    value(
        "design_posterior",
        "(1 + 3, 1 + 10 - 3)",
        points=1,
        public=True,
        kind=POSTERIOR,
        mistakes=[
            Mistake(
                "exponents instead of parameters",
                "(3, 7)",
                "Those are the exponents in the likelihood. "
                "A Beta(a, b) density has the exponents a - 1 and b - 1.",
                share=0.25,
            ),
            Mistake(
                "n instead of n - h",
                "(4, 11)",
                "You added all the flips to the second parameter. Add only the tails.",
                share=0.5,
            ),
            Mistake(
                "last head left out",
                "(3, 8)",
                "You left out the last head. It ended the experiment, but it still counts as data.",
                share=0.3,
            ),
        ],
    ),
    concept(
        "concept_stopping_rule",
        ("The MLE.", "Multiplying a curve by a constant does not move its peak, so both get 0.3."),
        (
            "The likelihood ratio of p = 0.3 to p = 0.5.",
            "The design's constant is in both the top and the bottom of the ratio, and cancels.",
        ),
        (
            "The posterior from a flat prior.",
            "The constant disappears when the posterior is scaled to have area 1, "
            "so both get the same Beta.",
        ),
        ("The p-value against a fair coin.", None),
        points=1,
    ),
    written(
        "written_likelihood_principle",
        points=3,
        rubric="One point each: the likelihoods are proportional, so the constant cancels from the "
        "posterior; a p-value adds up results that were not seen, and those depend on the design; "
        "a position on whether the design should matter, with a reason (either side earns it).",
        model="""
The two likelihoods differ only by a constant, which cancels when the posterior is scaled to have
area 1, so both get Beta(4, 8). A p-value also counts more extreme results that did not happen, and
those are fewer heads for Ana but longer waits for Bo, which gives 0.17 and 0.09. I think that the
plan should not change what we believe about this coin, though it does matter if we want to promise
how often our procedure will raise a false alarm.
""",
    ),
]

ASSIGNMENT = Assignment(questions=QUESTIONS, printed=printed.LIKELIHOOD)
