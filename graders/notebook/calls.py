"""Evaluates a case against an answer, inside the process that holds the answer."""

import copy
import io
import linecache
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from pathlib import Path
from types import ModuleType
from typing import Any

from ..checks.plain import plain, shorten
from ..checks.question import Reply
from .data_paths import reading_from

Names = dict[str, Any]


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
    out, errors = Sink(limit), Sink(limit)
    with redirect_stdout(out), redirect_stderr(errors):
        yield out


def set_up(source: str, data: Path) -> Names:
    """The names that cases may use, apart from the student's so that rebinding them is harmless."""
    names: Names = {}
    with reading_from(data), silenced(float("inf")):
        exec(source, names)
    return names


def evaluate(call: str, given: Names, answers: Names) -> Any:
    code = compile(call, "<case>", "eval")
    # An answer may change its arguments, so each case has its own copies.
    used = {name: given[name] for name in code.co_names if name in given}
    fresh = {n: v if isinstance(v, ModuleType) else copy.deepcopy(v) for n, v in used.items()}
    return eval(code, {**given, **fresh, **answers})


def ask(call: str, given: Names, answers: Names, own: Names, output_limit: float = 1e7) -> Reply:
    """`own` is the namespace of the student's code, by which their lines are told from ours."""
    try:
        with silenced(output_limit) as sink:
            return Reply(plain(evaluate(call, given, answers)), printed=sink.size > 0)
    except KeyboardInterrupt:
        raise
    except BaseException as error:
        return failure(error, own)


def failure(error: BaseException, own: Names) -> Reply:
    # A student's own subclass counts as the built-in exception that it extends.
    builtin = next(cls for cls in type(error).__mro__ if cls.__module__ in ("builtins", __name__))
    places = [
        (frame.f_code.co_filename, line)
        for frame, line in traceback.walk_tb(error.__traceback__)
        if frame.f_globals is own and line
    ]
    detail = shorten(str(error)) or "(no message)"
    if isinstance(error, SyntaxError) and not places:
        detail = f"{error.msg}\n    line {error.lineno}: {shorten(error.text or '').strip()}"
    elif places:
        file, line = places[-1]
        cell = f"{file[1:-1]}, " if file.startswith("<cell") else ""
        detail += f"\n    {cell}line {line}: {shorten(linecache.getline(file, line)).strip()}"
    return Reply(error=builtin.__name__, detail=detail)
