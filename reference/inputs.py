"""Input checks, kept in a decorator so that each function's body is only its mathematics."""

import functools
import inspect
import math
import reprlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, ParamSpec, TypeVar

import numpy as np

P = ParamSpec("P")
R = TypeVar("R")


@dataclass(frozen=True)
class Rule:
    must_be: str  # completes "k must be ..."
    holds: Callable[..., Any]  # given the argument, then those that `others` names
    others: tuple[str, ...] = ()


def checked(**rules: Rule) -> Callable[[Callable[P, R]], Callable[P, R]]:
    """Raise a ValueError that names the first argument to break its rule."""
    # Rules that compare arguments come last, so that a bad n is not blamed on k.
    ordered = sorted(rules.items(), key=lambda item: len(item[1].others))

    def decorate(function: Callable[P, R]) -> Callable[P, R]:
        signature = inspect.signature(function)

        @functools.wraps(function)
        def wrapper(*args: P.args, **kwargs: P.kwargs) -> R:
            call = signature.bind(*args, **kwargs)
            call.apply_defaults()
            for name, rule in ordered:
                value, *others = (call.arguments[each] for each in (name, *rule.others))
                if not _holds(rule, value, others):
                    raise ValueError(f"{name} must be {rule.must_be}, not {reprlib.repr(value)}")
            return function(*args, **kwargs)

        return wrapper

    return decorate


def _holds(rule: Rule, value: Any, others: list[Any]) -> bool:
    try:
        return bool(rule.holds(value, *others))
    except (AttributeError, KeyError, TypeError, ValueError):  # not even the right type of thing
        return False


def _whole(x: float, least: float, most: float = math.inf) -> bool:
    return least <= x <= most and x % 1 == 0


def at_most(other: str, least: int = 0) -> Rule:
    """A count of successes among the trials that `other` counts."""
    must_be = f"a whole number from {least} to {other}"
    return Rule(must_be, lambda x, most: _whole(x, least, most), (other,))


# Each test is one that NaN fails.
FINITE = Rule("a finite number", math.isfinite)
POSITIVE = Rule("a positive number", lambda x: 0 < x < math.inf)
NOT_NEGATIVE = Rule("a number that is not negative", lambda x: 0 <= x < math.inf)
ABOVE_ONE = Rule("a number above 1", lambda x: 1 < x < math.inf)
COUNT = Rule("a whole number, 0 or more", lambda x: _whole(x, 0))
POSITIVE_COUNT = Rule("a whole number, 1 or more", lambda x: _whole(x, 1))
PROBABILITY = Rule("from 0 to 1", lambda p: 0 <= p <= 1)
BELOW_ONE = Rule("at least 0 and below 1", lambda p: 0 <= p < 1)
INSIDE = Rule("strictly between 0 and 1", lambda p: 0 < p < 1)
ALL_INSIDE = Rule("strictly between 0 and 1", lambda p: np.all((p > 0) & (p < 1)))
LEVEL = Rule("strictly between 0 and 1, such as 0.95", INSIDE.holds)
FLIPS = Rule("a sequence of 0s and 1s", lambda x: np.ndim(x) == 1 and np.isin(x, (0, 1)).all())
GAME_LOG = Rule(
    "a table of games in which ft is a whole number from 0 to fta",
    lambda log: all(
        _whole(fta, 0) and _whole(ft, 0, fta) for ft, fta in zip(log["ft"], log["fta"], strict=True)
    ),
)
