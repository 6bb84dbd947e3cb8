"""Decides whether a TA should look at a submission before its grade goes out.

A TA looks wherever points were lost and the student may have seen another result on their own
screen. Saved output is used only for that. It can be forged, so it never earns points.
"""

import builtins
import re
import sys
from collections import defaultdict
from collections.abc import Mapping, Sequence

from graders.checks.model.key import Key
from graders.checks.model.question import Question
from graders.checks.reply import BLANK, Failure, Reply
from graders.checks.text import listed, shorten
from graders.intake.work import Work
from graders.intake.written import read_prose
from graders.marking.result import Outcome
from graders.sandbox.failures import Failed, Failures

Replies = Mapping[str, Sequence[Reply]]

MAX_NOTES = 20
MAX_WRITTEN = 20_000  # characters
SYNTAX_ERRORS = {"SyntaxError", "IndentationError", "TabError"}
GONE_FROM_LIBRARY = re.compile(r"module '[\w.]+' has no attribute( '\w+')?|\S* ?was removed in")


def written_answers(key: Key, work: Work, replies: Replies) -> tuple[dict[str, str], str]:
    """Each written answer, and the student's text that belongs to no question.

    An answer is "", and so scores 0 without a person, only if it cannot be anywhere else.
    """
    values = {q.id: replies[q.id][0].value for q in key.written if q.is_value}
    prose = read_prose(key, work, values)
    spare = prose.spare()
    found = [f"This text is somewhere else in the notebook:\n\n{spare}"] if spare else []
    found += [f"This file was also submitted: {path}" for path in work.documents]
    elsewhere = "\n\n".join(["No answer is written under this question.", *found]) if found else ""
    answers = {id: shorten(prose.answer(id) or elsewhere, MAX_WRITTEN) for id in values}
    return answers, shorten(prose.answer(""), MAX_WRITTEN)


def review(
    key: Key, work: Work, failures: Failures, replies: Replies, outcomes: Sequence[Outcome]
) -> tuple[tuple[str, ...], list[str]]:
    """Notes for the student, and flags for the TA."""
    lost: dict[str, list[str]] = defaultdict(list)  # the questions, by cause
    for outcome in outcomes:
        question = key.question(outcome.id)
        if outcome.score < question.points and (
            cause := _doubt(question, work, failures, replies[question.id])
        ):
            lost[cause].append(f"Question {question.number} ({question.id})")
    flags = [f"{_some(labels)} lost points. {cause}" for cause, labels in lost.items()]
    notes = tuple(failed.describe() for failed in failures.all[:MAX_NOTES])
    return notes, [*work.flags, *flags]


def _doubt(question: Question, work: Work, failures: Failures, replies: Sequence[Reply]) -> str:
    """Why the loss may not be the student's doing, if there is a reason to think so."""
    if failures.in_text_cell(question.id):
        return "The answer is in a Markdown or raw cell, not a code cell, so it was never run"
    behind = failures.behind(question.id)
    for failed in behind:
        if cause := _doubt_of_statement(failed, work):
            return cause
    seen = replies if question.is_value else replies[: len(question.public)]
    for number, reply in enumerate(replies):
        if reply.failure and (lack := lack_in(reply.failure, work)):
            # What the student's process says of a hidden case could quote that case.
            quotable = number < len(seen) or reply.failure.stopped
            return f"The answer {lack} ({_brief(reply.failure) if quotable else reply.error})"
    if _passed_on_screen(question, work, seen):
        raised = [*(failed.failure for failed in behind), *(reply.failure for reply in seen)]
        cause = next((_brief(failure) for failure in raised if failure), "")
        why = cause or _got(seen)
        return f"The student's own check accepted the answer, but grading did not ({why})"
    return ""


def _doubt_of_statement(failed: Failed, work: Work) -> str:
    cell, said = failed.where, _brief(failed.failure)
    if lack := lack_in(failed.failure, work):
        return f"{cell} {lack} ({said})"
    if failed.needs_later:
        return f"{cell} needs {failed.needs_later}, which is only defined further down the notebook"
    saved, ours = work.notebook[failed.cell - 1], sys.version_info[:2]
    if failed.failure.error in SYNTAX_ERRORS and failed.failure.error not in saved.output:
        theirs = tuple(map(int, re.findall(r"\d+", work.saved.python)[:2]))
        if theirs > ours:
            return f"{cell} may need a newer Python than grading's {ours[0]}.{ours[1]} ({said})"
    return f"{cell} ran for the student, but failed in grading ({said})" if saved.ran else ""


def lack_in(failure: Failure, work: Work) -> str:
    """For a failure that the student's own machine may not have given."""
    error = getattr(builtins, failure.error, None)
    kinds = error.__mro__ if isinstance(error, type) else ()
    if failure.stopped or failure.error == "TooMuchOutput" or MemoryError in kinds:
        return "was stopped, or went over a limit of grading"
    # A name that their own library lacked too, such as `np.squareroot`, is only a slip.
    gone = GONE_FROM_LIBRARY.search(failure.message)
    if ImportError in kinds:
        return "imports something that is not in the submission or in a library that grading has"
    if gone and not any(gone[0] in cell.output for cell in work.notebook):
        return "uses a name that is not in grading's version of the library"
    if OSError in kinds or EOFError in kinds:
        return "needs a file, the internet or typed input, which grading does not have"
    return ""


def _passed_on_screen(question: Question, work: Work, seen: Sequence[Reply]) -> bool:
    """Whether a check accepted an answer that fails the same check in grading."""
    if question.id not in work.saved.accepted or not seen:
        return False
    if question.public:
        return not all(found.right for found in map(question.compare, question.cases, seen))
    value = seen[0].value  # with no public case, a check sees only the form of the answer
    return bool(seen[0].failure or value == BLANK.value or question.kind.form_complaint(value))


def _got(seen: Sequence[Reply]) -> str:
    blank = any(reply.value == BLANK.value for reply in seen)
    if blank:
        return "the answer is never defined in the submitted notebook"
    return "the answer has another value when the notebook runs from the top"


def _brief(failure: Failure) -> str:
    said = failure.message if failure.stopped else f"{failure.error}: {failure.message}"
    return " ".join(shorten(said, 110).split())


def _some(labels: Sequence[str]) -> str:
    return listed(labels if len(labels) <= 3 else [*labels[:2], f"{len(labels) - 2} more"])
