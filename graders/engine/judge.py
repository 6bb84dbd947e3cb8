"""Puts every case to a running submission, public ones first, and makes up its result."""

import hashlib
from dataclasses import replace

from graders.checks.compare import complaint
from graders.checks.diagnosis import Slip
from graders.checks.plain import shorten, show
from graders.checks.question import Mistake, Question, Reply
from graders.checks.supplied import normal
from graders.engine import failures
from graders.engine.key import Key
from graders.engine.marking import mark
from graders.engine.result import Result
from graders.engine.session import Session
from graders.engine.work import defines

MAX_WRITTEN = 20_000  # characters


def judge(key: Key, session: Session) -> Result:
    # Concept and written answers go first too: to ask for one is to reveal nothing.
    first = {q.id: q.cases if q.is_value else q.public for q in key.questions}
    replies = session.ask(first, late=set())
    doubtful = [
        q
        for q in key.autograded
        if q.id in session.two_views and not q.is_value and _misses(q, replies[q.id])
    ]
    again = session.ask({q.id: q.public for q in doubtful}, late={q.id for q in doubtful})
    late = {q.id for q in doubtful if _misses(q, again[q.id]) < _misses(q, replies[q.id])}
    replies |= {id: again[id] for id in late}

    # Text gathered from here on could carry hidden inputs, so the notes are fixed now.
    failed, cells = dict(session.failures), session.cells
    failures.hold_newer_syntax(failed, cells)
    hidden = session.ask({q.id: q.cases[len(first[q.id]) :] for q in key.questions}, late)
    session.close()

    code: dict[str, str] = {}
    for source in cells.values():
        code |= dict.fromkeys(defines(source), normal(source))
    outcomes = []
    mistakes: dict[str, Mistake | Slip] = {}
    for question in key.autograded:
        id = question.id
        outcome, mistake = mark(key, question, replies[id] + hidden[id], mistakes, code.get(id, ""))
        mistakes |= {id: mistake} if mistake else {}
        if outcome.verdict == "not answered" and (why := failures.why_undefined(id, failed, cells)):
            outcome = replace(outcome, verdict="wrong", message=why, public_message=why)
        seen = ascii([code.get(id), *(show(reply.value) for reply in replies[id])])
        outcomes.append(replace(outcome, digest=hashlib.sha256(seen.encode()).hexdigest()[:12]))

    flags = list(session.work.flags)
    written = {q.id: _text(replies[q.id][0]) for q in key.written}
    lost = [id for id in written if not written[id] and failures.why_undefined(id, failed, cells)]
    flags += [f"The cell of {id} does not run: read the answer in the notebook" for id in lost]
    if wrong := [outcome.id for outcome in outcomes if outcome.verdict == "wrong"]:
        errors = [reply.error for id in wrong for reply in replies[id] + hidden[id]]
        flags += failures.flags(failed, errors, cells)
    notes = failures.notes(failed, cells)
    return Result("", tuple(outcomes), written, notes, tuple(map(shorten, flags)))


def _misses(question: Question, replies: list[Reply]) -> int:
    pairs = zip(replies, question.cases, strict=False)
    return sum(bool(complaint(question.kind, reply, case.expected)) for reply, case in pairs)


def _text(reply: Reply) -> str:
    return shorten(reply.value.strip(), MAX_WRITTEN) if isinstance(reply.value, str) else ""
