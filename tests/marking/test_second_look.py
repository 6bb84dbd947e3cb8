"""`grader.check` points to the same line as grading, and leaves the kernel as it was."""

import numpy as np
import pytest

from graders.authoring import solutions
from graders.authoring.derive import public_part
from graders.checks.feedback.messages import examine
from graders.checks.model.key import load_key
from graders.notebook.calls import ask
from graders.repair.advice import RUN_AGAIN
from graders.student import second_look
from tests.unforeseen import SLIPS, function


@pytest.fixture(autouse=True)
def patience(monkeypatch):
    monkeypatch.setattr(second_look, "SECONDS", 60)


def kernel(key, *cells):
    names = {"_ih": [key.setup, *cells], **solutions.given(key)}
    for cell in cells:
        exec(cell, names)
    return names


def check(key, id, names):
    public, given = load_key(public_part(key)), solutions.given(key)
    question = public.question(id)
    replies = [ask(case.call, given, {id: names[id]}, names) for case in question.cases]
    finding = examine(question, replies)
    return second_look.second_look(public, question, finding, replies, names, given).message


@pytest.mark.parametrize(
    "name", ["a sign", "arguments swapped", "one payoff", "a factor left out", "only at an edge"]
)
def test_the_line_is_shown(keys, name):
    slip = SLIPS[name]
    key = keys[slip.assignment]
    earlier = [each.solution for each in key.foundations({slip.id})[:-1]]
    assert check(key, slip.id, kernel(key, *earlier, slip.source)).endswith(slip.line)


def test_the_search_changes_nothing(keys):
    key = keys["axioms"]
    odds = function(
        "odds(p)",
        "global calls",
        "calls += 1",
        "seen.append(np.random.rand())",
        "return p / (2 - p)",
    )
    names = kernel(key, odds)
    names |= {"seen": [], "calls": 0}
    before = dict(names)
    np.random.seed(1)
    assert check(key, "odds", names).endswith("return p / (2 - p)")
    calls = len(key.question("odds").public) + 1  # the check's own, and the first one again
    assert names == before | {"calls": calls} and len(names["seen"]) == calls
    assert np.random.rand() == np.random.RandomState(1).rand(calls + 1)[-1]


def test_code_that_writes_a_file_is_not_rerun(keys, tmp_path):
    log = tmp_path / "log"
    odds = function(
        "odds(p)", f"with open({str(log)!r}, 'a') as f: f.write('x')", "return p / (2 - p)"
    )
    assert "return p" not in check(keys["axioms"], "odds", kernel(keys["axioms"], odds))
    assert log.read_text() == "xxx"


def test_a_value_from_before_its_function_was_mended_is_to_be_rerun(keys):
    key = keys["intervals"]
    posterior, value = key.question("beta_posterior"), key.question("coin_posterior")
    names = kernel(key, posterior.mistakes[0].source, value.solution, posterior.solution)
    said = check(key, value.id, names)
    assert RUN_AGAIN in said and posterior.mistakes[0].hint not in said
