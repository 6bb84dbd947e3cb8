"""Measures both error rates through the real engine: `python -m tests.bench.verdicts`."""

import os
import sys
import warnings

from graders.authoring import catalog, solutions
from graders.authoring.audit import after_solution, alternatives
from graders.intake.files import upload_of
from graders.intake.work import defines
from graders.marking.engine import Engine
from graders.settings import Settings
from tests.bench.mutants import mutants
from tests.bench.sweep import sweep
from tests.notebooks import outcome


def graded(engine, key, sources):
    notebooks = ([upload_of("hw.ipynb", after_solution(key, source))] for source in sources)
    return list(engine.grade_all(key, notebooks, os.cpu_count()))


def false_rejects(engine, key, computed):
    scripts = [path.read_text(encoding="utf-8") for path in alternatives(key)]
    tried, rejected = [], []
    for script, result in zip(scripts, graded(engine, key, scripts), strict=True):
        assert not result.held and not result.notes, result  # or the reference's answer would count
        written = [question.id for question in computed if question.id in defines(script)]
        tried += written
        rejected += [id for id in written if outcome(result, id).verdict != "right"]
    assert all(tried.count(question.id) >= 3 for question in computed)
    return len(tried), rejected


def false_accepts(engine, key, question):
    """The number of mutants, the number given full marks, and those of them that are wrong."""
    sources = mutants(question.solution)
    # Without this, a mutant that fails to define its answer would leave the right one standing.
    renamed = [
        f"{question.id} = {'lambda *_: ...' if not question.is_value else '...'}\n{s}"
        for s in sources
    ]
    results = graded(engine, key, renamed)
    survivors = [
        source
        for source, result in zip(sources, results, strict=True)
        if not result.held and outcome(result, question.id).score == question.points
    ]
    return len(sources), len(survivors), list(told_apart(key, question, survivors))


def told_apart(key, question, sources):
    """The sources that a dense sweep of inputs shows to be wrong, each with an input."""
    id, calls = question.id, sweep(key, question) if sources else []

    def replies(source):
        return solutions.replies(key, id, solutions.define(key, id, source), calls)

    expected = replies(question.against or question.solution)
    for source in sources:
        for call, got, right in zip(calls, replies(source), expected, strict=True):
            if not question.kind.compare(got.value, right.value).right:
                yield f"{call} tells this from the reference:\n{source}"
                break


def main():
    warnings.simplefilter("ignore")
    errors = []
    print(
        "| Assignment | Right answers | Rejected | Mutants | Given full marks | Of those, wrong |"
    )
    print("|---" * 6 + "|")
    with Engine(Settings().limits) as engine:
        for name in catalog.names():
            key = catalog.key_for(name, Settings())
            computed = [question for question in key.autograded if not question.options]
            tried, rejected = false_rejects(engine, key, computed)
            made, survived, wrong = zip(
                *(false_accepts(engine, key, q) for q in computed), strict=True
            )
            accepted = [each for found in wrong for each in found]
            row = [name, tried, len(rejected), sum(made), sum(survived), len(accepted)]
            print("|", " | ".join(map(str, row)), "|", flush=True)
            errors += rejected + accepted
    sys.exit("\n\n".join(errors) or 0)


if __name__ == "__main__":
    main()
