"""A student's code as statements: which define an answer, and what those depend on.

It only reads the code, so the judge may use it too.
"""

import ast
import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import chain, pairwise
from typing import NamedTuple

from .names import names_in
from .trees import tree_of

LONGEST_CELL = 50_000  # characters; a longer one is not looked into
MOST_STATEMENTS = 200  # that one answer is traced through
MAGIC = re.compile(r"^([ \t]*)(?:%time(?:it)? |[%!?].*|[\w.]+\?\??[ \t]*$)", re.M)
NOT_PYTHON = re.compile(r"\s*%%(?!time\b|capture\b)")  # a cell such as `%%writefile`
BLOCK_START = re.compile(r"(?!(else|elif|except|finally)\b)[A-Za-z_@]")
IMPORT = re.compile(r"^(?:from \S+ )?import (.*)", re.M)
WORD = re.compile(r"\w+")
DEFINITION = re.compile(r"^(?:(?:def|class)[ \t]+(\w+)|(\w+)[ \t]*(?:=(?!=)|<-))", re.M)


class Place(NamedTuple):
    """Where a piece of code starts. Places sort in the order in which a notebook runs."""

    cell: int
    line: int = 0  # counted from 1; 0 is just before the cell
    column: int = 0

    @property
    def after(self) -> "Place":
        return Place(self.cell, self.line, self.column + 1)


START, END = Place(-(10**6)), Place(10**6)


@dataclass(frozen=True, eq=False)
class Statement:
    """One top-level statement. Code that does not parse is one statement, with no `node`."""

    start: Place
    last_line: int
    node: ast.stmt | None
    binds: frozenset[str]  # the names that it sets, or changes in place
    reads: frozenset[str]

    @property
    def is_definition(self) -> bool:
        return self.node is None or isinstance(self.node, ast.FunctionDef | ast.ClassDef)


@dataclass(frozen=True, eq=False)
class Program:
    """Cells are parsed only when a name in them is asked about."""

    cells: Mapping[int, str]
    answers: Mapping[str, Sequence[str]]  # the names that each question sets
    modules: Mapping[str, str] = field(default_factory=dict)  # the student's own files, by name
    # For a name, the statement that gave it the value which counts, if a run has shown that.
    ran: Mapping[str, Place] = field(default_factory=dict)

    @cached_property
    def sources(self) -> dict[int, str]:
        """The cells, after the student's own modules, which are read as cells numbered below 0."""
        return dict(sorted({**self._module_cells, **self.cells}.items()))

    def with_cells(self, cells: Mapping[int, str]) -> "Program":
        """With that text for some cells."""
        return replace(self, cells={**self.cells, **cells}) if cells else self

    def before(self, cell: int) -> "Program":
        cells = {number: source for number, source in self.cells.items() if number < cell}
        return replace(self, cells=cells, ran={n: p for n, p in self.ran.items() if p.cell < cell})

    def definition(self, name: str) -> Statement | None:
        """The statement that left the name as it is; if that is not known, the last to set it."""
        setting = (each for each in self.setting(name) if not _calls_itself(each, name))
        return self._as_it_ran(name) or next(chain(setting, self.setting(name)), None)

    def definitions(self, id: str) -> list[Statement]:
        return [found for name in self.answers.get(id, [id]) if (found := self.definition(name))]

    def cell_of(self, name: str) -> int | None:
        place = self.ran.get(name)
        if place and place.cell in self.cells and not self._imported:  # which saves parsing it
            return place.cell
        statement = self.definition(name)
        return statement.start.cell if statement else None

    def setting(self, name: str) -> Iterator[Statement]:
        """The statements that set or change the name, the last first."""
        for cell in reversed(self.sources):
            if name in self.sources[cell]:
                yield from (each for each in reversed(self.statements(cell)) if name in each.binds)

    def behind(self, id: str, without: Collection[str] = ()) -> list[Statement]:
        """An answer's definition and all that it depends on, short of the names `without`."""
        if (asked := (id, frozenset(without))) not in self._behind:
            self._behind[asked] = self._traced(*asked)
        return self._behind[asked]

    def _traced(self, id: str, without: Collection[str]) -> list[Statement]:
        found: dict[Statement, None] = {}
        waiting: list[Statement | None] = [*self.definitions(id)]
        while waiting and len(found) < MOST_STATEMENTS:
            if (statement := waiting.pop()) and statement not in found:
                found[statement] = None
                reads = sorted(statement.reads.difference(without))
                waiting += [self._seen_by(statement, read) for read in reads]
        return sorted(found, key=lambda statement: statement.start)

    def own(self, id: str) -> list[Statement]:
        """The statements behind an answer that are not another answer's."""
        return self.behind(id, self._answer_names - {*self.answers.get(id, [id])})

    def uses(self, id: str, directly: bool = False) -> set[str]:
        """The other answers that it depends on."""
        statements = self.own(id) if directly else self.behind(id)
        read = {name for statement in statements for name in statement.reads}
        return {other for other, names in self.answers.items() if read.intersection(names)} - {id}

    def text(self, place: Place) -> str:
        """The whole line."""
        lines = self.sources.get(place.cell, "").split("\n")
        return lines[place.line - 1] if 0 < place.line <= len(lines) else ""

    def source(self, statement: Statement) -> str:
        lines = self.sources[statement.start.cell].split("\n")
        return "\n".join(lines[statement.start.line - 1 : statement.last_line])

    def statements(self, cell: int) -> Sequence[Statement]:
        return _statements(cell, self.sources[cell], self._imported, self._answer_names)

    def without_broken_answers(self, cell: int) -> str:
        """The cell less any answer that has a syntax error, so that the rest of it can run."""
        lines = self.cells[cell].split("\n")
        for each in self.statements(cell):
            if not each.node and len(self.statements(cell)) > 1:
                lines[each.start.line - 1 : each.last_line] = [""] * len(
                    self.source(each).split("\n")
                )
        return "\n".join(lines)

    @cached_property
    def _behind(self) -> dict[tuple[str, frozenset[str]], list[Statement]]:
        return {}

    @cached_property
    def _answer_names(self) -> frozenset[str]:
        return frozenset(name for names in self.answers.values() for name in names)

    @cached_property
    def _imported(self) -> tuple[tuple[str, str], ...]:
        """Each of the student's modules that is imported, with the name that it goes by."""
        code = "\n".join([*self.cells.values(), *self.modules.values()]) if self.modules else ""
        found = re.findall(r"^[ \t]*(?:from|import) (\w+)(?: as (\w+))?", code, re.M)
        return tuple(sorted({(name, x or name) for name, x in found if name in self.modules}))

    @property
    def _module_cells(self) -> dict[int, str]:
        names = dict(self._imported)
        return {-number: self.modules[name] for number, name in enumerate(names, start=1)}

    def _as_it_ran(self, name: str) -> Statement | None:
        place = self.ran.get(name)
        there = self.statements(place.cell) if place and place.cell in self.cells else []
        return next((each for each in there if each.start == place), None)

    def _seen_by(self, reader: Statement, name: str) -> Statement | None:
        """The statement whose value for `name` the reader gets."""
        is_alias = isinstance(getattr(reader.node, "value", None), ast.Name)  # `old = odds`
        if name in self._answer_names and name not in reader.binds and not is_alias:
            return self.definition(name)
        others = [statement for statement in self.setting(name) if statement is not reader]
        if not reader.is_definition:
            return next((each for each in others if each.start < reader.start), None)
        if name not in reader.binds and (helper := self._as_it_ran(name)):
            return helper
        # A function reads a name when it is called: a helper as last corrected, and anything
        # else as it was when the function's own cell ended.
        then = (each for each in others if each.start.cell <= reader.start.cell)
        last = others[0] if others and name not in reader.binds else None
        return last if not last or last.is_definition else next(then, last)


def parse(source: str) -> ast.Module | None:
    """None for a syntax error. Jupyter's magics are passed over."""
    for text in dict.fromkeys([source, MAGIC.sub(r"\1", source)]):
        try:
            return tree_of(text)
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            continue
    return None


def variables(source: str) -> list[str]:
    """The names that the code assigns to at its top level."""
    return [name for _, name in DEFINITION.findall(source) if name]


@lru_cache(maxsize=256)
def _statements(
    cell: int, source: str, modules: tuple[tuple[str, str], ...], answers: frozenset[str]
) -> list[Statement]:
    """A syntax error spoils its whole cell, unless it is inside an answer, which pays for it."""
    if len(source) > LONGEST_CELL or NOT_PYTHON.match(source):
        return []
    for _, alias in modules:  # `mine.odds` is the `odds` in the module's own cell
        source = re.sub(rf"(?<![\w.]){alias}\.(?=\w)", "", source)

    def read(text: str, first_line: int) -> list[Statement]:
        if tree := parse("\n" * (first_line - 1) + text):
            nodes = (x for node in tree.body for x in _without_imports_of(dict(modules), node))
            return [_statement(cell, node) for node in nodes]
        binds = frozenset(a or b for a, b in DEFINITION.findall(text))
        binds |= {word for line in IMPORT.findall(text) for word in WORD.findall(line)}
        last_line = first_line + text.count("\n")
        reads = frozenset(WORD.findall(text)) - binds
        return [Statement(Place(cell, first_line), last_line, None, binds, reads)]

    whole = read(source, 1)
    if all(each.node for each in whole):
        return whole
    lines = source.split("\n")
    starts = [0, *(n for n, line in enumerate(lines) if n and BLOCK_START.match(line)), len(lines)]
    parts = [each for a, b in pairwise(starts) for each in read("\n".join(lines[a:b]), a + 1)]
    broken = [each for each in parts if not each.node]
    return parts if broken and all(each.binds & answers for each in broken) else whole


def _statement(cell: int, node: ast.stmt) -> Statement:
    try:
        binds, changes, reads = names_in(node)
    except RecursionError:
        binds, changes, reads = set(), set(), set()
    start = Place(cell, node.lineno, node.col_offset)
    return Statement(
        start, node.end_lineno or start.line, node, frozenset(binds | changes), frozenset(reads)
    )


def _without_imports_of(modules: Collection[str], node: ast.stmt) -> list[ast.stmt]:
    """`from mine import f as g` only gives `f` another name, and `from mine import f` is idle."""
    if not isinstance(node, ast.ImportFrom) or node.module not in modules:
        return [node]
    renamed = "; ".join(f"{each.asname} = {each.name}" for each in node.names if each.asname)
    return tree_of("\n" * (node.lineno - 1) + renamed).body


def _calls_itself(statement: Statement, name: str) -> bool:
    """Such as `odds = odds(0.2)`, which only uses a function."""
    match statement.node:
        case ast.Assign(value=ast.Call(func=ast.Name(id=called))):
            return called == name
    return False
