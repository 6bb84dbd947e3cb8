"""Turns source into a syntax tree, from any thread."""

import ast
from threading import RLock

# Some releases of Python keep one count of a tree's depth for all threads. Two threads that parse
# at once spoil it, and one of them gets a SystemError.
_ONE_AT_A_TIME = RLock()


def tree_of(
    source: str, file: str = "<unknown>", python: tuple[int, int] | None = None
) -> ast.Module:
    """Use it in place of `ast.parse`. `python` is an older version whose syntax to keep to."""
    with _ONE_AT_A_TIME:
        return ast.parse(source, file, feature_version=python)


def expression_of(source: str) -> ast.expr:
    with _ONE_AT_A_TIME:
        return ast.parse(source, mode="eval").body
