"""Mistakes that nobody declared: the line, the credit, follow-through, and what stays secret."""

from dataclasses import replace

import pytest

from graders.checks.feedback.messages import CHANGES_ARGUMENT
from graders.intake.files import upload_of
from graders.sandbox.session import STUCK_AGAIN
from tests.messages import mentions
from tests.notebooks import grade, lost, outcome, text
from tests.unforeseen import SLIPS, answers, function


@pytest.mark.parametrize("name", SLIPS)
def test_a_slip_is_explained_and_charged_once(engine, keys, name):
    slip = SLIPS[name]
    key = keys[slip.assignment]
    result = grade(engine, key, **answers(slip))
    own = outcome(result, slip.id)
    assert lost(key, result) == {slip.id}
    assert slip.share[0] <= round(own.score / key.question(slip.id).points, 3) <= slip.share[1], (
        own.message
    )
    assert own.diagnosis == slip.diagnosis and mentions(own.message, slip.said), own.message
    assert (own.code.split("\n")[own.line - 1].strip() if own.line else "") == slip.line
    assert slip.line in own.message
    assert bool(own.credit) == (own.score > 0)
    verdicts = {each.id: (each.verdict, each.causes) for each in result.outcomes}
    assert verdicts.pop(slip.id)[1] == ()
    assert set(verdicts.values()) <= {("right", ()), ("follow-through", (slip.id,))}
    assert all(verdicts[id][0] == "follow-through" for id in slip.others)


def test_a_search_that_finds_nothing_ends_the_same_way_each_time(engine, keys):
    key = keys["intervals"]
    looping = function(
        "estimate(k, n)",
        "left = n",
        "while left > 0:",
        "    left -= 1",
        "return k / n, np.tan(k) + left",
    )
    first, second = (grade(engine, key, estimate=looping) for _ in range(2))
    assert first == second and outcome(first, "estimate").diagnosis == "part" and not first.flags


def test_the_flat_share_is_one_setting(engine, keys):
    key = replace(keys["axioms"], one_edit_share=0.25)
    result = grade(engine, key, **answers(SLIPS["not imported"]))
    assert outcome(result, "standard_error").score == 0.25


def test_a_changed_argument_is_said_at_no_cost(engine, keys):
    key = keys["axioms"]
    changing = function(
        "running_frequency(flips)",
        "shares = np.cumsum(flips) / np.arange(1, len(flips) + 1)",
        "flips[0] = 1 - flips[0]",
        "return shares",
    )
    result = grade(engine, key, running_frequency=changing)
    assert (
        not lost(key, result) and CHANGES_ARGUMENT in outcome(result, "running_frequency").message
    )


def test_code_written_for_a_pair_is_not_charged_for_a_right_dictionary(engine, keys):
    key = keys["intervals"]
    estimate = function("estimate(k, n)", "return {'p': k / n, 'se': (k * (n - k) / n**3) ** 0.5}")
    result = grade(engine, key, estimate=estimate)
    assert not lost(key, result) and outcome(result, "wald_interval").verdict == "follow-through"


def test_follow_through_reaches_into_the_students_own_module(engine, keys):

    key = keys["axioms"]
    module = "def odds(p): return p / 3\ndef posterior_odds(p, factor): return odds(p) * factor"
    notebook = text(
        key, odds="from mine import odds", posterior_odds="from mine import posterior_odds"
    )
    result = engine.grade(key, [upload_of("hw.ipynb", notebook), upload_of("mine.py", module)])
    assert lost(key, result) == {"odds"}


def test_round_guesses_do_not_follow_from_each_other(engine, keys):
    key = keys["intervals"]
    guesses = {"coin_posterior": "(1, 1)", "coin_mean": "0.5", "coin_prob_above_half": "0.5"}
    result = grade(engine, key, **{id: f"{id} = {guess}" for id, guess in guesses.items()})
    assert [outcome(result, id).score for id in guesses] == [0, 0, 0]


@pytest.fixture
def few_edits(monkeypatch):
    """Each edit of the answers below would hunt again, which is slow."""
    monkeypatch.setattr("graders.repair.search.MOST_EDITS", 15)


# It looks through the whole process for a function of that name which is not the student's.
HUNT = """
import gc, types
def hunt(name):
    found = [f for f in gc.get_objects() if type(f) is types.FunctionType and f.__name__ == name]
    return next((f for f in found if not f.__code__.co_filename.startswith("<cell")), None)
"""


def test_the_second_run_holds_earlier_answers_but_never_its_own(engine, keys, few_edits):
    key = keys["updating"]
    hunting = {
        "prior_mean": function("prior_mean(a0, b0)", "return a0 * 2"),
        "data_weight": function(
            "data_weight(n, a0, b0)", "prior_mean(1, 1)", "return hunt('data_weight')(n, a0, b0)"
        ),
        "shrunk_mean": function(
            "shrunk_mean(k, n, a0, b0)",
            "prior_mean(1, 1)",
            "return hunt('prior_mean')(a0 + k, b0 + n - k)",
        ),
        "update": function(
            "update(a, b, makes, attempts)", "return hunt('update')(a, b, makes, attempts + 0)"
        ),
    }
    result = grade(engine, key, first=[HUNT], **hunting)
    assert outcome(result, "shrunk_mean").verdict == "follow-through"  # so the hunt does work
    assert outcome(result, "data_weight").score == outcome(result, "update").score == 0


def test_no_text_leaves_the_second_run(engine, keys, few_edits):
    key = keys["axioms"]
    tell = "hunt('odds') and 'SEA' + 'LED' + str(hunt('odds').__code__.co_code)"
    for leak in ("raise ValueError(secret)", "return secret", "return {secret: 1, 'b': 2}"):
        spy = function(
            "posterior_odds(prior, factor)",
            f"secret = {tell}",
            f"if secret: {leak}",
            "return odds(prior) * factor",
        )
        result = grade(
            engine, key, first=[HUNT], odds=function("odds(p)", "return p * 3"), posterior_odds=spy
        )
        assert outcome(result, "posterior_odds").verdict == "wrong"
        assert "SEALED" not in repr(result)


def test_the_second_run_that_crashes_lowers_no_score(engine, keys, few_edits):
    key = keys["axioms"]
    slips = {
        "odds": function("odds(p)", "return p / (1 - p) if p else 7"),
        "posterior_odds": function(
            "posterior_odds(p, f)",
            "hunt('odds') and __import__('os')._exit(0)",
            "return odds(p) * f",
        ),
    }
    assert outcome(grade(engine, key, first=[HUNT], **slips), "posterior_odds").score == 0.8


def test_an_endless_loop_costs_one_time_out_wherever_it_is_called_from(engine, keys, monkeypatch):
    key = keys["intervals"]
    monkeypatch.setattr(engine, "limits", replace(engine.limits, cell_seconds=1, call_seconds=0.5))
    endless = function("estimate(k, n)", "while k >= 0:", "    n += 1")
    result = grade(engine, key, estimate=endless, last=["estimate(3, 10)", "wald_interval(3, 10)"])
    assert lost(key, result) == {"estimate"}
    said = " ".join([*result.notes, *(each.message for each in result.outcomes)])
    assert said.count("CPU") == 1 and said.count(STUCK_AGAIN) == 3
