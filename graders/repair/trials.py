"""Tries an answer's code with one edit at a time. checks/mending.py judges what comes of each."""

import ast
import builtins
import difflib
import math
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, islice
from typing import NamedTuple

from ..checks.reply import Reply
from ..checks.source.program import Line, Program, Statement
from .budget import large_numbers, make_counted, steps_in
from .edits import Edit, edits
from .rebuilt import Code, Rebuilt, code_for, compiled
from .replacements import Vocabulary
from .text_edits import imports_of, rewritten

STEPS_IN_A_SEARCH = 100_000
STEPS_IN_A_FIRST_CALL = 15_000  # of an edit, which is on a small case
STEPS_IN_A_LATER_CALL = 3_000_000
WORDS = re.compile(r"""["'](\w{1,20})["']|\b(\w+)=""")  # which may name a column


class Trial(NamedTuple):
    line: Line | None  # where its edit is
    instead: Code


class Trials:
    """Trial 0 is the code as it stands. The others have one edit each, the likeliest first."""

    def __init__(
        self, answer: Rebuilt, is_value: bool, setup: str, runs: int, also_wrong: Sequence[str] = ()
    ) -> None:
        """`setup` is the lesson's set-up cell, and `runs` the number of calls in a case."""
        self.answer, program = answer, answer.program
        self.allowance = 1 if runs == 1 else 2 * runs
        self.steps_in_a_pass = sum(steps_in(each.node) for each in answer.code if each.node)
        own = [each for each in program.own(answer.id) if each in answer.statements]

        # With one case to pass, changing numbers would be guessing. With a large number in the
        # code, it could ask for an array that fills the machine.
        is_large = any(any(large_numbers(each.node)) for each in answer.code if each.node)
        usual = _vocabulary(answer, setup, numbers=not (is_value or is_large))
        # Code that another wrong answer rests on too is the likeliest fault, and has two to mend.
        shared = {each for other in also_wrong for each in program.own(other)}
        freer = replace(usual, numbers=not is_large)
        self.unmade = chain(
            _renamed(answer),
            _imported(own, usual.defined),
            _edited(program, {each: freer for each in reversed(own) if each in shared}),
            _edited(program, {each: usual for each in reversed(own) if each not in shared}),
        )
        # If running it afresh is all that an answer needs, the fault is what it sets up only once.
        once = next((each for each in own if isinstance(each.node, ast.Assign)), None)
        blamed = once or program.definition(answer.id)
        self.made = [Trial(blamed.start if blamed else None, {})]

    def try_edits(self, numbers: Sequence[int], call: str, first: bool) -> list[Reply]:
        """See `mending.TryEdits`."""
        steps, replies = self.answer.steps, list[Reply]()
        allowed = self.allowance * STEPS_IN_A_FIRST_CALL if first else STEPS_IN_A_LATER_CALL
        for number in numbers:
            self.made += islice(self.unmade, max(0, number + 1 - len(self.made)))
            is_spent = first and steps.taken > self.allowance * STEPS_IN_A_SEARCH
            if number >= len(self.made) or is_spent or steps.is_late:
                break
            steps.taken += self.steps_in_a_pass
            steps.most = steps.taken + allowed
            replies += self.answer.replies([call], self.made[number].instead)
        steps.most = math.inf
        return replies


def _vocabulary(answer: Rebuilt, setup: str, numbers: bool) -> Vocabulary:
    program, names = answer.program, answer.start
    text = " ".join([setup, *map(program.source, answer.statements)])
    return Vocabulary(
        defined=sorted({*names, *vars(builtins)}),
        functions=[id for id in program.answers if callable(names.get(id))],
        words=sorted({quoted or keyword for quoted, keyword in WORDS.findall(text)}),
        numbers=numbers,
    )


def _renamed(answer: Rebuilt) -> Iterator[Trial]:
    """An answer that is never defined may be there under a name that is nearly right."""
    program = answer.program
    spare = [name for name in answer.start if name not in (*program.answers, *answer.given)]
    for name in () if answer.statements else difflib.get_close_matches(answer.id, spare):
        if last := program.definition(name):
            theirs = compiled(program.behind(name, without=answer.replaced))
            yield Trial(
                last.start, {**theirs, **_ours(f"{answer.id} = {name}", last.start.cell + 1)}
            )


def _imported(own: Sequence[Statement], defined: Collection[str]) -> Iterator[Trial]:
    """With the import of a name that it uses and never defines."""
    known = {*defined, *(name for each in own for name in each.binds)}
    for statement in own:
        for node in ast.walk(statement.node) if statement.node else ():
            if isinstance(node, ast.Name) and node.id in statement.reads and node.id not in known:
                known.add(node.id)
                line = Line(statement.start.cell, node.lineno)
                yield from (Trial(line, _ours(source, -1)) for source in imports_of(node.id))


def _edited(program: Program, own: Mapping[Statement, Vocabulary]) -> Iterator[Trial]:
    for statement in own:
        source = "\n" * (statement.start.number - 1) + program.source(statement)
        for number, tree in rewritten(source):
            make_counted(tree)
            body = [node for node in tree.body if not isinstance(node, ast.Expr)]
            if code := code_for(statement, body):
                yield Trial(Line(statement.start.cell, number), code)
    parsed = [(each, each.node) for each in own if each.node]
    for round in zip(*(edits(node, own[each]) for each, node in parsed), strict=True):
        for (statement, node), changes in zip(parsed, round, strict=True):
            for edit in changes:
                if edited := _with_edit(statement, node, edit):
                    yield Trial(Line(statement.start.cell, edit.line), edited)


def _with_edit(statement: Statement, node: ast.stmt, edit: Edit) -> Code:
    """The edit is made in the tree itself, and undone once that has been compiled."""
    for new in edit.new if isinstance(edit.new, list) else [edit.new]:
        ast.fix_missing_locations(new)
    before, edit.holder[edit.slot] = edit.holder[edit.slot], edit.new
    try:
        return code_for(statement, [node])
    finally:
        edit.holder[edit.slot] = before


def _ours(source: str, cell: int) -> Code:
    """A statement of our own, to be run just before that cell."""
    return {Statement(Line(cell, 0), None, frozenset(), frozenset()): compile(source, "", "exec")}
