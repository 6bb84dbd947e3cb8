"""Decides whether a reply is the same answer as the expected one."""

import math

from .kinds import Kind, Tolerance
from .open_answers import JUDGES
from .plain import Plain, is_number, is_table, shorten, show
from .question import Reply

DIFFERS = "The value differs."


def complaint(kind: Kind, got: Reply, expected: Reply) -> str:
    """Why `got` is wrong, or "" if it is right.

    The expected reply may be a mistake's, so NaN matches NaN and an error matches its own class.
    """
    if got.error or expected.error:
        return "" if got.error == expected.error else DIFFERS
    if kind.form in JUDGES:
        return JUDGES[kind.form](_as_rows(got.value), expected.value)
    if kind.form == "choice":
        return "" if letter(got.value) == expected.value else DIFFERS
    if kind.form == "posterior":
        return _compare(parameters(got.value), parameters(expected.value), kind, kind.tolerance)
    return _compare(got.value, expected.value, kind, kind.tolerance)


def letter(value: Plain) -> str:
    """The option that "b", "B." or "(B)" stands for."""
    return value.strip("(). \n").upper() if isinstance(value, str) else ""


def parameters(value: Plain) -> Plain:
    """The value with (a, b) in place of each frozen Beta."""
    if isinstance(value, list):
        return [parameters(item) for item in value]
    return value["beta"] if isinstance(value, dict) and "beta" in value else value


def _as_rows(value: Plain) -> Plain:
    """A DataFrame where a sequence of rows will do, and Betas as their parameters."""
    if is_table(value):
        columns = value["columns"]
        names = "ab" if set(columns) == {"a", "b"} else columns
        return [list(row) for row in zip(*(columns[name] for name in names), strict=True)]
    has_betas = isinstance(value, list) and value and isinstance(value[0], dict)
    return parameters(value) if has_betas else value


def _compare(got: Plain, expected: Plain, kind: Kind, tolerance: Tolerance) -> str:
    if is_number(expected):
        if not is_number(got):
            return f"One number is needed where it has {_describe(got)}."
        if math.isnan(got):
            return "" if math.isnan(expected) else "nan means that a step had no defined result."
        return "" if tolerance.admits(got, expected) else DIFFERS
    if is_table(expected):
        return _compare_tables(got, expected, kind)
    if not isinstance(expected, list):
        return "" if got == expected and type(got) is type(expected) else DIFFERS
    got = _as_rows(got) if is_table(got) else got
    if not isinstance(got, list) or len(got) != len(expected):
        return f"A sequence of {len(expected)} is needed where it has {_describe(got)}."
    if kind.form == "interval" and _descends(got) and not _descends(expected):
        return "The lower endpoint comes first."
    for position, pair in enumerate(zip(got, expected, strict=True)):
        part = kind.parts.get(str(position), tolerance) if kind.parts else tolerance
        if found := _compare(*pair, kind, part):
            return found
    return ""


def _describe(value: Plain) -> str:
    return f"a sequence of {len(value)}" if isinstance(value, list) else show(value)


def _descends(ends: list[Plain]) -> bool:
    return len(ends) == 2 and all(map(is_number, ends)) and bool(ends[0] > ends[1])


def _compare_tables(got: Plain, expected: Plain, kind: Kind) -> str:
    """Cells are found by their labels, so rows and columns may come in any order."""
    if not is_table(got):
        return "The answer should be a DataFrame."
    if set(got["columns"]) != set(expected["columns"]):
        found = shorten(", ".join(got["columns"]))
        return f"The columns should be {', '.join(expected['columns'])}; they are {found}."
    labels = expected["index"]
    if len(got["index"]) != len(labels) or any(label not in got["index"] for label in labels):
        return f"The index should be {', '.join(map(show, labels))}."
    for name, column in expected["columns"].items():
        tolerance = kind.parts.get(name, kind.tolerance)
        for label, cell in zip(labels, column, strict=True):
            theirs = got["columns"][name][got["index"].index(label)]
            if _compare(theirs, cell, kind, tolerance):
                return f"Row {show(label)} has {show(theirs)} in column {name}, not {show(cell)}."
    return ""
