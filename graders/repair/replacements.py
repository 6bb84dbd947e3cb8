"""What a student may have meant to write, in place of each piece of their code."""

import ast
import difflib
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations, product
from typing import Any

from .missing_names import MODULES
from .nodes import attribute, changed, copied, expression, mentions, refusal, variable

OPERATORS: dict[type, Sequence[type]] = {
    ast.Add: [ast.Sub, ast.Mult],
    ast.Sub: [ast.Add, ast.Div],
    ast.Mult: [ast.Div, ast.Add, ast.MatMult],
    ast.Div: [ast.Mult, ast.Sub],
    ast.FloorDiv: [ast.Div],
    ast.Pow: [ast.Mult],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
    ast.Lt: [ast.LtE, ast.Gt, ast.GtE],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt, ast.LtE],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq, ast.GtE, ast.LtE, ast.In],
    ast.NotEq: [ast.Eq],
    ast.In: [ast.NotIn],
    ast.NotIn: [ast.In],
}
# Names that get taken for each other.
CONFUSED = [
    names.split()
    for names in (
        *("cdf sf pdf pmf ppf isf", "binom nbinom", "std var", "mean median sum", "comb perm"),
        *("sum cumsum max count", "min max", "minimum maximum", "argmax argmin idxmax", "any all"),
        *("loc iloc", "head tail", "values items keys", "append extend", "shuffle permutation"),
        *("log exp log10", "int float", "math np"),
    )
]
# Powers are of floats, which overflow at once. A whole number, squared in a loop, would not.
ADJUSTED = ("X - 1", "X + 1", "1 - X", "X / 2", "2 * X", "X ** 0.5", "X ** 2.0", "-X", "abs(X)")
RETURNED = ("X[0]", "X[1]", "X[-1]", "X[1:]", "X[:-1]", "1 / X", "X.T", "X.sum()")
# Words that are only ever methods. The others may be the names of columns too.
CALLED = {word for group in CONFUSED for word in group} - {"values", "items", "keys", "sum", "mean"}
BUILTINS = {"abs", "float", "int", "len", "list", "max", "min", "print", "range", "sum", "zip"}


@dataclass(frozen=True)
class Vocabulary:
    """What an edit may put in."""

    variables: Sequence[str]  # those that the lesson sets up
    functions: Sequence[str]  # the student's other answers
    words: Sequence[str]  # such as the names of the lesson's columns
    given: Sequence[float]  # numbers that the question gives
    numbers: bool  # whether an edit may change or add a number


@dataclass(frozen=True)
class Replacements:
    """Each round gives what might stand in place of one node of a statement."""

    vocabulary: Vocabulary
    names: Mapping[str, int]  # its own variables, each with the line that first sets it
    parameters: Sequence[str]

    @classmethod
    def within(cls, statement: ast.stmt, vocabulary: Vocabulary) -> "Replacements":
        parameters = [node.arg for node in ast.walk(statement) if isinstance(node, ast.arg)]
        return cls(vocabulary, _first_lines(statement), [x for x in parameters if x != "self"])

    @property
    def rounds(self) -> Sequence[Callable[[Any], Iterator[Any]]]:
        """The likeliest first."""
        likely = (self.mistaken, self.rearranged, self.parameter_adjusted)
        return (*likely, self.renamed, self.adjusted, self.extended, self.result_adjusted)

    def mistaken(self, node: Any) -> Iterator[Any]:
        """One word or operator for another, or a statement that does the wrong thing."""
        yield from (operator() for operator in OPERATORS.get(type(node), []))
        match node:
            case ast.Name(id=name, ctx=ast.Load()) if name not in self.names:
                yield from map(variable, _confused(name))
            case ast.Attribute(attr=word):
                yield from (changed(node, attr=other) for other in self._other_words(word))
            case ast.Constant(value=str(word)):
                yield from map(ast.Constant, self._other_words(word))
                yield from map(variable, self.parameters if " " in word else [])
            case ast.Constant(value=bool(truth)):
                yield ast.Constant(not truth)
            case ast.Expr(value=ast.Call(func=ast.Name(id="print"), args=[*_, last] as printed)):
                yield ast.Return(last)
                yield ast.Return(ast.Tuple(printed, ast.Load()))
                yield refusal()
            case ast.Expr(value=value):
                yield ast.Return(value)
                for name in (each for each in self.names if mentions(value, each)):
                    yield ast.Assign([ast.Name(name, ast.Store())], value)
            case ast.Raise() | ast.Return(value=ast.Call(func=ast.Name(id="ValueError"))):
                yield refusal()
            case ast.While(test=test):
                for name in (each for each in self.names if mentions(test, each)):
                    for operator in (ast.Add(), ast.Sub()):
                        turn = ast.AugAssign(ast.Name(name, ast.Store()), operator, ast.Constant(1))
                        yield changed(node, body=[*node.body, turn])
            case ast.Assert(test=test):
                yield ast.If(test, [ast.Pass()], [refusal()])
            case ast.Assign(targets=[ast.Name() as target], value=value):
                yield ast.AugAssign(target, ast.Add(), value)
            case ast.AugAssign(target=target, value=value):
                yield ast.Assign([target], value)

    def rearranged(self, node: Any) -> Iterator[Any]:
        """Brackets moved, things swapped, and something left out or put in."""
        match node:
            case ast.BinOp(left, op, right):
                yield from _bracketed(left, op, right)
                if isinstance(right, ast.BinOp):
                    yield ast.BinOp(ast.BinOp(left, op, right.left), right.op, right.right)
                if not isinstance(op, ast.Add | ast.Mult):
                    yield ast.BinOp(right, op, left)
                if isinstance(op, ast.Mult) and ast.unparse(right) in ("2", "3", "0.5"):
                    yield ast.BinOp(left, ast.Pow(), ast.Constant(float(ast.unparse(right))))
                yield from (left, right)
            case ast.Name(id=name, ctx=ast.Load()) if name in self.parameters[:1]:
                yield expression("np.atleast_1d(X)", node)
            case ast.UnaryOp(operand=operand):
                yield operand
            case ast.BoolOp(op, [left, right]):
                yield ast.BinOp(
                    left, ast.BitAnd() if isinstance(op, ast.And) else ast.BitOr(), right
                )
                yield from (left, right)
            case ast.IfExp(test, body, orelse):
                yield from (ast.IfExp(test, orelse, body), body, orelse)
            case ast.Call():
                yield from self._other_calls(node)
            case ast.Tuple(elts=items) | ast.List(elts=items) if len(items) <= 4:
                others = (other for other in _reordered(items) if len(other) != 1)
                yield from (changed(node, elts=other) for other in others)
                yield from items if len(items) == 2 else ()
            case ast.Subscript(value=value, ctx=ast.Load()):
                yield value
                yield from (changed(node, value=attribute(value, by)) for by in ("iloc", "loc"))
            case ast.Attribute(value=value, attr=name, ctx=ast.Load()) if name not in CALLED:
                yield from (
                    ast.Call(node, [], []),
                    ast.Subscript(value, ast.Constant(name), ast.Load()),
                )
            case ast.Return(value=ast.expr()):
                yield refusal()
            case ast.Assign() | ast.AugAssign() | ast.Expr() | ast.If() | ast.Break():
                yield ast.Pass()

    def parameter_adjusted(self, node: Any) -> Iterator[Any]:
        """`n` for `n - 1` or `n ** 2`, and `level` for `(1 + level) / 2`."""
        if self.vocabulary.numbers and self._is_parameter(node):
            yield from (expression(form, node) for form in (*ADJUSTED, "(1 + X) / 2"))

    def renamed(self, node: Any) -> Iterator[Any]:
        """Another variable, function or number."""
        match node:
            case ast.Assign(value=value) | ast.Return(value=ast.expr() as value):
                yield from (changed(node, value=other) for other in self._swapped(value))
            case ast.Name(id=name, ctx=ast.Load()) if name in self.vocabulary.functions:
                others = self.vocabulary.functions if self.vocabulary.numbers else []
                yield from map(variable, difflib.get_close_matches(name, others)[1:])
            case ast.Name(id=name, ctx=ast.Load()) if (
                name not in (*MODULES, "math") and name not in BUILTINS
            ):
                others = [other for other in self._set_by(node) if other != name]
                yield from map(variable, others)
            case ast.Constant(value=int(x) | float(x)) if self.vocabulary.numbers:
                near = [x + 1, x - 1, x * 2, x / 2] if x % 1 == 0 else [1 - x, x / 2, x * 2]
                near += [(1 + x) / 2, 2 * x - 1, 1e-9] if 0 < x < 1 else [x / 100] * (x > 50)
                yield from map(ast.Constant, dict.fromkeys([*near, *self.vocabulary.given]))
                yield from map(variable, self.parameters)
            case ast.Subscript(slice=ast.Constant(value=int(x))):
                yield from (changed(node, slice=ast.Constant(x + step)) for step in (1, -1))

    def adjusted(self, node: Any) -> Iterator[Any]:
        """A forgotten one, half, root or square; or a whole result that was not scaled."""
        if self.vocabulary.numbers and isinstance(node, ast.Assign | ast.Return) and node.value:
            for name, operator in product(self._set_by(node), (ast.Div, ast.Mult)):
                yield changed(node, value=ast.BinOp(node.value, operator(), variable(name)))
        if self.vocabulary.numbers and self._is_quantity(node) and not self._is_parameter(node):
            yield from (expression(form, node) for form in ADJUSTED)

    def extended(self, node: Any) -> Iterator[Any]:
        """A forgotten term or factor."""
        if self.vocabulary.numbers and self._is_quantity(node):
            for name in self.parameters:
                for operator in (ast.Sub, ast.Add, ast.Mult, ast.Div):
                    yield ast.BinOp(node, operator(), variable(name))

    def result_adjusted(self, node: Any) -> Iterator[Any]:
        """These come last, since they often make up for a fault on an earlier line."""
        if isinstance(node, ast.Return) and node.value:
            yield from (ast.Return(expression(form, node.value)) for form in RETURNED)

    def everywhere(self, function: ast.FunctionDef) -> Iterator[tuple[int, list[ast.stmt]]]:
        """Its body with a word changed wherever it stands, and the first line that has the word."""
        found = defaultdict(list)
        for node in ast.walk(ast.Module(function.body, [])):
            if isinstance(node, ast.Name | ast.Attribute):
                found[getattr(node, "id", "") or getattr(node, "attr", "")].append(node)
        unused = [name for name in self.parameters if name not in found]
        for word, (first, *more) in found.items():
            is_global = isinstance(first, ast.Name) and word in self.vocabulary.variables
            for other in (unused if is_global else _confused(word)) if more else ():
                yield first.lineno, copied(function.body, partial(_renamed, {word: other}))

    def _swapped(self, node: ast.expr) -> Iterator[ast.expr]:
        """With two of its variables in each other's places."""
        used = dict.fromkeys(each.id for each in ast.walk(node) if isinstance(each, ast.Name))
        for pair in combinations([name for name in used if name in self.names][:5], 2):
            other = dict([pair, pair[::-1]])
            yield copied(node, partial(_renamed, other))

    def _set_by(self, node: Any) -> list[str]:
        """The variables that have a value by that node's line."""
        return [name for name, line in self.names.items() if line <= node.lineno]

    def _is_parameter(self, node: Any) -> bool:
        return self._is_quantity(node) and getattr(node, "id", "") in self.parameters

    def _is_quantity(self, node: Any) -> bool:
        if isinstance(node, ast.Name):
            return isinstance(node.ctx, ast.Load) and node.id in self.names
        is_read = isinstance(node, ast.Subscript) and isinstance(node.ctx, ast.Load)
        return is_read or isinstance(node, ast.BinOp | ast.Call)

    def _other_calls(self, call: ast.Call) -> Iterator[ast.expr]:
        args, keywords = call.args, call.keywords
        yield from args[:1]
        if isinstance(call.func, ast.Attribute):
            yield call.func.value
        yield from (
            changed(call, args=other) for other in _reordered(args) if other and len(args) <= 5
        )
        if getattr(call.func, "attr", "") in ("std", "var", "sem", "cov") and not keywords:
            yield from (
                changed(call, keywords=[ast.keyword("ddof", ast.Constant(n))]) for n in (1, 0)
            )
        for at in range(len(keywords)):
            yield changed(call, keywords=keywords[:at] + keywords[at + 1 :])
        for at, arg in enumerate(args):
            other = arg.value if isinstance(arg, ast.Starred) else ast.Starred(arg, ast.Load())
            if isinstance(arg, ast.Name | ast.Call | ast.Starred):
                yield changed(call, args=[*args[:at], other, *args[at + 1 :]])
        if isinstance(call.func, ast.Name) and call.func.id not in (*BUILTINS, *self.names):
            for name in self.parameters:
                yield changed(call, args=[*args, variable(name)])
        elif len(args) == 1 and not isinstance(call.func, ast.Attribute):  # p(1 - p)
            yield ast.BinOp(call.func, ast.Mult(), args[0])

    def _other_words(self, word: str) -> list[str]:
        def related(other: str) -> bool:
            return word in other or other in word or word.lower() == other.lower()

        words = self.vocabulary.words
        close = [*filter(related, words), *difflib.get_close_matches(word, words, cutoff=0.65)]
        found = [*_confused(word), *(close if len(word) > 1 and word not in CALLED else [])]
        return [other for other in dict.fromkeys(found) if other != word]


def _bracketed(left: ast.expr, op: ast.operator, right: ast.expr) -> Iterator[ast.expr]:
    """With a bracket that opens somewhere inside `left`, and closes after `right`."""
    if isinstance(left, ast.BinOp):
        for inner in (ast.BinOp(left.right, op, right), *_bracketed(left.right, op, right)):
            yield ast.BinOp(left.left, left.op, inner)


def _renamed(other: Mapping[str, str], old: Any, new: Any) -> Any:
    if isinstance(old, ast.Attribute):
        return changed(new, attr=other.get(old.attr, old.attr))
    return changed(new, id=other.get(old.id, old.id)) if isinstance(old, ast.Name) else new


def _first_lines(statement: ast.stmt) -> dict[str, int]:
    lines: dict[str, int] = {}
    for node in ast.walk(statement):
        if isinstance(node, ast.arg):
            lines[node.arg] = 0
        elif isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            lines[node.id] = min(lines.get(node.id, node.lineno), node.lineno)
    return lines


def _reordered(items: list[ast.expr]) -> Iterator[list[ast.expr]]:
    """With two swapped, with one moved to the other end, or with one left out."""
    for first, second in combinations(range(len(items)), 2):
        swapped = list(items)
        swapped[first], swapped[second] = items[second], items[first]
        yield swapped
    if len(items) > 2:
        yield from ([items[-1], *items[:-1]], [*items[1:], items[0]])
    yield from (items[:at] + items[at + 1 :] for at in range(len(items)))


def _confused(word: str) -> list[str]:
    return [other for group in CONFUSED if word in group for other in group if other != word]
