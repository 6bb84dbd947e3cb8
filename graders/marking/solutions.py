"""Runs the key's own code, right or mistaken. Only the trusted process does this."""

import tempfile
import warnings
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from graders.checks.key import Key
from graders.checks.question import Question, Reply
from graders.notebook import calls
from graders.notebook.calls import Names, set_up
from graders.sandbox.folder import fill


@cache
def given(key: Key) -> Names:
    with tempfile.TemporaryDirectory() as folder:
        fill(Path(folder), key, [])
        return set_up(key.setup, Path(folder, "data"))


@cache
def solved(key: Key) -> Names:
    """The names that the solution notebook ends with."""
    names = dict(given(key))
    for question in key.questions:
        try:
            exec(question.solutions[0], names)
        except Exception as error:
            raise ValueError(f"the solution of {question.id} does not run: {error}") from None
    return names


def define(key: Key, id: str, source: str, instead: Names | None = None) -> object:
    """The answer that `source` gives, where the other answers are right or else as in `instead`."""
    names = solved(key) | (instead or {})
    exec(source, names)
    return names[id]


def replies(key: Key, id: str, answer: object, cases: Sequence[str]) -> tuple[Reply, ...]:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # mistakes divide by zero on purpose
        return tuple(calls.ask(call, given(key), {id: answer}, {}) for call in cases)


def replies_of(key: Key, question: Question, source: str) -> tuple[Reply, ...]:
    """What the answer in `source` gives on each of the question's cases."""
    answer = define(key, question.id, source)
    return replies(key, question.id, answer, [case.call for case in question.cases])
