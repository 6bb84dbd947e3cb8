"""Puts every case to a running submission, public ones first, and makes up its result."""

import hashlib
from dataclasses import replace

from graders.checks.compare import complaint
from graders.checks.diagnosis import Slip
from graders.checks.key import Key
from graders.checks.plain import BLANK, shorten, show
from graders.checks.question import Mistake, Question, Reply
from graders.intake.work import defines
from graders.marking import failures
from graders.marking.credit import mark
from graders.marking.result import Result
from graders.notebook.supplied import normal
from graders.sandbox.session import Session

MAX_WRITTEN = 20_000  # characters


def judge(key: Key, session: Session) -> Result:
    # Concept and written answers go first too: to ask for one is to reveal nothing.
    first = {q.id: q.cases if q.is_value else q.public for q in key.questions}
    replies = session.ask(first, {})
    views = _best_views(key, session, replies)

    # Text gathered from here on could carry hidden inputs, so the notes are fixed now.
    failed, cells = dict(session.failures), session.cells
    failures.hold_newer_syntax(failed, cells)
    hidden = session.ask({q.id: q.cases[len(first[q.id]) :] for q in key.questions}, views)
    session.close()

    code: dict[str, str] = {}
    for source in cells.values():
        code |= dict.fromkeys(defines(source), normal(source))
    outcomes = []
    mistakes: dict[str, Mistake | Slip | None] = {}
    for question in key.autograded:
        id = question.id
        outcome, mistake = mark(key, question, replies[id] + hidden[id], mistakes, code.get(id, ""))
        mistakes |= {id: mistake} if outcome.verdict != "right" else {}
        if outcome.verdict == "not answered" and (why := failures.why_undefined(id, failed, cells)):
            outcome = replace(outcome, verdict="wrong", message=why, public_message=why)
        seen = ascii([code.get(id), *(show(reply.value) for reply in replies[id])])
        outcome = replace(outcome, digest=_digest(seen), code=code.get(id, ""))
        if outcome.verdict == "wrong":
            given = [(show(reply.value), reply.error) for reply in replies[id] + hidden[id]]
            outcome = replace(outcome, group=_digest(ascii(given)))
        outcomes.append(outcome)

    flags = list(session.work.flags)
    written = {q.id: _text(replies[q.id][0]) for q in key.written}
    for id in written:
        (reply,) = replies[id]
        missing = reply.value == BLANK and not failures.why_undefined(id, failed, cells)
        if not missing and not isinstance(reply.value, str):
            flags.append(f"The cell of {id} gives no text: read the answer in the notebook")
    if wrong := [outcome.id for outcome in outcomes if outcome.verdict == "wrong"]:
        errors = [reply.error for id in wrong for reply in replies[id] + hidden[id]]
        flags += failures.flags(failed, errors, cells)
    notes = failures.notes(failed, cells)
    return Result("", tuple(outcomes), written, notes, tuple(map(shorten, flags)))


def _best_views(key: Key, session: Session, replies: dict[str, list[Reply]]) -> dict[str, int]:
    """Retries the failing functions in their other views, keeping the replies that are better."""
    views: dict[str, int] = {}
    for view in (1, 2):
        functions = [
            q for q in key.questions if not q.is_value and session.views.get(q.id, 0) > view
        ]
        failing = [q for q in functions if _misses(q, replies[q.id])]
        again = session.ask({q.id: q.public for q in failing}, {q.id: view for q in failing})
        for question in failing:
            if _misses(question, again[question.id]) < _misses(question, replies[question.id]):
                views[question.id], replies[question.id] = view, again[question.id]
    return views


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]


def _misses(question: Question, replies: list[Reply]) -> int:
    pairs = zip(replies, question.cases, strict=False)
    return sum(bool(complaint(question.kind, reply, case.expected)) for reply, case in pairs)


def _text(reply: Reply) -> str:
    return shorten(reply.value.strip(), MAX_WRITTEN) if isinstance(reply.value, str) else ""
