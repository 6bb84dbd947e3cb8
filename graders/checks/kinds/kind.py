"""What every kind of answer can do. The plain `Kind` compares numbers, sequences and tables."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import ClassVar, Literal

from ..compare.comparison import FITTED_MODEL, Comparison, Step, as_sequence, compare
from ..compare.tolerance import FOUR_DECIMALS, Tolerance
from ..text import nth
from ..values import Fitted, Labelled, Opaque, Plain, Table, Unfinished, entries, is_number, show
from .drawing import html_table

# All that a handout knows of a named value that is not public.
Form = Literal["number", "numbers", "text", "model", "any"]
WANTED = {
    "number": "one number",
    "numbers": "several numbers",
    "text": "text, in quotes",
    "model": FITTED_MODEL,
}


@dataclass(frozen=True, kw_only=True)
class Kind:
    """An answer with one right value, whose shape is that of the expected one."""

    tolerance: Tolerance = FOUR_DECIMALS
    # Exceptions to `tolerance`, by a column's or entry's name, or by position ("0", "1", ...).
    parts: dict[str, Tolerance] = field(default_factory=dict)
    form: Form = "any"  # `build` works it out

    stub: ClassVar[str] = "..."  # what a value is set to in the handout
    marked_by_hand: ClassVar[bool] = False
    one_right_value: ClassVar[bool] = True
    worked_out: ClassVar[bool] = True  # by code, so partial credit and follow-through apply
    random: ClassVar[bool] = False  # whether it is judged against many runs of the reference

    def expressions(self, call: str) -> tuple[str, ...]:
        """What is evaluated for a case. If there are several, `got` is the list of their values."""
        return (call,)

    def read(self, got: Plain) -> Plain:
        """The value in this kind's usual form, from any other that means the same."""
        return got

    def compare(self, got: Plain, expected: Plain) -> Comparison:
        return compare(self.read(got), self.read(expected), self.tolerance, self.parts)

    def form_complaint(self, got: Plain) -> str | None:
        """What can be said against a value without knowing the right one."""
        if Unfinished() in entries(got):
            return "The answer still has a `...` in it. Replace that with your code."
        # A value of no particular form may still be right, such as an array of True and False.
        allowed = (self.form,) if self.form == "model" else (self.form, "any")
        is_empty = got is None or isinstance(got, Opaque)
        if self.form != "any" and (is_empty or form_of(self.read(got)) not in allowed):
            return f"The answer should be {WANTED[self.form]}, but it is {self.describe(got)}."
        return None

    def symptom(self, got: Plain, expected: Plain) -> Plain:
        """What the key keeps of a known mistake's value, to recognise that mistake by."""
        value = self.read(got)  # where a sequence is expected, any labels do not count
        return as_sequence(value) if isinstance(expected, list) else value

    def alike(self, theirs: Plain, known: Plain) -> bool:
        """Where many values are right: whether two symptoms come of the same mistake."""
        return bool(theirs == known)

    def calibrate(self, run: Callable[[int], Plain], repeated: bool) -> Plain:
        """For a random kind: what to judge against, from the reference's numbered runs."""
        raise NotImplementedError

    def smallest_error(self, against: Plain) -> tuple[float, str]:
        """For a random kind: the size of the smallest error that a case catches, and its words."""
        raise NotImplementedError

    def png(self, got: Plain) -> str:
        """The figure in an answer that a person marks, in base64. Empty if there is none."""
        return ""

    def describe(self, value: Plain) -> str:
        return show(value)

    def name_part(self, step: Step) -> str:
        if isinstance(step.at, int):
            return nth(step.noun, step.at)
        return f"{step.noun} `{step.at}`"

    def observe(self, pairs: Sequence[tuple[Plain, Plain]]) -> str | None:
        """A sentence on what the wrong values, each beside its expected one, have in common."""
        return None

    def picture(self, got: Plain, expected: Plain) -> str:
        """The two values side by side, as HTML. Empty where a picture would add nothing."""
        if isinstance(expected, Table):
            return _frame("yours", got) + _frame("expected", expected)
        got, expected = (as_sequence(self.read(value)) for value in (got, expected))
        both = isinstance(got, list) and isinstance(expected, list)
        if both and 2 < len(got) == len(expected) <= 10:
            rows = [
                [n, *map(show, pair)] for n, pair in enumerate(zip(got, expected, strict=True), 1)
            ]
            return html_table(["entry", "yours", "expected"], rows)
        return ""


@dataclass(frozen=True, kw_only=True)
class OpenKind(Kind):
    """An answer of which many are right, judged by the property that they all have.

    In place of an expected value it is given what the question's `against` works out.
    """

    one_right_value: ClassVar[bool] = False

    def judge(self, got: Plain, against: Plain) -> str | None:
        """What is wrong, or None. Quote no number: a known mistake is recognised by this."""
        raise NotImplementedError

    def compare(self, got: Plain, expected: Plain) -> Comparison:
        complaint = self.judge(self.read(got), expected)
        return Comparison(complaint is None, complaint or "")

    def symptom(self, got: Plain, expected: Plain) -> Plain:
        return self.compare(got, expected).complaint

    def picture(self, got: Plain, expected: Plain) -> str:
        return ""


def form_of(value: Plain) -> Form:
    found = list(entries(value))
    if found and all(map(is_number, found)):
        return "number" if len(found) == 1 else "numbers"
    return "text" if isinstance(value, str) else "model" if isinstance(value, Fitted) else "any"


def in_order(value: Plain, names: Sequence[str]) -> Plain:
    """A record's values in the order of `names`, if those are its labels."""
    if isinstance(value, Labelled) and sorted(map(str, value.labels)) == sorted(names):
        return [value.values[value.labels.index(name)] for name in names]
    return value


def finite_numbers(value: Plain, length: int) -> list[float] | None:
    """The value as that many finite numbers, if it is."""
    items = as_sequence(value)
    if not isinstance(items, list) or len(items) != length:
        return None
    items = [item[0] if isinstance(item, list) and len(item) == 1 else item for item in items]
    return items if all(is_number(item) and math.isfinite(item) for item in items) else None


def _frame(title: str, table: Plain) -> str:
    if not isinstance(table, Table):
        return ""
    rows = zip(table.index[:10], *table.columns[:12], strict=False)
    header = [title, *(show(name).strip("'") for name in table.names[:12])]
    return html_table(header, [list(map(show, row)) for row in rows])
