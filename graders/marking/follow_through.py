"""Runs the notebook a second time, with right answers put in place of the student's on the way.

As soon as an answer is defined, it is asked its cases. Only then is the process told that
question's solution, which all later code uses. So a mistake in one answer cannot reach another,
however the code is written, and the process never knows a solution before it has answered.
"""

from collections.abc import Collection, Iterator, Mapping
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from typing import Any

from graders.checks.feedback.messages import examine
from graders.checks.feedback.tutor import with_observations
from graders.checks.reply import Reply
from graders.checks.source.program import END, Place, variables
from graders.checks.values import Labelled, Unfinished, is_number
from graders.marking.answer import Answer, SecondLook
from graders.marking.order import needs_a_new_process, order_of
from graders.marking.quoting import Quoting
from graders.marking.reruns import with_reruns
from graders.repair.habits import set_elsewhere
from graders.repair.investigation import Investigation, Investigator, can_be_investigated
from graders.repair.search import BATCH
from graders.sandbox.public_replies import own_cells
from graders.sandbox.session import Session
from graders.sandbox.wire import Stopped


def second_looks(
    session: Session, answers: Mapping[str, Answer], always: Collection[str]
) -> Iterator[tuple[str, SecondLook]]:
    """One or more for each answer that is wrong, or is among `always`.

    One run is nearly always enough. Another is made where a later cell reuses a name, and another
    where an earlier answer comes in an unusual container, such as a dictionary for a pair.
    """
    program, key = session.program, session.key
    unsettled = {id for id, each in answers.items() if id in always or not each.finding.right}
    unsettled -= {id for id in unsettled if _is_untouched(session, answers[id])}

    has_new_code = bool(session.unparsed)

    def run(order: dict[str, Place], ids: set[str], like_theirs: bool) -> Iterator[Any]:
        if ids:
            # The first process will do only once, since it is then told solutions.
            is_new = not session.process or has_new_code or needs_a_new_process(program, key, ids)
            if is_new:
                session.close()
            with closing(session.again() if is_new else session) as fresh:
                for id, look in Walk(fresh, answers, ids, like_theirs, has_new_code).looks(order):
                    unsettled.difference_update(
                        [id] if look.finding.right and id not in always else []
                    )
                    yield id, look

    if not unsettled:
        return
    last = order_of(key, program)
    yield from run(last, set(unsettled), True)

    values = {id for id in unsettled if answers[id].question.is_value}
    own = order_of(key, program, own_cells(key, session)) if values else last
    moved = {id for id in own if own[id] != last[id]}
    yield from run(own, {id for id in values if moved & {id, *program.uses(id)}}, True)

    unusual = {id for id, each in answers.items() if _is_in_another_container(each)}
    yield from run(last, {id for id in unsettled if unusual & program.uses(id)}, False)


@dataclass(frozen=True)
class Walk:
    """One run down the notebook."""

    session: Session
    answers: Mapping[str, Answer]
    asked: Collection[str]  # the questions to look at. The others are only replaced
    like_theirs: bool  # whether right values are handed over in the student's own containers
    has_new_code: bool  # whether it runs parts of cells that had a syntax error
    fixed: dict[str, Investigation] = field(default_factory=dict)  # those that changes made right

    def looks(self, order: Mapping[str, Place]) -> Iterator[tuple[str, SecondLook]]:
        session, key = self.session, self.session.key
        session.stopped.clear()
        waiting, reached = set(self.asked), list[str]()
        for id, place in order.items():
            session.run_to(min(place.after, END))
            if id in waiting:
                waiting.remove(id)
                yield id, self._look(self.answers[id])
            if not waiting:
                return
            reached += [id] if _is_used(session, id) else []
            # A solution shows the solutions that it builds on, so it waits until those are asked.
            for earlier in list(reached):
                needed = {each.id: each.solution for each in key.foundations({earlier})}
                if waiting.isdisjoint(needed):
                    reached.remove(earlier)
                    is_safe = self.like_theirs and _can_be_called(self.answers[earlier])
                    session.replace(list(needed.items()), key.question(earlier).names, is_safe)

    def _look(self, answer: Answer) -> SecondLook:
        question, id, program = answer.question, answer.question.id, self.session.program
        replies, view = answer.replies, answer.view
        # A function that uses nothing computed elsewhere, would only repeat itself.
        uses = program.uses(id) or question.builds_on  # its cases may use earlier answers too
        is_alone = not uses and not needs_a_new_process(program, self.session.key, [id])
        if not is_alone or self.has_new_code:
            replies, view = self._ask(answer)
        if (finding := examine(question, replies)).right and not answer.is_hidden_value:
            return SecondLook(replies, finding, Investigation(replies, finding))

        safe = Quoting(answer, program).safe
        if (cleaned := list(map(safe, replies))) != list(replies) and not finding.right:
            replies, finding = cleaned, examine(question, cleaned)

        def ask_again() -> Reply:
            return self.session.ask(question, question.cases[:1], view)[0]

        data = variables(self.session.key.setup)
        finding = with_observations(question, finding, replies, program, data, ask_again)
        look = SecondLook(replies, finding, Investigation(replies, finding))
        with suppress(Stopped):  # what was found before that still stands
            for look in self._investigated(answer, view, look):  # noqa: B007, B020
                pass
        if look.investigation.is_solved:
            self.fixed[question.id] = look.investigation
        return look

    def _ask(self, answer: Answer) -> tuple[list[Reply], int]:
        """In whichever view it passes the most public cases."""
        question, session = answer.question, self.session

        def passed(view: int) -> int:
            replies = session.ask(question, question.public, view)
            return sum(each.right for each in map(question.compare, question.cases, replies))

        views = list(dict.fromkeys([answer.view, *range(session.views.get(question.id, 0))]))
        view = max(views, key=passed) if len(views) > 1 else answer.view
        replies = {question.id: session.ask(question, question.cases, view)}
        return with_reruns(session, replies)[question.id], view

    def _investigated(self, answer: Answer, view: int, look: SecondLook) -> Iterator[SecondLook]:
        """The look, with more known each time."""
        question, session, found = answer.question, self.session, look.investigation
        id, program, timer = question.id, session.program, object()

        def request(*words: Any) -> list[Reply]:
            # A count of work ends the search. The time of one call is only a backstop.
            most = max(BATCH, sum(len(case.calls) for case in question.cases))
            return session.request(["repair", *words], most, timer)

        if not can_be_investigated(program, question):
            return
        session.request(["take_apart", id, view], 0)
        investigator = Investigator(question, program, request, Quoting(answer, program).safe)
        found = investigator.running(found, is_hidden=answer.is_hidden_value)
        yield (look := replace(look, investigation=found))

        own = {statement.start for statement in program.own(id)}
        sharing = {
            earlier: theirs
            for earlier, theirs in self.fixed.items()
            if set(found.fixes) <= set(theirs.fixes)
            and (found.fixes or any(each.start in own for each in program.own(earlier)))
        }
        for earlier, theirs in sharing.items():
            if found.finding.right or (
                theirs.edit and investigator.ask(len(found.replies), earlier).finding.right
            ):
                edit = None if found.finding.right else theirs.edit
                yield replace(
                    look, investigation=replace(found, edit=edit), shares_fix_with=earlier
                )
                return
        # To try a thousand edits on one hidden value would be to guess it.
        if not found.finding.right and not answer.is_hidden_value:
            found = investigator.searched(found)
            # One value can be fixed in many ways, so for values it is enough that the place agrees.
            at = found.edit.place if found.edit and question.is_value else None
            same = (x for x, theirs in sharing.items() if theirs.edit and theirs.edit.place == at)
            yield replace(look, investigation=found, shares_fix_with=next(same, ""))


def _is_untouched(session: Session, answer: Answer) -> bool:
    """There is no code for it, not even under a similar name or inside a function."""
    program, id = session.program, answer.question.id
    return answer.finding.blank and not program.own(id) and not any(set_elsewhere(program, id))


def _is_used(session: Session, id: str) -> bool:
    """Whether any code but its own definition mentions it."""
    code = "\n".join(session.program.sources.values())
    key = session.key
    is_defined = bool(session.program.definitions(id))
    in_cases = any(id in question.builds_on for question in key.questions)
    return in_cases or any(code.count(name) > is_defined for name in key.question(id).names)


def _can_be_called(answer: Answer) -> bool:
    return not any(reply.failure and reply.failure.stopped for reply in answer.replies)


def _is_in_another_container(answer: Answer) -> bool:
    """Code that was written for the container that the prompt names would fail on it."""
    value, expected = answer.replies[0].value, answer.question.cases[0].expected
    if isinstance(expected, list):
        is_record = isinstance(value, Labelled) and value.positional
        return value is not None and not isinstance(value, list | Unfinished) and not is_record
    return is_number(expected) and isinstance(value, list | Labelled)
