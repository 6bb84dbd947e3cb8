"""Decodes what a student's process sends. Any bytes may arrive; only plain data gets through."""

import re
from itertools import chain
from typing import Any

from ..checks.model.stored import loader
from ..checks.reply import Failure, Reply
from ..checks.source.program import Place
from ..checks.text import shorten
from ..checks.values import (
    CLASSES,
    MAX_DEPTH,
    Distribution,
    Fitted,
    Labelled,
    Opaque,
    Table,
    Unfinished,
    Unordered,
)

INTERFERED = "it interfered with grading, as writing to the grader's own files does"
SCALARS = {int, float, bool, str, type(None)}
TOO_LARGE = re.compile(rb"\d{301}")  # for a float, so arithmetic on it would raise

_parse = loader(CLASSES)
_parse_as_floats = loader(CLASSES, parse_int=float)


class Stopped(Exception):
    """The process ended, or had to be ended. The message says why, starting with "it"."""


def decode(line: bytes) -> tuple[str, Any]:
    """A message's first word, and what it carries. student.py says what each one means."""
    try:
        is_large = len(line) > 300 and TOO_LARGE.search(line)
        message = (_parse_as_floats if is_large else _parse)(line.decode("ascii"))
    except (ValueError, TypeError, KeyError, RecursionError):
        message = None
    match message:
        case ["reply", value, bool(printed), bool(changed)] if _is_plain(value):
            return "reply", Reply(value, None, printed, changed)
        case ["raised" | "failed" as word, str(error), str(said), str(where)] if error:
            failure = Failure(shorten(error, 60), shorten(said, 400), shorten(where, 400))
            return ("reply", Reply(failure=failure)) if word == "raised" else (word, failure)
        case ["at", int(cell), int(number), int(column)]:
            return "at", Place(cell, number, column)
        case ["inside", str(function)]:
            return "inside", function[:300]
        case ["ready" | "end" as word]:
            return word, None
    raise Stopped(INTERFERED)


def _is_plain(value: Any, depth: int = 0) -> bool:
    match value:
        case list() if set(map(type, value)) <= SCALARS:
            return True
        case list() if depth <= 3 * MAX_DEPTH:
            return all(_is_plain(item, depth + 1) for item in value)
        case Labelled(list(labels), list(values), bool()):
            return len(labels) == len(values) and _is_plain([labels, values], depth)
        case Table(list(index), list(names), list(columns)) if len(names) == len(columns):
            whole = all(
                isinstance(column, list) and len(column) == len(index) for column in columns
            )
            return whole and _is_plain([index, names, *columns], depth)
        case Unordered(list(items)):
            return _is_plain(items, depth + 1)
        case Distribution(str(), Labelled() as parameters, list(curve)):
            return _is_plain([parameters, curve], depth)
        case Fitted(
            str(), int(), response, list(predictors), Labelled(values=list(values)) as named
        ):
            summaries = [response, *predictors]
            whole = all(isinstance(each, list) and len(each) == 3 for each in summaries)
            numeric = whole and {*map(type, chain(values, *summaries))} == {float}
            return numeric and len(values) == len(predictors) and _is_plain(named, depth)
        case Opaque(str()) | Unfinished():
            return True
    return type(value) in SCALARS
