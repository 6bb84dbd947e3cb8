"""Makes the pieces of syntax that edits are built from."""

import ast
from functools import lru_cache
from typing import Any, cast


def changed(node: Any, **fields: Any) -> Any:
    """A copy of the node, with those fields."""
    return type(node)(**vars(node) | fields)


def expression(form: str, x: ast.expr | None = None) -> ast.expr:
    """The expression in `form`, with `x` for its X."""

    def filled(node: Any) -> Any:
        if isinstance(node, list):
            return [filled(item) for item in node]
        if not isinstance(node, ast.expr):
            return node
        if x and getattr(node, "id", "") == "X":
            return x
        return changed(node, **{name: filled(child) for name, child in ast.iter_fields(node)})

    return cast(ast.expr, filled(_parsed(form)))


@lru_cache
def _parsed(form: str) -> ast.expr:
    return ast.parse(form, mode="eval").body


def attribute(value: ast.expr, name: str) -> ast.expr:
    return ast.Attribute(value, name, ast.Load())


def refusal() -> ast.stmt:
    return ast.Raise(variable("ValueError"))


def variable(name: str) -> ast.expr:
    return ast.Name(name, ast.Load())


def mentions(node: ast.AST, name: str) -> bool:
    return any(isinstance(each, ast.Name) and each.id == name for each in ast.walk(node))
