"""A student's code as statements: which define an answer, and what those rest on.

It only reads the code, so the judge may use it too.
"""

import ast
import copy
import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from itertools import chain, takewhile
from typing import Any, NamedTuple

LONGEST_CELL = 50_000  # characters; a longer one is not looked into
MOST_STATEMENTS = 200  # that one answer is traced through
MAGIC = re.compile(r"^([ \t]*)(?:%time(?:it)? |[%!?].*|[\w.]+\?\??[ \t]*$)", re.M)
NOT_PYTHON = re.compile(r"\s*%%(?!time\b|capture\b)")  # a cell such as `%%writefile`
IMPORT = re.compile(r"(import|from) ")
CHANGING = {
    "add",
    "append",
    "clear",
    "extend",
    "insert",
    "pop",
    "remove",
    "reverse",
    "sort",
    "update",
}
WORD = re.compile(r"\w+")
DEFINITION = re.compile(r"^(?:(?:def|class)[ \t]+(\w+)|(\w+)[ \t]*=(?!=))", re.M)
SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, ast.ClassDef)
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


class Line(NamedTuple):
    cell: int
    number: int  # counted from 1


@dataclass(frozen=True, eq=False)
class Statement:
    """One top-level statement. A cell that does not parse is one statement, with no `node`."""

    start: Line
    node: ast.stmt | None
    binds: frozenset[str]
    reads: frozenset[str]

    @property
    def is_definition(self) -> bool:
        return self.node is None or isinstance(self.node, SCOPES)


class Program:
    """Cells are parsed only when a name in them is asked about."""

    def __init__(
        self, cells: Mapping[int, str], answers: Collection[str], modules: Mapping[str, str]
    ) -> None:
        """`modules` has the text of the student's own importable files, by name."""
        self.cells, self.answers, self.modules = cells, answers, modules
        self._parsed: dict[int, list[Statement]] = {}
        self._defined: Mapping[str, Line] = {}

    def as_run(self, defined: Mapping[str, Line]) -> "Program":
        """The same code, knowing which statement gave each of those names the value that counts."""
        known = copy.copy(self)
        known._defined = {**self._defined, **defined}
        return known

    def definition(self, name: str) -> Statement | None:
        """The statement that left the name as it is; if that is not known, the last to set it."""
        if ran := self._as_it_ran(name):
            later = takewhile(lambda each: each is not ran, self._binding(name))
            changes = (each for each in later if _only_changes(each, name))
            return ran if ran.is_definition else next(changes, ran)
        setting = (each for each in self._binding(name) if not _calls_itself(each, name))
        return next(chain(setting, self._binding(name)), None)

    def cell_of(self, name: str) -> int | None:
        if (line := self._defined.get(name)) and line.cell in self.cells:
            return line.cell
        statement = self.definition(name)
        return statement.start.cell if statement else None

    def behind(self, name: str, without: Collection[str] = ()) -> list[Statement]:
        """Its definition and all that this rests on, in order, short of the names `without`."""
        found: dict[Statement, None] = {}
        waiting = [self.definition(name)]
        while waiting and len(found) < MOST_STATEMENTS:
            if (statement := waiting.pop()) and statement not in found:
                found[statement] = None
                reads = sorted(statement.reads.difference(without))
                waiting += [self._seen_by(statement, read) for read in reads]
        return sorted(found, key=lambda statement: statement.start)

    def own(self, id: str) -> list[Statement]:
        """The statements behind an answer that are not another answer's."""
        return self.behind(id, without=[other for other in self.answers if other != id])

    def uses(self, id: str, without: Collection[str] = ()) -> set[str]:
        """The other answers that it rests on. Those in `without` are not looked into."""
        read = {name for statement in self.behind(id, without) for name in statement.reads}
        return read.intersection(self.answers) - {id}

    def text(self, line: Line) -> str:
        lines = self.cells.get(line.cell, "").split("\n")
        return lines[line.number - 1] if 0 < line.number <= len(lines) else ""

    def source(self, statement: Statement) -> str:
        last = statement.node.end_lineno if statement.node else None
        lines = self.cells[statement.start.cell].split("\n")
        return "\n".join(lines[statement.start.number - 1 : last])

    def statements(self, cell: int) -> list[Statement]:
        if cell not in self._parsed:
            self._parsed[cell] = list(self._parse(cell))
        return self._parsed[cell]

    def _as_it_ran(self, name: str) -> Statement | None:
        line = self._defined.get(name)
        there = self.statements(line.cell) if line and line.cell in self.cells else []
        return next((each for each in there if each.start == line and name in each.binds), None)

    def _binding(self, name: str) -> Iterator[Statement]:
        """The statements that set the name, the last first."""
        for cell in reversed(list(self.cells)):
            if name in self.cells[cell] or "import *" in self.cells[cell]:
                yield from (each for each in reversed(self.statements(cell)) if name in each.binds)

    def _seen_by(self, reader: Statement, name: str) -> Statement | None:
        """The statement whose value for `name` the reader gets."""
        is_alias = isinstance(getattr(reader.node, "value", None), ast.Name)  # `old = odds`
        if name in self.answers and name not in reader.binds and not is_alias:
            return self.definition(name)
        others = [statement for statement in self._binding(name) if statement is not reader]
        if not reader.is_definition:
            return next((each for each in others if each.start < reader.start), None)
        if name not in reader.binds and (helper := self._as_it_ran(name)):
            return helper
        # A function reads a name when it is called: a helper as last corrected, and anything
        # else as it was when the function's own cell ended.
        then = (each for each in others if each.start.cell <= reader.start.cell)
        last = others[0] if others and name not in reader.binds else None
        return last if not last or last.is_definition else next(then, last)

    def _parse(self, cell: int) -> Iterator[Statement]:
        source = self.cells[cell]
        if len(source) > LONGEST_CELL or NOT_PYTHON.match(source):
            return
        if (tree := parse(source)) is None:
            binds = frozenset(a or b for a, b in DEFINITION.findall(source))
            yield Statement(Line(cell, 1), None, binds, frozenset(WORD.findall(source)) - binds)
            # Its imports did not run either, so whatever needs them rests on this cell's answer.
            for number, text in enumerate(source.split("\n"), start=1):
                if IMPORT.match(text) and (tree := parse("\n" * (number - 1) + text)):
                    node = tree.body[0]
                    yield Statement(Line(cell, number), node, _names(node)[0], binds)
            return
        for node in tree.body:
            binds, reads = _names(node)
            if isinstance(node, ast.Import | ast.ImportFrom):
                text = " ".join(self.modules.get(x, "") for x in WORD.findall(ast.unparse(node)))
                mentioned = frozenset(WORD.findall(text)).intersection(self.answers)
                binds, reads = binds | (mentioned if "*" in binds else set()), mentioned
            yield Statement(Line(cell, node.lineno), node, binds, reads)


def parse(source: str) -> ast.Module | None:
    """None for a syntax error. Jupyter's magics are passed over."""
    for text in dict.fromkeys([source, MAGIC.sub(r"\1", source)]):
        try:
            return ast.parse(text)
        except (SyntaxError, ValueError, RecursionError, MemoryError):
            continue
    return None


def variables(source: str) -> list[str]:
    """The names that the code assigns to at its top level."""
    return [name for _, name in DEFINITION.findall(source) if name]


def names_within(scope: ast.AST) -> tuple[set[str], set[str]]:
    """The names that it sets, and all that it reads. `ast.walk` is too slow for this."""
    own: set[str] = set()
    read: set[str] = set()
    nodes: list[Any] = [scope]
    for node in nodes:
        if type(node) is list:
            nodes += node
        elif type(node) is ast.Name:
            (read if type(node.ctx) is ast.Load else own).add(node.id)
        elif type(node) is ast.arg:
            own.add(node.arg)
        elif isinstance(node, ast.AST):
            # Not `vars`: to show a traceback, IPython gives the shared operator nodes a `parent`.
            nodes += [getattr(node, field, None) for field in node._fields]
    return own, read


def _names(statement: ast.stmt) -> tuple[frozenset[str], frozenset[str]]:
    """The notebook's names that the statement sets or changes, and those that it reads."""
    binds, reads = set(), set()
    waiting: list[ast.AST] = [statement]
    while waiting:
        match node := waiting.pop():
            case _ if isinstance(node, SCOPES + COMPREHENSIONS):
                own, inside = names_within(node)
                reads |= inside.difference(own)
                binds.update([node.name] if hasattr(node, "name") else [])
                continue
            case ast.Name(id=name, ctx=ast.Load()):
                reads.add(name)
            case ast.Name(id=name):
                binds.add(name)
            case ast.AugAssign(target=ast.Name(id=name)):
                reads.add(name)
            case ast.alias(name=name, asname=alias):
                binds.add(alias or name.partition(".")[0])
            case (
                ast.Subscript(value=ast.Name(id=name), ctx=ast.Store())
                | ast.Attribute(value=ast.Name(id=name), ctx=ast.Store())
            ):
                binds.add(name)
            case ast.Call(ast.Attribute(ast.Name(id=name), method), _, keywords):
                in_place = method in CHANGING or any(each.arg == "inplace" for each in keywords)
                binds.update([name] if in_place and name != "np" else [])
        waiting += ast.iter_child_nodes(node)
    return frozenset(binds), frozenset(reads)


def _only_changes(statement: Statement, name: str) -> bool:
    """Such as `ends.sort()`, which keeps the object that the name has."""
    nodes = ast.walk(statement.node) if statement.node else ()
    sets = (each.id for each in nodes if isinstance(each, ast.Name) and type(each.ctx) is ast.Store)
    return name in statement.reads and name not in sets


def _calls_itself(statement: Statement, name: str) -> bool:
    """Such as `odds = odds(0.2)`, which only uses a function."""
    match statement.node:
        case ast.Assign(value=ast.Call(func=ast.Name(id=called))):
            return called == name
    return False
