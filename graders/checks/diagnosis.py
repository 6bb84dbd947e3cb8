"""Names the mistake behind a wrong answer, but only one that explains every reply."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from .compare import complaint, parameters
from .kinds import EXACT, Kind, Tolerance
from .open_answers import JUDGES
from .plain import Plain, is_number, is_table
from .question import Mistake, Question, Reply


@dataclass(frozen=True)
class Slip:
    """A mistake that any number can suffer."""

    name: str
    hint: str
    change: Callable[[Plain], Plain]
    tolerance: Tolerance | None = None  # for recognising it, where the question's will not do


def _each_number(change: Callable[[float], float], value: Plain) -> Plain:
    if isinstance(value, list):
        return [_each_number(change, item) for item in value]
    if is_table(value):
        columns = {name: _each_number(change, cells) for name, cells in value["columns"].items()}
        return {**value, "columns": columns}
    return change(value) if is_number(value) else value


SLIPS = (
    Slip(
        "percentage",
        "That is 100 times too large. Give a proportion, not a percentage.",
        partial(_each_number, lambda x: 100 * x),
        Tolerance(absolute=1e-2),
    ),
    Slip(
        "complement",
        "That is one minus the answer. Which event does the question ask about?",
        partial(_each_number, lambda x: 1 - x),
    ),
    Slip(
        "sign",
        "The size is right and the sign is not. Check which way round you subtract.",
        partial(_each_number, lambda x: -x),
    ),
    Slip(
        "order reversed",
        "The values are right but in the opposite order to the one asked for.",
        lambda value: value[::-1] if isinstance(value, list) else value,
    ),
    *(
        Slip(
            "too few decimals",
            "That is the answer, rounded too far. Leave out the rounding.",
            partial(_each_number, partial(round, ndigits=digits)),
            EXACT,
        )
        for digits in range(2, 9)
    ),
)
PRINTED = Mistake("printed, not returned", "", "It prints, but returns nothing. Use `return`.")
NO_RETURN = Mistake("nothing returned", "", "None is what a function gives without a `return`.")


def diagnose(question: Question, replies: Sequence[Reply]) -> Mistake | Slip | None:
    """`replies` are to the first cases, and not all right. The question's own mistakes win."""
    if not question.is_value and all(r.value is None and not r.error for r in replies):
        return PRINTED if replies[0].printed else NO_RETURN
    for mistake in question.mistakes:
        if _makes(question, mistake, replies):
            return mistake
    if question.kind.form in (*JUDGES, "choice"):
        return None
    for slip in SLIPS:
        kind = Kind(question.kind.form, slip.tolerance) if slip.tolerance else question.kind
        slipped = (
            replace(case.expected, value=slip.change(parameters(case.expected.value)))
            for case in question.cases
        )
        if not any(map(partial(complaint, kind), replies, slipped)):
            return slip
    return None


def _makes(question: Question, mistake: Mistake, replies: Sequence[Reply]) -> bool:
    theirs = map(partial(symptom, question), range(len(replies)), replies)
    kind = Kind() if question.kind.form in JUDGES else question.kind
    return not any(map(partial(complaint, kind), theirs, mistake.replies))


def symptom(question: Question, number: int, reply: Reply) -> Reply:
    """What identifies a reply: its value or, where many are right, what is wrong with it."""
    if reply.error or question.kind.form not in JUDGES:
        return Reply(reply.value, reply.error)
    return Reply(complaint(question.kind, reply, question.cases[number].expected))
