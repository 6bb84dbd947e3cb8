"""What can be told about an answer by reading its code."""

import ast
from collections.abc import Collection, Iterator

from ..model.question import Question
from ..text import listed
from .program import Program

# Calls that only pass a value on, look one up or compare two.
NO_WORK = {
    *("abs", "array", "asarray", "atleast_1d", "copy", "dict", "float", "int", "list", "round"),
    *("squeeze", "str", "tolist", "tuple", "DataFrame", "Series", "print"),
    *("allclose", "get", "isclose", "isinstance", "len"),
}
IDLE = {(ast.Mult, 1), (ast.Div, 1), (ast.Pow, 1), (ast.Add, 0), (ast.Sub, 0)}


def is_attempt(program: Program, question: Question) -> bool:
    """Whether an answer's code works anything out.

    A constant does not, nor an argument handed back, a table of answers, or a bare call to another
    question's answer. Code that cannot be read gets the benefit of the doubt.
    """
    statements = program.own(question.id)
    if not statements or any(statement.node is None for statement in statements):
        return True
    definition = program.definition(question.id)
    if definition and isinstance(definition.node, ast.Import | ast.ImportFrom):
        return True
    helpers = {name for each in statements if each.is_definition for name in each.binds}
    nodes = [node for each in statements if each.node for node in _nodes(each.node)]
    if question.is_value:
        return any(map(_is_more_than_a_guess, nodes))
    parameters = {node.arg for node in nodes if isinstance(node, ast.arg)}
    if parameters.isdisjoint(node.id for node in nodes if isinstance(node, ast.Name)):
        return False
    passing_on = {*NO_WORK, *program.answers, *helpers}
    return any(_is_work(node, parameters, passing_on) for node in nodes)


def remarks_on_code(program: Program, id: str, data: Collection[str]) -> Iterator[str]:
    """Parameters that a function ignores. `data` are the names that the lesson sets up."""
    statement = program.definition(id)
    if not statement or not isinstance(function := statement.node, ast.FunctionDef):
        return
    read = {
        node.id
        for node in ast.walk(function)
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load)
    }
    # Any source of randomness is accepted, so a generator need not be used.
    unused = [f"`{arg.arg}`" for arg in function.args.args if arg.arg not in {*read, "rng"}]
    instead = [f"`{name}`" for name in sorted(statement.reads.intersection(data))]
    if unused and instead:
        yield f"It reads the notebook's {listed(instead)}, and never its own {listed(unused)}."
    elif unused:
        yield f"It never uses {listed(unused)}."


def _nodes(node: ast.AST) -> Iterator[ast.AST]:
    """All of the tree but its checks of the input, which work nothing out."""
    if not isinstance(node, ast.Assert | ast.Raise):
        yield node
        for child in ast.iter_child_nodes(node):
            yield from _nodes(child)


def _is_more_than_a_guess(node: ast.AST) -> bool:
    """A named value may be typed in, but 0.5 or (0, 1) shows nothing."""
    if isinstance(node, ast.Constant) and isinstance(node.value, int | float):
        return node.value > 1 or round(node.value, 1) != node.value
    is_text = isinstance(node, ast.Constant) and isinstance(node.value, str)
    return is_text or isinstance(node, ast.Call | ast.BinOp | ast.Subscript)


def _is_work(node: ast.AST, parameters: set[str], passing_on: set[str]) -> bool:
    match node:
        case ast.BinOp(_, op, ast.Constant(value)) if (type(op), value) in IDLE:
            return False
        case ast.BinOp() | ast.AugAssign():
            return any(isinstance(each, ast.Name) for each in ast.walk(node))
        case ast.Call(func=ast.Name(id=called) | ast.Attribute(attr=called)):
            return called not in passing_on
        case ast.Subscript(value=ast.Name(id=name) | ast.Attribute(value=ast.Name(id=name))):
            return name in parameters
    return False
