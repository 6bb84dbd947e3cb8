"""Finds a library call that a question bars, by reading the code behind the answer.

A full name, "scipy.stats.bootstrap", bars that and all inside it, however it was imported. A bare
one, "std", bars every library's function or method of that name, but not one of the student's own.
"""

import ast
from collections.abc import Iterable, Iterator

from .program import Program, Statement, parse
from .question import Question

Imports = dict[str, list[str]]  # what each name may stand for; under "*", whole modules


def barred_call(program: Program, question: Question, setup: str) -> str | None:
    """What to tell the student, if the answer rests on one. `setup` is the lesson's."""
    if not question.barred:
        return None
    for used in _names_used(program, program.own(question.id), setup):
        for barred in question.barred:
            is_bare = "." not in barred
            if barred in used.split(".") if is_bare else f"{used}.".startswith(f"{barred}."):
                return f"It uses `{barred}`, which this question asks you to do without."
    return None


def _names_used(program: Program, statements: Iterable[Statement], setup: str) -> Iterator[str]:
    """Full names where the imports give them, and ".method" for any other attribute."""
    sources = [setup, *(source for source in program.cells.values() if "import" in source)]
    imports = _imports(node for tree in filter(None, map(parse, sources)) for node in tree.body)
    trees = [statement.node for statement in statements if statement.node]
    nodes = [node for tree in trees for node in ast.walk(tree)]
    imports |= _imports(node for tree in trees for node in ast.walk(tree) if node is not tree)
    own = {node.name for node in nodes if isinstance(node, ast.FunctionDef | ast.ClassDef)}
    own |= {node.arg for node in nodes if isinstance(node, ast.arg)}
    own |= {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    # An answer that is itself imported has no other code.
    aliases = (tree.names for tree in trees[-1:] if isinstance(tree, ast.ImportFrom))
    nodes += [ast.Name(alias.asname or alias.name) for names in aliases for alias in names]
    methods = {node.name for node in nodes if isinstance(node, ast.FunctionDef)} - {
        tree.name for tree in trees if isinstance(tree, ast.FunctionDef)
    }
    for node in nodes:
        for name in _meanings(node, imports, own):
            module, _, inside = name.partition(".")
            if module not in program.modules:
                yield name
            elif inside:  # a helper in a file of the student's own
                others = {key: text for key, text in program.modules.items() if key != module}
                helpers = Program({1: program.modules[module]}, program.answers, others)
                yield from _names_used(helpers, helpers.own(inside), "")
        is_theirs = any(m.split(".")[0] in program.modules for m in _meanings(node, imports, own))
        if isinstance(node, ast.Attribute) and node.attr not in methods and not is_theirs:
            yield f".{node.attr}"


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
