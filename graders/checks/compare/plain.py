"""Turns whatever an answer returns into plain data.

It goes by what a value offers, so that the judge can import this without NumPy, SciPy or pandas.
"""

import datetime
import math
import numbers
import sys
from collections.abc import Iterator, Mapping, Sequence, Set, ValuesView
from contextlib import suppress
from dataclasses import fields, is_dataclass
from decimal import Decimal
from itertools import islice
from types import SimpleNamespace
from typing import Any

from ..values import (
    MAX_DEPTH,
    Distribution,
    Labelled,
    Opaque,
    Plain,
    Table,
    Unfinished,
    Unordered,
    entries,
    is_number,
)
from .models import fitted

MAX_ITEMS = 1_000_000
NUMERIC = "?bBhHiIlLqQefd"  # NumPy's codes for the types whose `tolist` is already plain
QUANTILES = [0.001, 0.01, *(step / 20 for step in range(1, 20)), 0.99, 0.999]


def plain(value: Any, depth: int = 0) -> Plain:
    if value is None or type(value) in (float, bool, str):
        return value
    if type(value) is int and -1e300 < value < 1e300:  # the checks below are slow
        return value
    if isinstance(value, numbers.Integral):
        return int(value) if abs(int(value)) < 1e300 else math.inf * (1 if int(value) > 0 else -1)
    if isinstance(value, (float, numbers.Real, Decimal)):
        return float(value)
    if isinstance(value, str):
        return str(value)
    if value is ...:
        return Unfinished()
    readable = depth < MAX_DEPTH and not isinstance(value, type)
    found = _container(value, depth + 1) if readable else None
    return Opaque(type(value).__name__) if found is None else found


def _container(value: Any, depth: int) -> Plain:
    """None for an object that we cannot look into."""

    def each(items: Any) -> list[Plain]:
        items = iter(items)
        found = [plain(item, depth) for item in islice(items, MAX_ITEMS)]
        return found + [Opaque("a long sequence's remainder") for _ in islice(items, 1)]

    if type(value) in (tuple, list):
        return each(value)
    if type(value).__module__.startswith("statsmodels") and hasattr(value, "model"):
        with suppress(
            AttributeError, IndexError, TypeError, ValueError
        ):  # not all have these parts
            return fitted(value)
    if hasattr(value, "iloc") and hasattr(value, "columns"):
        columns = [_cells(column, depth) for column in value.to_numpy(dtype=object).T]
        return Table(each(value.index), each(value.columns), columns)
    if hasattr(value, "iloc"):
        labels = each(value.index)
        return Labelled(labels, _cells(value, depth), all(type(x) is int for x in labels))
    if hasattr(value, "tolist") and getattr(value, "size", 0) <= MAX_ITEMS:
        return value.tolist() if _is_numeric(value) else plain(value.tolist(), depth - 1)
    if isinstance(value, Mapping):
        return Labelled(each(value), each(value.values()))
    if names := _field_names(value):
        return Labelled([*names], each(getattr(value, name) for name in names), positional=True)
    if isinstance(value, Set):
        return Unordered(sorted(each(value), key=repr))
    if isinstance(value, Sequence | Iterator | ValuesView) and not isinstance(value, bytes):
        return each(value)
    if type(value).__module__.startswith("scipy.stats"):
        return _distribution(value)
    return _pandas_scalar(value)


def _is_numeric(array: Any) -> bool:
    return getattr(getattr(array, "dtype", None), "char", "O") in NUMERIC


def _cells(column: Any, depth: int) -> list[Plain]:
    """Versions of pandas differ in whether missing text is None or NaN."""
    cells: list[Any] = column.tolist()
    if _is_numeric(column):
        return cells
    return [math.nan if cell is None else plain(cell, depth) for cell in cells]


def _field_names(value: Any) -> Sequence[str]:
    if is_dataclass(value):
        return [field.name for field in fields(value)]
    if isinstance(value, SimpleNamespace):
        return list(vars(value))
    if isinstance(value, tuple):
        return getattr(value, "_fields", ())
    return ("low", "high") if hasattr(value, "low") and hasattr(value, "high") else ()


def _pandas_scalar(value: Any) -> Plain:
    """Missing values, and what labels a time series or a table of bins."""
    pandas = sys.modules.get("pandas")
    if pandas and (value is pandas.NA or value is pandas.NaT):
        return math.nan
    if pandas and isinstance(value, pandas.Interval | pandas.Period):
        return str(value)
    return str(value) if isinstance(value, datetime.date | datetime.timedelta) else None


def _distribution(frozen: Any) -> Distribution | None:
    if quantile := getattr(frozen, "ppf", None) or getattr(frozen, "icdf", None):
        return _univariate(frozen, quantile)
    if not type(frozen).__name__.endswith("_frozen"):
        return None
    # A multivariate one is known by the numbers that it shows, such as `mean` and `cov`.
    public = {name: getattr(frozen, name, None) for name in dir(frozen) if name[0] != "_"}
    shown = {name: plain(value) for name, value in public.items() if not callable(value)}
    kept = {name: value for name, value in shown.items() if all(map(is_number, entries(value)))}
    family = type(frozen).__name__.removesuffix("_frozen")
    return Distribution(family, Labelled([*kept], [*kept.values()]), []) if kept else None


def _univariate(frozen: Any, quantile: Any) -> Distribution:
    family = getattr(frozen, "dist", frozen)
    name = getattr(family, "name", "")
    parameters: dict[str, Any] = {}
    if type(getattr(sys.modules["scipy.stats"], name, None)) is type(family):
        names = [*(getattr(family, "shapes", "") or "").replace(",", " ").split(), "loc", "scale"]
        given = {"loc": 0, "scale": 1, **dict(zip(names, frozen.args, strict=False)), **frozen.kwds}
        parameters = {each: given[each] for each in names}
    curve = []
    if all(is_number(plain(value)) for value in parameters.values()):
        points = quantile(QUANTILES)
        curve = plain([points, frozen.cdf(points), [] if parameters else frozen.mean()])
    return Distribution(name if parameters else "", plain(parameters), curve)
