"""Made-up students' notebooks, for the demo and the benchmarks. The same seed gives the same."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from random import Random

from graders.authoring.lesson import filled_in
from graders.checks.model.key import Key
from graders.checks.model.question import Question

BLANK_SHARE = 0.2  # of the questions that a student does not get right
Samples = Mapping[str, Sequence[str]]  # answers, under headings such as "estimate wrong"


def read_samples(name: str) -> Samples:
    """From one of the text files beside this module."""
    text, samples = Path(__file__).with_name(name).read_text("utf-8"), defaultdict(list)
    for part in text.split("\n## ")[1:]:
        heading, _, answer = part.partition("\n")
        samples[heading].append(answer.strip())
    return dict(samples)


def made_up_notebook(key: Key, rng: Random) -> str:
    return filled_in(key, made_up_answers(key, rng, {}))


def made_up_answers(key: Key, rng: Random, samples: Samples) -> dict[str, str]:
    """Right answers, mistakes and blanks, from a student of some steady level of skill.

    For a question with no samples, they are the key's own solution and known mistakes.
    """
    skill = rng.betavariate(6, 1.4)
    answers = {question.id: _answer(question, skill, rng, samples) for question in key.questions}
    return {id: source for id, source in answers.items() if source}


def right_answers(key: Key) -> dict[str, str]:
    return {question.id: question.solution for question in key.questions}


def _answer(question: Question, skill: float, rng: Random, samples: Samples) -> str:
    if question.kind.marked_by_hand:
        return question.solution if rng.random() > BLANK_SHARE * (1 - skill) else ""
    # A question with more ways to go wrong is harder, and its first mistakes are the commonest.
    if rng.random() < skill ** (max(1, len(question.mistakes)) / 3):
        right = samples.get(f"{question.id} right")
        return rng.choice(right) if right else question.solution
    wrong = samples.get(f"{question.id} wrong") or [each.source for each in question.mistakes]
    if not wrong or rng.random() < BLANK_SHARE:
        return ""
    return rng.choices(wrong, [1 / rank for rank in range(1, len(wrong) + 1)])[0]
