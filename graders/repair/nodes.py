"""Makes the pieces of syntax that edits are built from."""

import ast
from collections.abc import Callable
from functools import lru_cache
from typing import Any, cast

from ..checks.source.trees import expression_of

Span = tuple[int, ...]  # a node's cell, and the line and column where it starts and where it ends

_parsed = lru_cache(expression_of)


def span(cell: int, node: ast.AST) -> Span:
    ends = ("lineno", "col_offset", "end_lineno", "end_col_offset")
    return (cell, *(getattr(node, each, 0) or 0 for each in ends))


def copied(node: Any, change: Callable[[Any, Any], Any] = lambda old, new: new) -> Any:
    """A deep copy. `change` is given each node and its copy, and says what takes its place."""
    if isinstance(node, list):
        return [copied(item, change) for item in node]
    if not isinstance(node, ast.AST) or not node._fields:
        return node
    fields = {name: copied(child, change) for name, child in ast.iter_fields(node)}
    return change(node, changed(node, **fields))


def changed(node: Any, **fields: Any) -> Any:
    """A copy of the node, with those fields."""
    new = ast.AST.__new__(type(node))
    vars(new).update(vars(node), **fields)
    return new


def expression(form: str, x: ast.expr | None = None) -> ast.expr:
    """The expression in `form`, with `x` for its X."""

    def filled(old: ast.AST, new: ast.AST) -> ast.AST:
        return x if x and getattr(old, "id", "") == "X" else new

    return cast(ast.expr, copied(_parsed(form), filled))


def attribute(value: ast.expr, name: str) -> ast.expr:
    return ast.Attribute(value, name, ast.Load())


def refusal() -> ast.stmt:
    return ast.Raise(variable("ValueError"))


def variable(name: str) -> ast.expr:
    return ast.Name(name, ast.Load())


def mentions(node: ast.AST, name: str) -> bool:
    return any(isinstance(each, ast.Name) and each.id == name for each in ast.walk(node))
