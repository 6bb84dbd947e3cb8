"""Finds the steps of a wrong answer that are right.

A step is a calculation or a call in the answer's code. What it gives on a case is summed up as a
count and a total, so that a loop and an array of the same numbers look alike. The key holds the
same for the solution and the alternative solutions. A step is right if it matches one of theirs on
every case that was tried, differs between those cases, and is more than an argument.
"""

import ast
import math
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from numbers import Real
from typing import Any, NamedTuple

from ..checks.model.question import Question
from ..checks.values import Plain, is_number
from .budget import is_counting
from .nodes import Span, copied, span, variable
from .rebuilt import Code, Rebuilt, code_for

CASES = 3
RECORD = "__record__"
MOST_STEPS = 300
ARGUMENT = "(argument)"  # in place of a name


class Step(NamedTuple):
    span: Span
    name: str  # of the variable that it is assigned to, if any
    totals: list[float]  # a count and a total for each case


class RightSteps(NamedTuple):
    spans: Sequence[Span] = ()
    different: int = 0  # how many different values they have
    names: Sequence[str] = ()  # the variables that hold what a solution has under the same name


def calls_for_steps(question: Question) -> list[str]:
    """A few ordinary hidden cases. Steps tell nothing of a single value, or of a random one."""
    cases = [c for c in question.cases if not (c.public or c.edge or c.refused or c.expressions)]
    return [] if question.is_value else [case.call for case in cases[:CASES]]


def recorded(answer: Rebuilt, calls: Sequence[str]) -> list[Step]:
    """Runs where the student's code is."""
    steps: list[Step] = []
    code: Code = {}
    for place, tree in answer.trees.items():
        code = {**code, **code_for(place, _recording(place.cell, tree, steps, len(calls)))}
    for turn, call in enumerate(calls):

        def record(number: int, value: Any, at: int = 2 * turn) -> Any:
            with suppress(Exception):
                count, total = _summed(value)
                steps[number].totals[at] += count
                steps[number].totals[at + 1] += total
            return value

        list(answer.replies([call], code, {RECORD: record}))
    return [step for step in steps if all(map(math.isfinite, step.totals))][:MOST_STEPS]


def informative(steps: Sequence[Step]) -> Iterator[Step]:
    """Those that differ between the cases, and are not an argument."""
    arguments = [step.totals for step in steps if step.name == ARGUMENT]
    for step in steps:
        is_computed = all(step.totals[::2]) and len(set(step.totals[1::2])) > 1
        if is_computed and not any(_same(step.totals, each) for each in arguments):
            yield step


def right_steps(question: Question, reported: Plain) -> RightSteps:
    """`reported` is what the student's process sent for `recorded`."""
    right, names, values = [], [], set()
    for step in informative(list(_checked(reported))):
        matches = [(n, name) for n, (name, x) in enumerate(question.steps) if _same(step.totals, x)]
        if matches:
            right.append(step.span)
            values.add(matches[0][0])
            names += [step.name] if step.name and step.name in dict(matches).values() else []
    return RightSteps(right, len(values), list(dict.fromkeys(names)))


def _checked(reported: Plain) -> Iterator[Step]:
    for item in reported[:MOST_STEPS] if isinstance(reported, list) else ():
        match item:
            case [list(where), str(name), list(totals)] if all(map(is_number, where + totals)):
                yield Step(tuple(where), name, totals)


def _same(ours: Sequence[float], theirs: Sequence[float]) -> bool:
    """Close enough for 1.96 to stand for the exact quantile."""
    pairs = zip(ours, theirs, strict=False)
    return len(ours) == len(theirs) and all(math.isclose(a, b, rel_tol=5e-5) for a, b in pairs)


def _summed(value: Any) -> tuple[int, float]:
    """It raises an exception for anything but numbers."""
    if isinstance(value, Real):
        return 1, float(value)
    if isinstance(value, list | tuple):
        parts = [_summed(item) for item in value]
        return sum(count for count, _ in parts), sum(total for _, total in parts)
    numbers = value.to_numpy() if hasattr(value, "iloc") and value.ndim == 1 else value
    return numbers.size, float(numbers.sum())


def _recording(cell: int, tree: ast.stmt, steps: list[Step], cases: int) -> ast.stmt:
    """A copy of the statement in which each step reports its value. They are added to `steps`."""
    names = {id(value): name for value, name in _assigned(ast.walk(tree))}

    def reporting(node: ast.expr, name: str, like: ast.AST) -> ast.expr:
        steps.append(Step(span(cell, like), name, [0.0] * 2 * cases))
        call = ast.Call(variable(RECORD), [ast.Constant(len(steps) - 1), node], [])
        return ast.fix_missing_locations(ast.copy_location(call, like))

    def change(old: ast.AST, new: Any) -> Any:
        if isinstance(new, ast.FunctionDef):
            for arg in new.args.args:
                report = ast.Expr(reporting(variable(arg.arg), ARGUMENT, arg))
                new.body.insert(0, ast.copy_location(report, arg))
        is_step = isinstance(new, ast.BinOp | ast.Call | ast.Compare) and not is_counting(new)
        return reporting(new, names.get(id(old), ""), old) if is_step else new

    result: ast.stmt = copied(tree, change)
    return result


def _assigned(nodes: Iterable[ast.AST]) -> Iterator[tuple[ast.AST, str]]:
    for node in nodes:
        match node:
            case ast.Assign([ast.Name(id=name)], value):
                yield value, name
