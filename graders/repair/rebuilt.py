"""Runs the code of one answer again, with the other answers as they are.

It all happens in a copy of the notebook's names, so the notebook's own stay as they are.
"""

import ast
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from types import CodeType

from ..checks.reply import Failure, Reply
from ..checks.source.program import Place, Program
from ..notebook.calls import OUTPUT_LIMIT, Names, ask, copies, failure, silenced
from .budget import Budget, make_counted
from .nodes import copied

Code = Mapping[Place, CodeType]  # for some statements, by where each starts


class Rebuilt:
    def __init__(self, id: str, program: Program, names: Names, given: Names, budget: Budget):
        """`names` are the notebook's, and `given` those that cases use."""
        self.id, self.program, self.budget = id, program, budget
        self.statements = program.own(id)
        self.trees = {each.start: copied(each.node) for each in self.statements if each.node}
        self.code: dict[Place, CodeType] = {}
        for place, tree in self.trees.items():
            make_counted(tree)
            self.code |= code_for(place, tree)
        self.sets = program.answers[id]
        # Each run begins as if this answer had not been set yet.
        self.start = {name: value for name, value in names.items() if name not in self.sets}
        self.start |= {name: given[name] for name in self.sets if name in given} | budget.names
        read = {name for each in self.statements for name in each.reads}
        self.changed = read.intersection(name for each in self.statements for name in each.binds)
        self.start |= copies({name: self.start[name] for name in read & self.start.keys()})
        others = {name for names in program.answers.values() for name in names}
        self.given = given | {name: self.start[name] for name in others & self.start.keys()}

    def replies(
        self, calls: Sequence[str], instead: Code | None = None, extra: Names | None = None
    ) -> Iterator[Reply]:
        """After running the statements afresh, with the code in `instead` for some of them."""
        names, code = self.start | (extra or {}), {**self.code, **(instead or {})}
        names |= copies({name: names[name] for name in self.changed & names.keys()})
        failed = None
        with silenced(OUTPUT_LIMIT):
            for place in sorted(code):
                try:
                    exec(code[place], names)
                except KeyboardInterrupt:
                    raise
                except BaseException as error:
                    failed = failure(error, names)
                    break
        answers = {name: names[name] for name in self.sets if name in names}
        if not answers and not failed:
            failed = Failure("NameError", f"{self.id} is not defined")
        for call in calls:
            yield Reply(failure=failed) if failed else ask(call, self.given, answers, names)


def code_for(place: Place, tree: ast.stmt) -> dict[Place, CodeType]:
    """Empty if it is not valid Python, as an edit may not be."""
    with suppress(SyntaxError, ValueError, TypeError, RecursionError):
        return {place: compile(ast.Module([tree], []), f"<cell {place.cell}>", "exec")}
    return {}
