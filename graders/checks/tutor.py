"""Looks further into a wrong answer, the same way at a student's check and in grading."""

from collections.abc import Callable, Sequence

from .messages import Finding, Remark
from .program import Program
from .question import Question
from .reading import remarks_on_code
from .reply import Reply

DIFFERS_WHEN_REPEATED = (
    "The same call gives another result the second time. Does it keep something from one call to "
    "the next, or draw at random?"
)


def with_observations(
    question: Question,
    finding: Finding,
    replies: Sequence[Reply],
    program: Program,
    data: Sequence[str],
    ask_again: Callable[[], Reply],
) -> Finding:
    """Adds what the code shows, and what asking the first case again does.

    `data` are the lesson's own variables.
    """
    if finding.blank or finding.mistake or question.is_value:
        return finding
    found = list(remarks_on_code(program, question.id, data))
    first = replies[0]
    if question.kind.one_right_value and not any(reply.failure for reply in replies):
        again = ask_again()
        comparable = question.kind.compare(first.value, first.value).right
        if comparable and (
            again.failure or not question.kind.compare(again.value, first.value).right
        ):
            found.append(DIFFERS_WHEN_REPEATED)
    return finding.adding(*(Remark("observed", said) for said in found))
