"""Compares a value with the expected one, entry by entry, whatever containers they come in."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import repeat
from typing import NamedTuple

from ..text import count, listed, shorten
from ..values import (
    NUMBERS,
    Distribution,
    Fitted,
    Labelled,
    Opaque,
    Plain,
    Table,
    Unordered,
    is_number,
    show,
)
from .models import matched
from .tolerance import EXACT, Tolerance, Whole

MOST_EXTRA = 2  # entries, beyond which a sequence is not searched for the right ones
LONGEST_TUPLE = 8  # a longer sequence is data, and not a few results returned together


class Step(NamedTuple):
    """One step into a value: a position, or the label of an entry, a row or a column."""

    noun: str  # "entry", "row", "column", or "part" in a tuple of unlike things
    at: int | str  # a position is a number, and a label is text


Path = tuple[Step, ...]


class Part(NamedTuple):
    """One number, text or other single entry of the expected value."""

    path: Path
    got: Plain
    expected: Plain
    right: bool


@dataclass(frozen=True)
class Comparison:
    right: bool
    complaint: str = ""  # a sentence on what is wrong, where the two values do not show it
    parts: Sequence[Part] = ()  # for partial credit, and to say which are wrong
    doubt: str = ""  # a reason for a TA to review it, worded to follow the question's id


def compare(
    got: Plain, expected: Plain, tolerance: Tolerance, exceptions: Mapping[str, Tolerance]
) -> Comparison:
    """`exceptions` gives some labels or positions a tolerance of their own."""
    walk = _Walk(exceptions, Whole(got, expected))
    walk.into((), got, expected, tolerance)
    right = not walk.complaints and all(part.right for part in walk.parts)
    return Comparison(right, walk.complaints[0] if walk.complaints else "", walk.parts)


def as_sequence(value: Plain) -> Plain:
    """The entries of anything that has an order. Other values come back as they are."""
    if isinstance(value, Labelled):
        return value.values
    return value.rows if isinstance(value, Table) else value


@dataclass
class _Walk:
    """Goes through the expected value, and notes what stands in each of its places."""

    exceptions: Mapping[str, Tolerance]
    whole: Whole
    parts: list[Part] = field(default_factory=list)
    complaints: list[str] = field(default_factory=list)

    def into(self, path: Path, got: Plain, expected: Plain, tolerance: Tolerance) -> None:
        if is_number(got) and is_number(expected):
            right = tolerance.admits(got, expected, self.whole)
            self.parts.append(Part(path, got, expected, right))
        elif isinstance(expected, list):
            self._sequence(path, got, expected, tolerance)
        elif isinstance(expected, Table):
            self._table(path, got, expected, tolerance)
        elif isinstance(expected, Labelled):
            self._labelled(path, got, expected, tolerance)
        elif isinstance(expected, Unordered):
            self._unordered(path, got, expected, tolerance)
        elif isinstance(expected, Fitted):
            self._model(path, got, expected, tolerance)
        elif isinstance(items := as_sequence(got), list) and len(items) == 1:
            self.into(path, items[0], expected, tolerance)
        elif isinstance(items, list):
            self.complaints.append(f"Expected one value, but got {_described(got)}.")
            self._nearest(path, items, [expected], tolerance)
        else:
            # In an array or a table, True and False are the same as 1 and 0.
            are_flags = bool(path) and bool in (type(got), type(expected))
            right = got == expected if are_flags else _same(got, expected, tolerance)
            self.parts.append(Part(path, got, expected, right))
            if is_number(expected) and got is not _ABSENT and not are_flags:
                self.complaints.append(f"Expected a number, but got {show(got)}.")

    def _step(self, path: Path, step: Step, got: Plain, expected: Plain, usual: Tolerance) -> None:
        own = self.exceptions.get(str(step.at), usual) if self.exceptions else usual
        self.into((*path, step), got, expected, own)

    def _sequence(
        self, path: Path, got: Plain, expected: list[Plain], tolerance: Tolerance
    ) -> None:
        items = as_sequence(got)
        if (
            _are_as_many_numbers(items, expected) and not self.exceptions
        ):  # the usual case, at speed
            rights = map(tolerance.admits, items, expected, repeat(self.whole))
            paths = ((*path, Step("entry", position)) for position in range(len(items)))
            self.parts += map(Part, paths, items, expected, rights)
            return
        is_tuple = len(expected) <= LONGEST_TUPLE and all(map(is_number, _flat(expected)))
        if is_tuple and isinstance(items, list) and not self.exceptions:
            items, expected = _flat([*map(as_sequence, items)]), _flat(expected)
        if isinstance(items, list) and len(items) == len(expected):
            rows = sum(isinstance(item, list) for item in expected)
            noun = "entry" if not rows else "row" if rows == len(expected) else "part"
            for position, (theirs, ours) in enumerate(zip(items, expected, strict=True)):
                self._step(path, Step(noun, position), theirs, ours, tolerance)
        elif _is_one_row(items) and not isinstance(next(iter(expected), None), list):
            self._sequence(path, items[0], expected, tolerance)
        else:
            self.complaints.append(f"Expected {_described(expected)}, but got {_described(got)}.")
            self._nearest(path, items if isinstance(items, list) else [got], expected, tolerance)

    def _nearest(
        self, path: Path, items: list[Plain], expected: list[Plain], tolerance: Tolerance
    ) -> None:
        """Lines up a sequence of the wrong length at whichever end has more right entries."""
        if len(items) > len(expected) + MOST_EXTRA:
            items = []
        gap, size = [_ABSENT] * (len(expected) - len(items)), len(expected)
        walks = [_Walk(self.exceptions, self.whole), _Walk(self.exceptions, self.whole)]
        walks[0]._sequence(path, (items + gap)[:size], expected, tolerance)
        if items and items != [_ABSENT] and size:
            walks[1]._sequence(path, (gap + items)[-size:], expected, tolerance)
        self.parts += max(walks, key=lambda walk: sum(part.right for part in walk.parts)).parts

    def _labelled(self, path: Path, got: Plain, expected: Labelled, tolerance: Tolerance) -> None:
        if isinstance(got, Table) and len(got.names) == 1:
            got = Labelled(got.index, got.columns[0])
        elif isinstance(got, Table) and len(got.index) == 1:
            got = Labelled(got.names, got.rows[0])
        theirs = set(_keys(got.labels)) if isinstance(got, Labelled) else None
        # A record's field names are its author's choice. A Series' numbers mean something.
        is_record = all(isinstance(label, str) for label in expected.labels)
        if expected.positional and (
            theirs is None or (is_record and theirs.isdisjoint(_keys(expected.labels)))
        ):
            self._sequence(path, got, expected.values, tolerance)
            return
        if theirs is None:
            self.complaints.append("The answer should be a dictionary or a Series, with labels.")
            got = Labelled([], [])
        places = self._places("labels", got.labels, expected.labels)
        for label, place, ours in zip(expected.labels, places, expected.values, strict=True):
            value = _ABSENT if place is None else got.values[place]
            self._step(path, Step("entry", _name(label)), value, ours, tolerance)

    def _table(self, path: Path, got: Plain, expected: Table, tolerance: Tolerance) -> None:
        """Cells are found by their labels, so rows and columns may come in any order."""
        if not isinstance(got, Table):
            self.complaints.append("The answer should be a DataFrame.")
            got = _as_table(got, expected)
        elif _keys(got.index) == _keys(expected.names) != _keys(expected.index):
            self.complaints.append("The rows and columns are swapped.")
            got = Table(got.names, got.index, got.rows)
        elif (at := _column_of_row_labels(got, expected)) is not None:
            name = _labels([got.names[at]])
            self.complaints.append(f"The column {name} should be the index. Use `set_index`.")
            names, columns = ([*each[:at], *each[at + 1 :]] for each in (got.names, got.columns))
            got = Table(got.columns[at], names, columns)
        places = self._places("columns", got.names, expected.names)
        rows = self._places("row labels", got.index, expected.index)
        row_steps = [Step("row", _name(label)) for label in expected.index]
        for name, column, cells in zip(expected.names, places, expected.columns, strict=True):
            step = Step("column", _name(name))
            for row_step, row, ours in zip(row_steps, rows, cells, strict=True):
                theirs = _ABSENT if column is None or row is None else got.columns[column][row]
                self._step((*path, row_step), step, theirs, ours, tolerance)

    def _places(self, noun: str, got: list[Plain], expected: list[Plain]) -> list[int | None]:
        """Where each expected label is. For credit, a misnamed one is taken from its position."""
        theirs, ours = {key: at for at, key in enumerate(_keys(got))}, _keys(expected)
        missing = [label for label, key in zip(expected, ours, strict=True) if key not in theirs]
        extra = [theirs[key] for key in theirs.keys() - ours]
        if missing or extra:
            said = [f"should include {_labels(missing)}"] if missing else []
            said += (
                [f"should not include {_labels(got[n] for n in sorted(extra))}"] if extra else []
            )
            self.complaints.append(f"The {noun} {', and '.join(said)}.")
        if missing and len(got) == len(expected) and noun == "row labels":
            return list(range(len(got)))
        spare = iter(sorted(extra) if len(extra) == len(missing) else [])
        return [theirs[key] if key in theirs else next(spare, None) for key in ours]

    def _unordered(self, path: Path, got: Plain, expected: Unordered, tolerance: Tolerance) -> None:
        items = got.items if isinstance(got, Unordered) else got
        right = isinstance(items, list) and (
            compare(_sorted(items), _sorted(expected.items), tolerance, {}).right
        )
        self.parts.append(Part(path, got, expected, right))

    def _model(self, path: Path, got: Plain, expected: Fitted, tolerance: Tolerance) -> None:
        found, said = Labelled([], []), f"Expected {FITTED_MODEL}, but got {show(got)}."
        if isinstance(got, Fitted):
            found, said = matched(got, expected)
        walk = _Walk(self.exceptions, Whole(found, expected.coefficients))
        walk._labelled(path, found, expected.coefficients, tolerance)
        self.parts += walk.parts
        self.complaints += [said] if said else []


FITTED_MODEL = "a fitted model, which is what `.fit()` returns"
_ABSENT = Opaque("nothing")


def _same(got: Plain, expected: Plain, tolerance: Tolerance) -> bool:
    if isinstance(got, Distribution) and isinstance(expected, Distribution):
        if got.family == expected.family != "":
            return compare(got.parameters, expected.parameters, tolerance, {}).right
        # Two families can meet: an exponential distribution is also a gamma.
        size = 2 if got.family or expected.family else 3
        return (
            bool(expected.curve)
            and compare(got.curve[:size], expected.curve[:size], EXACT, {}).right
        )
    return type(got) is type(expected) and got == expected and not isinstance(expected, Opaque)


def _column_of_row_labels(got: Table, expected: Table) -> int | None:
    """The position of an extra column that holds what should be the index."""
    if len(got.names) <= len(expected.names) or _keys(got.index) == _keys(expected.index):
        return None
    extra = (at for at, name in enumerate(got.names) if name not in expected.names)
    return next((at for at in extra if _keys(got.columns[at]) == _keys(expected.index)), None)


def _as_table(value: Plain, like: Table) -> Table:
    """A mapping of columns, or a sequence of rows, read as the table that it was meant to be."""
    inner = [as_sequence(item) for item in as_sequence(value)] if _has_order(value) else []
    if inner and all(isinstance(item, list) for item in inner):
        size = {len(item) for item in inner}
        if isinstance(value, Labelled) and _keys(value.labels) != _keys(like.index):
            if size == {len(like.index)}:
                return Table(like.index, value.labels, inner)
        elif (len(inner), size) == (len(like.index), {len(like.names)}):
            return Table(like.index, like.names, [list(c) for c in zip(*inner, strict=True)])
    return Table([], [], [])


def _are_as_many_numbers(got: Plain, expected: list[Plain]) -> bool:
    is_as_long = isinstance(got, list) and len(got) == len(expected)
    return is_as_long and NUMBERS.issuperset(map(type, got + expected))


def _flat(items: list[Plain]) -> list[Plain]:
    """A result such as `(mean, (low, high))` is read as three numbers."""
    flat = []
    for item in items:
        flat += item if isinstance(item, list) and len(item) == 2 else [item]
    return flat if any(map(is_number, items)) else items


def _has_order(value: Plain) -> bool:
    return isinstance(value, list | Labelled | Table)


def _is_one_row(items: Plain) -> bool:
    return isinstance(items, list) and len(items) == 1 and _has_order(items[0])


def _keys(labels: list[Plain]) -> list[tuple[object, int]]:
    """Labels made fit to look up. One that is repeated is told apart by its turn."""
    turns: Counter[object] = Counter()
    keys = []
    for key in map(_key, labels):
        keys.append((key, turns[key]))
        turns[key] += 1
    return keys


def _key(label: Plain) -> object:
    if isinstance(label, list):
        return tuple(map(_key, label))
    if isinstance(label, Opaque):
        return object()  # which matches no other
    if isinstance(label, float) and label % 1:  # 0.1 + 0.2 labels the same row as 0.3
        return ("number", f"{label:.12g}")
    if label == "const":  # statsmodels' name for the intercept, where there is no formula
        return repr("Intercept")
    return label if is_number(label) else repr(label)


def _sorted(items: list[Plain]) -> list[Plain]:
    def order(item: Plain) -> tuple[float, str, list[object]]:
        if isinstance(item, list):
            return math.inf, "", [order(each) for each in item]
        return (item, "", []) if is_number(item) else (math.inf, repr(item), [])

    return sorted(items, key=order)


def _name(label: Plain) -> str:
    return shorten(label, 60) if isinstance(label, str) else show(label)


def _labels(labels: Iterable[Plain]) -> str:
    shown = [shorten(show(label), 40) for label in labels]
    return listed(shown if len(shown) <= 6 else [*shown[:5], "others"])


def _described(value: Plain) -> str:
    """Such as "3 numbers", or "one number: 0.5"."""
    if isinstance(value, list | Labelled):
        items = as_sequence(value)
        noun = "number" if all(map(is_number, items)) else "value"
        return count(len(items), f"labeled {noun}" if isinstance(value, Labelled) else noun)
    return f"one number: {show(value)}" if is_number(value) else show(value)
