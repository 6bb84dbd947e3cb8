"""What the class as a whole got right and wrong, so that the instructor knows what to reteach."""

import math
from collections import Counter
from dataclasses import dataclass
from statistics import correlation, fmean, median

from .grades import Grade
from .results import Item, Run

BINS = 10
FEWEST_TO_CORRELATE = 5


@dataclass(frozen=True)
class Distribution:
    is_final: bool  # or else of the autograded points, while written answers wait for marks
    points: float
    mean: float
    median: float
    counts: list[int]  # of scores in each tenth of the points; full marks count in the last


@dataclass(frozen=True)
class Analysis:
    question: Item
    mean: float | None  # as a share of the points
    discrimination: float | None
    mistakes: list[tuple[str, int]]  # the commonest first
    unnamed: int  # wrong answers that no known mistake explains
    blank: int


def distribution(run: Run, grades: list[Grade]) -> Distribution | None:
    is_final = all(grade.status != "to mark" for grade in grades)
    if is_final:
        points, scores = run.points, [g.total for g in grades if g.total is not None]
    else:
        points = sum(question.points for question in run.autograded)
        scores = [_autograded(grade) for grade in grades if not grade.result.held]
    if not (scores and points):
        return None
    bins = Counter(min(math.floor(round(BINS * s / points, 6)), BINS - 1) for s in scores)
    counts = [bins[number] for number in range(BINS)]
    return Distribution(is_final, points, fmean(scores), median(scores), counts)


def analyse(run: Run, grades: list[Grade]) -> list[Analysis]:
    graded = [(grade, _autograded(grade)) for grade in grades if not grade.result.held]
    analyses = []
    for at, question in enumerate(run.questions):
        lines = [(grade.lines[at], total) for grade, total in graded]
        pairs = [
            (line.score, round(total - (0 if question.written else line.score), 2))
            for line, total in lines
            if line.score is not None
        ]
        scores = [score for score, _ in pairs]
        # Until every answer is marked, the scores are mostly the zeros of the blank ones.
        is_marked = bool(pairs) and len(pairs) == len(lines) and question.points > 0
        outcomes = [line.outcome for line, _ in lines if line.outcome]
        mistakes = Counter(outcome.mistake for outcome in outcomes if outcome.verdict == "wrong")
        unnamed = mistakes.pop("", 0)
        blank = sum(outcome.verdict == "not answered" for outcome in outcomes)
        blank += sum(question.written and not line.answer for line, _ in lines)
        mean = fmean(scores) / question.points if is_marked else None
        discrimination = _correlation(pairs) if is_marked else None
        analyses.append(
            Analysis(question, mean, discrimination, mistakes.most_common(), unnamed, blank)
        )
    return analyses


def _autograded(grade: Grade) -> float:
    return sum(line.score or 0 for line in grade.lines if not line.question.written)


def _correlation(pairs: list[tuple[float, float]]) -> float | None:
    """Of a question's score with the score on the others; with the total, it would count twice."""
    own, rest = zip(*pairs, strict=True)
    if len(pairs) < FEWEST_TO_CORRELATE or len(set(own)) == 1 or len(set(rest)) == 1:
        return None
    return correlation(own, rest)
