"""Evaluates a case against an answer, inside the process that holds the answer."""

import copy
import io
import linecache
import os
import random
import sys
import traceback
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache, partial
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from ..checks.compare.plain import plain
from ..checks.model.stored import dumps
from ..checks.reply import Failure, Reply
from ..checks.text import shorten
from .data_paths import reading_from
from .figures import drawn
from .seeds import reseed, varied

Names = dict[str, Any]

OUTPUT_LIMIT = 1e7  # characters, where no setting gives another


class TooMuchOutput(BaseException):
    """Not an Exception, so that a loop's own `except Exception` lets it through."""


class Sink(io.TextIOBase):
    """Counts what is printed and keeps none of it."""

    def __init__(self, limit: float) -> None:
        self.limit, self.size = limit, 0

    def write(self, text: str) -> int:
        self.size += len(text)
        if self.size > self.limit:
            raise TooMuchOutput("it printed more than the limit allows")
        return len(text)


@contextmanager
def silenced(limit: float) -> Iterator[Sink]:
    before = sys.stdout, sys.stderr
    sys.stdout, sys.stderr = (out := Sink(limit)), Sink(limit)
    try:
        yield out
    finally:
        sys.stdout, sys.stderr = before


@contextmanager
def leaving_no_trace() -> Iterator[None]:
    """No warning is shown, and the shared random generators end as they began."""
    numpy = sys.modules.get("numpy.random")
    before = random.getstate(), numpy and numpy.get_state()
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            yield
    finally:
        random.setstate(before[0])
        if numpy:
            numpy.set_state(before[1])


@contextmanager
def inside(folder: Path) -> Iterator[None]:
    before = Path.cwd()
    os.chdir(folder)
    try:
        yield
    finally:
        os.chdir(before)


def set_up(source: str, data: Path) -> Names:
    """The names that cases may use, apart from the student's so that rebinding them is harmless."""
    names: Names = {}
    with inside(data.parent), reading_from(data), silenced(float("inf")):
        exec(source, names)
    return names


def copies(names: Names) -> Names:
    """A deep copy of each value that can be copied."""
    found = dict(names)
    for name, value in names.items():
        if not isinstance(value, ModuleType) and name != "__builtins__":
            with suppress(Exception):
                found[name] = copy.deepcopy(value)
    return found


def evaluate(call: str, given: Names, answers: Names) -> Any:
    code = _compiled(call)
    # An answer may change its arguments, so each case has its own copies.
    fresh = copies({name: given[name] for name in names_in_code(code) if name in given})
    ours = {"__drawn__": drawn, "__varied__": partial(_one_run, given)}
    return eval(code, {**ours, **given, **fresh, **answers})


def _one_run(given: Names, seed: list[int], case: Callable[[Any], Any]) -> Any:
    """Of a random answer's case, which takes `rng`."""
    import numpy as np

    rng = np.random.default_rng(seed)
    with leaving_no_trace():
        reseed(seed, {})
        with varied(seed, given):
            return case(rng)


def ask(
    call: str,
    given: Names,
    answers: Names,
    own: Names,
    output_limit: float = OUTPUT_LIMIT,
    watch_arguments: bool = False,
) -> Reply:
    """`own` is the namespace of the student's code, by which their lines are told from ours."""
    changes: list[bool] = []
    if watch_arguments:
        answers = {id: _watched(answer, changes) for id, answer in answers.items()}
    try:
        with silenced(output_limit) as sink:
            value = plain(evaluate(call, given, answers))
            return Reply(value, printed=sink.size > 0, changed_argument=any(changes))
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        return Reply(failure=failure(error, own))


def failure(error: BaseException, own: Names) -> Failure:
    # A student's own subclass counts as the built-in exception that it extends.
    builtin = next(cls for cls in type(error).__mro__ if cls.__module__ in ("builtins", __name__))
    places = [
        (frame.f_code.co_filename, line)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if frame.f_globals is own and line
    ]
    message, where = "(no message)", ""
    with suppress(Exception):  # their own class of exception may be broken too
        message = shorten(str(error)) or message
    if places:
        file, line = places[-1]
        where = f"line {line}: {shorten(linecache.getline(file, line)).strip()}"
    elif isinstance(error, SyntaxError):
        message, where = error.msg, f"line {error.lineno}: {shorten(error.text or '').strip()}"
    return Failure(builtin.__name__, message, where)


@lru_cache(maxsize=1024)
def _compiled(call: str) -> CodeType:
    return compile(call, "<case>", "eval")


@lru_cache(maxsize=1024)
def names_in_code(code: CodeType) -> set[str]:
    """The global names and attributes that compiled code mentions."""
    inner = (names_in_code(each) for each in code.co_consts if isinstance(each, CodeType))
    return set(code.co_names).union(*inner)


def _watched(answer: Any, changes: list[bool]) -> Callable[..., Any] | Any:
    """The function, noting in `changes` whether each call altered an argument."""

    def watched(*args: Any, **named: Any) -> Any:
        mutable = [each for each in (*args, *named.values()) if hasattr(each, "__setitem__")]
        before = mutable and dumps(plain(mutable))
        result = answer(*args, **named)
        changes.append(bool(mutable) and dumps(plain(mutable)) != before)
        return result

    return watched if callable(answer) and not isinstance(answer, type) else answer
