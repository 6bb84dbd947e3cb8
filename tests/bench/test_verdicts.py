"""The benchmark can find a false accept: with its cases taken away, a question has many."""

from dataclasses import replace

from tests.bench.verdicts import mutants_marked


def test_weak_cases_are_exposed(engine, keys):
    key = keys["axioms"]
    strong = key.question("standard_error")
    edges = tuple(case for case in strong.cases if case.expected == 0)
    weak = replace(strong, cases=edges, mistakes=(), derived=())
    assert mutants_marked(engine, key, strong)[1] == []
    assert mutants_marked(engine, replace(key, questions=(weak,)), weak)[1]
