"""Words a verdict as a tutor would: what was called, what came back, what to think about."""

from collections.abc import Sequence
from dataclasses import dataclass

from .compare import DIFFERS, complaint, letter
from .diagnosis import Slip, diagnose
from .open_answers import JUDGES
from .plain import BLANK, Plain, is_table, show
from .question import NOT_RUN, Case, Mistake, Question, Reply

NOT_ANSWERED = "Not answered yet."


@dataclass(frozen=True)
class Finding:
    passed: tuple[bool, ...]  # one for each case that was asked
    message: str = ""  # empty if all passed
    mistake: Mistake | Slip | None = None
    shown: int | None = None  # the case that the message quotes


def examine(question: Question, replies: Sequence[Reply]) -> Finding:
    """Judge the replies to the question's first cases."""
    complaints = [
        complaint(question.kind, reply, case.expected)
        for case, reply in zip(question.cases, replies, strict=False)
    ]
    passed = tuple(not found for found in complaints)
    if all(passed):
        return Finding(passed)
    if is_blank(replies):
        return Finding((False,) * len(replies), NOT_ANSWERED)
    failed = {n: question.cases[n] for n, ok in enumerate(passed) if not ok}
    # The simplest failure: one that ran, that the student can see, with the shortest input.
    shown = min(
        failed, key=lambda n: (replies[n] == NOT_RUN, not failed[n].public, len(failed[n].call))
    )
    lines = [_describe(question, failed[shown], replies[shown])]
    if mistake := diagnose(question, replies):
        return Finding(passed, f"{lines[0]}\n{mistake.hint}", mistake, shown)
    if complaints[shown] != DIFFERS:
        lines.append(complaints[shown])
    elif question.is_value:
        lines.append(form_complaint(question, replies[0]) or "That is not the value asked for.")
    if all(case.edge for case in failed.values()) and NOT_RUN not in replies:
        edges = dict.fromkeys(case.edge for case in failed.values())
        lines.append(f"It is right except where {', and where '.join(edges)}.")
    return Finding(passed, "\n".join(lines), None, shown)


def is_blank(replies: Sequence[Reply]) -> bool:
    """Whether the stub's `...` came back, and nothing more than a stub might give."""
    values = [reply.value for reply in replies if not reply.error]
    return BLANK in values and all(
        v == BLANK or (isinstance(v, dict) and "object" in v) for v in values
    )


def form_complaint(question: Question, reply: Reply) -> str:
    """For concept and written answers, whose content the handout cannot judge."""
    if question.kind.form == "choice" and letter(reply.value) not in question.options:
        return f"Answer with one letter in quotes: {', '.join(map(repr, question.options))}."
    if question.kind.form == "written" and not isinstance(reply.value, str):
        return "Write your answer as text, between the triple quotes."
    return ""


def _describe(question: Question, case: Case, reply: Reply) -> str:
    if reply.error == "stopped":
        return f"{case.call} was stopped: {reply.detail}."
    if reply.error:
        wanted = f"\nIt should raise {case.expected.error}." if case.expected.error else ""
        return f"{case.call} raised {reply.error}: {reply.detail}{wanted}"
    if question.is_value:
        return f"{case.call} is {show(reply.value)}."
    said = f"{case.call} returned {show(reply.value)}"
    if case.expected.error:
        return f"{said}; it should raise {case.expected.error}."
    if question.kind.form in JUDGES or is_table(case.expected.value):
        return f"{said}."
    return (
        f"{said}; expected {show(case.expected.value)}.{_first_difference(question, case, reply)}"
    )


def _first_difference(question: Question, case: Case, reply: Reply) -> str:
    """Long sequences are quoted in part, which may not be the part that differs."""
    got: Plain = reply.value
    expected: Plain = case.expected.value
    if isinstance(got, list) and isinstance(expected, list) and len(got) == len(expected) > 6:
        for position, (theirs, ours) in enumerate(zip(got, expected, strict=True)):
            if complaint(question.kind, Reply(theirs), Reply(ours)):
                return f" At position {position} it has {show(theirs)}, not {show(ours)}."
    return ""
