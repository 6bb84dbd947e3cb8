"""Sealed runs: what a submission's process is asked once its own replies are fixed.

Here it may be told the right answers to other questions. So the questions are marked one by one,
and it is only ever told the answers to those that have been marked. What it sends back is only
compared with the key: no text of it reaches anyone, and a line is only a number.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from graders.checks.feedback.messages import Finding
from graders.checks.model.question import Question, by_case, calls_of
from graders.checks.reply import NOT_RUN, Reply
from graders.checks.source.program import Line
from graders.repair.search import mending_edit, runs
from graders.sandbox.session import Session
from graders.sandbox.wire import Stopped


@dataclass(frozen=True)
class SealedRun:
    session: Session
    question: Question
    view: int
    # The earlier answers to replace with right ones. Each has a call that shows the container
    # that the student's own comes in, or "" to hand over the reference's as it is.
    replace: Mapping[str, str] = field(default_factory=dict)
    marked: Collection[str] = ()  # the questions whose answers it may be told

    def replies(self) -> list[Reply]:
        calls = calls_of(self.question.cases)
        try:
            self._rebuild()
            replies = self.session.request(["ask_rebuilt", calls], "reply", len(calls))
        except Stopped:
            replies = []
        return by_case(self.question.cases, replies + [NOT_RUN] * (len(calls) - len(replies)))

    def faulty_line(self, finding: Finding, wrong: Sequence[str]) -> Line | None:
        """The line of the student's own at which one edit makes every case pass.

        `wrong` are all of their wrong answers.
        """
        others = [id for id in wrong if id != self.question.id]
        search = object()  # a count of steps ends it; the time of one call is only a backstop

        def try_edits(numbers: Sequence[int], call: str, first: bool) -> list[Reply]:
            request = ["try_edits", list(numbers), call, first]
            return self.session.request(request, "reply", len(numbers), search)

        try:
            self._rebuild()
            self.session.request(["begin_search", runs(self.question), others], "reply", 0)
            number = mending_edit(self.question, finding, try_edits)
            if number is None or (number == 0 and self.question.is_value):
                return None
            lines = self.session.request(["line_of_edit", number], "line", 1)
        except Stopped:
            return None
        return next((Line(*at) for at in lines if self.session.program.text(Line(*at))), None)

    def _rebuild(self) -> None:
        needed = self.session.key.foundations(set(self.replace))
        solutions = [(each.id, each.solution) for each in needed if each.id in self.marked]
        request = ["rebuild", self.question.id, self.view, solutions, dict(self.replace)]
        self.session.request(request, "reply", 0)
