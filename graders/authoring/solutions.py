"""Runs the key's own code, right or mistaken, to work out what it gives."""

import atexit
import random
import sys
import tempfile
import traceback
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from functools import cache
from pathlib import Path
from types import CodeType

from graders.checks.compare.spread import RUNS
from graders.checks.kinds.simulated import seed_of
from graders.checks.model.key import Key
from graders.checks.model.question import Question, as_one, by_case, calls_of
from graders.checks.reply import Reply
from graders.files import digest
from graders.notebook.calls import Names, ask, copies, inside, set_up, silenced
from graders.notebook.seeds import varied
from graders.sandbox.folder import fill, remove
from graders.sandbox.remembered import remember_results

# The audit asks again for the replies that each declared mistake gave while the key was made.
_REPLIES: dict[tuple[str, ...], tuple[Reply, ...]] = {}


@cache
def given(key: Key) -> Names:
    """The names that the set-up cell defines."""
    try:
        return set_up(key.setup, _folder(key) / "data")
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        number = next((frame.lineno for frame in frames if frame.name == "<module>"), None)
        line = key.setup.split("\n")[(number or 1) - 1].strip()
        said = f"{type(error).__name__}: {error}"
        raise ValueError(f"`{line}` in the set-up cell of lesson.md raised {said}") from None


@cache
def solved(key: Key) -> Names:
    """The names that the solution notebook ends with."""
    return _run(key, given(key), {question.id: question.solution for question in key.questions})


def define(
    key: Key, id: str, instead: Mapping[str, str] | None = None, run: int | None = None
) -> Names:
    """The names that a question's cases see: the set-up, earlier answers and the answer itself.

    `instead` has code to run in place of some solutions, by question. It may use any answer.
    Each `run` of a random value draws other numbers.
    """
    earlier = key.questions[: [each.id for each in key.questions].index(id)]
    steps = key.foundations({id, *(each.id for each in earlier if each.updates)})
    cells = {step.id: (instead or {}).get(step.id, step.solution) for step in steps}
    start = solved(key) | given(key) if instead else given(key)
    names = _run(key, start, cells, None if run is None else seed_of(id, run))
    seen = (step for step in steps if step.id in (id, *key.question(id).builds_on))
    return given(key) | {name: names[name] for step in seen for name in step.names}


def replies(key: Key, names: Names, calls: Sequence[str]) -> tuple[Reply, ...]:
    with as_in_the_handout(key):
        return tuple(ask(call, names, {}, {}) for call in calls)


def replies_of(key: Key, question: Question, source: str, at: str = "") -> tuple[Reply, ...]:
    """The replies to a question's cases, when `source` is the answer to it or to question `at`."""
    instead, cases = {at or question.id: source}, question.cases
    if (asked := (_digest_of_code(key), question.id, source, at, *calls_of(cases))) not in _REPLIES:
        runs = (
            by_case(cases, replies(key, define(key, question.id, instead, run), calls_of(cases)))
            for run in (range(RUNS) if question.is_random_value else [None])
        )
        _REPLIES[asked] = tuple(map(as_one, zip(*runs, strict=True)))
    return _REPLIES[asked]


@cache
def _digest_of_code(key: Key) -> str:
    """Of all in a key that running its code depends on."""
    steps = [(q.id, q.names, q.solution, q.builds_on, q.kind.random) for q in key.questions]
    return digest(key.setup, key.data, steps)


def _run(key: Key, start: Names, cells: Mapping[str, str], seed: list[int] | None = None) -> Names:
    """The names after those cells have run. Any set-up data that they use is copied first."""
    import numpy as np  # not at the top, since grading by a kept key does not need it

    used = {name for source in cells.values() for name in _compiled(source).co_names}
    names = start | copies({name: start[name] for name in used & given(key).keys()})
    random.seed(str(seed))  # so that the same sources give the same key
    np.random.seed(seed or 0)
    if "scipy.stats" in sys.modules:
        remember_results()  # as grading does: the same quantiles are asked for many times
    if seed:
        names["rng"] = np.random.default_rng(seed)
    for id, source in cells.items():
        is_varied = seed and key.question(id).kind.random
        try:
            with as_in_the_handout(key), varied(seed, names) if is_varied else nullcontext():
                exec(_compiled(source), names)
        except Exception as error:
            said = f"{type(error).__name__}: {error}"
            raise ValueError(f"{id}: its code raised {said}") from error
        if missing := [name for name in key.question(id).names if name not in names]:
            raise ValueError(f"{id}: the solution must set the variable `{missing[0]}`.")
    return names


@contextmanager
def as_in_the_handout(key: Key) -> Iterator[None]:
    """Next to the data folder, and without warnings: some mistakes divide by zero on purpose."""
    with inside(_folder(key)), warnings.catch_warnings(), silenced(float("inf")):
        warnings.simplefilter("ignore")
        yield


@cache
def _folder(key: Key) -> Path:
    """One with the key's data, which lasts until Python exits."""
    folder = Path(tempfile.mkdtemp(prefix="stat418-"))
    atexit.register(remove, folder)
    fill(folder, key, [])
    return folder


@cache
def _compiled(source: str) -> CodeType:
    return compile(source, "<solution>", "exec")
