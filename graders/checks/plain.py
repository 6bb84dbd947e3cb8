"""Turns whatever an answer returns into plain JSON data, which is all that gets judged."""

import numbers
import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import islice
from typing import Any, TypeAlias

# A number, a bool, a string, None, a list of these, or one of:
#   {"beta": [a, b]}    {"index": [...], "columns": {name: [...]}}    {"object": its type's name}
Plain: TypeAlias = Any

BLANK: Plain = {"object": "ellipsis"}  # the `...` of a stub
MAX_ITEMS = 1_000_000
MAX_DEPTH = 4
UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")


def plain(value: Any, depth: int = 0) -> Plain:
    """Go by what the value offers, so that the judge need not import NumPy to import this."""
    if value is None or isinstance(value, bool | str):
        return value
    if isinstance(value, numbers.Real | Decimal):
        return float(value)
    if depth < MAX_DEPTH and not isinstance(value, type):
        if hasattr(value, "columns") and hasattr(value, "index"):
            columns = {str(name): plain(column, depth + 1) for name, column in value.items()}
            return {"index": plain(value.index, depth + 1), "columns": columns}
        if hasattr(value, "tolist") and getattr(value, "size", 0) <= MAX_ITEMS:
            items = value.tolist()
            numeric = getattr(getattr(value, "dtype", None), "char", "O") in "?bBhHiIlLqQefd"
            return items if numeric else plain(items, depth)
        if hasattr(value, "low") and hasattr(value, "high"):
            return plain((value.low, value.high), depth)
        if getattr(getattr(value, "dist", None), "name", "") == "beta":
            given = {**dict(zip("ab", value.args, strict=False)), **value.kwds}
            if value.support() == (0, 1):
                return {"beta": plain((given["a"], given["b"]), depth + 1)}
        if isinstance(value, list | tuple | range | Iterator):
            return [plain(item, depth + 1) for item in islice(value, MAX_ITEMS)]
    return {"object": type(value).__name__}


def is_number(value: Plain) -> bool:
    return type(value) in (int, float)


def is_table(value: Plain) -> bool:
    return isinstance(value, dict) and "columns" in value


def show(value: Plain) -> str:
    """The value as a message quotes it: short, whatever its size."""
    match value:
        case float():
            return f"{value:.6g}"
        case list():
            items = [show(item) for item in value[:6]]
            more = f", ... {len(value)} in all" if len(value) > 6 else ""
            return f"({shorten(', '.join(items))}{more})"
        case {"beta": parameters}:
            return f"Beta{show(parameters)}"
        case {"index": index}:
            return f"a table of {len(index)} row{'s' * (len(index) != 1)}"
        case {"object": name}:
            return f"an object of type {shorten(name)}"
    return shorten(repr(value))


def shorten(text: str, limit: int = 300) -> str:
    """Students' text, made fit to print and to store: no control codes or half characters."""
    return UNPRINTABLE.sub("?", text[:limit]) + "..." * (len(text) > limit)
