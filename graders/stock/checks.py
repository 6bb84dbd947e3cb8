"""Finds the place in a student's notebook where Otter would run each question's tests."""

import ast
from dataclasses import dataclass

from graders.checks.source.program import END, Place, Statement
from graders.notebook.supplied import normal
from graders.sandbox.session import Session

from .model import OtterKey, OtterQuestion


@dataclass(frozen=True, eq=False)
class Check:
    question: OtterQuestion
    place: Place
    code: str  # the cells that hold the answer
    is_attempted: bool  # whether they differ from the handout's


def checks_in(key: OtterKey, session: Session) -> list[Check]:
    """In the notebook's order. A question's last check counts; with none, it is tested last."""
    statements = [each for cell in session.cells for each in session.program.statements(cell)]
    calls = [(each.start.after, name) for each in statements for name in _checked_by(each)]
    for cell in session.cells:  # Otter Assign puts a check here where it makes no check cell
        match session.work.notebook[cell - 1].metadata:
            case {"otter": {"tests": list(names)}}:
                calls += [(Place(cell + 1), str(name)) for name in names]
    places = {name: place for place, name in sorted(calls)}
    handout, checks = {normal(cell.source) for cell in key.cells}, []
    for question in (each for each in key.questions if each.check):
        place = places.get(question.check, END)
        previous = max((at for at, _ in calls if at < place), default=Place(0))
        setting = [s.start for s in statements if s.start < place and _sets(s, question.names)]
        own = {at.cell: session.cells[at.cell] for at in setting if at >= previous}
        code = "\n\n".join(own.values() or [session.cells[at.cell] for at in setting[-1:]])
        checks.append(Check(question, place, code, not handout >= {*map(normal, own.values())}))
    return sorted(checks, key=lambda check: (check.place, check.question.check))


def _checked_by(statement: Statement) -> list[str]:
    """The names in its calls such as `grader.check("q1")`."""
    nodes = ast.walk(statement.node) if statement.node and not statement.is_definition else ()
    calls = (n for n in nodes if isinstance(n, ast.Call) and getattr(n.func, "attr", "") == "check")
    return [str(a.value) for call in calls for a in call.args[:1] if isinstance(a, ast.Constant)]


def _sets(statement: Statement, names: tuple[str, ...]) -> bool:
    is_import = isinstance(statement.node, ast.Import | ast.ImportFrom)
    return not is_import and not statement.binds.isdisjoint(names)
