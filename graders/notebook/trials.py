"""Runs the code behind one answer again, with one edit or with earlier answers replaced.

It all happens in a copy of the notebook's names, so the notebook's own stay as they are.
"""

import ast
import builtins
import copy
import difflib
import math
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice
from types import CodeType, ModuleType
from typing import NamedTuple

from ..checks.program import Line, Program, Statement
from ..checks.reply import Failure, Reply
from .calls import OUTPUT_LIMIT, Names, ask, failure, silenced
from .edits import Edit, Vocabulary, edits
from .repairs import imports_of, rewritten
from .steps import Steps, large_numbers, make_counted, steps_in

STEPS_IN_A_SEARCH = 100_000
STEPS_IN_A_FIRST_CALL = 15_000  # of an edit, which is on a small case
STEPS_IN_A_LATER_CALL = 3_000_000


class Trial(NamedTuple):
    line: Line | None  # where its edit is
    instead: dict[Statement, CodeType]


class Trials:
    """Trial 0 is the code as it stands. The others have one edit each, the likeliest first."""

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
        self.steps = Steps(deadline)
        self.start = names | self.steps.names  # what each trial begins with
        for name in {name for each in self.statements for name in each.reads} & names.keys():
            if not isinstance(names[name], ModuleType):
                with suppress(Exception):
                    self.start[name] = copy.deepcopy(names[name])
        self.start.pop(id, None)
        self.start |= replaced
        self.names = dict(self.start)
        self.code = {each: code for each in self.statements if (code := _compile(each, each.node))}
        self.steps_in_a_pass = sum(steps_in(each.node) for each in self.code if each.node)
        # Where running it afresh is all that an answer needs, something is set up only once.
        once = (each for each in program.own(id) if isinstance(each.node, ast.Assign))
        kept = next(once, program.definition(id))
        self.made = [Trial(kept.start if kept else None, {})]
        self.unmade: Iterator[Trial] = iter(())

    def as_it_stands(self, calls: Sequence[str]) -> Iterator[Reply]:
        problem = self._run(self.made[0])
        for call in calls:
            yield Reply(failure=problem) if problem else self._ask(call)

    def begin_search(
        self, is_value: bool, setup: str, runs: int, also_wrong: Sequence[str] = ()
    ) -> None:
        """`setup` is the lesson's, in which edits find the names of columns. See `mending.runs`."""
        self.allowance = 1 if runs == 1 else 2 * runs
        functions = [id for id in self.program.answers if callable(self.names.get(id))]
        text = " ".join([setup, *map(self.program.source, self.statements)])
        words = sorted({a or b for a, b in re.findall(r"""["'](\w{1,20})["']|\b(\w+)=""", text)})
        defined = sorted({*self.names, *vars(builtins)})
        # With one case to pass, changing numbers would be guessing. With a large number in the
        # code, it could ask for an array that fills the machine.
        is_large = any(any(large_numbers(each.node)) for each in self.code if each.node)
        vocabulary = Vocabulary(defined, functions, words, numbers=not (is_value or is_large))
        # What another wrong answer rests on too is the likeliest fault, and has two to mend.
        shared = {each for other in also_wrong for each in self.program.own(other)}
        own = [each for each in reversed(self.program.own(self.id)) if each in self.statements]
        suspects = {
            each: replace(vocabulary, numbers=not is_large) for each in own if each in shared
        }
        self.unmade = chain(
            self._renamed(),
            self._imported(own, defined),
            self._edited(suspects),
            self._edited({each: vocabulary for each in own if each not in shared}),
        )

    def try_edits(self, numbers: Sequence[int], call: str, first: bool) -> list[Reply]:
        """See `mending.TryEdits`."""
        replies = []
        for number in numbers:
            self.made += islice(self.unmade, max(0, number + 1 - len(self.made)))
            is_spent = first and self.steps.taken > self.allowance * STEPS_IN_A_SEARCH
            if number >= len(self.made) or is_spent or self.steps.is_late:
                break
            spent = self.steps.taken + self.steps_in_a_pass
            self.steps.taken = spent
            allowed = self.allowance * STEPS_IN_A_FIRST_CALL if first else STEPS_IN_A_LATER_CALL
            self.steps.most = spent + allowed
            problem = self._run(self.made[number])
            replies.append(Reply(failure=problem) if problem else self._ask(call))
            self.steps.most = math.inf
        return replies

    def _run(self, trial: Trial) -> Failure | None:
        """Why the answer is left undefined, if it is."""
        problem = Failure("NameError", f"{self.id} is not defined")
        self.names.clear()
        self.names.update(self.start)
        code = self.code | trial.instead
        with silenced(OUTPUT_LIMIT):
            for statement in sorted(code, key=lambda each: each.start):
                try:
                    exec(code[statement], self.names)
                except KeyboardInterrupt:
                    raise
                except BaseException as error:
                    problem = failure(error, self.names)
                self.names |= self.replaced
        return None if self.id in self.names else problem

    def _ask(self, call: str) -> Reply:
        return ask(call, self.given, {self.id: self.names[self.id]}, self.names)

    def _edited(self, own: Mapping[Statement, Vocabulary]) -> Iterator[Trial]:
        for statement in own:
            first = statement.start.number
            for number, tree in rewritten("\n" * (first - 1) + self.program.source(statement)):
                tree.body = [node for node in tree.body if not isinstance(node, ast.Expr)]
                if code := _compile(statement, tree):
                    yield Trial(Line(statement.start.cell, number), {statement: code})
        whole = [(each, each.node) for each in own if each.node and each in self.code]
        for round in zip(*(edits(node, own[each]) for each, node in whole), strict=True):
            for (statement, _), changes in zip(whole, round, strict=True):
                for edit in changes:
                    if code := _compile_edited(statement, edit):
                        yield Trial(Line(statement.start.cell, edit.line), {statement: code})

    def _imported(self, own: Sequence[Statement], defined: Collection[str]) -> Iterator[Trial]:
        """With the import of a name that it uses and never defines."""
        bound = {name for each in own for name in each.binds}
        for statement in own:
            for node in ast.walk(statement.node) if statement.node else ():
                if isinstance(node, ast.Name) and node.id in statement.reads.difference(
                    defined, bound
                ):
                    bound.add(node.id)
                    line = Line(statement.start.cell, node.lineno)
                    for source in imports_of(node.id):
                        yield Trial(line, _extra(source, -1))

    def _renamed(self) -> Iterator[Trial]:
        """An answer that is never defined may be there under a name that is nearly right."""
        spare = [name for name in self.names if name not in (*self.program.answers, *self.given)]
        for name in () if self.statements else difflib.get_close_matches(self.id, spare):
            if last := self.program.definition(name):
                behind = self.program.behind(name, without=self.replaced)
                instead = {each: code for each in behind if (code := _compile(each, each.node))}
                yield Trial(
                    last.start, instead | _extra(f"{self.id} = {name}", last.start.cell + 1)
                )


def _extra(source: str, cell: int) -> dict[Statement, CodeType]:
    """A statement of ours, to be run just before that cell."""
    return {Statement(Line(cell, 0), None, frozenset(), frozenset()): compile(source, "", "exec")}


def _compile_edited(statement: Statement, edit: Edit) -> CodeType | None:
    for node in edit.new if isinstance(edit.new, list) else [edit.new]:
        ast.fix_missing_locations(node)
    before, edit.holder[edit.slot] = edit.holder[edit.slot], edit.new
    try:
        return _code(statement, statement.node)
    finally:
        edit.holder[edit.slot] = before


def _compile(statement: Statement, node: ast.AST | None) -> CodeType | None:
    if node is not None:
        make_counted(node)
    return _code(statement, node)


def _code(statement: Statement, node: ast.AST | None) -> CodeType | None:
    """None where the tree is not valid Python, as an edited one may not be."""
    module = ast.Module([node], []) if isinstance(node, ast.stmt) else node
    with suppress(SyntaxError, ValueError, TypeError, RecursionError):
        if isinstance(module, ast.Module):
            return compile(module, f"<cell {statement.start.cell}>", "exec")
    return None
