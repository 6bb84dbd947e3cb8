"""Runs the notebook several more times, to see how its simulated values vary."""

from collections.abc import Mapping, Sequence

from graders.checks.compare.spread import RUNS
from graders.checks.model.question import as_one
from graders.checks.reply import BLANK, Reply
from graders.sandbox.session import Session
from graders.sandbox.wire import Stopped


def with_reruns(session: Session, first: Mapping[str, Sequence[Reply]]) -> dict[str, list[Reply]]:
    """The replies, with each random value's in all of its runs.

    If a run fails, only the first one is kept. The kind then asks for a TA's review.
    """
    key, found = session.key, {id: list(replies) for id, replies in first.items()}
    runs = {
        (id, name): [reply]
        for id in first
        if key.question(id).is_random_value
        for name, reply in zip(key.question(id).names, first[id], strict=True)
        if _has_a_value(reply)
    }
    fixed = [name for q in key.questions if q.is_value and not q.kind.random for name in q.names]
    for run in range(1, RUNS if runs else 0):
        if _is_near_a_limit(session):
            break
        try:
            again = session.request(["rerun", run, session.history, fixed, [*runs]], len(runs))
        except Stopped:
            break
        for replies, reply in zip(runs.values(), again, strict=False):
            replies.append(reply)
    for (id, name), replies in runs.items():
        if sum(map(_has_a_value, replies)) == RUNS:
            found[id][key.question(id).names.index(name)] = as_one(replies)
    return found


def _is_near_a_limit(session: Session) -> bool:
    """Our own extra runs must never be the reason why a submission cannot be graded."""
    spent, limits = session.spent, session.limits
    return spent.cpu > 0.7 * limits.submission_seconds or spent.received > 3e6 * limits.value_mb


def _has_a_value(reply: Reply) -> bool:
    return reply.value not in (None, BLANK.value)
