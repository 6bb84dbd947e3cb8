"""Ties a mark to the work that it was given to, through the `version` cell of its row.

A mark on code outlasts a regrade of the same files, and also a resubmission that left that answer
and its score alone. So a version has two digests, and the mark holds if either is unchanged.
"""

import re

from graders.marking.result import Result

from .assignment import Item
from .files import digest
from .marks import TOTAL, Mark
from .students import Attempt, Student

# The letter keeps Excel from reading it as a number or a date.
VERSION = re.compile(
    r"v(?P<row>[\da-f]{6})"  # a digest of the student and the subject
    r"-(?P<work>[\da-f]{8})-(?P<answer>[\da-f]{8})"
    r"-(?P<score>\d{1,12})"  # what the autograder gave, in hundredths of a point
)
UNKNOWN = "earlier"  # for a mark that was typed while the work was being replaced


def version_of_answer(student: Student, question: Item, attempt: Attempt, result: Result) -> str:
    work: object = attempt.former_work or attempt.work
    answer, score = work, 0.0
    if outcome := next((each for each in result.outcomes if each.id == question.id), None):
        score = float(outcome.score)
        answer = outcome.digest, score
    elif drawn := result.figures.get(question.id):
        answer = drawn  # the same files may draw other pixels when they are run again
    elif text := result.written.get(question.id):
        work = answer = text  # a person read this, so no other text will do
    points = float(question.points)
    return _version(student, question.id, (work, points), (answer, points), score)


def version_of_total(student: Student, attempt: Attempt, result: Result) -> str:
    work = attempt.former_work or attempt.work
    return _version(student, TOTAL, work, work, result.total)


def version_of_review(student: Student, subject: str, attempt: Attempt, *reasons: str) -> str:
    reviewed = attempt.former_work or attempt.work, reasons
    return _version(student, subject, reviewed, reviewed, 0)


def holds(mark: Mark, version: str, out_of: float | None = None) -> bool:
    """Whether the mark counts for the work that has that version."""
    if out_of is not None and (mark.points or 0) > round(out_of, 2):
        return False  # the question was worth more when it was marked
    then, now = VERSION.fullmatch(mark.version), VERSION.fullmatch(version)
    if not (then and now):
        return not mark.version  # a row that was just typed is about the work that is here now
    if then["row"] != now["row"]:
        return True  # and so is one that was copied from another row, version and all
    if then["work"] != now["work"] and then["answer"] != now["answer"]:
        return False
    # Part credit for a wrong answer must not hold a student down once the key finds it right.
    has_risen = int(now["score"]) > int(then["score"])
    return not (has_risen and mark.points is not None and mark.points < int(now["score"]) / 100)


def _version(student: Student, subject: str, work: object, answer: object, score: float) -> str:
    row = digest(student.id, subject)[:6]
    return f"v{row}-{digest(work)[:8]}-{digest(answer)[:8]}-{round(100 * score)}"
