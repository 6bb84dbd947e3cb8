"""Runs the key's own code, right or mistaken, to work out what it gives."""

import atexit
import tempfile
import traceback
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from types import CodeType

from graders.checks.compare.plain import plain
from graders.checks.model.key import Key
from graders.checks.model.question import Question, by_case, calls_of
from graders.checks.reply import Reply
from graders.checks.values import Plain
from graders.notebook.calls import Names, ask, evaluate, inside, set_up, silenced
from graders.sandbox.folder import fill


@cache
def given(key: Key) -> Names:
    try:
        return set_up(key.setup, Path(_folder(key).name, "data"))
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        number = next((frame.lineno for frame in frames if frame.name == "<module>"), None)
        line = key.setup.split("\n")[(number or 1) - 1].strip()
        said = f"{type(error).__name__}: {error}"
        raise ValueError(f"`{line}` in the set-up cell of lesson.md raised {said}") from None


@cache
def solved(key: Key) -> Names:
    """The names that the solution notebook ends with."""
    names = dict(given(key))
    for question in key.questions:
        try:
            with _as_in_the_handout(key):
                exec(_compiled(question.solution), names)
        except Exception as error:
            raise ValueError(f"the solution of {question.id} does not run: {error}") from None
    return names


def define(key: Key, id: str, *sources: str) -> object:
    """The answer that the cells in `sources` leave, where the other answers are right."""
    names = dict(solved(key))
    with _as_in_the_handout(key):
        for source in sources:
            exec(_compiled(source), names)
    return names[id]


def value(key: Key, id: str, answer: object, call: str) -> Plain:
    with _as_in_the_handout(key):
        return plain(evaluate(call, given(key), {id: answer}))


def replies(key: Key, id: str, answer: object, calls: Sequence[str]) -> tuple[Reply, ...]:
    with _as_in_the_handout(key):
        return tuple(ask(call, given(key), {id: answer}, {}) for call in calls)


def replies_of(key: Key, question: Question, *sources: str) -> tuple[Reply, ...]:
    """What the answer that those cells leave gives on each of the question's cases."""
    answer, cases = define(key, question.id, *sources), question.cases
    return tuple(by_case(cases, replies(key, question.id, answer, calls_of(cases))))


@contextmanager
def _as_in_the_handout(key: Key) -> Iterator[None]:
    """Beside the data, and quietly: mistakes divide by zero on purpose."""
    with inside(Path(_folder(key).name)), warnings.catch_warnings(), silenced(float("inf")):
        warnings.simplefilter("ignore")
        yield


@cache
def _folder(key: Key) -> "tempfile.TemporaryDirectory[str]":
    """It lasts until Python exits."""
    folder = tempfile.TemporaryDirectory(prefix="stat418-")
    atexit.register(folder.cleanup)
    fill(Path(folder.name), key, [])
    return folder


@cache
def _compiled(source: str) -> CodeType:
    return compile(source, "<solution>", "exec")
