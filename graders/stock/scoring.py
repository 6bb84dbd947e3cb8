"""Decides which of a question's test cases passed, as Otter would, and says what failed."""

import doctest
import re
from collections.abc import Sequence
from textwrap import indent

from graders.checks.reply import Reply
from graders.checks.text import shorten

from .model import OtterCase, OtterQuestion

# NumPy 2 prints np.True_ and np.float64(0.5) where NumPy 1 printed True and 0.5.
NUMPY_SCALAR = re.compile(r"\bnp\.(?:(True|False)_|(?:u?int\d+|float\d+|str_)\(([^()]*)\))")


def faults_in(question: OtterQuestion, replies: Sequence[Reply]) -> list[str]:
    """For each test case, what went wrong with it, or "" if it passed."""
    return [_fault(case, reply) for case, reply in zip(question.cases, replies, strict=True)]


def score(question: OtterQuestion, faults: Sequence[str]) -> float:
    if question.all_or_nothing and any(faults):
        return 0
    pairs = zip(question.cases, faults, strict=True)
    return round(sum(case.points for case, fault in pairs if not fault), 5)


def message(question: OtterQuestion, faults: Sequence[str]) -> str:
    """About the first test case that failed, or the first public one if there is one."""
    failed = (number for number, fault in enumerate(faults) if fault)
    number = min(failed, key=lambda number: not question.cases[number].public)
    case = question.cases[number]
    which = f"{'Test' if case.public else 'Hidden test'} case {number + 1} of {len(faults)}"
    return f"{which} failed:\n{_block(case.text)}\n{faults[number]}\n{case.hint}".strip()


def _fault(case: OtterCase, reply: Reply) -> str:
    if reply.failure:
        return f"It was stopped: {reply.failure}."
    try:
        pairs = zip(case.examples, reply.value, strict=True)
        return next(filter(None, (_example_fault(example, *seen) for example, seen in pairs)), "")
    except (AttributeError, TypeError, ValueError):  # the student's process may send anything
        return "Its result could not be read."


def _example_fault(example: doctest.Example, printed: str, raised: str, where: str) -> str:
    """By the rules of `doctest`, whose examples may expect an exception."""
    flags = sum(flag for flag, is_on in example.options.items() if is_on)
    if not raised:
        printed += "\n" if printed and not printed.endswith("\n") else ""
        gave = f"Your code gave:\n{_block(printed or '(nothing)')}"
        return "" if _matches(example.want, printed, flags) else gave
    wanted = example.exc_msg or ""
    is_same_type = _type(wanted) == _type(raised) and flags & doctest.IGNORE_EXCEPTION_DETAIL
    if wanted and (is_same_type or _matches(wanted, raised, flags)):
        return ""
    return f"It raised {shorten(raised.strip())}\n{_block(where)}".strip()


def _matches(wanted: str, got: str, flags: int) -> bool:
    check = doctest.OutputChecker().check_output
    plain_wanted, plain_got = (NUMPY_SCALAR.sub(r"\1\2", text) for text in (wanted, got))
    return check(wanted, got, flags) or check(plain_wanted, plain_got, flags)


def _type(exception: str) -> str:
    return exception.partition(":")[0].rpartition(".")[2].strip()


def _block(text: str) -> str:
    return indent(shorten(text.strip("\n"), 1500), "    ")
