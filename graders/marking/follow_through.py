"""Runs the notebook a second time, with right answers put in place of the student's on the way.

As soon as an answer is defined, it is asked its cases. Only then is the process told that
question's solution, which all later code uses. So a mistake in one answer cannot reach another,
however the code is written, and the process never knows a solution before it has answered.
"""

from collections.abc import Collection, Iterator, Mapping
from contextlib import closing

from graders.checks.source.program import END, Place
from graders.checks.values import Labelled, Unfinished, is_number
from graders.marking.answer import Answer, Retest
from graders.marking.order import needs_a_new_process, order_of
from graders.marking.retest import retest
from graders.repair.habits import set_elsewhere
from graders.repair.investigation import Investigation
from graders.sandbox.public_replies import own_cells
from graders.sandbox.session import Session

Retests = Iterator[tuple[str, Retest]]


def retests(session: Session, answers: Mapping[str, Answer], always: Collection[str]) -> Retests:
    """One or more for each answer that is wrong, or is among `always`.

    One run is nearly always enough. Another is made where a later cell reuses a name, and another
    where an earlier answer comes in an unusual container, such as a dictionary for a pair.
    """
    program, key = session.program, session.key
    unsettled = {id for id, each in answers.items() if id in always or not each.finding.right}
    unsettled -= {id for id in unsettled if _is_untouched(session, answers[id])}

    def run(order: Mapping[str, Place], ids: set[str], like_theirs: bool = True) -> Retests:
        for id, found in _run(session, answers, order, ids, like_theirs) if ids else ():
            if found.finding.right and id not in always:
                unsettled.discard(id)
            yield id, found

    if not unsettled:
        return
    last = order_of(key, program)
    yield from run(last, set(unsettled))

    if values := {id for id in unsettled if answers[id].question.is_value}:
        own = order_of(key, program, own_cells(key, session))
        moved = {id for id in own if own[id] != last[id]}
        yield from run(own, {id for id in values if moved & {id, *program.uses(id)}})

    unusual = {id for id, each in answers.items() if _is_in_another_container(each)}
    yield from run(last, {id for id in unsettled if unusual & program.uses(id)}, like_theirs=False)


def _run(
    first: Session,
    answers: Mapping[str, Answer],
    order: Mapping[str, Place],
    asked: Collection[str],
    like_theirs: bool,
) -> Retests:
    """One run down the notebook. The answers that are not `asked` are only replaced.

    `like_theirs` says to hand over right values in the student's own containers.
    """
    key, has_new_code, session = first.key, bool(first.unparsed), first
    # The first run's process can serve only once, since it is then told solutions.
    if not first.process or has_new_code or needs_a_new_process(first.program, key, asked):
        first.close()
        session = first.again()
    session.stopped.clear()
    waiting, reached = set(asked), list[str]()
    solved: dict[str, Investigation] = {}
    with closing(session):
        for id, place in order.items():
            session.run_to(min(place.after, END))
            if id in waiting:
                waiting.remove(id)
                found = retest(session, answers[id], solved, {*asked} - {id}, has_new_code)
                if found.investigation.is_solved and not found.finding.right:
                    solved[id] = found.investigation
                yield id, found
            reached += [id] if waiting and _is_used(session, id) else []
            # A solution shows the solutions that it builds on, so it waits until those are asked.
            for earlier in list(reached):
                needed = {each.id: each.solution for each in key.foundations({earlier})}
                if waiting.isdisjoint(needed):
                    reached.remove(earlier)
                    is_safe = like_theirs and _can_be_called(answers[earlier])
                    session.replace(list(needed.items()), key.question(earlier).names, is_safe)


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
