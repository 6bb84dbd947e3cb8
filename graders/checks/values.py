"""The plain data that gets judged, whatever types an answer was written with."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, TypeAlias

from .text import count, shorten

# A number, a bool, a string, None, a list of plain values, or one of the classes below.
Plain: TypeAlias = Any

MAX_DEPTH = 8
NUMBERS = frozenset([int, float])


@dataclass(frozen=True)
class Labelled:
    """A mapping, a Series, a named tuple or a dataclass."""

    labels: list[Plain]
    values: list[Plain]
    positional: bool = False  # whether the same values, in order and unlabelled, will do for it


@dataclass(frozen=True)
class Table:
    """A DataFrame. The labels of a MultiIndex are lists."""

    index: list[Plain]
    names: list[Plain]
    columns: list[list[Plain]]

    @property
    def rows(self) -> list[list[Plain]]:
        return [list(row) for row in zip(*self.columns, strict=True)]


@dataclass(frozen=True)
class Unordered:
    """A set."""

    items: list[Plain]


@dataclass(frozen=True)
class Distribution:
    """A frozen SciPy distribution."""

    family: str  # such as "norm"; empty for one that is not of a family that SciPy names
    parameters: Labelled
    curve: list[Plain]  # some quantiles and their probabilities, to compare across families


@dataclass(frozen=True)
class Fitted:
    """A fitted statsmodels model. Each variable's data is summed up in three numbers."""

    family: str  # such as "logistic regression"
    rows: int
    response: list[float]
    predictors: list[list[float]]  # one for each coefficient
    coefficients: Labelled


@dataclass(frozen=True)
class Opaque:
    """An object whose content cannot be read. It is never equal to anything."""

    type: str


@dataclass(frozen=True)
class Unfinished:
    """The `...` of a stub."""


class Runs(list[Plain]):
    """The values from several runs of one case. Only the judge makes one."""


CLASSES = (Labelled, Table, Unordered, Distribution, Fitted, Opaque, Unfinished)


def is_number(value: Plain) -> bool:
    return type(value) in NUMBERS


def entries(value: Plain) -> Iterator[Plain]:
    """Everything in the value that is not itself a container, in order."""
    match value:
        case list(inner) | Labelled(values=inner) | Table(columns=inner) | Unordered(items=inner):
            for item in inner:
                yield from entries(item)
        case _:
            yield value


def show(value: Plain) -> str:
    """The value as a message quotes it: short, whatever its size."""
    match value:
        case float() | int() if is_number(value):
            return f"{value:.6g}" if value % 1 or abs(value) > 1e15 else str(int(value))
        case [first, second] if is_number(first) or is_number(second):  # nearly always a tuple
            return f"({show(first)}, {show(second)})"
        case list():
            return f"[{_some([show(item) for item in value[:6]], len(value))}]"
        case Labelled(labels, values):
            pairs = [f"{show(k)}: {show(v)}" for k, v in zip(labels[:6], values, strict=False)]
            return f"{{{_some(pairs, len(values))}}}"
        case Unordered(items):
            return f"{{{_some([show(item) for item in items[:6]], len(items))}}}"
        case Table(index, names, columns) if 0 < len(index) * len(names) <= 8:
            return f"a table with the columns {show(Labelled(names, columns))}"
        case Table(index, names):
            return f"a table with {count(len(index), 'row')} and {count(len(names), 'column')}"
        case Distribution(family, parameters):
            arguments = show(parameters.values)[1:-1]
            return f"{shorten(family)}({arguments})" if family else "a distribution"
        case Fitted(family, coefficients=coefficients):
            return f"a fitted model ({shorten(family)}) with coefficients {show(coefficients)}"
        case Opaque(name):
            return f"an object of type {shorten(name)}"
        case Unfinished():
            return "..."
    return shorten(repr(value))


def _some(first: list[str], length: int) -> str:
    return shorten(", ".join(first)) + f", ... {length} in all" * (length > len(first))
