"""Finds a library call that a question bars, by reading the code behind the answer.

A full name, "scipy.stats.bootstrap", bars that and all inside it, however it was imported. A bare
one, "std", bars every library's function or method of that name, but not one of the student's own.
"""

import ast
from collections.abc import Iterable, Iterator

from ..model.question import Question
from .program import Program, Statement, parse

Imports = dict[str, list[str]]  # what each name may stand for; under "*", whole modules


def barred_call(program: Program, question: Question, setup: str) -> str | None:
    """What to tell the student, if the answer uses one. `setup` is the lesson's."""
    if not question.barred:
        return None
    for used in _names_used(program, program.own(question.id), setup):
        for barred in question.barred:
            is_bare = "." not in barred
            if barred in used.split(".") if is_bare else f"{used}.".startswith(f"{barred}."):
                return f"Your code uses `{barred}`, which is not allowed in this question."
    return None


def _names_used(program: Program, statements: Iterable[Statement], setup: str) -> Iterator[str]:
    """Full names where the imports give them, and ".name" for an attribute of anything else."""
    trees = [statement.node for statement in statements if statement.node]
    nodes = [node for tree in trees for node in ast.walk(tree)]
    inner = [node for node in nodes if node not in trees]
    cells = filter(None, map(parse, [setup, *program.sources.values()]))
    imports = _imports(node for cell in cells for node in cell.body) | _imports(inner)
    own = {node.id for node in nodes if isinstance(node, ast.Name) and type(node.ctx) is ast.Store}
    own |= {node.arg for node in nodes if isinstance(node, ast.arg)}
    own |= {node.name for node in nodes if isinstance(node, ast.FunctionDef | ast.ClassDef)}
    own_methods = {node.name for node in inner if isinstance(node, ast.FunctionDef)}
    if trees and isinstance(trees[-1], ast.ImportFrom):  # the answer is itself imported
        nodes += [ast.Name(alias.asname or alias.name) for alias in trees[-1].names]
    for node in nodes:
        meanings = _meanings(node, imports, own)
        if isinstance(node, ast.Attribute) and not meanings and node.attr not in own_methods:
            yield f".{node.attr}"
        yield from meanings


def _meanings(node: ast.AST, imports: Imports, own: set[str]) -> list[str]:
    if isinstance(node, ast.Attribute):
        return [f"{start}.{node.attr}" for start in _meanings(node.value, imports, own)]
    if not isinstance(node, ast.Name) or node.id in own:
        return []
    return imports.get(node.id) or [f"{module}.{node.id}" for module in imports.get("*", [])]


def _imports(nodes: Iterable[ast.AST]) -> Imports:
    found: Imports = {}
    for node in nodes:
        for alias in node.names if isinstance(node, ast.Import | ast.ImportFrom) else ():
            if isinstance(node, ast.ImportFrom):
                full = f"{node.module}.{alias.name}".removesuffix(".*")
            else:
                full = alias.name if alias.asname else alias.name.partition(".")[0]
            found.setdefault(alias.asname or alias.name.partition(".")[0], []).append(full)
    return found
