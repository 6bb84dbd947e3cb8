"""What is said of wrong replies, without running anything."""

import pandas as pd
import pytest

from graders.authoring.declare import INTERVAL, NUMBERS, Mistake
from graders.checks.compare.plain import plain
from graders.checks.feedback.messages import examine
from graders.checks.model.question import Case, Question, Symptom
from graders.checks.reply import Reply
from tests.messages import mentions

RIGHT = (0.08756, 0.61234, 0.31111)
TABLE = pd.DataFrame({"mean": [0.81, 0.92], "sd": [0.11, 0.05]}, index=[1, 3])


def finding(got, expected=RIGHT, kind=NUMBERS, mistakes=(), **reply):
    cases = tuple(Case(f"f({n})", True, expected=plain(x)) for n, x in enumerate(expected))
    return examine(Question("f", 1, kind, cases, mistakes), [Reply(plain(x), **reply) for x in got])


@pytest.mark.parametrize(
    ("values", "name"),
    [
        ((8.76, 61.23), "percentage"),
        ((0.9124, 0.3877), "complement"),
        ((-0.0876, -0.6123), "sign"),
        ((0.09, 0.61), "too few decimals"),
        (("8.76%", "p = 0.612"), "text for numbers"),
        ((None, None), "nothing returned"),
        ((0.9124, 0.5), None),  # a slip that explains only one reply is no diagnosis
    ],
)
def test_general_slips(values, name):
    mistake = finding(values).mistake
    assert (mistake and mistake.name) == name


def test_printing_is_told_from_returning_nothing():
    assert finding([None] * 2, printed=True).mistake.name == "printed, not returned"


def test_the_questions_own_mistake_wins():
    values = (0.91244, 0.38766)
    own = Mistake("cdf for sf", "", "", symptoms=tuple(map(Symptom, values)))
    assert finding(values, mistakes=[own]).mistake == own


@pytest.mark.parametrize(
    ("got", "expected", "diagnosis", "said"),
    [
        ([3 * x for x in RIGHT], RIGHT, "observed", "3 times"),
        ([x + 0.25 for x in RIGHT], RIGHT, "observed", ("0.25", "large")),
        ([x * x for x in RIGHT], RIGHT, "observed", "square "),
        ([0.5] * 3, RIGHT, "observed", "same"),
        ([[1].pop], [1], "observed", "parentheses"),
        ([TABLE], [(1, 2, 3)], "observed", ("3 numbers", "table")),
        ([(1, ...)], [(1, 2)], "observed", "unfinished"),
        ([(1, 7, 3)], [(1, 2, 3)], "part", "second"),
        ([TABLE.assign(sd=[7, 9])], [TABLE], "part", "`sd`"),
        ([TABLE.rename(columns={"sd": "std"})], [TABLE], "observed", ("include", "'sd'")),
        ([[(1, 7), (3, 9)]], [[(1, 2), (3, 4)]], "part", ("rows", "second")),
        ((0.3, 0.2, 0.9), RIGHT, "none", ("0.3", "0.08756")),
    ],
)
def test_what_can_be_observed(got, expected, diagnosis, said):
    found = finding(got, expected)
    assert mentions(found.message, said) and found.diagnosis == diagnosis, found.message


def test_a_kind_words_its_own_parts():
    assert "upper" in finding([(0.2, 0.9)], [(0.2, 0.6)], INTERVAL).message
    assert "narrow" in finding([(0.33, 0.47)], [(0.2, 0.6)], INTERVAL).message
