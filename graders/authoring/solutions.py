"""Runs the key's own code, right or mistaken, to work out what it gives."""

import tempfile
import warnings
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from types import CodeType

from graders.checks.key import Key
from graders.checks.question import Question
from graders.checks.reply import Reply
from graders.notebook.calls import Names, ask, set_up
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
            exec(_compiled(question.solution), names)
        except Exception as error:
            raise ValueError(f"the solution of {question.id} does not run: {error}") from None
    return names


def define(key: Key, id: str, *sources: str) -> object:
    """The answer that the cells in `sources` leave, where the other answers are right."""
    names = dict(solved(key))
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # mistakes divide by zero on purpose
        for source in sources:
            exec(_compiled(source), names)
    return names[id]


def replies(key: Key, id: str, answer: object, cases: Sequence[str]) -> tuple[Reply, ...]:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return tuple(ask(call, given(key), {id: answer}, {}) for call in cases)


def replies_of(key: Key, question: Question, *sources: str) -> tuple[Reply, ...]:
    """What the answer that those cells leave gives on each of the question's cases."""
    answer = define(key, question.id, *sources)
    return replies(key, question.id, answer, [case.call for case in question.cases])


@cache
def _compiled(source: str) -> CodeType:
    return compile(source, "<solution>", "exec")
