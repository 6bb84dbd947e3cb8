"""The questions of `axioms`, in the lesson's order."""

from random import Random

from graders.authoring.declare import (
    COIN_FLIPS,
    RATIO,
    SURE_LOSS,
    Assignment,
    Mistake,
    concept,
    function,
    value,
    written,
)
from reference import axioms, printed


def drawn(seed: int, *ranges: tuple[float, float], cases: int = 4) -> list[str]:
    """Seeded cases: one two-decimal argument from each range."""
    draw = Random(seed).uniform
    return [", ".join(f"{draw(*ends):.2f}" for ends in ranges) for _ in range(cases)]


def flips(seed: int, n: int) -> list[int]:
    draw = Random(seed).random
    return [int(draw() < 0.6) for _ in range(n)]


def space_refusing(condition: str) -> str:
    """The class with another test for bad probabilities."""
    return f"""
class DiscreteProbabilitySpace(right):
    def __init__(self, outcomes, probs):
        if {condition}:
            raise ValueError
        self.pmf = dict(zip(outcomes, probs))
"""


def space_whose(method: str, returns: str) -> str:
    """The class with one method changed."""
    return f"""
class DiscreteProbabilitySpace(right):
    def {method}(self, event):
        return {returns}
"""


# Python 3.12 changed how `sum` rounds. These totals are exactly 1, or not, on every version;
# ten times 0.1 is not, and would make a grade depend on the Python.
SPINNER = "DiscreteProbabilitySpace([1, 2, 3, 4], [0.125, 0.125, 0.25, 0.5])"
WEATHER = "DiscreteProbabilitySpace(['sun', 'rain', 'snow'], [0.625, 0.3125, 0.0625])"
GAINS = "DiscreteProbabilitySpace([10, -5, 0, 3, 7], [0.0625, 0.375, 0.25, 0.1875, 0.125])"
NEARLY_ONE = "DiscreteProbabilitySpace([1, 2], [0.25, 0.75 + 1e-14]).prob({1})"
NO_OUTCOME = f"{SPINNER}.prob({{4, 9}})"
IMPOSSIBLE = "DiscreteProbabilitySpace([1, 2], [0, 1]).prob({2})"
NEGATIVE = "['a', 'b', 'c'], [0.75, 0.5, -0.25]"
TOO_LITTLE = "['a', 'b', 'c'], [0.3, 0.3, 0.3]"

DIE = "DiscreteProbabilitySpace([1, 2, 3, 4, 5, 6], [1 / 6] * 6)"
PRICES = (0.05, 0.6), (0.05, 0.6), (0.1, 0.95)
TESTS = (0.02, 0.4), (0.7, 0.99), (0.6, 0.98)  # prevalence, sensitivity, specificity
RNG = "np.random.default_rng(7)"

ONE_FACE = Mistake(
    "one face only", "1 / 6", "That is the chance of one face. How many count?", share=0
)
FALSE_ALARMS = (
    "Specificity is the chance that a healthy person tests negative. "
    "How often does a healthy person test positive?"
)

QUESTIONS = [
    function(
        axioms.DiscreteProbabilitySpace,
        points=4,
        public=[
            f"{SPINNER}.prob({{1, 4}})",
            f"{SPINNER}.prob(lambda x: x > 2)",
            f"{SPINNER}.complement([2, 3])",
            NEARLY_ONE,
            NO_OUTCOME,
            IMPOSSIBLE,
            NEGATIVE,
            TOO_LITTLE,
        ],
        hidden=[
            f"{SPINNER}.prob([3])",
            f"{SPINNER}.complement(lambda x: x % 2 == 1)",
            f"{SPINNER}.prob((1, 2, 3, 4))",
            f"{WEATHER}.prob({{'rain', 'snow'}})",
            f"{WEATHER}.prob(['sun'])",
            f"{WEATHER}.prob(lambda day: day.startswith('s'))",
            f"{WEATHER}.complement({{'snow'}})",
            f"{GAINS}.prob([10, 3])",
            f"{GAINS}.prob(lambda x: x <= 0)",
            f"{GAINS}.prob({{0, 3}})",
            f"{GAINS}.complement({{7}})",
            f"{GAINS}.complement(lambda x: x > 5)",
        ],
        edges={
            "the total is off by rounding error": [NEARLY_ONE],
            "an outcome has probability 0": [IMPOSSIBLE],
            "the event is empty": [f"{SPINNER}.prob([])"],
            "the event lists something that is not an outcome": [NO_OUTCOME],
        },
        refused=[NEGATIVE, TOO_LITTLE, "[1, 2], [0.5, 0.501]", "[1, 2], [0.5, 0.500001]"],
        mistakes=[
            Mistake(
                "neither axiom checked",
                space_refusing("False"),
                "Every list of numbers is accepted. Which two things must be true of the list?",
                share=0.55,
            ),
            Mistake(
                "axiom 1 not checked",
                space_refusing("abs(sum(probs) - 1) > 1e-9"),
                "Numbers can add up to 1 and still not be probabilities. Look at each by itself.",
                share=0.75,
            ),
            Mistake(
                "axiom 2 not checked",
                space_refusing("min(probs) < 0"),
                "Each number is acceptable by itself. What must be true of them together?",
                share=0.75,
            ),
            Mistake(
                "total compared exactly",
                space_refusing("min(probs) < 0 or sum(probs) != 1"),
                "Sums of floats carry rounding error. How near to 1 is near enough?",
                share=0.8,
            ),
            Mistake(
                "predicates not handled",
                space_whose("prob", "super().prob(list(event))"),
                "An event may be a function that says whether an outcome belongs to it. "
                "You cannot loop over a function, but you can ask it about each outcome.",
                share=0.65,
            ),
            Mistake(
                "outcomes taken as equally likely",
                space_whose(
                    "prob",
                    "np.mean([event(x) if callable(event) else x in event for x in self.pmf])",
                ),
                "Counting outcomes works only when they are equally likely. These need not be.",
                share=0.45,
            ),
        ],
    ),
    value("p_even", f"{DIE}.prob({{2, 4, 6}})", points=0.5, public=True, mistakes=[ONE_FACE]),
    value(
        "p_above_four",
        f"{DIE}.prob(lambda face: face > 4)",
        points=0.5,
        public=True,
        mistakes=[ONE_FACE, Mistake("four included", "3 / 6", "Is a four above four?", share=0.2)],
    ),
    value(
        "p_odd",
        f"{DIE}.complement({{2, 4, 6}})",
        points=0.5,
        public=True,
        mistakes=[ONE_FACE],
    ),
    function(
        axioms.inclusion_exclusion,
        points=1,
        public=["4 / 6, 4 / 6, 2 / 6", "0.5, 0.3, 0.1"],
        hidden=["0.9, 0.8, 0.75", "0.2, 0.7, 0.2", *drawn(1, (0.3, 0.5), (0.3, 0.5), (0.02, 0.28))],
        edges={"the events are disjoint": ["0.25, 0.4, 0"]},
        mistakes=[
            Mistake(
                "overlap counted twice",
                "p_a + p_b",
                "How often have you counted the outcomes that lie in both events?",
                share=0.25,
            ),
            Mistake(
                "overlap added",
                "p_a + p_b + p_both",
                "The overlap is already inside both A and B. Does it need counting more, or less?",
                share=0.4,
            ),
            Mistake(
                "overlap left out",
                "p_a + p_b - 2 * p_both",
                "That is the chance of exactly one of the events. Does 'A or B' allow both?",
                share=0.4,
            ),
            Mistake(
                "independence assumed",
                "p_a + p_b - p_a * p_b",
                "The events need not be independent. You are told how much they overlap.",
                share=0.3,
            ),
        ],
    ),
    function(
        axioms.bet_payoffs,
        points=2,
        public=["0.6, 0.5, 0.9", "0.2, 0.3, 0.5"],
        hidden=["0.45, 0.15, 0.8", "0.7, 0.1, 0.65", *drawn(2, *PRICES)],
        edges={"a price is outside 0 to 1": ["-0.1, 0.4, 1.2"]},
        mistakes=[
            Mistake(
                "prices left out",
                "right(0, 0, 0)",
                "These are the payouts. The buyer also paid for each bet, win or lose.",
                share=0.25,
            ),
            Mistake(
                "seller's side",
                "-right(p_a, p_b, p_union)",
                "These are the seller's results. Who pays the price, and who collects the $1?",
                share=0.6,
            ),
            Mistake(
                "rows and columns swapped",
                "right(p_a, p_b, p_union).T",
                "The numbers are right but the layout is not. What does each row stand for?",
                share=0.7,
            ),
            Mistake(
                "union pays on A only",
                "right(p_a, p_b, p_union) - [[0, 0, 0], [0, 0, 1], [0, 0, 0]]",
                "Look at the row for B. In which outcomes does the bet on the union win?",
                share=0.7,
            ),
            Mistake(
                "price not paid on a win",
                "np.where(right(0, 0, 0), 1, right(p_a, p_b, p_union))",
                "A winning bet pays $1, but the buyer does not get its price back.",
                share=0.5,
            ),
        ],
    ),
    function(
        axioms.dutch_book_payoffs,
        points=2,
        public=["0.6, 0.5, 0.9", "0.2, 0.3, 0.75"],
        hidden=["0.45, 0.15, 0.8", "0.7, 0.2, 0.55", *drawn(3, *PRICES)],
        edges={"the prices are coherent": ["0.25, 0.5, 0.75"]},
        mistakes=[
            Mistake(
                "opponent's side",
                "-right(p_a, p_b, p_union)",
                "These are the opponent's results. Which bets did the agent buy, and which sell?",
                share=0.6,
            ),
            Mistake(
                "prices left out",
                "right(0, 0, 0)",
                "The payouts do cancel. What about the money that changed hands beforehand?",
                share=0.25,
            ),
            Mistake(
                "all three bets bought",
                "bet_payoffs(p_a, p_b, p_union).sum(axis=1)",
                "The agent sold one of the bets. How does a seller's net compare with a buyer's?",
                share=0.45,
            ),
            Mistake(
                "outcomes combined, not bets",
                "np.array([1, 1, -1]) @ bet_payoffs(p_a, p_b, p_union)",
                "You need one result for each outcome. Are the bets the rows or the columns?",
                share=0.4,
            ),
        ],
    ),
    function(
        axioms.find_dutch_book,
        points=3,
        kind=SURE_LOSS,
        against="(bet_payoffs(p_a, p_b, p_union), any(right(p_a, p_b, p_union)))",
        public=[
            "0.6, 0.5, 0.9",
            "0.2, 0.3, 0.7",
            "0.25, 0.25, 0.5",
            "0.6, 0.5, 1.1",
            "0.1, 0.2, 0.3",
            "-0.25, 0.75, 0.5",
        ],
        hidden=[
            "0.125, 0.5, 0.625",
            "0.375, 0.0625, 0.4375",
            "0.5, 0.25, 0.75",
            "0.3, 0.3, 0.61",
            "0.4, 0.35, 0.74",
            "0.1, 0.15, 0.9",
            *drawn(4, (0.3, 0.6), (0.3, 0.6), (0.2, 0.55)),
            *drawn(5, (0.05, 0.3), (0.05, 0.3), (0.65, 0.95)),
        ],
        edges={
            "the prices add up but the union costs more than $1": ["0.6, 0.5, 1.1"],
            "the prices add up but one is negative": ["-0.25, 0.75, 0.5", "0.5, -0.125, 0.375"],
            "the prices add up only to within rounding error": ["0.1, 0.2, 0.3"],
            "the prices miss adding up by very little": ["0.25, 0.5, 0.7501"],
            "a price is exactly 0 or 1": ["0, 1, 1", "1, 0, 1"],
        },
        mistakes=[
            Mistake(
                "opponent's side",
                "[-stake for stake in right(p_a, p_b, p_union)]",
                "These are the opponent's stakes. The agent is the one who should lose.",
                share=0.6,
            ),
            Mistake(
                "only additivity tested",
                "(0, 0, 0) if abs(p_a + p_b - p_union) <= 1e-9 else right(p_a, p_b, p_union)",
                "Prices can add up and still break another axiom. "
                "What is the most, and the least, that a $1 bet can be worth?",
                share=0.6,
            ),
            Mistake(
                "prices compared exactly",
                "(1, 1, -1) if p_a + p_b > p_union else right(p_a, p_b, p_union)",
                "Sums of floats carry rounding error, which is not incoherence. "
                "How large must a gap be to count?",
                share=0.8,
            ),
            Mistake(
                "one direction only",
                "(1, 1, -1) if p_union - p_a - p_b > 1e-9 else right(p_a, p_b, p_union)",
                "The union can be too dear as well as too cheap. Do the same trades lose then?",
                share=0.5,
            ),
        ],
    ),
    concept(
        "concept_coherence",
        (
            "They match the events' long-run frequencies.",
            "Coherence compares the prices with each other, never with the world. "
            "A fair coin priced at 0.9 for heads and 0.1 for tails cannot be booked.",
        ),
        (
            "The agent cannot lose money on any bet.",
            "A coherent agent can still lose on the day. "
            "What is ruled out is a set of bets that loses whatever happens.",
        ),
        ("They obey the axioms.", None),
        (
            "Every other coherent agent has the same prices.",
            "Many sets of prices obey the axioms. "
            "Two coherent agents can disagree about every event.",
        ),
        points=1,
    ),
    function(
        axioms.simulate_flips,
        points=2,
        kind=COIN_FLIPS,
        against="(p, n)",
        public=[f"0.8, 500, {RNG}", f"0.3, 2000, {RNG}"],
        hidden=[
            f"{p}, {n}, {RNG}"
            for p, n in [
                (0.05, 20000),
                (0.6, 50000),
                (0.2, 1000),
                (0.9, 401),
                (0.75, 1500),
                (0.15, 800),
            ]
        ],
        edges={"p is 0 or 1": [f"0, 200, {RNG}", f"1, 200, {RNG}"]},
        mistakes=[
            Mistake(
                "heads and tails swapped",
                "right(1 - p, n, rng)",
                "Ones turn up as often as zeros should. Which of the two has probability p?",
                share=0.6,
            ),
            Mistake(
                "p ignored",
                "right(0.5, n, rng)",
                "This coin is fair whatever p is. Where does p enter your draws?",
                share=0.3,
            ),
            Mistake(
                "flips not independent",
                "np.sort(right(p, n, rng))",
                "The share of heads is right, but one flip predicts the next. "
                "Is each drawn afresh?",
                share=0.3,
            ),
        ],
    ),
    function(
        axioms.running_frequency,
        points=2,
        public=["[1, 0, 0, 1, 1]", "np.array([0, 1, 1, 1])"],
        hidden=[
            "[1, 1, 1, 0]",
            "np.array([True, False, True, True, False, False])",
            *(f"{flips(n, n)}" for n in (7, 12)),
            *(f"np.array({flips(n, n)})" for n in (9, 25)),
        ],
        edges={"there is one flip": ["[1]"]},
        mistakes=[
            Mistake(
                "running count",
                "np.cumsum(flips)",
                "These are counts of heads. A frequency is a share: a share of what?",
                share=0.3,
            ),
            Mistake(
                "divided by the total",
                "np.cumsum(flips) / len(flips)",
                "After the third flip, how many flips have there been?",
                share=0.4,
            ),
            Mistake(
                "flips counted from zero",
                "np.cumsum(flips) / np.arange(len(flips))",
                "Positions start at 0. How many flips have there been at position 0?",
                share=0.65,
            ),
            Mistake(
                "final frequency only",
                "np.mean(flips)",
                "That is the frequency at the end. The question asks for it after every flip.",
                share=0.2,
            ),
        ],
    ),
    function(
        axioms.frequency_error,
        points=1,
        public=["[1, 0, 0, 1, 1], 0.6", "np.array([0, 1, 1, 1]), 0.5"],
        hidden=[
            "[1, 1, 1, 0], 0.2",
            "[0, 0, 1, 0, 1], 0.9",
            *(
                f"np.array({flips(n, n)}), {p}"
                for n, p in [(6, 0.55), (10, 0.6), (14, 0.45), (20, 0.7)]
            ),
        ],
        edges={"there is one flip": ["[0], 0.3"]},
        mistakes=[
            Mistake(
                "sign kept",
                "running_frequency(flips) - p",
                "Some of these are negative. Can a distance be?",
                share=0.6,
            ),
            Mistake(
                "error squared",
                "right(flips, p) ** 2",
                "These are squared distances. The question asks for the distance itself.",
                share=0.5,
            ),
            Mistake(
                "single flips compared",
                "np.abs(np.subtract(flips, p))",
                "This compares each flip with p. What is it that should settle near p?",
                share=0.3,
            ),
        ],
    ),
    function(
        axioms.standard_error,
        points=1,
        public=["0.6, 10", "0.6, 1000"],
        hidden=["0.5, 4", "0.1, 25", "0.85, 7", "0.33, 60", "0.02, 150", "0.72, 10000"],
        edges={"p is 0 or 1": ["1, 12"]},
        mistakes=[
            Mistake(
                "no square root",
                "right(p, n) ** 2",
                "That is the variance. A standard error is in the same units as the frequency.",
                share=0.5,
            ),
            Mistake(
                "n - 1 for n",
                "right(p, n - 1)",
                "Here p is known, not estimated, so no degree of freedom is lost.",
                share=0.65,
            ),
            Mistake(
                "n outside the root",
                "right(p, 1) / n",
                "This shrinks too fast. Four times the flips should only halve the error.",
                share=0.5,
            ),
            Mistake(
                "spread of the count",
                "right(p, n) * n",
                "That is the spread of the number of heads. "
                "Should the spread of their share grow with n?",
                share=0.4,
            ),
        ],
    ),
    function(
        axioms.positive_rate,
        points=1,
        public=["0.01, 0.95, 0.9", "0.2, 0.8, 0.7"],
        hidden=["0.5, 0.9, 0.6", "0.002, 0.99, 0.95", *drawn(6, *TESTS)],
        edges={"nobody has the disease": ["0, 0.9, 0.85"]},
        mistakes=[
            Mistake(
                "true positives only",
                "prevalence * sensitivity",
                "These are the sick people who test positive. Who else does?",
                share=0.3,
            ),
            Mistake(
                "specificity as false-alarm rate",
                "right(prevalence, sensitivity, 1 - specificity)",
                FALSE_ALARMS,
                share=0.45,
            ),
            Mistake(
                "false alarms not weighted",
                "prevalence * sensitivity + 1 - specificity",
                "Only healthy people can give a false alarm. What share of people are they?",
                share=0.45,
            ),
        ],
    ),
    function(
        axioms.disease_posterior,
        points=2,
        public=["0.01, 0.95, 0.9", "0.2, 0.8, 0.7"],
        hidden=["0.6, 0.9, 0.6", "0.002, 0.99, 0.95", *drawn(7, *TESTS)],
        edges={"the test gives no false alarms": ["0.05, 0.9, 1"]},
        mistakes=[
            Mistake(
                "conditional reversed",
                "sensitivity",
                "That is the chance of a positive test given the disease. "
                "The question runs the other way.",
                share=0,
            ),
            Mistake(
                "joint probability",
                "prevalence * sensitivity",
                "That is the chance of being sick and positive, among everyone. "
                "Which group is this patient known to be in?",
                share=0.3,
            ),
            Mistake(
                "test ignored",
                "prevalence",
                "That was the belief before the test. The result should move it.",
                share=0,
            ),
            Mistake(
                "false alarms subtracted",
                "sensitivity - (1 - specificity)",
                "The gap between hits and false alarms describes the test. "
                "How rare is the disease?",
                share=0,
            ),
            Mistake(
                "specificity returned",
                "specificity",
                "That describes how the test treats healthy people. How rare is the disease?",
                share=0,
            ),
            Mistake(
                "base rate neglected",
                "right(0.5, sensitivity, specificity)",
                "This would be right if half of all people were sick. Where does prevalence enter?",
                share=0.25,
            ),
            Mistake(
                "specificity as false-alarm rate",
                "right(prevalence, sensitivity, 1 - specificity)",
                FALSE_ALARMS,
                share=0.45,
            ),
            Mistake(
                "odds for probability",
                "prevalence * sensitivity / ((1 - prevalence) * (1 - specificity))",
                "This compares true positives with false ones, which gives odds. "
                "A probability compares them with whom?",
                share=0.4,
            ),
        ],
    ),
    function(
        axioms.bayes_factor,
        points=1,
        kind=RATIO,
        public=["0.95, 0.9", "0.8, 0.7"],
        hidden=["0.99, 0.995", "0.4, 0.5", *drawn(8, *TESTS[1:])],
        mistakes=[
            Mistake(
                "specificity as false-alarm rate",
                "sensitivity / specificity",
                FALSE_ALARMS,
                share=0.45,
            ),
            Mistake(
                "ratio upside down",
                "1 / right(sensitivity, specificity)",
                "A positive result on a good test favours the disease. "
                "Should its factor be above 1 or below?",
                share=0.5,
            ),
            Mistake(
                "factor of a negative test",
                "(1 - sensitivity) / specificity",
                "That is the evidence in a negative result. This patient tested positive.",
                share=0.3,
            ),
        ],
    ),
    function(
        axioms.odds,
        points=1,
        kind=RATIO,
        public=["0.01", "0.75"],
        hidden=["0.5", "0.99", *drawn(9, (0.1, 0.9))],
        edges={"p is 0": ["0"]},
        mistakes=[
            Mistake(
                "odds against",
                "(1 - p) / p",
                "Those are the odds against. A likely event should have large odds.",
                share=0.5,
            ),
            Mistake(
                "conversion reversed",
                "p / (1 + p)",
                "That turns odds into a probability. The question goes the other way.",
                share=0.25,
            ),
        ],
    ),
    function(
        axioms.posterior_odds,
        points=1,
        kind=RATIO,
        public=["0.01, 9.5", "0.4, 3"],
        hidden=["0.5, 0.25", "0.9, 1", *drawn(10, (0.1, 0.8), (0.5, 20))],
        edges={"the prior is 0": ["0, 9.5"]},
        mistakes=[
            Mistake(
                "probability for prior odds",
                "prior * factor",
                "The prior arrives as a probability. What does a Bayes factor multiply?",
                share=0.3,
            ),
            Mistake(
                "probability returned",
                "right(prior, factor) / (1 + right(prior, factor))",
                "That is the posterior probability. The question stops at the odds.",
                share=0.65,
            ),
            Mistake(
                "factor added",
                "odds(prior) + factor",
                "Evidence with a factor of 1 favours neither side. "
                "Does yours leave the odds alone?",
                share=0.3,
            ),
        ],
    ),
    concept(
        "concept_base_rate",
        (
            "The test misses too many people who are sick.",
            "It finds 95% of them. "
            "Even a test that found them all would leave the posterior near 9%.",
        ),
        ("False alarms outnumber true positives.", None),
        (
            "A positive result is hardly any evidence of disease.",
            "It multiplies the odds by 9.5, which is real evidence. "
            "The odds were very small to begin with.",
        ),
        (
            "Bayes' theorem is unreliable for a single patient.",
            "The theorem follows from the axioms. "
            "Counting a whole town of patients gives the same 9%.",
        ),
        points=1,
    ),
    written(
        "written_two_readings",
        points=3,
        rubric="One point each: the coin's 0.6 is a long-run frequency of a repeatable trial; the "
        "patient's 0.0876 is a degree of belief about one fixed but unknown fact (or, to a "
        "frequentist, a share of many such patients); both obey the axioms, "
        "with a reason for each.",
        model="""
The coin's 0.6 is the value that its share of heads settles on over many flips. The patient is
either sick or not, and nothing is repeated, so 0.0876 is how strongly we should believe it given
the test. Frequencies obey the axioms because they are shares of a total; beliefs must obey them
because any prices that do not can be turned into a sure loss.
""",
    ),
]

ASSIGNMENT = Assignment(questions=QUESTIONS, printed=printed.AXIOMS)
