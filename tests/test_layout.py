"""A submission walks through the package once: no import runs back up."""

import ast
from importlib.util import resolve_name
from pathlib import Path

import graders

PACKAGE = Path(graders.__file__).parent
# Each may import only from those before it.
LAYERS = (
    "errors files settings checks notebook repair intake sandbox student "
    "marking stock otter docker staff authoring demo cli"
)


def imported(path):
    package = ".".join(["graders", *path.relative_to(PACKAGE).parts[:-1]])
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


def test_each_part_imports_only_the_parts_below_it():
    rank = LAYERS.split().index
    upward = [
        (str(path), name)
        for path in PACKAGE.rglob("*.py")
        for name in imported(path)
        if name.startswith("graders.")
        and rank(name.split(".")[1]) > rank(Path(path.relative_to(PACKAGE).parts[0]).stem)
    ]
    assert upward == []
