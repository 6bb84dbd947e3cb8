"""Keeps solutions out of feedback.

In the second run, a student's process knows the solutions of earlier questions. So its replies are
quoted with their numbers, but with no text that the student or the question did not have already.
"""

import builtins
import re
from dataclasses import dataclass, replace
from functools import cached_property

from graders.checks.reply import Failure, Reply
from graders.checks.source.program import WORD, Program
from graders.checks.values import CLASSES, Plain
from graders.marking.answer import Answer

HIDDEN = "(not shown)"
PLACE = re.compile(r"line \d+")
USUAL = "name is not defined function method builtin_function_or_method"


@dataclass(frozen=True)
class Quoting:
    answer: Answer
    program: Program

    def safe(self, reply: Reply) -> Reply:
        if not (failure := reply.failure):
            return replace(reply, value=self._value(reply.value))
        if failure.stopped:
            return reply
        error = failure.error if hasattr(builtins, failure.error) else "Exception"
        place, _, line = failure.where.partition(": ")
        where = failure.where if PLACE.fullmatch(place) and self._text(line) == line else ""
        return Reply(failure=Failure(error, self._text(failure.message, ""), where))

    @cached_property
    def _known(self) -> str:
        failures = [str(reply.failure) for reply in self.answer.replies if reply.failure]
        values = [reply.value for reply in self.answer.replies], self.answer.question.cases
        return " ".join([USUAL, *failures, repr(values), *self.program.sources.values()])

    def _text(self, text: str, otherwise: str = HIDDEN) -> str:
        is_known = len(text) < 60 and all(word in self._known for word in WORD.findall(text))
        return text if is_known or text in self._known else otherwise

    def _value(self, value: Plain) -> Plain:
        if isinstance(value, list):
            return type(value)(map(self._value, value))
        if isinstance(value, CLASSES):
            return replace(value, **{name: self._value(x) for name, x in vars(value).items()})
        return self._text(value) if isinstance(value, str) else value
