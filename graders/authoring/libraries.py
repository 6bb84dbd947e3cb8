"""Finds a library that an assignment imports, but that students and the image would not get."""

import ast
import sys
from collections.abc import Iterator, Sequence
from importlib.metadata import packages_distributions

from graders.checks.model.key import Key
from graders.checks.source.program import parse
from graders.settings import FILE
from graders.student.grading import library_name

# What the handout's requirements and the image both bring.
USUAL = "IPython PIL matplotlib mpl_toolkits numpy pandas patsy scipy statsmodels"


def unnamed_libraries(key: Key, named: Sequence[str]) -> Iterator[str]:
    """It works where it was written, so nothing else would show the problem in time."""
    sources = [key.setup, *(q.solution for q in key.questions), *key.own_kinds.values()]
    modules = {module for source in sources for module in imported_by(source)}
    others = {module.partition(".")[0] for module in modules if not module.startswith("graders.")}
    for module in sorted(others - {*USUAL.split()} - sys.stdlib_module_names):
        providers = packages_distributions().get(module, [module])
        if {*map(library_name, named)}.isdisjoint(map(library_name, providers)):
            yield (
                f"`{module}` is imported, but students and the autograder would not have it. "
                f'Add "{providers[0]}" to "libraries" in {FILE}.'
            )


def imported_by(source: str) -> Iterator[str]:
    for node in ast.walk(parse(source) or ast.Pass()):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module or ""
