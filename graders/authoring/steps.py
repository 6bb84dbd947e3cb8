"""Adds to a key the values that right code passes through, so that right steps can earn credit."""

from collections.abc import Iterable
from dataclasses import replace

from graders.authoring import solutions
from graders.checks.model.key import Key
from graders.checks.model.question import Question
from graders.checks.source.program import Program
from graders.repair.steps import Step, calls_for_steps, informative
from graders.repair.workbench import Workbench


def with_steps(key: Key, alternatives: Iterable[str]) -> Key:
    """From the solutions, and from those other right answers. Starter code's steps are left out."""
    others = [Program({1: code}, key.names) for code in alternatives]

    def steps_of(question: Question) -> Question:
        if not question.kind.one_right_value or not calls_for_steps(question):
            return question
        starter = next(cell.source for cell in key.cells if cell.answers == question.id)
        own, supplied = (Program({1: code}, key.names) for code in (question.solution, starter))
        given = {totals for _, totals in _steps(key, question, supplied)}
        found = {step for each in (own, *others) for step in _steps(key, question, each)}
        steps = [[name, list(totals)] for name, totals in sorted(found) if totals not in given]
        return replace(question, steps=tuple(steps))

    return replace(key, questions=tuple(map(steps_of, key.questions)))


def _steps(key: Key, question: Question, code: Program) -> list[tuple[str, tuple[float, ...]]]:
    """Recorded as a student's are, with the same limit on the work that is done."""
    workbench = Workbench(key.setup, solutions.given(key))
    with solutions.as_in_the_handout(key):
        workbench.start(question.id, code, solutions.solved(key))
        steps: list[Step] = next(workbench.steps(calls_for_steps(question))).value
    return [
        (step.name, tuple(float(f"{x:.7g}") for x in step.totals)) for step in informative(steps)
    ]
