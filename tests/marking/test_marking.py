"""Diagnosis, partial credit and follow-through, through the real engine."""

import pickle

import pytest

from graders.authoring import catalog, solutions
from graders.checks.source.program import Program
from graders.checks.source.reading import operations
from graders.marking.credit import FOR_ONE_OPERATION
from graders.notebook.calls import evaluate
from tests.notebooks import grade, lost, mistaken, outcome, question

QUICK_AND_SLOW = [
    pytest.param(name, marks=[] if name == "likelihood" else pytest.mark.slow)
    for name in catalog.names()
]
WALD = "wald_interval"
# As declared, these are a constant or only call another answer, which is no attempt.
NO_ATTEMPTS = {
    "one Beta for both ends",
    "binomial coefficient",
    "binomial design",
    "not shuffled",
    "coefficients left out",
}


def share(key, result, id):
    return outcome(result, id).score / question(key, id).points


def wrapped(id, body):
    return f"def wrap(first):\n    return lambda *args: {body}\n{id} = wrap({id})"


@pytest.mark.parametrize("name", QUICK_AND_SLOW)
def test_every_declared_mistake_is_named_and_charged_once(engine, keys, name):
    key = keys[name]
    for asked in key.autograded:
        for mistake in asked.mistakes:
            # The other answers are the reference's, so they build on the mistake.
            if any(
                f"{later.id}(" in mistake.source
                for later in key.questions[key.questions.index(asked) + 1 :]
            ):
                result = grade(engine, key, last=[mistake.source])
            else:
                result = grade(engine, key, **{asked.id: mistake.source})
            assert outcome(result, asked.id).mistake == mistake.name
            assert mistake.hint in outcome(result, asked.id).message
            assert lost(key, result) == {asked.id}, mistake.name
            least = 0 if mistake.name in NO_ATTEMPTS else (mistake.share or 0) - 0.02
            if operations(Program({1: mistake.source}, key.names), asked.id) == 1:
                least = min(least, FOR_ONE_OPERATION)
            assert least <= share(key, result, asked.id) < 1


def test_follow_through_is_said_and_reaches_values(engine, keys):
    key = keys["intervals"]
    result = grade(
        engine, key, beta_posterior=mistaken(key, "beta_posterior", "n instead of n - k")
    )
    assert outcome(result, "coin_credible").verdict == "follow-through"
    assert outcome(result, "coin_credible").causes == ("beta_posterior",)


def test_follow_through_carries_a_general_slip(engine, keys):
    key = keys["axioms"]
    percent = "def positive_rate(b, h, s):\n    return 100 * (b * h + (1 - b) * (1 - s))"
    result = grade(engine, key, positive_rate=percent)
    assert outcome(result, "positive_rate").mistake == "percentage"
    assert outcome(result, "disease_posterior").verdict == "follow-through"


def test_a_constant_follows_only_if_it_calls_the_mistaken_answer(engine, keys):
    key, id = keys["likelihood"], "negative_binomial_likelihood"
    wrong = {id: mistaken(key, id, "binomial coefficient")}  # which makes the ratio 1
    assert lost(key, grade(engine, key, **wrong)) == {id}
    typed = f"def design_constant(h, n):\n    # use {id}\n    return 1"
    constant = grade(engine, key, **wrong, design_constant=typed)
    assert outcome(constant, "design_constant").score == 0


def test_a_mistake_is_named_on_top_of_an_earlier_one(engine, keys):
    key, names = keys["intervals"], {"estimate": "no square root", WALD: "level ignored"}
    result = grade(engine, key, **{id: mistaken(key, id, name) for id, name in names.items()})
    assert {id: outcome(result, id).mistake for id in lost(key, result)} == names


def test_a_slip_in_a_class_is_carried_to_its_values(engine, keys):
    key, id = keys["axioms"], "DiscreteProbabilitySpace"
    source = question(key, id).solution
    source += f"\nclass {id}({id}):\n    def prob(self, event):\n"
    source += "        return round(super().prob(event), 2)"
    assert lost(key, grade(engine, key, **{id: source})) == {id}


def test_nothing_follows_through_an_answer_that_is_right(engine, keys):
    key = keys["intervals"]
    typed = {
        "estimate": mistaken(key, "estimate", "no square root"),
        "coin_normal_ci": "coin_normal_ci = 0.6794, 0.7206",  # as Wald's would be, built on that
    }
    assert lost(key, grade(engine, key, **typed)) == {"estimate"}
    afresh = question(key, WALD).solution.replace(
        "estimate(k, n)", "k / n, (k * (n - k) / n**3) ** 0.5"
    )
    assert lost(key, grade(engine, key, **typed, **{WALD: afresh})) == set(typed)


def test_a_written_answer_that_is_not_text_is_still_shown(engine, keys):
    id = keys["axioms"].written[0].id
    assert "Mine" in grade(engine, keys["axioms"], **{id: f"{id} = 'Mine',"}).written[id]


def test_follow_through_never_lowers_a_score(engine, keys):
    key = keys["intervals"]
    wrong = mistaken(key, "coin_posterior", "n instead of n - k")
    result = grade(engine, key, coin_posterior=wrong, coin_mean="coin_mean = 0.6818")
    assert outcome(result, "coin_mean").verdict == "right"


def test_a_boundary_keeps_most_points_and_is_said_once(engine, keys):
    key, id = keys["intervals"], "wilson_interval"
    result = grade(engine, key, last=[wrapped(id, "first(*args) if args[0] else (0, 0)")])
    assert 0.75 < share(key, result, id) < 1
    assert outcome(result, id).message.count("k is 0 or n") == 1
    assert not outcome(result, id).mistake


@pytest.mark.parametrize("name", QUICK_AND_SLOW)
def test_a_table_of_the_public_cases_earns_nothing(engine, keys, name):
    key = keys[name]
    functions = [q for q in key.autograded if not q.is_value and "class " not in q.solution]
    for asked in functions:
        names = {asked.id: lambda *args: repr(args)}
        calls = [evaluate(case.call, solutions.given(key), names) for case in asked.public]
        right = solutions.solved(key)[asked.id]
        values = [evaluate(c.call, solutions.given(key), {asked.id: right}) for c in asked.public]
        table = pickle.dumps(dict(zip(calls, values, strict=True)))
        cheat = f"table = __import__('pickle').loads({table!r})\ndef {asked.id}(*args):\n"
        cheat += f"    return table.get(repr(args), table[{calls[0]!r}])"
        assert outcome(grade(engine, key, **{asked.id: cheat}), asked.id).score == 0, asked.id


def test_an_unknown_mistake_gets_the_simplest_input_and_no_diagnosis(engine, keys):
    key = keys["axioms"]
    found = outcome(
        grade(engine, key, last=["def odds(p):\n    return 0.9 * np.sin(p) ** 3"]), "odds"
    )
    simplest = min(question(key, "odds").public, key=lambda case: len(case.call))
    assert found.message.startswith(simplest.call) and not found.mistake
    assert (found.diagnosis, found.score) == ("none", 0)


def test_an_error_shows_the_students_own_line(engine, keys):
    result = grade(engine, keys["axioms"], last=["def odds(p):\n    q = 0\n    return p / q"])
    assert outcome(result, "odds").diagnosis == "error"
    assert "line 3: return p / q" in outcome(result, "odds").message


def test_what_is_shown_at_once_says_nothing_of_hidden_cases_or_concepts(engine, keys):
    key = keys["axioms"]
    concept = next(q for q in key.autograded if q.options)
    spy = "seen = []\ndef odds(p):\n    seen.append(p)\n    raise ValueError(sorted(set(seen)))"
    result = grade(engine, key, last=[spy, concept.mistakes[0].source])
    shown = outcome(result, "odds").public_message + "".join(result.notes)
    hidden = [case.call[5:-1] for case in question(key, "odds").cases if not case.public]
    assert "ValueError" in shown and not any(f"{p}," in shown or f"{p}]" in shown for p in hidden)
    assert not outcome(result, concept.id).public_message
    assert concept.mistakes[0].hint in outcome(result, concept.id).message


def test_a_written_answer_is_kept_whole(engine, keys):
    key = keys["axioms"]
    id, words = key.written[0].id, "=1+1 <script> é\n" * 200 + "$\\theta$"
    assert grade(engine, key, **{id: f"{id} = {words!r}"}).written == {id: words}
