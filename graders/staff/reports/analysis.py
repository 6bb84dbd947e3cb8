"""What the class as a whole got right and wrong, so that the instructor knows what to reteach."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from statistics import correlation, fmean, median

from msgspec import Struct, field

from ..assignment import Assignment, Item
from ..grades.grade import Grade

BINS = 10
FEWEST_TO_CORRELATE = 5


class Distribution(Struct, frozen=True):
    is_final: bool  # or else of the autograded points, while written answers wait for marks
    points: float
    mean: float
    median: float
    counts: list[int]  # of scores in each tenth of the points; full marks count in the last


class QuestionSummary(Struct):
    """The class's answers to one question, leaving out held work.

    A written answer's mistakes are the saved comments that took points off it.
    """

    question: Item
    scores: list[float] = field(default_factory=list)
    rest: list[float] = field(default_factory=list)  # the scores on the other autograded questions
    unmarked: int = 0
    blank: int = 0
    wrong: dict[str, list[Grade]] = field(default_factory=lambda: defaultdict(list))  # by mistake

    @property
    def mean(self) -> float | None:
        """As a share of the points. Until all are marked, the scores are mostly blanks' zeros."""
        is_marked = self.scores and not self.unmarked and self.question.points > 0
        return fmean(self.scores) / self.question.points if is_marked else None

    @property
    def discrimination(self) -> float | None:
        """Against the score on the others. Against the total, the question would count twice."""
        varies = len(set(self.scores)) > 1 and len(set(self.rest)) > 1
        if self.unmarked or not varies or len(self.scores) < FEWEST_TO_CORRELATE:
            return None
        return correlation(self.scores, self.rest)

    @property
    def mistakes(self) -> list[tuple[str, list[Grade]]]:
        """The commonest first, and last under "" those that no known mistake explains."""
        return sorted(self.wrong.items(), key=lambda pair: (not pair[0], -len(pair[1])))


class CommonMistake(Struct):
    """One mistake, in all the questions where it was made."""

    name: str
    students: set[str] = field(default_factory=set)
    points_lost: float = 0
    questions: dict[Item, list[Grade]] = field(default_factory=lambda: defaultdict(list))


def summarise_questions(assignment: Assignment, grades: Sequence[Grade]) -> list[QuestionSummary]:
    summaries = [QuestionSummary(question) for question in assignment.questions]
    for grade in (grade for grade in grades if not grade.result.held):
        autograded = _autograded(grade)
        for answer, summary in zip(grade.answers, summaries, strict=True):
            if answer.score is None:
                summary.unmarked += 1
            else:
                summary.scores.append(answer.score)
                summary.rest.append(round(autograded - (answer.score if answer.outcome else 0), 2))
            if not answer.outcome:
                summary.blank += not answer.is_written_or_drawn
                for comment in (comment for comment in answer.comments if comment.points < 0):
                    summary.wrong[comment.text].append(grade)
            elif answer.outcome.verdict == "wrong":
                summary.wrong[answer.outcome.mistake].append(grade)
            else:
                summary.blank += answer.outcome.verdict == "not answered"
    return summaries


def rank_mistakes(summaries: Sequence[QuestionSummary]) -> list[CommonMistake]:
    """By how many students made each. Mistakes of one name in several questions are one."""
    found: dict[str, CommonMistake] = {}
    for at, summary in enumerate(summaries):
        for joined, grades in summary.wrong.items():
            names = [joined] if summary.question.written else _mistakes_in(joined)
            answers = (grade.answers[at] for grade in grades)
            # Several saved comments on one written answer share the points that it lost.
            lost = sum(
                (a.question.points - (a.score or 0)) / max(1, len(a.comments) * a.question.written)
                for a in answers
            )
            for name in names:
                mistake = found.setdefault(name, CommonMistake(name))
                mistake.questions[summary.question] += grades
                mistake.students |= {grade.student.id for grade in grades}
                mistake.points_lost += lost / len(names)
    return sorted(found.values(), key=lambda each: (-len(each.students), -each.points_lost))


def distribution(assignment: Assignment, grades: Sequence[Grade]) -> Distribution | None:
    is_final = not any(doubt.cause == "to mark" for grade in grades for doubt in grade.doubts)
    if is_final:
        points, scores = assignment.points, [g.so_far for g in grades if not g.doubts]
    else:
        points = sum(question.points for question in assignment.autograded)
        scores = [_autograded(grade) for grade in grades if not grade.result.held]
    if not (scores and points):
        return None
    bins = Counter(min(math.floor(round(BINS * score / points, 6)), BINS - 1) for score in scores)
    counts = [bins[number] for number in range(BINS)]
    return Distribution(is_final, points, fmean(scores), median(scores), counts)


def _mistakes_in(name: str) -> list[str]:
    """Two mistakes in one answer are named "a, and b". A wrong choice quotes its whole option."""
    return [name] if name.startswith("chose ") else list(filter(None, name.split(", and ")))


def _autograded(grade: Grade) -> float:
    """With any marks that override the autograder."""
    return sum(answer.score or 0 for answer in grade.answers if not answer.question.written)
