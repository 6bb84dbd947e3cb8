"""Runs a question's test cases, decides which passed as Otter would, and says what failed."""

import doctest
import re
from dataclasses import replace
from textwrap import indent

from graders.checks.reply import Failure, Reply
from graders.checks.source.program import Place
from graders.checks.text import shorten
from graders.sandbox.session import Session
from graders.sandbox.wire import INTERFERED

from .model import OtterCase, OtterQuestion

Faults = list[Failure | None]  # for each test case, what went wrong with it
OUTPUT = "wrong output"  # in a fault, where the name of an exception would be
# NumPy 2 prints np.True_ and np.float64(0.5) where NumPy 1 printed True and 0.5.
NUMPY_SCALAR = re.compile(r"\bnp\.(?:(True|False)_|(?:u?int\d+|float\d+|str_)\(([^()]*)\))")


def run_tests(session: Session, question: OtterQuestion, place: Place) -> Faults:
    session.run_to(place)
    return [_fault(case, session.run_test(case.call)) for case in question.cases]


def score(question: OtterQuestion, faults: Faults) -> float:
    if question.all_or_nothing and any(faults):
        return 0
    pairs = zip(question.cases, faults, strict=True)
    return round(sum(case.points for case, fault in pairs if not fault), 5)


def message(question: OtterQuestion, faults: Faults) -> str:
    """About the first test case that failed, or the first public one if there is one."""
    failed = {number: fault for number, fault in enumerate(faults) if fault}
    number = min(failed, key=lambda number: not question.cases[number].public)
    case, fault = question.cases[number], failed[number]
    which = f"{'Test' if case.public else 'Hidden test'} case {number + 1} of {len(faults)}"
    raised = f"{'Its last line' if case.is_doctest else 'It'} raised {fault.error}: "
    said = {OUTPUT: "", "": "It was stopped: "}.get(fault.error, raised) + fault.message
    return f"{which} failed:\n{fault.where or _block(case.text)}\n{said}\n{case.hint}".strip()


def _fault(case: OtterCase, reply: Reply) -> Failure | None:
    """Its `where` is the test, up to the step that failed."""
    steps = ""
    try:
        for example, seen in zip(case.examples, reply.value, strict=True):
            steps += example.source if case.is_doctest else case.text
            if fault := _example_fault(example, *seen):
                return replace(fault, where=_block(steps))
    except (AttributeError, TypeError, ValueError):  # the student's process may send anything
        return reply.failure or Failure("", INTERFERED)
    return None


def _example_fault(
    example: doctest.Example, printed: str, raised: str, line: str
) -> Failure | None:
    """By the rules of `doctest`, whose examples may expect an exception."""
    flags = sum(flag for flag, is_on in example.options.items() if is_on)
    if not raised:
        printed += "\n" if printed and not printed.endswith("\n") else ""
        both = (_block(text or "(no output)") for text in (example.want, printed))
        gave = Failure(OUTPUT, "Its last line should give:\n{}\nIt gave:\n{}".format(*both))
        return None if _matches(example.want, printed, flags) else gave
    wanted = example.exc_msg or ""
    is_same_type = _type(wanted) == _type(raised) and flags & doctest.IGNORE_EXCEPTION_DETAIL
    if wanted and (is_same_type or _matches(wanted, raised, flags)):
        return None
    said = shorten(raised.partition(": ")[2].strip()) or "(no message)"
    return Failure(shorten(_type(raised), 60), f"{said}\n{_block(line)}".strip())


def _matches(wanted: str, got: str, flags: int) -> bool:
    check = doctest.OutputChecker().check_output
    plain_wanted, plain_got = (NUMPY_SCALAR.sub(r"\1\2", text) for text in (wanted, got))
    return check(wanted, got, flags) or check(plain_wanted, plain_got, flags)


def _type(exception: str) -> str:
    return exception.partition(":")[0].rpartition(".")[2].strip()


def _block(text: str) -> str:
    return indent(shorten(text.strip("\n"), 1500), "    ")
