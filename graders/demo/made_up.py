"""Made-up students' notebooks, for the demo and the benchmarks. The same seed gives the same."""

import ast
import re
from random import Random

from graders.authoring.lesson import filled_in
from graders.checks.model.key import Key
from graders.checks.model.question import Question

BLANK_SHARE = 0.2  # of the questions that a student does not get right


def made_up_notebook(key: Key, rng: Random) -> str:
    """Right answers, known mistakes and blanks, from a student of some steady level of skill."""
    skill = rng.betavariate(6, 1.4)
    answers = {question.id: _answer(question, skill, rng) for question in key.questions}
    return filled_in(key, {id: source for id, source in answers.items() if source})


def right_answers(key: Key) -> dict[str, str]:
    return {question.id: question.solution for question in key.questions}


def _answer(question: Question, skill: float, rng: Random) -> str:
    if question.kind.marked_by_hand:
        return _part_of_the_model(question, rng) if rng.random() > BLANK_SHARE * (1 - skill) else ""
    # A question with more ways to go wrong is harder, and its first mistakes are the commonest.
    if rng.random() < skill ** (max(1, len(question.mistakes)) / 3):
        return question.solution
    if not question.mistakes or rng.random() < BLANK_SHARE:
        return ""
    weights = [1 / rank for rank in range(1, len(question.mistakes) + 1)]
    return rng.choices(question.mistakes, weights)[0].source


def _part_of_the_model(question: Question, rng: Random) -> str:
    if not question.is_value:  # a figure, which is drawn or not
        return question.solution
    nodes = ast.walk(ast.parse(question.solution))
    model = next(str(node.value) for node in nodes if isinstance(node, ast.Constant))
    sentences = re.split(r"(?<=\.)\s", model.strip())
    return f"{question.id} = {' '.join(sentences[: rng.randint(1, len(sentences))])!r}"
