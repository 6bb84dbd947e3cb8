"""Finds the names that a piece of code sets and reads, following Python's rules of scope."""

import ast
from collections.abc import Iterable
from typing import Any, NamedTuple

FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
# Methods that change the object which they are called on.
CHANGING = {
    *("add", "append", "clear", "extend", "fill", "insert", "pop", "remove", "reverse"),
    *("setdefault", "sort", "update"),
}


class NamesUsed(NamedTuple):
    binds: set[str]  # given a value, as in `x = 1`, `def x` or `import x`
    changes: set[str]  # changed in place, as in `x[0] = 1` or `x.sort()`
    reads: set[str]  # from outside any function that the code defines


def names_in(*code: ast.AST) -> NamesUsed:
    found = NamesUsed(set(), set(), set())
    not_local: set[str] = set()
    nodes: list[Any] = list(code)
    for node in nodes:  # the list grows on the way, which is much faster than `ast.walk`
        if type(node) is list:
            nodes += node
        elif type(node) is ast.Name:
            (found.reads if type(node.ctx) is ast.Load else found.binds).add(node.id)
        elif isinstance(node, (*FUNCTIONS, *COMPREHENSIONS, ast.ClassDef)):
            found.reads.update(_read_from_outside(node))
            found.binds.update([node.name] if hasattr(node, "name") else [])
        elif isinstance(node, ast.AST):
            _note(node, found, not_local)
            # Not `vars`: to show a traceback, IPython gives the shared operator nodes a `parent`.
            nodes += [getattr(node, field, None) for field in node._fields]
    return found._replace(binds=found.binds - not_local)


def _note(node: ast.AST, found: NamesUsed, not_local: set[str]) -> None:
    match node:
        case ast.Subscript(ctx=ast.Store() | ast.Del()) | ast.Attribute(ctx=ast.Store()):
            found.changes.update(_owner(node))
        case ast.Call(ast.Attribute(value, method), _, keywords):
            if method in CHANGING or any(each.arg == "inplace" for each in keywords):
                found.changes.update(set(_owner(value)) - {"np"})
        case ast.AugAssign(target=ast.Name(id=name)):
            found.reads.add(name)
        case ast.arg(arg=name) | ast.ExceptHandler(name=str(name)):
            found.binds.add(name)
        case ast.alias(name=name, asname=alias):
            found.binds.add(alias or name.partition(".")[0])
        case ast.Global(names=names):
            not_local.update(names)


def _read_from_outside(scope: Any) -> set[str]:
    inside = names_in(*ast.iter_child_nodes(scope))
    if isinstance(scope, ast.ClassDef):  # its methods do not see the names that it sets
        return inside.reads
    # These are worked out before the scope begins, so its own names do not hide them.
    first = scope.args.defaults if isinstance(scope, FUNCTIONS) else [scope.generators[0].iter]
    return (inside.reads - inside.binds) | names_in(*first).reads


def _owner(node: ast.AST) -> Iterable[str]:
    """The `table` of `table.loc[0, "mean"]`."""
    while isinstance(node, ast.Subscript | ast.Attribute):
        node = node.value
    return [node.id] if isinstance(node, ast.Name) else []
