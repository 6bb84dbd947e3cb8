"""Edits that mend the text of a cell, or that supply a name which it lacks."""

import ast
import importlib
import re
from collections.abc import Iterator, Sequence

from ..checks.source.program import parse
from .replacements import MODULES

TOKEN = re.compile(r"\d+\.?\d*|\w+|\S")
LONGEST_LINE = 300  # characters
IMPORTED_WHOLE = {"math", "numpy", "pandas", "random", "scipy", "statistics", "itertools"}
IMPORTED_FROM = ("numpy", "math", "scipy.stats", "scipy.special", "pandas", "numpy.random")


def rewritten(source: str) -> Iterator[tuple[int, ast.Module]]:
    """The cell with a slip in its text mended, and the line of that slip."""
    if "^" in source and (tree := parse(source.replace("^", "**"))):  # wherever it was written
        carets = (n for n, line in enumerate(source.split("\n"), 1) if "^" in line.split("#")[0])
        yield next(carets, 1), tree
    try:
        ast.parse(source)
    except SyntaxError as error:
        yield from _made_to_parse(source.split("\n"), error.lineno or 1)


def imports_of(name: str) -> Iterator[str]:
    """The import statements that may have been forgotten, where that name is not defined."""
    if name in MODULES or name in IMPORTED_WHOLE:
        yield f"import {MODULES.get(name, name)} as {name}"
    elif name.startswith("proportion"):  # statsmodels is too slow to import on the off chance
        yield f"from statsmodels.stats.proportion import {name}"
    else:
        having = (each for each in IMPORTED_FROM if name in vars(importlib.import_module(each)))
        yield from (f"from {module} import {name}" for module in having)


def _made_to_parse(lines: list[str], failing: int) -> Iterator[tuple[int, ast.Module]]:
    """Python often reports a syntax error on the line after its cause, so both are tried."""
    filled = [at for at, line in enumerate(lines[:failing]) if line.strip()]
    indents = sorted({line[: len(line) - len(line.lstrip())] for line in lines} | {" " * 4})
    seen = set()
    for at in reversed(filled[-2:] if len(lines) < 200 else []):
        for line in _respelt(lines[at][:LONGEST_LINE], indents):
            tree = parse("\n".join([*lines[:at], line, *lines[at + 1 :]]))
            if tree and (shape := ast.dump(tree)) not in seen:
                seen.add(shape)
                yield at + 1, tree


def _respelt(line: str, indents: Sequence[str]) -> Iterator[str]:
    """The line indented otherwise, or with one token more or less."""
    yield from (indent + line.lstrip() for indent in indents)
    for token in reversed(list(TOKEN.finditer(line.partition("#")[0]))):
        before, after = line[: token.start()], line[token.end() :]
        yield from (before + token[0] + added + after for added in ")]}:,*=(\"'")
        yield from (before + other + after for other in ("", ")", "]"))
