"""Writes a question's code as whole cells: its stub, its solution and its wrong answers."""

import ast
import copy
import inspect
import re
import symtable
import sys
from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from functools import cache
from textwrap import dedent
from typing import Any

from graders.authoring.declare import Declaration
from graders.checks.kinds import CHOICE, WRITTEN
from graders.checks.question import Question

Definition = ast.FunctionDef | ast.ClassDef


def stub(declared: Declaration) -> str:
    id, kind = declared.question.id, declared.question.kind
    if declared.reference is None:
        return (
            f'{id} = r"""\n\n"""'
            if kind == WRITTEN
            else f"{id} = ..." + '  # such as "A"' * (kind == CHOICE)
        )
    node = _definition(declared.reference)
    if isinstance(node, ast.FunctionDef):
        return f"{_header(node)}\n    return ..."
    methods = [
        f"    {_header(method)}\n        {'...' if method.name == '__init__' else 'return ...'}"
        for method in node.body
        if isinstance(method, ast.FunctionDef) and not re.match(r"_[^_]", method.name)
    ]
    return f"class {id}:\n" + "\n\n".join(methods)


def written_out(declared: Declaration, known: Collection[str]) -> Question:
    """The question with every snippet made a cell that can stand alone, given the `known` names."""
    question, reference = declared.question, declared.reference
    id, snippets = question.id, question.solutions
    if reference is None:
        right, snippets = f"{id} = {snippets[0]}", snippets[1:]
    else:
        right = _assembled(list(_pieces(reference.__module__, id, {*known, id})))

    def cell(snippet: str) -> str:
        # A call of the question's own name would recurse, so it too means the right answer.
        own = rf"\bright\b|(?<!def )(?<!class )\b{id}(?=\()"
        code, uses = re.subn(own, f"right_{id}", dedent(snippet).strip())
        if reference is None:
            code = f"{id} = {code}"
        elif not code.startswith(("def ", "class ")):
            node = _definition(reference)
            if not isinstance(node, ast.FunctionDef):
                raise ValueError(f"each mistake of {id} must be a whole class")
            code = f"{_header(node)}\n    return {code}"
        return f"{right}\n\n\nright_{id} = {id}\n\n\n{code}" if uses else code

    return replace(
        question,
        solutions=(right, *map(cell, snippets)),
        mistakes=tuple(replace(m, source=cell(m.source)) for m in question.mistakes),
        against=question.against and cell(question.against),
    )


def bound_names(source: str) -> list[str]:
    """The global names that running the code binds."""
    table = symtable.symtable(source, "<lesson>", "exec")
    return sorted(s.get_name() for s in table.get_symbols() if s.is_assigned() or s.is_imported())


def _assembled(pieces: list[str]) -> str:
    imports: dict[str, list[str]] = {}
    for piece in sorted(piece for piece in pieces if piece.startswith(("import ", "from "))):
        start, _, name = piece.partition("import ")
        imports.setdefault(start, []).append(name)
    lines = [f"{start}import {', '.join(names)}" for start, names in sorted(imports.items())]
    rest = [piece for piece in pieces if not piece.startswith(("import ", "from "))]
    return "\n\n\n".join(["\n".join(lines), *rest]).strip()


def _pieces(module: str, name: str, known: set[str]) -> Iterator[str]:
    """The text that defines `name` in a reference module, after the text of all that it needs."""
    lines, nodes = _parsed(module)
    node = nodes[name]
    if isinstance(node, ast.ImportFrom | ast.Import):
        alias = next(a for a in node.names if (a.asname or a.name.partition(".")[0]) == name)
        if isinstance(node, ast.ImportFrom) and _is_ours(node.module or "", module):
            yield from _pieces(node.module or "", alias.name, known)
        else:
            only = copy.copy(node)
            only.names = [alias]
            yield ast.unparse(only)
        return
    text = "\n".join(lines[node.lineno - 1 : node.end_lineno])  # which leaves out the decorators
    for used in ast.walk(ast.parse(text)):
        if isinstance(used, ast.Name) and used.id in nodes and used.id not in known:
            known.add(used.id)
            yield from _pieces(module, used.id, known)
    yield text


def _is_ours(imported: str, module: str) -> bool:
    return imported.partition(".")[0] == module.partition(".")[0]


@cache
def _parsed(module: str) -> tuple[list[str], dict[str, ast.stmt]]:
    text = inspect.getsource(sys.modules[module])
    nodes = {name: node for node in ast.parse(text).body for name in bound_names(ast.unparse(node))}
    return text.splitlines(), nodes


def _definition(reference: Callable[..., Any]) -> Definition:
    node = _parsed(reference.__module__)[1][reference.__name__]
    assert isinstance(node, Definition)
    return node


def _header(function: ast.FunctionDef) -> str:
    arguments = copy.deepcopy(function.args)
    for argument in ast.walk(arguments):
        if isinstance(argument, ast.arg):
            argument.annotation = None
    return f"def {function.name}({ast.unparse(arguments)}):"
