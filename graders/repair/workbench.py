"""Runs changed copies of an answer where the student's code is. search.py judges what they give.

Each public method but `start` answers one request from there, with replies.
"""

import ast
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import Any, NamedTuple

from ..checks.reply import Reply
from ..checks.source.program import Place, Program, variables
from ..checks.source.reading import is_idle
from ..notebook.calls import Names
from .budget import Budget, cost_of, is_counting, large_numbers
from .edits import Edit, edits
from .habits import SUPPLY
from .missing_names import supply
from .nodes import copied, span
from .rebuilt import Code, Rebuilt, code_for
from .replacements import Vocabulary
from .search import Scope
from .steps import recorded

COST_OF_A_SEARCH = 18_000
FEWEST_EDITS = 15  # that are tried, whatever they cost
COST_OF_A_FIRST_CALL = 15_000  # of an edit, which is on a small case
COST_OF_A_LATER_CALL = 3_000_000
WORDS = re.compile(r"""["'](\w{1,20})["']|\b(\w+)=""")  # which may name a column


class Trial(NamedTuple):
    statement: Place
    edit: Edit | None
    instead: Code


class Workbench:
    def __init__(self, setup: str, given: Names, deadline: float = math.inf) -> None:
        """`setup` is the lesson's set-up cell, and `given` the names that it sets."""
        self.setup, self.given, self.deadline = setup, given, deadline
        self.found: dict[str, Code] = {}  # the edit that fixed each earlier answer

    def start(self, id: str, program: Program, names: Names) -> None:
        self.id, self.program = id, program
        self.names = {"np": self.given.get("np"), **names, SUPPLY: supply}
        self.rebuild([])

    def rebuild(self, cells: list[tuple[int, str]]) -> list[Reply]:
        """Takes the answer's code afresh, with that text for some cells."""
        program = self.program.with_cells(dict(cells))
        self.answer = Rebuilt(self.id, program, self.names, self.given, Budget(self.deadline))
        return []

    def ask(self, calls: Sequence[str], with_fix_of: str = "") -> Iterator[Reply]:
        for call in calls:
            with self._allowing(COST_OF_A_LATER_CALL):
                yield from self.answer.replies([call], self.found.get(with_fix_of))

    def steps(self, calls: Sequence[str]) -> Iterator[Reply]:
        with self._allowing(COST_OF_A_FIRST_CALL * len(calls)):
            yield Reply(recorded(self.answer, calls))

    def begin_search(self, runs: int, effort: float, scope: list[Any]) -> list[Reply]:
        """`runs` is the number of calls in a case, and `effort` the share of a full search.

        Trial 0 is the code as it stands. The others have one edit each, the likeliest first.
        """
        self.allowance = 1 if runs == 1 else 2 * runs
        self.answer.budget.spent, self.most = 0, self.allowance * effort * COST_OF_A_SEARCH
        self.cost_of_a_pass = sum(map(cost_of, self.answer.trees.values()))
        # If running it afresh is all that an answer needs, the fault is what it sets up only once.
        places = [at for at, tree in self.answer.trees.items() if isinstance(tree, ast.Assign)]
        self.made = [Trial(next(iter(places or [*self.answer.trees][::-1]), Place(0)), None, {})]
        self.unmade = self._trials(Scope(*scope))
        return []

    def try_edits(self, numbers: Sequence[int], call: str, first: bool) -> Iterator[Reply]:
        """`first` says that they are new. Then fewer replies mean that there are no more."""
        budget = self.answer.budget
        for number in numbers:
            self.made += islice(self.unmade, max(0, number + 1 - len(self.made)))
            is_spent = first and number >= FEWEST_EDITS and budget.spent > self.most
            if number >= len(self.made) or is_spent or budget.is_late:
                break
            budget.spent += self.cost_of_a_pass
            allowed = self.allowance * COST_OF_A_FIRST_CALL if first else COST_OF_A_LATER_CALL
            with self._allowing(allowed):
                yield from self.answer.replies([call], self.made[number].instead)

    def keep(self, number: int) -> Iterator[Reply]:
        """Makes that edit for good. Gives its place, and the code before and after it."""
        statement, edit, instead = self.made[number]
        self.found.setdefault(self.id, instead)
        self.answer.code |= instead
        if edit:
            old, edit.holder[edit.slot] = edit.holder[edit.slot], edit.new
            tree = self.answer.trees[statement]
            yield Reply(
                [statement.cell, edit.line, statement.column, *_before_and_after(tree, old, edit)]
            )
        else:
            yield Reply([*statement, "", ""])

    @contextmanager
    def _allowing(self, cost: float) -> Iterator[None]:
        budget = self.answer.budget
        budget.most = budget.spent + cost
        yield
        budget.most = math.inf

    def _trials(self, scope: Scope) -> Iterator[Trial]:
        answer, program = self.answer, self.answer.program
        text = " ".join([self.setup, *map(program.source, answer.statements)])
        # With a large number in the code, an edit could ask for an array that fills the machine.
        is_large = any(any(large_numbers(tree)) for tree in answer.trees.values())
        vocabulary = Vocabulary(
            variables=variables(self.setup),
            functions=[id for id in program.answers if callable(self.names.get(id))],
            words=sorted({quoted or keyword for quoted, keyword in WORDS.findall(text)}),
            given=scope.given_numbers,
            numbers=scope.may_change_numbers and not is_large,
        )
        right = set(map(tuple, scope.right_steps))

        def rounds(place: Place) -> Iterator[Iterator[Edit]]:
            return edits(answer.trees[place], vocabulary, lambda x: span(place.cell, x) in right)

        places = [place for at in scope.statements if (place := Place(*at)) in answer.trees]
        for round in zip(*map(rounds, places), strict=True):
            for place, changes in zip(places, round, strict=True):
                tried = ((edit, _with_edit(place, answer.trees, edit)) for edit in changes)
                yield from (Trial(place, edit, instead) for edit, instead in tried if instead)


def _with_edit(place: Place, trees: Mapping[Place, ast.stmt], edit: Edit) -> Code:
    """The edit is made in the tree itself, and undone once that has been compiled."""
    for new in edit.new if isinstance(edit.new, list) else [edit.new]:
        ast.fix_missing_locations(new)
    before, edit.holder[edit.slot] = edit.holder[edit.slot], edit.new
    try:
        return code_for(place, trees[place])
    finally:
        edit.holder[edit.slot] = before


def _before_and_after(tree: ast.stmt, old: object, edit: Edit) -> tuple[str, str]:
    """The smallest whole statement or condition that the edit changed.

    If it only moved a statement, both are the same. If it changed several, both are empty.
    """

    def lines() -> list[str]:
        plain = copied(tree, _as_a_person_writes_it)
        return [line.strip() for line in ast.unparse(plain).replace("** 2.0", "** 2").split("\n")]

    after = lines()
    edit.holder[edit.slot] = old
    before = lines()
    edit.holder[edit.slot] = edit.new
    if sorted(before) == sorted(after):
        return before[0], before[0]
    changed = [pair for pair in zip(before, after, strict=False) if pair[0] != pair[1]]
    return changed[0] if len(changed) == 1 and len(before) == len(after) else ("", "")


def _as_a_person_writes_it(old: ast.AST, new: Any) -> Any:
    """Without our counting, and with `x` for `x * 1`."""
    if isinstance(new, ast.Call) and is_counting(new):
        return new.args[0]
    return new.left if is_idle(new) else new
