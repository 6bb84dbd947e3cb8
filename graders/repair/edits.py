"""The single edits that might fix a student's code, the likeliest first."""

import ast
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from ..checks.source.names import names_in
from .budget import is_counting
from .nodes import changed, expression
from .replacements import Replacements, Vocabulary


class Edit(NamedTuple):
    """Puts `new` in `holder[slot]`: a field of a node, or a place in a list of nodes."""

    line: int
    holder: Any
    slot: Any
    new: Any


def edits(
    statement: ast.stmt, vocabulary: Vocabulary, is_right: Callable[[ast.AST], bool]
) -> Iterator[Iterator[Edit]]:
    """In rounds, so that the likely edits of all statements can come before the unlikely ones.

    A step that is right may still be the wrong one to use in its place. But what is inside it, and
    a line that only gives it a name, get few edits, and get them last.
    """
    places = list(_places(statement, statement.lineno, is_right))
    sound = {id(node) for each in _sound_lines(statement, is_right) for node in ast.walk(each)}
    suspect = [place for place in places if id(place.new) not in sound]
    yield (
        Edit(line, vars(node), field, moved)
        for node in ast.walk(statement)
        for field in ("body", "orelse")
        if isinstance(block := getattr(node, field, None), list)
        for line, moved in _moved(block)
    )
    replacements = Replacements.within(statement, vocabulary)
    bodies = replacements.everywhere(statement) if isinstance(statement, ast.FunctionDef) else ()
    yield (Edit(line, vars(statement), "body", body) for line, body in bodies)
    for replacing in replacements.rounds:
        yield _round(suspect, replacing)
    yield _round([place for place in places if id(place.new) in sound], replacements.adjusted)
    steps = (place for place in suspect if is_right(place.new))
    inside = [inner for step in steps for inner in _places(step.new, step.line, lambda _: False)]
    yield _round(inside, replacements.renamed)


def _sound_lines(statement: ast.stmt, is_right: Callable[[ast.AST], bool]) -> Iterator[ast.Assign]:
    """Those that only name right steps. A variable that is returned as it is must be more."""
    nodes = list(ast.walk(statement))
    results = (part for x in nodes if isinstance(x, ast.Return) for part in _parts(x.value))
    returned = {each.id for each in results if isinstance(each, ast.Name)}
    for node in nodes:
        if isinstance(node, ast.Assign) and all(map(is_right, _parts(node.value))):
            yield from () if names_in(node).binds & returned else [node]


def _parts(node: Any) -> list[Any]:
    return getattr(node, "elts", None) or [node]


def _round(places: Sequence[Edit], replacing: Callable[[Any], Iterator[Any]]) -> Iterator[Edit]:
    return (place._replace(new=new) for place in places for new in replacing(place.new))


def _places(parent: ast.AST, line: int, is_right: Callable[[ast.AST], bool]) -> Iterator[Edit]:
    """Every place in the tree, as the edit that would leave it as it is. Inner ones come first."""
    for name, child in ast.iter_fields(parent):
        if name in ("ctx", "annotation", "returns", "decorator_list", "msg"):
            continue
        holder: Any = child if isinstance(child, list) else vars(parent)
        for slot in range(len(child)) if isinstance(child, list) else [name]:
            node = holder[slot]
            is_wrapped = isinstance(node, ast.Call) and is_counting(node)
            inner, at = (node.args, 0) if is_wrapped else (holder, slot)
            node = inner[at]
            if isinstance(node, ast.AST) and not _is_left_alone(node):
                own = _line(node) or line
                if not isinstance(node, ast.Raise) and not is_right(node):
                    yield from _places(node, own, is_right)
                yield Edit(own, inner, at, node)


def _moved(block: list[ast.stmt]) -> Iterator[tuple[int, list[ast.stmt]]]:
    """The block with a statement indented more or less, moved, or with a `return` added."""
    for at, node in enumerate(block):
        before, after = block[:at], block[at + 1 :]
        if isinstance(node, ast.For | ast.While | ast.If):
            *inner, last = node.body
            if inner:
                yield last.lineno, [*before, changed(node, body=inner), last, *after]
                yield (
                    inner[0].lineno,
                    [*before, inner[0], changed(node, body=node.body[1:]), *after],
                )
            if after and not isinstance(after[0], ast.Return):
                longer = changed(node, body=[*node.body, after[0]])
                yield after[0].lineno, [*before, longer, *after[1:]]
        is_call = isinstance(node, ast.Expr) and not _is_left_alone(node)
        if is_call and after and isinstance(after[0], ast.Assign | ast.AugAssign):
            yield node.lineno, [*before, after[0], node, *after[1:]]
    for node in block:
        if isinstance(node, ast.Assign) and not isinstance(block[-1], ast.Return):
            returned = ast.Return(expression(ast.unparse(node.targets[0])))
            yield block[-1].lineno, [*block, returned]


def _line(node: ast.AST) -> int | None:
    """A method is called at the end of what it is called on, which may be lines further down."""
    named = node.func if isinstance(node, ast.Call) else node
    return named.end_lineno if isinstance(named, ast.Attribute) else getattr(node, "lineno", None)


def _is_left_alone(node: ast.AST) -> bool:
    """A docstring or an f-string, which no case looks at, or our own count of calls."""
    is_docstring = isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
    return is_docstring or is_counting(node) or isinstance(node, ast.JoinedStr)
