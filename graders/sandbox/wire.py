"""Decodes what a student's process sends. Any bytes may arrive; only plain data gets through."""

import json
from typing import Any

from ..checks.plain import MAX_DEPTH, shorten
from ..checks.question import Reply
from ..notebook.cells import Place

INTERFERED = "it interfered with the grader's messages"
SCALARS = {float, bool, str, type(None)}
_parse = json.JSONDecoder(parse_int=float).decode  # so that no number is too large to compare


class Stopped(Exception):
    """The process ended, or had to be ended. The message says why, starting with "it"."""


def decode(line: bytes) -> tuple[str, Place | Reply | dict[str, float] | None]:
    try:
        message = _parse(line.decode("ascii"))
    except (ValueError, RecursionError):
        message = None
    match message:
        case ["reply", value, str(error), str(detail), bool(printed)] if _is_plain(value):
            return "reply", Reply(value, shorten(error, 60), shorten(detail, 700), printed)
        case ["at", float(cell), float(statement)] if cell.is_integer() and statement.is_integer():
            return "at", (int(cell), int(statement))
        case ["failed", str(error), str(detail)]:
            return "failed", Reply(None, shorten(error, 60), shorten(detail, 700))
        case ["done", dict(views)] if all(count in (1, 2, 3) for count in views.values()):
            return "done", views
        case ["ready"]:
            return "ready", None
    raise Stopped(INTERFERED)


def _is_plain(value: Any, depth: int = 0) -> bool:
    match value:
        case list() if set(map(type, value)) <= SCALARS:
            return True
        case list() if depth <= 2 * MAX_DEPTH:
            return all(_is_plain(item, depth + 1) for item in value)
        case {"object": str()}:
            return len(value) == 1
        case {"beta": list(parameters)}:
            return len(value) == 1 and _is_plain(parameters, depth + 1)
        case {"index": list(index), "columns": dict(columns)} if len(value) == 2:
            cells = [index, *columns.values()]
            whole = all(isinstance(column, list) and len(column) == len(index) for column in cells)
            return whole and _is_plain(cells, depth + 1)
    return type(value) in SCALARS
