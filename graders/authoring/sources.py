"""Writes a question's code as whole cells: its stub, its solution and its wrong answers."""

import ast
import copy
import inspect
import re
import sys
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cache
from importlib.util import resolve_name
from textwrap import dedent
from types import ModuleType
from typing import Any

from graders.authoring.course import PACKAGES
from graders.authoring.declare import Declaration
from graders.checks.source import names as scopes
from graders.checks.source.trees import tree_of

Definition = ast.FunctionDef | ast.ClassDef

GENERATORS = {"rng", "default_rng", "RandomState", "Random"}
# Code that reaches for one of these attributes draws at random.
DRAWING = {"random", "rvs", "sample", "bootstrap", "permutation_test"}


def stub(declared: Declaration) -> str:
    question, id = declared.question, declared.question.id
    if declared.reference is None:
        # Running `data = ...` would destroy the data that the student is asked to update.
        updates = {name: f"# Update {name} here." for name in question.updates}
        return "\n".join(updates.get(x, f"{x} = {question.kind.stub}") for x in question.names)
    node = _definition(declared.reference)
    if isinstance(node, ast.FunctionDef):
        return f"{_header(node)}\n    return ..."
    methods = [
        f"    {_header(method)}\n        {'...' if method.name == '__init__' else 'return ...'}"
        for method in node.body
        if isinstance(method, ast.FunctionDef) and not re.match(r"_[^_]", method.name)
    ]
    return f"class {id}:\n" + "\n\n".join(methods)


def solution_cell(declared: Declaration, known: Collection[str]) -> str:
    """The reference's answer as a cell that can stand alone, given the `known` names."""
    if declared.reference is None:
        return _assigning(declared.question.names, declared.question.solution)
    return standing_alone(declared.reference, known)


def standing_alone(defined: Callable[..., Any], known: Collection[str]) -> str:
    """The text of a function or class, after that of all it needs but for the `known` names."""
    name = defined.__name__
    pieces = list(_pieces(defined.__module__, name, {*known, name}))
    imports = sorted(piece for piece in pieces if piece.startswith(("import ", "from ")))
    rest = (piece for piece in pieces if piece not in imports)
    return "\n\n\n".join(["\n".join(imports), *rest]).strip()


def draws_at_random(source: str) -> bool:
    tree = _tree(source)
    attributes = {node.attr for node in ast.walk(tree) if isinstance(node, ast.Attribute)}
    return bool(attributes & DRAWING or names_in(source) & {*GENERATORS, "random"})


def passes_rng(call: str) -> bool:
    """Whether a case hands over a generator, and not merely data that one drew."""
    calls = (node for node in ast.walk(_tree(call)) if isinstance(node, ast.Call))
    given = (each for node in calls for each in (*node.args, *(k.value for k in node.keywords)))
    return any(_called(argument)[-1] in GENERATORS for argument in given)


def snippet_cell(declared: Declaration, snippet: str, right: str, alias: str = "right") -> str:
    """A mistake, or an `against`, as a whole cell.

    In the snippet, `right` means what the cell `right` defines. So does the question's own name,
    where it could mean nothing else. The new cell calls that `<alias>_<id>`.
    """
    question, reference = declared.question, declared.reference
    tree, id = _tree(snippet), question.id
    own_name = id if reference or (_is_expression(tree) and not question.updates) else "right"
    uses = [node for node in _names(tree) if node.id in ("right", own_name)]
    for node in uses:
        node.id = f"{alias}_{id}"
    code = ast.unparse(tree)
    if reference is None:
        code = _assigning(question.names, code)
    elif isinstance(tree.body[0], ast.Expr):
        definition = _definition(reference)
        if not isinstance(definition, ast.FunctionDef):
            raise ValueError(f"{id} is a class, so each of its mistakes must be a whole class.")
        code = f"{_header(definition)}\n    return {code}"
    right = f"{right}\n\n\n{alias}_{id} = {', '.join(question.names)}"
    if old := ", ".join(question.updates):  # the snippet starts from the old values too
        saved = f"before_{alias}_{id}"
        right = f"{saved} = __import__('copy').deepcopy(({old}))\n{right}\n{old} = {saved}"
    return f"{right}\n\n\n{code}" if uses else code


def signatures(source: str) -> set[str]:
    """The first line of each function and method, without its annotations."""
    nodes = ast.walk(_tree(source))
    return {_header(node) for node in nodes if isinstance(node, ast.FunctionDef)}


def names_in(source: str) -> set[str]:
    return {node.id for node in _names(_tree(source))}


def bound_names(source: str) -> list[str]:
    """The global names that running the code binds."""
    return sorted(scopes.names_in(tree_of(source)).binds)


def _tree(snippet: str) -> ast.Module:
    try:
        return tree_of(dedent(snippet).strip())
    except SyntaxError as error:
        first = (error.text or snippet).strip()
        raise ValueError(f"`{first}` is not Python: {error.msg}") from None


def _is_expression(tree: ast.Module) -> bool:
    return [type(statement) for statement in tree.body] == [ast.Expr]


def _assigning(names: Sequence[str], code: str) -> str:
    """An expression is assigned to the names. Statements are expected to set them."""
    code = dedent(code).strip()
    return f"{', '.join(names)} = {code}" if _is_expression(_tree(code)) else code


def _names(tree: ast.AST) -> list[ast.Name]:
    return [node for node in ast.walk(tree) if isinstance(node, ast.Name)]


def _pieces(module: str, name: str, known: set[str]) -> Iterator[str]:
    """The text that defines `name` in a course's module, after the text of all that it needs."""
    lines, nodes = _parsed(sys.modules[module])
    if (node := nodes.get(name)) is None:
        raise ValueError(f"`{name}` must be defined in {module}, outside any function or `if`.")
    if isinstance(node, ast.ImportFrom | ast.Import):
        yield from _imported(module, name, node, known)
        return
    # `checked` guards the reference's own inputs, which is no part of an answer.
    kept = [d for d in getattr(node, "decorator_list", []) if "checked" not in _called(d)]
    decorators = [f"@{ast.unparse(decorator)}" for decorator in kept]
    text = "\n".join([*decorators, *lines[node.lineno - 1 : node.end_lineno]])
    for used in ast.walk(tree_of(text)):
        if isinstance(used, ast.Name) and used.id in nodes and used.id not in known:
            known.add(used.id)
            yield from _pieces(module, used.id, known)
    yield text


def _imported(
    module: str, name: str, node: ast.Import | ast.ImportFrom, known: set[str]
) -> Iterator[str]:
    """A library's import stays as it is. What comes from the course is written out."""
    alias = next(a for a in node.names if (a.asname or a.name.partition(".")[0]) == name)
    origin = alias.name
    if isinstance(node, ast.ImportFrom):
        written = "." * node.level + (node.module or "")
        origin = resolve_name(written, sys.modules[module].__package__)
    if origin.partition(".")[0] not in PACKAGES:
        yield f"{ast.unparse(node).partition('import ')[0]}import {ast.unparse(alias)}"
    elif isinstance(getattr(sys.modules[module], name), ModuleType):
        raise ValueError(
            f"`import {alias.name}` in {module} cannot go into the solution notebook. Import the "
            "names that you need from that module: `from reference.helpers import f`."
        )
    else:
        if not alias.asname or alias.name not in known:
            known.add(alias.name)
            yield from _pieces(origin, alias.name, known)
        yield from [f"{name} = {alias.name}"] if alias.asname else []


def _called(node: ast.expr) -> list[str]:
    """The dotted name that an expression calls, or is."""
    return ast.unparse(getattr(node, "func", node)).split(".")


@cache
def _parsed(module: ModuleType) -> tuple[list[str], dict[str, ast.stmt]]:
    text = inspect.getsource(module)
    nodes = {name: node for node in tree_of(text).body for name in bound_names(ast.unparse(node))}
    return text.split("\n"), nodes


def _definition(reference: Callable[..., Any]) -> Definition:
    node = _parsed(sys.modules[reference.__module__])[1].get(reference.__name__)
    if not isinstance(node, Definition):
        raise ValueError(f"{reference.__name__} must be defined just once, by `def` or `class`.")
    return node


@cache
def _header(function: ast.FunctionDef) -> str:
    arguments = copy.deepcopy(function.args)
    for argument in ast.walk(arguments):
        if isinstance(argument, ast.arg):
            argument.annotation = None
    return f"def {function.name}({ast.unparse(arguments)}):"
