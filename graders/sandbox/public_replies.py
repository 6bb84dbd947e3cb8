"""Asks a running submission all that can be asked without giving anything away."""

from ..checks.model.key import Key
from ..checks.model.question import Question
from ..checks.reply import Reply
from .session import Session


def public_replies(key: Key, session: Session) -> tuple[dict[str, list[Reply]], dict[str, int]]:
    """The replies to the public cases and the value of each named answer.

    Also the view that suits each function, where that is not its first: see `cells.Answer`.
    """
    replies = session.ask({q.id: q.cases if q.is_value else q.public for q in key.questions}, {})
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
    return replies, views


def _misses(question: Question, replies: list[Reply]) -> int:
    return sum(not found.right for found in map(question.compare, question.cases, replies))
