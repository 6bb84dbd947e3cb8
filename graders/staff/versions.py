"""Ties a mark to the work that it was given to, through the `version` cell of its row.

A version has three parts: whose answer to which question it is; then two digests, either of which
shows that the work is still the same. So a mark on code outlasts a regrade of the same files, and
also a resubmission that left that answer and its score alone.
"""

import re

from graders.marking.result import Result

from .assignment import Item
from .files import digest
from .students import Attempt, Student

# The letter keeps Excel from reading 12e34567 as a number.
VERSION = re.compile(r"v([\da-f]{6})-([\da-f]{8})-([\da-f]{8})")
UNKNOWN = "earlier"  # for a mark that was typed while the work was being replaced


def version_of_answer(student: Student, question: Item, attempt: Attempt, result: Result) -> str:
    work: object = attempt.former_work or attempt.work
    answer = work
    if outcome := next((each for each in result.outcomes if each.id == question.id), None):
        answer = outcome.digest, float(outcome.score)
    elif drawn := result.figures.get(question.id):
        answer = drawn  # the same files may draw other pixels when they are run again
    elif text := result.written.get(question.id):
        work = answer = text  # a person read this, so no other text will do
    points = float(question.points)
    return _version(student, question.id, (work, points), (answer, points))


def version_of_work(student: Student, subject: str, attempt: Attempt, *about: str) -> str:
    """For a total, or a review of the reasons `about`."""
    whole = attempt.former_work or attempt.work, about
    return _version(student, subject, whole, whole)


def is_untied(stated: str, current: str) -> bool:
    """Whether a row names no work: it is new, or was copied from another row with its version."""
    match = VERSION.fullmatch(stated)
    return not stated or bool(match and not current.startswith(f"v{match[1]}"))


def is_current(stated: str, current: str) -> bool:
    """A row that names no work is taken to be about the work that the folder holds now."""
    old, new = stated.split("-"), current.split("-")
    is_same = len(old) == len(new) and (old[1] == new[1] or old[2] == new[2])
    return is_same or is_untied(stated, current)


def _version(student: Student, subject: str, work: object, answer: object) -> str:
    return f"v{digest(student.id, subject)[:6]}-{digest(work)[:8]}-{digest(answer)[:8]}"
