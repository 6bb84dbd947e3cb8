"""Each student's grade: what the autograder found, with what a person gave on top."""

from dataclasses import dataclass

from graders.marking.result import Outcome, Result

from .marks import MARKS, TOTAL, Mark, Marks
from .results import Item, Run, Submission
from .sites import Student


@dataclass(frozen=True)
class Line:
    """One student's answer to one question."""

    question: Item
    outcome: Outcome | None
    answer: str  # if it is a written one
    mark: Mark | None
    score: float | None  # None until a person has marked it


@dataclass(frozen=True)
class Grade:
    submission: Submission
    result: Result
    lines: tuple[Line, ...]
    overall: Mark | None
    total: float | None  # None while it is held or has a written answer to mark

    @property
    def student(self) -> Student:
        return self.submission.student

    @property
    def held(self) -> str:
        """The cause, until a person has given a score."""
        return self.result.held if self.total is None else ""

    @property
    def status(self) -> str:
        if self.total is not None:
            return "graded"
        return "held" if self.held else "to mark"

    @property
    def stale(self) -> list[str]:
        marks = {line.question.id: line.mark for line in self.lines} | {TOTAL: self.overall}
        return [
            f"{question} has changed since it was marked (row {mark.row} of {MARKS})"
            for question, mark in marks.items()
            if mark and mark.stale
        ]

    @property
    def flags(self) -> list[str]:
        return [*self.stale, *self.result.flags]


def grades_of(run: Run, marks: Marks) -> list[Grade]:
    return [_grade(run, submission, result, marks) for submission, result in run.graded]


def _grade(run: Run, submission: Submission, result: Result, marks: Marks) -> Grade:
    outcomes = {outcome.id: outcome for outcome in result.outcomes}
    lines = []
    for question in run.questions:
        outcome, answer = outcomes.get(question.id), result.written.get(question.id, "")
        mark = marks.given.get((submission.student, question.id))
        if mark and mark.points is not None:
            score: float | None = mark.points
        elif outcome:
            score = outcome.score
        else:
            score = None if answer or result.held else 0  # a blank answer needs no marking
        lines.append(Line(question, outcome, answer, mark, score))
    overall = marks.given.get((submission.student, TOTAL))
    scores = [line.score for line in lines if line.score is not None]
    total = round(sum(scores), 2) if len(scores) == len(lines) else None
    if overall and overall.points is not None:
        total = overall.points
    return Grade(submission, result, tuple(lines), overall, total)
