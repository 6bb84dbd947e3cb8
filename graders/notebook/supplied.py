"""Leaves out the handout's own cells where the student's work does not use them."""

import ast
import re
from collections.abc import Collection

from ..checks.model.digest import digest
from ..checks.model.key import Key
from ..checks.source.program import parse

LONGEST_STUB = 30_000  # characters
DEFINITIONS = (ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)
NOT_CODE = re.compile(r'^ +r?"""(?s:.*?)"""|(?<!\S)#.*|\s', re.M)  # docstrings, comments, spaces
BARE_STUB = re.compile(r"(?:(\w+)=|def(\w+)\([^:]*\):return)\.\.\.")  # once those are taken out


def normal(source: str) -> str:
    """Editors and exports change blank lines and trailing spaces, and nothing else."""
    return "\n".join(filter(None, map(str.rstrip, source.splitlines())))


def code_digest(source: str) -> str:
    """It stays the same if only comments, docstrings or spaces change."""
    return digest(NOT_CODE.sub("", source))


def untouched(source: str, key: Key) -> str:
    """The question's id, if the cell is its stub or starter code with nothing filled in.

    The cell may be from any handout.
    """
    if "..." in source and len(source) < LONGEST_STUB:
        stubs = {code: id for each in key.handouts for id, code in each.stubs.items()}
        if id := stubs.get(code_digest(source)):
            return id
        if bare := BARE_STUB.fullmatch(NOT_CODE.sub("", source)):
            return next((q.id for q in key.questions if (bare[1] or bare[2]) in q.names), "")
    text = normal(source)
    same = (cell.answers for cell in key.cells if cell.answers and normal(cell.source) == text)
    return next(same, "") if text in key.supplied else ""


def helpers(starter: str, answers: Collection[str]) -> list[ast.stmt]:
    """What starter code supplies: its other definitions, and all that comes before the task."""
    found: list[ast.stmt] = []
    begun = False
    for statement in (parse(starter) or ast.Module([], [])).body:
        if isinstance(statement, DEFINITIONS) and getattr(statement, "name", "") not in answers:
            found.append(statement)
        else:
            words = re.findall(r"\w+|\.\.\.", ast.unparse(statement))
            begun = begun or not {"...", *answers}.isdisjoint(words)
            found += [] if begun else [statement]
    return found


def needed(cells: dict[int, str], key: Key) -> list[tuple[int, str]]:
    """Every cell that the student wrote or changed, and those of ours whose names they use.

    Of an untouched answer only the helpers are run, so it cannot replace an answer above it.
    """
    provides = {number: key.supplied.get(normal(source)) for number, source in cells.items()}
    names_of, cells = {question.id: question.names for question in key.questions}, dict(cells)
    for number, source in cells.items():
        if id := untouched(source, key):
            cells[number] = "\n".join(map(ast.unparse, helpers(source, names_of.get(id, [id]))))
            provides[number] = re.findall(r"\w+", cells[number])
    own = " ".join(source for number, source in cells.items() if provides[number] is None)
    mentioned = set(re.findall(r"\w+", own))
    kept = []
    for number, source in reversed(cells.items()):
        names = provides[number]
        if names is None or mentioned.intersection(names):
            kept.append((number, source))
            mentioned.update(re.findall(r"\w+", source))
    return kept[::-1]
