"""Measures both error rates through the real engine: `python -m tests.bench.verdicts`."""

import os
import sys
import warnings
from statistics import fmean

from graders.authoring import catalog
from graders.authoring.audit import after_solution
from graders.authoring.catalog import alternatives
from graders.intake.files import upload_of
from graders.intake.work import defines
from graders.marking.engine import Engine
from graders.settings import Settings
from tests.bench import oracle
from tests.bench.mutants import mutants
from tests.bench.sweep import sweep
from tests.notebooks import outcome


def graded(engine, key, sources):
    notebooks = ([upload_of("hw.ipynb", after_solution(key, source))] for source in sources)
    return list(engine.grade_all(key, notebooks, os.cpu_count()))


def false_rejects(engine, key, computed):
    scripts = list(alternatives(key.name).values())
    tried, rejected = [], []
    for script, result in zip(scripts, graded(engine, key, scripts), strict=True):
        assert not result.held and not result.notes, result  # or the reference's answer would count
        written = [question.id for question in computed if question.id in defines(script)]
        tried += written
        rejected += [id for id in written if outcome(result, id).verdict != "right"]
    assert all(tried.count(question.id) >= 3 for question in computed)
    return len(tried), rejected


def mutants_marked(engine, key, question):
    """The share that each mutant earned, and those given full marks that are in fact wrong."""
    sources = mutants(question.solution)
    # Without this, a mutant that fails to define its answer would leave the right one standing.
    blank = f"{question.id} = {'...' if question.is_value else 'lambda *_: ...'}"
    results = graded(engine, key, [f"{blank}\n{source}" for source in sources])
    assert not any(result.held for result in results), [result.traceback for result in results]
    shares = [outcome(result, question.id).score / question.points for result in results]
    survivors = [source for source, share in zip(sources, shares, strict=True) if share == 1]
    return shares, list(told_apart(key, question, survivors))


def told_apart(key, question, sources):
    """The sources that a dense sweep of inputs shows to be wrong, each with an input."""
    calls = sweep(key, question) if sources else []
    for source in sources:
        if call := oracle.counterexample(key, question, source, calls):
            yield f"{call} tells this from the reference:\n{source}"


def main():
    warnings.simplefilter("ignore")
    errors = []
    print(
        "| Assignment | Right answers | Refused | Mutants | Rejected | Their mean share | "
        "Given zero | Given full marks | Of those, wrong |"
    )
    print("|---" * 9 + "|")
    with Engine(Settings().limits) as engine:
        for name in catalog.names():
            key = catalog.key_for(name, Settings())
            computed = [question for question in key.autograded if not question.options]
            tried, refused = false_rejects(engine, key, computed)
            found = [mutants_marked(engine, key, question) for question in computed]
            shares = [share for some, _ in found for share in some]
            accepted = [each for _, some in found for each in some]
            rejected = [share for share in shares if share < 1]
            row = [name, tried, len(refused), len(shares), len(rejected), f"{fmean(rejected):.2f}"]
            row += [rejected.count(0), shares.count(1), len(accepted)]
            print("|", " | ".join(map(str, row)), "|", flush=True)
            errors += refused + accepted
    sys.exit("\n\n".join(errors) or 0)


if __name__ == "__main__":
    main()
