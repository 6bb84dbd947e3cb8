"""Looks into a wrong answer: gets it running, finds its right steps, and seeks the faulty line."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

from ..checks.feedback.messages import Finding, examine
from ..checks.model.question import Question, by_case, calls_of
from ..checks.reply import NOT_RUN, Failure, Reply
from ..checks.source.program import Place, Program, variables
from ..checks.source.reading import is_attempt
from .habits import Fix, fixes
from .search import Request, Scope, search
from .steps import RightSteps, calls_for_steps, right_steps

NUMBER = re.compile(r"(?<![\w.])\d+(?:\.\d+)?")
MOST_FIXES = 6  # one after another
MOST_TRIED = 10  # ways to make each of them
DELETE, MOVE = "# Delete this line.", "# Change this line's indentation, or move it."
MOVE_INSIDE = "# Move this line inside your function, so that each call starts again."
STALE = Fix(Place(0), "")  # the edit of a named value whose code is right, if it is run again


@dataclass(frozen=True)
class Investigation:
    replies: Sequence[Reply]  # once the `fixes` are made
    finding: Finding
    fixes: tuple[Fix, ...] = ()  # that it took to get the code running
    edit: Fix | None = None  # one further change that makes every case pass
    shared_edit: Fix | None = None  # one that does so in code which other wrong answers use too
    steps: RightSteps = field(default_factory=RightSteps)
    cells: Mapping[int, str] = field(default_factory=dict)  # the text of those that were fixed

    @property
    def changes(self) -> list[Fix]:
        return [*self.fixes, *filter(None, [self.edit])]

    @property
    def is_solved(self) -> bool:
        return self.finding.right or self.edit is not None


@dataclass(frozen=True)
class Investigator:
    question: Question
    program: Program
    request: Request
    # Makes a reply safe to quote. The code may know the solutions of other answers.
    quotable: Callable[[Reply], Reply] = lambda reply: reply

    def ask(self, cases: int, with_fix_of: str = "") -> Investigation:
        """What the code on the workbench gives on the first cases."""
        asked = self.question.cases[:cases]
        calls = calls_of(asked)
        got = [*self.request("ask", calls, with_fix_of), *[NOT_RUN] * len(calls)]
        replies = [self.quotable(reply) for reply in by_case(asked, got)]
        return Investigation(replies, examine(self.question, replies))

    def running(self, found: Investigation, is_hidden: bool = False) -> Investigation:
        """With its syntax errors, missing names and habits from R put right, one by one.

        A hidden value gets one try at each, and only while it has no value, so nothing is guessed.
        """
        failure, tries, is_changed = None, 1 if is_hidden else MOST_TRIED, False
        if found.finding.blank and self.program.definitions(self.question.id):
            failure = _crash(self.question, self.ask(1).replies)  # why it was never defined
        for _ in range(MOST_FIXES):
            failure = _crash(self.question, found.replies) or failure
            if found.finding.right or (is_hidden and not failure and not found.finding.blank):
                break
            program = self.program.with_cells(found.cells)
            best = found
            possible = fixes(program, self.question.id, failure, found.finding.blank)
            for fix in islice(possible, tries):
                cells, is_changed = {**found.cells, **fix.cells}, True
                self.request("rebuild", list(cells.items()))
                trial = self.ask(len(found.replies))
                trial = replace(trial, fixes=(*found.fixes, fix), cells=cells)
                if self._is_progress(trial, best, is_first=best is found, failure=failure):
                    best = trial
                if best.finding.right:
                    break
            if best is found:
                break
            found, failure = best, None
        if is_changed:
            self.request("rebuild", list(found.cells.items()))
        return found

    def searched(
        self, found: Investigation, also_wrong: Collection[str] = (), crash_edits: int = 1
    ) -> Investigation:
        """With the edit that makes it right, or else with one that stops it from crashing.

        Code that it shares with an answer in `also_wrong` is searched by itself, and first.
        """
        question, calls = self.question, calls_for_steps(self.question)
        for reported in self.request("steps", calls) if calls and question.steps else ():
            found = replace(found, steps=right_steps(question, reported.value))
        program = self.program.with_cells(found.cells)
        own = [each.start for each in reversed(program.own(question.id))]
        theirs = {each.start for id in also_wrong if own[1:] for each in program.own(id)}
        if shared := [place for place in own if place in theirs]:
            given = map(float, NUMBER.findall(question.solution) if question.is_value else ())
            scope = Scope(shared, found.steps.spans, True, [x if x % 1 else int(x) for x in given])
            if number := search(question, found.finding, self.request, scope, True).passing:
                found = replace(found, shared_edit=self._keep(number))
                self.request("rebuild", list(found.cells.items()))
        # With one value to match, to change the numbers in its own code would be to guess.
        scope = Scope([x for x in own if x not in shared], found.steps.spans, not question.is_value)
        in_full = found.shared_edit is not None  # so that a right helper is not blamed in haste
        passing, running = search(question, found.finding, self.request, scope, in_full)
        if passing is not None:
            is_stale = passing == 0 and question.is_value
            return replace(found, edit=STALE if is_stale else self._keep(passing))
        if found.shared_edit:
            return replace(found, edit=found.shared_edit)
        asked = zip(question.cases, found.replies, strict=False)
        crashes = all(reply.failure for case, reply in asked if not case.refused)
        if crash_edits and crashes and running and (fix := self._keep(running[0])):
            stopped = replace(fix, said="This line makes it crash.")
            after = replace(self.ask(len(found.replies)), fixes=(*found.fixes, stopped))
            after = self.searched(after, crash_edits=crash_edits - 1)
            # An edit that only hides the crash shows nothing of what the student meant.
            return after if after.is_solved or after.finding.mistake else found
        return found

    def _keep(self, number: int) -> Fix | None:
        match [reply.value for reply in self.request("keep", number)]:
            case [[int(cell), int(line), int(column), str(before), str(after)]]:
                place = Place(cell, line, column)
                # Many changes to a number give one right value, so the first may not be the fix.
                if self.question.is_value and NUMBER.findall(before) != NUMBER.findall(after):
                    after = ""
                if not (text := self.program.text(place)):
                    return None
                # Edit 0 only runs the code afresh, so the function keeps something between calls.
                if number == 0 and variables(text):
                    return Fix(place, MOVE_INSIDE)
                return Fix(place, _how_to_fix(before, after, self.program))
        return None

    def _is_progress(
        self, trial: Investigation, best: Investigation, is_first: bool, failure: Failure | None
    ) -> bool:
        """It passes or runs on more cases. Failing that, it gets as far as another error."""

        def merit(each: Investigation) -> tuple[int, bool, int]:
            passed = sum(comparison.right for comparison in each.finding.comparisons)
            ran = sum(not reply.failure for reply in each.replies) * (not each.finding.blank)
            return passed, each.finding.mistake is not None, ran

        if trial.fixes[-1].is_a_guess:
            return merit(trial)[0] > merit(best)[0]
        if merit(trial) != merit(best) or not is_first:
            return merit(trial) > merit(best)
        now = _crash(self.question, trial.replies)
        is_unread = not all(each.node for each in self.program.own(self.question.id))
        return bool(now and failure and (now.message != failure.message or is_unread))


def can_be_investigated(program: Program, question: Question) -> bool:
    """One random value says too little to tell a right edit from a lucky one."""
    return not (question.kind.random and question.is_value) and is_attempt(program, question)


def _crash(question: Question, replies: Sequence[Reply]) -> Failure | None:
    pairs = zip(question.cases, replies, strict=False)
    unwanted = (r.failure for case, r in pairs if r.error and not question.compare(case, r).right)
    return next(unwanted, None)


def _how_to_fix(before: str, after: str, program: Program) -> str:
    """The new line, or what to do with the old one. Empty if neither can be shown."""
    if re.fullmatch(r"pass|(\w+) = \1", after):
        return DELETE
    if after and after == before:
        return MOVE
    return after if _is_small_change(before, after, program) else ""


def _is_small_change(before: str, after: str, program: Program) -> bool:
    """Whether the new line can be quoted: it is the student's own, but for a few words."""
    code = set(re.findall(r"\w+", " ".join(program.sources.values())))
    new = [word for word in re.findall(r"\w+", after) if word not in code]
    return len(new) <= 2 and len("".join(new)) < 20 and len(after) <= min(len(before) + 30, 200)
