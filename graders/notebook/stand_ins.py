"""Dresses a right answer as the student's own, so that their later code can use it.

That code may say `interval.lower`, `odds(prob=0.2)` or `die.outcomes`, and should go on working.
"""

import copy
import inspect
import sys
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import fields, is_dataclass
from types import SimpleNamespace
from typing import Any


def standing_in(right: Any, theirs: Any, example: Any) -> Any:
    """`example` is what the student's own answer gave on one case."""
    if isinstance(right, type):
        return _class_like(right, theirs) if isinstance(theirs, type) else right
    if not callable(right):
        return like(example, copy.deepcopy(right))

    def function(*args: Any, **named: Any) -> Any:
        with suppress(TypeError, ValueError):  # they may have renamed the parameters
            if named and not (call := inspect.signature(theirs).bind(*args, **named)).kwargs:
                args, named = call.args, {}
        value, shape = right(*args, **named), example
        if hasattr(example, "iloc"):  # whose labels depend on the arguments
            with suppress(Exception):
                shape = theirs(*copy.deepcopy(args), **named)
        return like(shape, value)

    return function


def _class_like(right: type, theirs: type) -> type:
    """With the reference's methods, and with any further attributes that theirs has."""

    def start(self: Any, *args: Any, **named: Any) -> None:
        with suppress(Exception):
            vars(self).update(vars(theirs(*copy.deepcopy(args), **named)))
        vars(self).update(vars(right(*args, **named)))

    try:
        return type(right.__name__, (right, theirs), {"__init__": start})
    except TypeError:
        return right


def like(example: Any, value: Any) -> Any:
    """The value in the example's container, or as it is if it does not fit one."""
    try:
        return _poured(example, value)
    except Exception:
        return value


def _poured(example: Any, value: Any) -> Any:
    if hasattr(value, "iloc") or isinstance(value, Mapping | str):
        return value  # it has labels of its own
    items = list(value)
    if hasattr(example, "columns"):
        return type(example)(items, columns=example.columns, index=_index(example, items))
    if hasattr(example, "iloc"):
        return type(example)(items, index=_index(example, items))
    if hasattr(example, "ndim") and example.ndim:
        return sys.modules["numpy"].array(items)
    if hasattr(example, "dist"):  # a frozen SciPy distribution
        return example.dist(*items)
    if isinstance(example, Mapping):
        return dict(zip(example, items, strict=True))
    if isinstance(example, SimpleNamespace):
        return SimpleNamespace(**dict(zip(vars(example), items, strict=True)))
    if is_dataclass(example) and not isinstance(example, type):
        names = [field.name for field in fields(example)]
        return type(example)(**dict(zip(names, items, strict=True)))
    if hasattr(example, "_fields"):
        return type(example)(*items)
    if type(example) in (list, tuple):
        return type(example)(like(example[0], item) for item in items)
    return value


def _index(example: Any, items: list[Any]) -> Any:
    return example.index if len(example) == len(items) else None
