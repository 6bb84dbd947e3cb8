"""What can be told about an answer by reading its code."""

import ast
import builtins
import math
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache

from ..model.question import Question
from ..text import listed
from .names import names_in
from .program import Program, Statement

# Calls that only pass a value on, look one up or compare two.
NO_WORK = {
    *("abs", "array", "asarray", "atleast_1d", "copy", "dict", "float", "int", "list", "round"),
    *("squeeze", "str", "tolist", "tuple", "DataFrame", "Series", "print"),
    *("allclose", "get", "isclose", "isinstance", "len"),
}
LIBRARIES = {"np", "pd", "stats", "math"}
IDLE = {(ast.Mult, 1), (ast.Div, 1), (ast.Pow, 1), (ast.Add, 0), (ast.Sub, 0)}


def is_attempt(program: Program, question: Question) -> bool:
    """Whether an answer's code works anything out.

    A constant does not, nor an argument handed back, a table of answers, or a bare call to another
    question's answer. Code that cannot be read gets the benefit of the doubt.
    """
    statements = program.own(question.id)
    if question.is_value and statements and all(each.node for each in statements):
        return any(map(_is_more_than_a_guess, _all_nodes(statements)))
    return operations(program, question.id) > 0


def operations(program: Program, id: str) -> float:
    """How many operations a function does on its arguments. Infinity if that cannot be read."""
    statements = program.own(id)
    is_imported = any(isinstance(x.node, ast.ImportFrom) for x in program.definitions(id))
    if not statements or is_imported or not all(each.node for each in statements):
        return math.inf
    nodes = _all_nodes(statements)
    parameters = {node.arg for node in nodes if isinstance(node, ast.arg)}
    if parameters.isdisjoint(node.id for node in nodes if isinstance(node, ast.Name)):
        return 0
    helpers = {name for each in statements if _defines_a_function(each) for name in each.binds}
    passing_on = {*NO_WORK, *program.answers, *helpers}
    own = sum(_work(node, parameters, passing_on) for node in nodes)
    # These work nothing out by themselves, but they are steps where something else does.
    choices = sum(isinstance(node, ast.Compare | ast.For | ast.comprehension) for node in nodes)
    choices += sum(map(is_idle, nodes))
    has_parts = any(isinstance(x, ast.Return) and isinstance(x.value, ast.Tuple) for x in nodes)
    return own and own + choices + has_parts + len(program.uses(id, directly=True))


def builds_on_the_right_answers(program: Program, question: Question) -> list[str]:
    """The earlier answers that the solution uses, if the student's code calls one of them too."""
    used = [id for id in question.builds_on if id in program.uses(question.id, directly=True)]
    calls = (node for node in _all_nodes(program.own(question.id)) if isinstance(node, ast.Call))
    called = {getattr(call.func, "id", "") for call in calls}
    return [id for id in used if id in called]


def ignores_an_input(program: Program, id: str) -> bool:
    """One that has no default, with no variable of the notebook's used in its place."""
    function = program.definition(id)
    if not function or not isinstance(function.node, ast.FunctionDef):
        return False
    arguments = function.node.args
    required = [arg.arg for arg in arguments.args[: len(arguments.args) - len(arguments.defaults)]]
    has_others = function.reads - {*program.answers, *LIBRARIES, *vars(builtins)}
    return not has_others and any(name in required for name in _unused(function.node))


def remarks_on_code(program: Program, id: str, data: Collection[str]) -> Iterator[str]:
    """Parameters that a function ignores. `data` are the names that the lesson sets up."""
    statement = program.definition(id)
    if statement and isinstance(statement.node, ast.FunctionDef):
        unused = [f"`{name}`" for name in _unused(statement.node)]
        instead = [f"`{name}`" for name in sorted(statement.reads.intersection(data))]
        if unused and instead:
            yield f"Use your function's {listed(unused)}, not the notebook's {listed(instead)}."
        elif unused:
            yield f"Your function never uses {listed(unused, 'or')}."


def _unused(function: ast.FunctionDef) -> list[str]:
    """Any source of randomness is accepted, so a generator need not be used."""
    read = names_in(*function.body).reads
    return [arg.arg for arg in function.args.args if arg.arg not in {*read, "rng"}]


def _defines_a_function(statement: Statement) -> bool:
    return statement.is_definition or isinstance(getattr(statement.node, "value", 0), ast.Lambda)


def _all_nodes(statements: Sequence[Statement]) -> list[ast.AST]:
    return [node for each in statements for node in _nodes_of(each)]


@lru_cache(maxsize=256)
def _nodes_of(statement: Statement) -> list[ast.AST]:
    return list(_nodes(statement.node)) if statement.node else []


def _nodes(node: ast.AST) -> Iterator[ast.AST]:
    """All of the tree but its type hints and checks of the input, which work nothing out."""
    if not isinstance(node, ast.Assert | ast.Raise):
        yield node
        hints = (getattr(node, "annotation", None), getattr(node, "returns", None))
        for child in ast.iter_child_nodes(node):
            yield from () if child in hints else _nodes(child)


def _is_more_than_a_guess(node: ast.AST) -> bool:
    """A named value may be typed in, but 0.5 or (0, 1) shows nothing."""
    if isinstance(node, ast.Constant) and isinstance(node.value, int | float):
        return node.value > 1 or round(node.value, 1) != node.value
    is_text = isinstance(node, ast.Constant) and isinstance(node.value, str)
    return is_text or isinstance(node, ast.Call | ast.BinOp | ast.Subscript)


def is_idle(node: ast.AST) -> bool:
    """Whether it is an operation that changes nothing, such as `x * 1`."""
    match node:
        case ast.BinOp(_, op, ast.Constant(value)):
            return (type(op), value) in IDLE
    return False


def _work(node: ast.AST, parameters: set[str], passing_on: set[str]) -> int:
    """A call with three arguments does as much as two operators."""
    match node:
        case _ if is_idle(node):
            return 0
        case ast.BinOp(ast.List() | ast.Tuple(), ast.Mult()):  # which only repeats its items
            return 0
        case ast.BinOp() | ast.AugAssign():
            return any(isinstance(each, ast.Name) for each in ast.walk(node))
        case ast.Call(func=ast.Name(id=called) | ast.Attribute(attr=called), args=arguments):
            return 0 if called in passing_on else 1 + (len(arguments) > 2)
        case ast.Subscript(ast.Name(id=name) | ast.Attribute(ast.Name(id=name)), position):
            return name in parameters or (
                isinstance(position, ast.Name) and position.id not in parameters
            )
    return 0
