"""Counts the work that edited code does, so that a search ends at the same point on any machine."""

import ast
import math
import time
from collections.abc import Iterable, Iterator
from typing import Any

COUNT_EACH, COUNT_ONE = "__count_each__", "__count_one__"
COST_OF_A_CALL = 10  # against one for each turn of a loop: most calls are to libraries


class OverBudget(BaseException):
    """Not an Exception, so that a loop's own `except Exception` lets it through."""


class Budget:
    def __init__(self, deadline: float = math.inf) -> None:
        """`deadline` is by `time.perf_counter`. Only a check has one, since it is no grade."""
        self.deadline = deadline
        self.spent: float = 0
        self.most = math.inf

    def count_one(self, value: Any, cost: int) -> Any:
        self.spent += cost
        if self.spent > self.most or self.is_late:
            raise OverBudget
        return value

    def count_each(self, items: Iterable[Any], cost: int) -> Iterator[Any]:
        return (self.count_one(item, cost) for item in items)

    @property
    def is_late(self) -> bool:
        return time.perf_counter() > self.deadline

    @property
    def names(self) -> dict[str, Any]:
        """What counted code needs in its namespace."""
        return {COUNT_EACH: self.count_each, COUNT_ONE: self.count_one}


def make_counted(tree: ast.AST) -> None:
    """Has each loop count its turns, and each function its calls. No edit takes that out."""
    for node in list(ast.walk(tree)):
        if isinstance(node, ast.While):
            node.test = _counting(COUNT_ONE, node.test, node)
        elif isinstance(node, ast.For):
            node.iter = _counting(COUNT_EACH, node.iter, node)
        elif isinstance(node, ast.FunctionDef) and not is_counting(node.body[0]):
            entry = ast.Expr(
                _counting(COUNT_ONE, ast.copy_location(ast.Constant(None), node), ast.Pass())
            )
            node.body.insert(0, ast.copy_location(entry, node))
        for generator in getattr(node, "generators", ()):
            generator.iter = _counting(COUNT_EACH, generator.iter, node)


def is_counting(node: ast.AST) -> bool:
    node = node.value if isinstance(node, ast.Expr) else node
    return isinstance(node, ast.Call) and getattr(node.func, "id", "") in (COUNT_EACH, COUNT_ONE)


def cost_of(tree: ast.AST) -> int:
    """What one pass through the code costs. A large number is taken for the size of an array."""
    calls = sum(
        isinstance(node, ast.Call | ast.Subscript) and not is_counting(node)
        for node in ast.walk(tree)
    )
    return 1 + COST_OF_A_CALL * calls + sum(large_numbers(tree)) // 50


def large_numbers(tree: ast.AST) -> Iterator[int]:
    for node in ast.walk(tree):
        match node:
            case ast.Constant(value=int(size) | float(size)) if 1e4 <= size < 1e12:
                yield int(size)
            case ast.BinOp(ast.Constant(value=10), ast.Pow(), ast.Constant(value=int(power))) if (
                power >= 4
            ):
                yield 10 ** min(power, 12)


def _counting(function: str, counted: ast.expr, loop: ast.AST) -> ast.expr:
    if is_counting(counted):
        return counted
    call = ast.Call(ast.Name(function, ast.Load()), [counted, ast.Constant(cost_of(loop))], [])
    return ast.fix_missing_locations(ast.copy_location(call, counted))
