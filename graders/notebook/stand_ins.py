"""Makes a right answer look like the student's own, so that their later code can use it.

That code may say `interval.lower`, `odds(prob=0.2)` or `die.outcomes`, and should go on working.
"""

import copy
import inspect
import sys
from collections.abc import Callable, Mapping, Sized
from contextlib import suppress
from dataclasses import fields, is_dataclass
from numbers import Real
from types import SimpleNamespace
from typing import Any


def standing_in(right: Any, theirs: Any) -> Any:
    """`theirs` is None where the student has no answer that is safe to call."""
    if isinstance(right, type):
        return _class_like(right, theirs) if isinstance(theirs, type) else right
    if callable(right):
        return _function_like(right, theirs) if callable(theirs) else right
    with suppress(Exception):  # a module, for one, cannot be copied
        right = copy.deepcopy(right)
    return like(theirs, right)


def _function_like(right: Callable[..., Any], theirs: Callable[..., Any]) -> Callable[..., Any]:
    examples: list[Any] = []  # of what theirs returns

    def function(*args: Any, **named: Any) -> Any:
        value = _call(right, theirs, args, named)
        if not examples or not _has_the_same_layout(examples[0], value):
            with suppress(Exception):
                examples[:] = [theirs(*copy.deepcopy(args), **named)]
        return like(examples[0], value) if examples else value

    return function


def _call(right: Any, theirs: Any, args: tuple[Any, ...], named: dict[str, Any]) -> Any:
    """Their parameters may have other names, and may take arrays or more than the solution's do."""
    with suppress(TypeError, ValueError):
        if named and not (call := inspect.signature(theirs).bind(*args, **named)).kwargs:
            args, named = call.args, {}
    with suppress(TypeError, ValueError):
        return right(*args, **named)
    with suppress(TypeError, ValueError):
        return sys.modules["numpy"].vectorize(right)(*args, **named)
    return theirs(*args, **named)


def _has_the_same_layout(example: Any, value: Any) -> bool:
    """If not, theirs has labels or extra entries, which depend on the arguments."""
    if hasattr(example, "iloc"):
        return hasattr(value, "iloc")
    return len(_entries(example)) <= (len(value) if isinstance(value, Sized) else 0)


def _entries(example: Any) -> list[Any]:
    if isinstance(example, Mapping):
        return list(example.values())
    return list(example) if isinstance(example, tuple) else []


def _class_like(right: type, theirs: type) -> type:
    """With the solution's methods, and with any further attributes that theirs has."""

    def start(self: Any, *args: Any, **named: Any) -> None:
        with suppress(Exception):
            vars(self).update(vars(theirs(*copy.deepcopy(args), **named)))
        vars(self).update(vars(_call(right, theirs, args, named)))

    try:
        return type(right.__name__, (right, theirs), {"__init__": start})
    except TypeError:
        return right


def like(example: Any, value: Any) -> Any:
    """The value in the example's container, or as it is if it does not fit one."""
    try:
        return _in_container_of(example, value)
    except Exception:
        return value


def _in_container_of(example: Any, value: Any) -> Any:
    if hasattr(value, "iloc") or isinstance(value, Mapping | str):
        return value  # it has labels of its own
    if hasattr(value, "_results") and not hasattr(example.params, "iloc"):
        return value._results  # their model was fitted to arrays, so its results have no labels
    items = _with_extras(example, value)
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


def _with_extras(example: Any, value: Any) -> list[Any]:
    """Where theirs gives a tuple of more numbers than were asked for, the right ones go in front.

    A single number takes the place of the nearest of theirs.
    """
    items = [value] if isinstance(value, Real) else list(value)
    theirs = _entries(example)
    if len(theirs) <= len(items) or not isinstance(items[0], Real):
        return list(value)
    at = 0
    if isinstance(value, Real):
        at = min(range(len(theirs)), key=lambda n: abs(theirs[n] - value))
    return [*theirs[:at], *items, *theirs[at + len(items) :]]


def _index(example: Any, items: list[Any]) -> Any:
    return example.index if len(example) == len(items) else None
