"""Looks further into a wrong answer, the same way at a student's check and in grading."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from ..model.question import Question
from ..reply import NOT_RUN, Reply
from ..source.program import Program
from ..source.reading import remarks_on_code
from .messages import Finding, Remark

DIFFERS_WHEN_REPEATED = (
    "The same call gives another result the second time. Check whether your function uses "
    "random numbers, or changes a variable that is set outside it."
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
    first, kind, unsteady = replies[0].value, question.kind, False
    if kind.one_right_value and not replies[0].failure and kind.compare(first, first).right:
        again = ask_again()
        unsteady = again != NOT_RUN and not kind.compare(again.value, first).right
    found += [DIFFERS_WHEN_REPEATED] * unsteady
    return replace(finding, unsteady=unsteady).adding(*(Remark("observed", said) for said in found))
