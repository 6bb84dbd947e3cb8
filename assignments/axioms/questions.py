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
    "one face only",
    "1 / 6",
    "That is the probability of one face. Add up all the faces that are in the event.",
    share=0,
)
FALSE_ALARMS = (
    "Specificity is the chance that a healthy person tests negative. "
    "You need the chance that a healthy person tests positive."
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
                "Your class accepts any list of numbers. "
                "Raise ValueError if one is negative, or if they do not add up to 1.",
                share=0.55,
            ),
            Mistake(
                "axiom 1 not checked",
                space_refusing("abs(sum(probs) - 1) > 1e-9"),
                "Your class accepts a negative probability. "
                "Check each number, as well as the total.",
                share=0.75,
            ),
            Mistake(
                "axiom 2 not checked",
                space_refusing("min(probs) < 0"),
                "Your class accepts probabilities that do not add up to 1. Check their total too.",
                share=0.75,
            ),
            Mistake(
                "total compared exactly",
                space_refusing("min(probs) < 0 or sum(probs) != 1"),
                "A sum of floats has a tiny rounding error, so it may not equal 1 exactly. "
                "Check that the total is very close to 1.",
                share=0.8,
            ),
            Mistake(
                "functions as events not handled",
                space_whose("prob", "super().prob(list(event))"),
                "An event may be a function that returns True for the outcomes in it. In that "
                "case, call it on each outcome. `callable(event)` tells you if it is a function.",
                share=0.65,
            ),
            Mistake(
                "outcomes taken as equally likely",
                space_whose(
                    "prob",
                    "np.mean([event(x) if callable(event) else x in event for x in self.pmf])",
                ),
                "You counted the outcomes, but they may not be equally likely. "
                "Add up their probabilities.",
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
        mistakes=[
            ONE_FACE,
            Mistake(
                "four included",
                "3 / 6",
                "You included the face 4. The event has only the faces greater than 4.",
                share=0.2,
            ),
        ],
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
                "The outcomes that are in both events are counted twice. They should count once.",
                share=0.25,
            ),
            Mistake(
                "overlap added",
                "p_a + p_b + p_both",
                "You added the overlap, but P(A) + P(B) already counts it twice. "
                "It should count once.",
                share=0.4,
            ),
            Mistake(
                "overlap left out",
                "p_a + p_b - 2 * p_both",
                "That is the chance that exactly one event happens. "
                "'A or B' also includes both happening.",
                share=0.4,
            ),
            Mistake(
                "independence assumed",
                "p_a + p_b - p_a * p_b",
                "You assumed that the events are independent. Use `p_both` for their overlap.",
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
                "These are only the payouts. "
                "The buyer also pays the price of each bet, win or lose.",
                share=0.25,
            ),
            Mistake(
                "seller's side",
                "-right(p_a, p_b, p_union)",
                "The signs are reversed: these are the seller's results. "
                "The buyer pays the price, and gets $1 for a win.",
                share=0.6,
            ),
            Mistake(
                "rows and columns swapped",
                "right(p_a, p_b, p_union).T",
                "The rows and columns are swapped. "
                "Each row should be an outcome, and each column a bet.",
                share=0.7,
            ),
            Mistake(
                "union pays on A only",
                "right(p_a, p_b, p_union) - [[0, 0, 0], [0, 0, 1], [0, 0, 0]]",
                "Check the row for B. "
                "The bet on the union wins when A happens, and also when B happens.",
                share=0.7,
            ),
            Mistake(
                "price not paid on a win",
                "np.where(right(0, 0, 0), 1, right(p_a, p_b, p_union))",
                "A winning bet pays $1, but the buyer still paid its price. "
                "Subtract the price there too.",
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
                "The signs are reversed: these are the opponent's results. "
                "Check which bets the agent buys, and which one the agent sells.",
                share=0.6,
            ),
            Mistake(
                "prices left out",
                "right(0, 0, 0)",
                "The payouts cancel out, but you left out the prices that were paid for the bets.",
                share=0.25,
            ),
            Mistake(
                "all three bets bought",
                "bet_payoffs(p_a, p_b, p_union).sum(axis=1)",
                "You treated all three bets as bought, but the agent sells one. "
                "A seller's result is the negative of the buyer's.",
                share=0.45,
            ),
            Mistake(
                "outcomes combined, not bets",
                "np.array([1, 1, -1]) @ bet_payoffs(p_a, p_b, p_union)",
                "You added up over the outcomes (the rows). "
                "Add up over the bets (the columns), to get one result for each outcome.",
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
                "The signs are reversed. "
                "With your stakes the agent always wins, but should always lose.",
                share=0.6,
            ),
            Mistake(
                "only additivity tested",
                "(0, 0, 0) if abs(p_a + p_b - p_union) <= 1e-9 else right(p_a, p_b, p_union)",
                "Your code only checks that the prices add up. "
                "Prices are also incoherent if one is below 0 or above 1.",
                share=0.6,
            ),
            Mistake(
                "prices compared exactly",
                "(1, 1, -1) if p_a + p_b > p_union else right(p_a, p_b, p_union)",
                "In Python, 0.1 + 0.2 is not exactly 0.3. "
                "Treat a tiny difference like that as zero.",
                share=0.8,
            ),
            Mistake(
                "one direction only",
                "(1, 1, -1) if p_union - p_a - p_b > 1e-9 else right(p_a, p_b, p_union)",
                "The union's price can be too high as well as too low. "
                "Those two cases need opposite stakes.",
                share=0.5,
            ),
        ],
    ),
    concept(
        "concept_coherence",
        (
            "They match the events' long-run frequencies.",
            "Coherence only compares the prices with each other. "
            "Prices of 0.9 for heads and 0.1 for tails are coherent, even for a fair coin.",
        ),
        (
            "The agent cannot lose money on any bet.",
            "A coherent agent can still lose a bet. "
            "Coherence only rules out a set of bets that loses in every outcome.",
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
                "Ones and zeros are swapped. A flip should be 1 with probability p.",
                share=0.6,
            ),
            Mistake(
                "p ignored",
                "right(0.5, n, rng)",
                "About half of your flips are ones, whatever p is. Use `p` when you draw them.",
                share=0.3,
            ),
            Mistake(
                "flips not independent",
                "np.sort(right(p, n, rng))",
                "The proportion of heads is right, but the flips follow a pattern. "
                "Draw each flip independently.",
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
                "These are counts of heads. Divide each count by the number of flips so far.",
                share=0.3,
            ),
            Mistake(
                "divided by the total",
                "np.cumsum(flips) / len(flips)",
                "You divided by the total number of flips. Divide by the number of flips so far.",
                share=0.4,
            ),
            Mistake(
                "flips counted from zero",
                "np.cumsum(flips) / np.arange(len(flips))",
                "You divided by 0, 1, 2 and so on. The number of flips so far starts at 1.",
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
                "Some of your values are negative. A distance is an absolute value.",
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
                "You compared each flip with p. Compare the running frequency with p instead.",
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
                "That is the variance. The standard error is its square root.",
                share=0.5,
            ),
            Mistake(
                "n - 1 instead of n",
                "right(p, n - 1)",
                "You divided by n - 1. Here p is known, so divide by n.",
                share=0.65,
            ),
            Mistake(
                "n outside the root",
                "right(p, 1) / n",
                "You divided by n outside the square root. It should be inside.",
                share=0.5,
            ),
            Mistake(
                "spread of the count",
                "right(p, n) * n",
                "That is the standard deviation of the number of heads. "
                "The question asks about the proportion of heads.",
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
                "That counts only the sick people who test positive. "
                "Some healthy people test positive too.",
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
                "Only healthy people can have a false positive. "
                "Multiply the false positive rate by the proportion who are healthy.",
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
                "That is the chance of a positive test, given the disease. "
                "The question asks for the chance of the disease, given a positive test.",
                share=0,
            ),
            Mistake(
                "joint probability",
                "prevalence * sensitivity",
                "That is the chance of being sick and testing positive. "
                "Bayes' theorem also divides by the chance of testing positive.",
                share=0.3,
            ),
            Mistake(
                "test ignored",
                "prevalence",
                "That is the probability before the test. Update it with Bayes' theorem.",
                share=0,
            ),
            Mistake(
                "false alarms subtracted",
                "sensitivity - (1 - specificity)",
                "You subtracted the false positive rate from the sensitivity. "
                "Use Bayes' theorem, which also needs the prevalence.",
                share=0,
            ),
            Mistake(
                "specificity returned",
                "specificity",
                "That is the specificity. "
                "Use Bayes' theorem, which also needs the prevalence and the sensitivity.",
                share=0,
            ),
            Mistake(
                "base rate neglected",
                "right(0.5, sensitivity, specificity)",
                "This would be right only if half of all people were sick. "
                "Use `prevalence` as the prior.",
                share=0.25,
            ),
            Mistake(
                "specificity as false-alarm rate",
                "right(prevalence, sensitivity, 1 - specificity)",
                FALSE_ALARMS,
                share=0.45,
            ),
            Mistake(
                "odds instead of probability",
                "prevalence * sensitivity / ((1 - prevalence) * (1 - specificity))",
                "You divided true positives by false positives, which gives the odds. "
                "For a probability, divide by all positives.",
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
                "The ratio is upside down. "
                "The chance of a positive test for a sick person goes on top.",
                share=0.5,
            ),
            Mistake(
                "factor of a negative test",
                "(1 - sensitivity) / specificity",
                "That is the Bayes factor for a negative test. This patient tested positive.",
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
                "The ratio is upside down: these are the odds against the event. "
                "A likely event has odds above 1.",
                share=0.5,
            ),
            Mistake(
                "conversion reversed",
                "p / (1 + p)",
                "That formula turns odds into a probability. "
                "You need to turn a probability into odds.",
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
                "prior not turned into odds",
                "prior * factor",
                "`prior` is a probability. "
                "Turn it into odds before you multiply by the Bayes factor.",
                share=0.3,
            ),
            Mistake(
                "probability returned",
                "right(prior, factor) / (1 + right(prior, factor))",
                "That is the posterior probability. The question asks for the posterior odds.",
                share=0.65,
            ),
            Mistake(
                "factor added",
                "odds(prior) + factor",
                "You added the Bayes factor to the prior odds. It should multiply them.",
                share=0.3,
            ),
        ],
    ),
    concept(
        "concept_base_rate",
        (
            "The test misses too many people who are sick.",
            "The test finds 95% of sick people. "
            "Even if it found them all, the posterior would be near 9%.",
        ),
        ("False alarms outnumber true positives.", None),
        (
            "A positive result is hardly any evidence of disease.",
            "A positive result multiplies the odds by 9.5, which is real evidence. "
            "The odds were just very small before the test.",
        ),
        (
            "Bayes' theorem is unreliable for a single patient.",
            "Bayes' theorem follows from the axioms, so it holds for one patient too. "
            "Counting over a whole town gives the same 9%.",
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
