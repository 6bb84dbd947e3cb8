"""The benchmark can find a false accept: with its cases taken away, a question has many."""

from dataclasses import replace

from tests.bench.verdicts import false_accepts
from tests.notebooks import question


def test_weak_cases_are_exposed(engine, keys):
    key = keys["axioms"]
    strong = question(key, "standard_error")
    edges = tuple(case for case in strong.cases if case.expected.value == 0)
    weak = replace(strong, cases=edges, mistakes=())
    assert false_accepts(engine, key, strong)[2] == []
    assert false_accepts(engine, replace(key, questions=(weak,)), weak)[2]
