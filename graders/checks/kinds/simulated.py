"""Random answers: an `Estimate`, or the `Draws` of a sample or a chain.

A case is run several times, each with its own seeds. Each run is split into named columns of
numbers: a column of one number is its own statistic, and a longer one has those of draws.py. Each
statistic is then compared with its spread over many runs of the reference.
"""

import math
import zlib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from statistics import median
from typing import ClassVar, TypedDict

from ..compare.comparison import Comparison, as_sequence
from ..compare.draws import Statistic, cuts_of, statistics
from ..compare.spread import REFERENCE_RUNS, RUNS, Fault, Spread
from ..text import count, nth
from ..values import Labelled, Plain, Runs, Table, show
from .kind import Kind

Columns = dict[str, list[float]]

PILOT_RUNS = 5  # these place the cuts, so that the other runs stand to them as a student's do
# Where no result of the reference's is commoner than this share, equal runs are not chance.
COMMONEST = 0.12
MOST_STATISTICS = 200  # of one case: each adds to the chance of a false alarm
UNVARYING = (
    "The result is the same in every run, but a simulation should vary. Compute it from random "
    "draws. Do not type it in, use a formula, or round it too much."
)
PLAUSIBLE = (
    "has 0 points because it does not vary as a simulation does. Read its code. If it was copied "
    "or rounded from a right simulation, give it full points. If it is a formula, keep the 0."
)
ONE_RUN = "is a simulation, and was graded on one run only: running it again failed or was slow."


class Calibration(TypedDict):
    """What the key keeps of the reference's runs."""

    sizes: dict[str, int | None]  # of each column; None where it varies from run to run
    cuts: dict[str, list[float]]  # for each column of draws
    spreads: list[list[float]]  # one Spread for each statistic
    varies: bool  # enough that equal runs mean that nothing was simulated
    repeated: bool  # False for a value, whose check in the notebook sees only one run


class Misfit(Exception):
    """The runs cannot be measured. The message says what they should be like."""


@dataclass(frozen=True, kw_only=True)
class Simulated(Kind):
    one_right_value: ClassVar[bool] = False
    random: ClassVar[bool] = True

    def split(self, value: Plain) -> Iterator[tuple[str, list[Plain]]]:
        """One run's columns, each under the words that a message calls it by."""
        raise NotImplementedError

    def expressions(self, call: str) -> tuple[str, ...]:
        return tuple(run_of(call, run) for run in range(RUNS))

    def calibrate(self, run: Callable[[int], Plain], repeated: bool) -> Calibration:
        """`run` gives the reference's value in the run of that number."""
        try:
            runs = [self._columns(run(RUNS + n)) for n in range(PILOT_RUNS + REFERENCE_RUNS)]
            lengths = {name: {len(each.get(name, ())) for each in runs} for name in runs[0]}
            sizes = {name: min(seen) if len(seen) == 1 else None for name, seen in lengths.items()}
            runs = [_fitted(each, sizes) for each in runs]
        except Misfit as misfit:
            raise ValueError(f"its result does not fit its `kind`. {misfit}") from None
        pilot, runs = runs[:PILOT_RUNS], runs[PILOT_RUNS:]
        drawn = [name for name, size in sizes.items() if size != 1]
        cuts = {name: cuts_of([draw for each in pilot for draw in each[name]]) for name in drawn}
        if len(sizes) ** 2 * bool(cuts) > MOST_STATISTICS or len(sizes) > MOST_STATISTICS:
            raise ValueError(f"its {len(sizes)} parts are too many. Have each case pick a few.")
        measured = [[each.value for each in _measure(columns, cuts)] for columns in runs]
        varies = max(Counter(map(_rounded, measured)).values()) <= COMMONEST * len(runs)
        spreads = [[*Spread.of(values)] for values in zip(*measured, strict=True)]
        return Calibration(
            sizes=sizes, cuts=cuts, spreads=spreads, varies=varies, repeated=repeated
        )

    def compare(self, got: Plain, expected: Calibration) -> Comparison:
        try:
            faults = [*_faults(self._statistics(got, expected), expected)]
        except Misfit as misfit:
            # A right result may have been typed in, or rounded. Only a person can tell.
            is_fixed_value = str(misfit) == UNVARYING and not expected["repeated"]
            is_plausible = is_fixed_value and self.compare(got[0], expected).right
            return Comparison(False, str(misfit), doubt=PLAUSIBLE * is_plausible)
        doubt = "" if isinstance(got, Runs) else ONE_RUN
        return Comparison(not faults, max(faults)[1] if faults else "", doubt=doubt)

    def symptom(self, got: Plain, expected: Calibration) -> Plain:
        """The median of each statistic, and how far from it the same mistake might fall."""
        try:
            measured = self._statistics(got, expected)
        except Misfit as misfit:
            return str(misfit)
        found = []
        for each, ends in zip(measured, expected["spreads"], strict=True):
            values = [statistic.value for statistic in each]
            reach = max(values) - min(values) if len(values) > 1 else Spread(*ends).far
            found.append([median(values), reach + each[0].slack])
        return found

    def alike(self, theirs: Plain, known: Plain) -> bool:
        if isinstance(theirs, str) or isinstance(known, str):
            return bool(theirs == known)
        pairs = zip(theirs, known, strict=True)
        return all(abs(x - y) <= min(reach, other) for (x, reach), (y, other) in pairs)

    def describe(self, value: Plain) -> str:
        return show(value[0] if isinstance(value, Runs) else value)

    def picture(self, got: Plain, expected: Plain) -> str:
        return ""

    def _statistics(self, got: Plain, against: Calibration) -> list[Sequence[Statistic]]:
        """Each statistic, in every run."""
        runs = got if isinstance(got, Runs) else [got]
        fitted = (_fitted(self._columns(run), against["sizes"]) for run in runs)
        measured = [[*_measure(columns, against["cuts"])] for columns in fitted]
        distinct = {_rounded([each.value for each in run]) for run in measured}
        if against["varies"] and len(distinct) == 1 < len(runs):
            raise Misfit(UNVARYING)
        return [*zip(*measured, strict=True)]

    def _columns(self, value: Plain) -> Columns:
        columns = dict(self.split(value))
        for column in columns.values():
            if not set(map(type, column)) <= {int, float, bool}:
                raise Misfit("The result should contain only numbers.")
            if not all(map(math.isfinite, column)) or max(map(abs, column), default=0) > 1e150:
                raise Misfit("Some of the numbers are nan, infinite or far too large.")
        return columns


@dataclass(frozen=True, kw_only=True)
class Estimate(Simulated):
    """A random number, or a few: a bootstrap standard error or interval, or an integral."""

    def split(self, value: Plain, name: str = "") -> Iterator[tuple[str, list[Plain]]]:
        if not isinstance(value, list | Labelled | Table):
            yield name or "the result", [value]
        for part, inner in _parts(value, name):
            yield from self.split(inner, part)

    def smallest_error(self, against: Calibration) -> tuple[float, str]:
        spreads = [Spread(*ends) for ends in against["spreads"]]
        errors = [(each.caught, each) for each in spreads]
        error, spread = max(errors, key=lambda pair: pair[0] / (abs(pair[1].middle) or 1))
        share = error / (abs(spread.middle) or 1)
        return share, f"{_brief(error, 2)}, in a result of about {_brief(spread.middle, 3)}"


@dataclass(frozen=True, kw_only=True)
class Draws(Simulated):
    """A sample or a chain, of one variable or a few."""

    def split(self, value: Plain, name: str = "") -> Iterator[tuple[str, list[Plain]]]:
        items = as_sequence(value)
        if not isinstance(items, list):
            yield name or "the result", [value]
        elif {list, Labelled, Table}.isdisjoint(map(type, items)):
            yield f"draws in {name}" if name else "draws", items
        else:
            for part, inner in _parts(_by_variable(value), name):
                yield from self.split(inner, part)

    def smallest_error(self, against: Calibration) -> tuple[float, str]:
        example = {name: [0.0] * (size or 2) for name, size in against["sizes"].items()}
        pairs = zip(_measure(example, against["cuts"]), against["spreads"], strict=True)
        error = max((Spread(*e).caught for each, e in pairs if each.is_share), default=0)
        return error, f"{error:.2g} in the proportion of draws that are below some value"


def seed_of(call: str, run: int) -> list[int]:
    """Every run of every case gets random numbers of its own."""
    return [zlib.crc32(call.encode()), run]


def run_of(call: str, run: int) -> str:
    """An expression for one run of a case. `evaluate`, in notebook/calls.py, supplies the rest."""
    return f"__varied__({seed_of(call, run)}, lambda rng: {call})"


def _parts(value: Plain, whole: str) -> Iterator[tuple[str, Plain]]:
    of = f" of {whole}" if whole else ""
    match value:
        case Table(index, names, columns):
            yield from _parts(Labelled(names, [Labelled(index, each) for each in columns]), whole)
        case Labelled(labels, values):
            yield from ((f"{show(x)}{of}", inner) for x, inner in zip(labels, values, strict=True))
        case list():
            yield from ((f"{nth('entry', n)}{of}", inner) for n, inner in enumerate(value))


def _by_variable(value: Plain) -> Plain:
    """Draws may be the rows or the columns of an array: there are more draws than variables."""
    if isinstance(value, Table):
        return value
    rows = list(map(as_sequence, as_sequence(value)))
    widths = {len(row) if isinstance(row, list) else len(rows) for row in rows}
    by_draw = len(widths) == 1 and widths.pop() < len(rows)
    return [list(column) for column in zip(*rows, strict=True)] if by_draw else value


def _fitted(columns: Columns, sizes: dict[str, int | None]) -> Columns:
    """Under the reference's names: by those if it has them too, and otherwise in order."""
    if len(columns) != len(sizes):
        raise Misfit(f"The result should have {count(len(sizes), 'part')}, not {len(columns)}.")
    if columns.keys() != sizes.keys():
        columns = dict(zip(sizes, columns.values(), strict=True))
    for name, size in sizes.items():
        if (length := len(columns[name])) != size and (size or length < 2):
            wanted = "one number" if size == 1 else f"{size or 'two or more'} {name}"
            raise Misfit(f"There should be {wanted}, not {length}.")
    return {name: columns[name] for name in sizes}


def _measure(columns: Columns, cuts: dict[str, list[float]]) -> Iterator[Statistic]:
    for name, column in columns.items():
        if name not in cuts:  # it may be rounded to four decimals, unless it is tiny
            yield Statistic(name, column[0], min(1e-4, 1e-3 * abs(column[0])) + 1e-12)
    yield from statistics({name: columns[name] for name in cuts}, cuts)


def _evened(spreads: list[Spread], are_shares: list[bool]) -> list[Spread]:
    """With every share as wide as the widest, to judge a single run by.

    Now and then a chain lingers in a tail far longer than it did in any of the reference's runs.
    """
    pairs = [*zip(spreads, are_shares, strict=True)]
    half = max((each.most - each.least for each, is_share in pairs if is_share), default=0) / 2
    return [
        each._replace(least=each.middle - half, most=each.middle + half) if is_share else each
        for each, is_share in pairs
    ]


def _faults(
    measured: Sequence[Sequence[Statistic]], against: Calibration
) -> Iterator[tuple[float, str]]:
    """Each with its size, by which the clearest one is chosen."""
    spreads = [Spread(*ends) for ends in against["spreads"]]
    if len(measured[0]) == 1:
        spreads = _evened(spreads, [each[0].is_share for each in measured])
    for each, spread in zip(measured, spreads, strict=True):
        values = [statistic.value for statistic in each]
        if not (fault := spread.fault(values, max(statistic.slack for statistic in each))):
            continue
        said = f"{each[0].name} is {fault.value}"
        if len(values) > 1:
            seen = f"about {_brief(median(values))}"
            if fault is Fault.ERRATIC:
                seen = f"from {_brief(min(values))} to {_brief(max(values))}"
            usual = " to ".join(dict.fromkeys(map(_brief, (spread.low, spread.high))))
            runs = f"when your code is run {len(values)} times with different seeds"
            said = f"{runs}, {said}: {seen}. Right code usually gives {usual}"
        yield abs(median(values) - spread.middle), f"{said[0].upper()}{said[1:]}."


def _brief(number: float, digits: int = 4) -> str:
    """Such as 77,590."""
    return f"{float(f'{number:.{digits}g}'):,.12g}"


def _rounded(values: Sequence[float]) -> tuple[str, ...]:
    return tuple(f"{value:.10g}" for value in values)
