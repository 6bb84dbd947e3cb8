"""Runs the code behind one answer again, perhaps with some other answers replaced.

It all happens in a copy of the notebook's names, so the notebook's own stay as they are.
"""

import ast
import copy
import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from types import CodeType, ModuleType

from ..checks.reply import Failure, Reply
from ..checks.source.program import Program, Statement
from ..notebook.calls import OUTPUT_LIMIT, Names, ask, failure, silenced
from .budget import Steps, make_counted

Code = Mapping[Statement, CodeType]


class Rebuilt:
    def __init__(
        self,
        id: str,
        program: Program,
        names: Names,
        given: Names,
        replaced: Names,
        deadline: float = math.inf,
    ) -> None:
        """`names` are the notebook's, and `given` those that cases use."""
        self.id, self.program, self.given, self.replaced = id, program, given, replaced
        self.statements = program.behind(id, without=replaced)
        self.code = compiled(self.statements)
        self.steps = Steps(deadline)
        self.start = names | self.steps.names  # what each run begins with
        for name in {name for each in self.statements for name in each.reads} & names.keys():
            if not isinstance(names[name], ModuleType):
                with suppress(Exception):
                    self.start[name] = copy.deepcopy(names[name])
        self.start.pop(id, None)
        self.start |= replaced

    def replies(self, calls: Sequence[str], instead: Code | None = None) -> Iterator[Reply]:
        """After running the statements afresh, with the code in `instead` for some of them."""
        names, code = dict(self.start), {**self.code, **(instead or {})}
        undefined = Failure("NameError", f"{self.id} is not defined")
        with silenced(OUTPUT_LIMIT):
            for statement in sorted(code, key=lambda each: each.start):
                try:
                    exec(code[statement], names)
                except KeyboardInterrupt:
                    raise
                except BaseException as error:
                    undefined = failure(error, names)
                names |= self.replaced
        for call in calls:
            if self.id in names:
                yield ask(call, self.given, {self.id: names[self.id]}, names)
            else:
                yield Reply(failure=undefined)


def compiled(statements: Iterable[Statement]) -> dict[Statement, CodeType]:
    """Those that parse, made to count their steps."""
    found: dict[Statement, CodeType] = {}
    for statement in statements:
        if statement.node:
            make_counted(statement.node)
            found |= code_for(statement, [statement.node])
    return found


def code_for(statement: Statement, body: list[ast.stmt]) -> dict[Statement, CodeType]:
    """`body` in the statement's place. Empty if it is not valid Python, as an edit may not be."""
    with suppress(SyntaxError, ValueError, TypeError, RecursionError):
        return {statement: compile(ast.Module(body, []), f"<cell {statement.start.cell}>", "exec")}
    return {}
