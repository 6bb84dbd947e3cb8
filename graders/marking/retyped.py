"""Recognises a value that is wrong only because an earlier wrong result was typed into it.

`credible_interval(15, 21)` calls nothing that is wrong, but the 21 is from a wrong posterior. Such
a value is what the solution gives when it is built on the student's own earlier answers.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from graders.checks.feedback.diagnosis import is_that_wrong_value
from graders.checks.model.question import Question, calls_of
from graders.checks.reply import Reply
from graders.checks.source.reading import is_attempt
from graders.checks.values import entries, is_number
from graders.marking.answer import Answer
from graders.sandbox.session import Session
from graders.sandbox.wire import Stopped

Replies = Sequence[Reply]


def built_on_theirs(
    session: Session, answer: Answer, answers: Mapping[str, Answer]
) -> list[Replies]:
    """What the solution gives on all of their earlier answers, and on their values alone.

    The process is told solutions, so no reply that counts may come from it afterwards.
    """
    question, key = answer.question, session.key
    earlier = [answers[id] for id in question.builds_on if id in answers]
    if not (question.is_value and question.kind.one_right_value and earlier):
        return []
    if any(each.finding.blank for each in (answer, *earlier)):
        return []
    if not all(is_attempt(session.program, each.question) for each in earlier):
        return []
    functions = {each.question.id for each in earlier if not each.question.is_value}
    right = [each.solution for each in key.foundations(functions) if not each.is_value]
    calls, found = calls_of(question.cases), []
    with suppress(Stopped):
        for first in dict.fromkeys(["", "\n".join(right) if len(functions) < len(earlier) else ""]):
            request = ["ask_solution", question.id, f"{first}\n{question.solution}", calls]
            found.append(session.request(request, len(calls)))
    return [replies for replies in found if len(replies) == len(calls)]


def is_retyped(question: Question, theirs: Replies, built: Replies) -> bool:
    return not _could_be_a_guess(theirs) and all(
        not ours.failure and is_that_wrong_value(question, reply.value, ours.value, case.expected)
        for case, reply, ours in zip(question.cases, theirs, built, strict=True)
    )


def _could_be_a_guess(replies: Replies) -> bool:
    """A round number such as 0.5 may agree by luck."""
    given = (entry for reply in replies for entry in entries(reply.value))
    return all(is_number(x) and round(x, 1) == x <= 1 for x in given)
