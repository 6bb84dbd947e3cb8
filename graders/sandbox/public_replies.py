"""Runs a submission from the top, and asks all that can be asked without giving anything away."""

import ast
import re
from collections.abc import Mapping
from dataclasses import dataclass

from ..checks.model.key import Key
from ..checks.model.question import Question
from ..checks.reply import BLANK, Reply
from ..checks.source.program import Place
from .session import Session

CHECK = re.compile(r"""\.check\(\s*["'](\w+)["']""")


@dataclass(frozen=True)
class PublicReplies:
    replies: dict[str, list[Reply]]  # to each question's public cases, or to a value's name
    views: dict[str, int]  # the one that suits each function: see `Answers.views`
    # What a hidden value was in its own cell, where a later cell has set that name again.
    in_own_cell: dict[str, list[Reply]]


def public_replies(key: Key, session: Session) -> PublicReplies:
    """A name's last value counts, unless it is wrong and the one in its own cell is better."""
    ends, early = own_cells(key, session), {}
    for id, end in sorted(ends.items(), key=lambda each: each[1]):
        question = key.question(id)
        later = "\n".join(code for n, code in session.as_written.cells.items() if n > end)
        if question.is_value and any(name in later for name in question.names):
            session.run_to(Place(end + 1))
            early[id] = session.ask(question, question.cases)
    session.run_to_end()

    found = PublicReplies({}, {}, {})
    for question in key.questions:
        id, cases = question.id, question.cases if question.is_value else question.public
        replies = _with_bare_letter(question, session.ask(question, cases), session)
        for view in range(1, session.views.get(id, 0)):
            if _misses(question, replies):
                again = session.ask(question, cases, view)
                if _misses(question, again) < _misses(question, replies):
                    replies, found.views[id] = again, view
        if early.get(id, replies) != replies:
            if question.is_changed_later(key.questions):
                replies = early[id]
            elif not question.public:
                found.in_own_cell[id] = early[id]
            elif _misses(question, early[id]) < _misses(question, replies):
                replies = early[id]
        found.replies[id] = (
            [BLANK] * len(cases) if _is_not_updated(question, ends, session) else replies
        )
    return found


def own_cells(key: Key, session: Session) -> dict[str, int]:
    """For each answer that is worked out, the last cell of the part of the notebook that it is in.

    That is the cell of its check, or else the first cell that sets it.
    """
    cells, program = session.work.cells, session.as_written
    checks = [(id, number) for number, code in cells.items() for id in CHECK.findall(code)]
    ends: dict[str, int] = {}
    taken: dict[str, int] = {}  # for a name that several questions set, where the last one ended
    for question in (each for each in key.autograded if each.kind.worked_out):
        setting = (
            statement.start.cell
            for name in question.names
            for statement in program.setting(name)
            if statement.start.cell > taken.get(name, 0)
        )
        if first := min(setting, default=0):
            after = (number for id, number in checks if id == question.id and number >= first)
            ends[question.id] = min(after, default=first)
            taken |= dict.fromkeys(question.names, ends[question.id])
    return ends


def _is_not_updated(question: Question, ends: Mapping[str, int], session: Session) -> bool:
    """It asks for a change to a name that exists, and no code after the last question made one."""
    if not question.updates or question.id in ends:
        return False
    others = [ends.get(q.id, 0) for q in session.key.questions if set(q.names) & {*question.names}]
    changed = (session.program.ran[n].cell for n in question.names if n in session.program.ran)
    return all(cell <= max(others) or cell not in session.program.cells for cell in changed)


def _with_bare_letter(question: Question, replies: list[Reply], session: Session) -> list[Reply]:
    """`answer = D` is an error in Python, but there is no doubt about what it means."""
    if question.options and question.kind.form_complaint(replies[0].value):
        match getattr(session.as_written.definition(question.id), "node", None):
            case ast.Assign(value=ast.Name(id=letter)) if letter.upper() in question.options:
                return [Reply(letter)]
    return replies


def _misses(question: Question, replies: list[Reply]) -> int:
    return sum(not found.right for found in map(question.compare, question.cases, replies))
