"""Hands a right value to a student's code in the container that their own answer came in.

Their later code may say `interval.lower` or `path["a"]`, and should go on working.
"""

import sys
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from types import SimpleNamespace
from typing import Any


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
        return type(example)(items, columns=example.columns)
    if hasattr(example, "iloc"):
        is_record = all(isinstance(label, str) for label in example.index)
        return type(example)(items, index=example.index if is_record else None)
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
