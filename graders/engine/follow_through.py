"""Recomputes an answer as it would be if built on the student's earlier, known mistakes.

Only a declared mistake is carried forward, by its declared code, so an arbitrary earlier answer
earns nothing later, and no code of the student's runs beside the reference.
"""

import ast
import threading
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import islice, product, takewhile
from typing import Any

from graders.checks.diagnosis import Slip
from graders.checks.plain import plain
from graders.checks.question import Mistake, Question, Reply
from graders.engine import solutions
from graders.engine.key import Key

Mistakes = Mapping[str, Mistake | Slip]  # the student's, by question

MAX_VERSIONS = 64
_lock = threading.Lock()  # running the key's code redirects this process's output


@dataclass(frozen=True)
class Version:
    """One way in which an answer may have come out: its code, and the wrong answers it uses."""

    id: str
    source: str
    uses: tuple["Version", ...] = ()
    slip: Slip | None = None

    @property
    def causes(self) -> set[str]:
        return {cause for used in self.uses for cause in used.causes} or {self.id}


def expectations(
    key: Key, question: Question, sources: tuple[str, ...], mistakes: Mistakes
) -> Iterator[tuple[Version, tuple[Reply, ...]]]:
    """Each way for `sources` to rest on earlier mistakes, and what the cases then give."""
    for version in islice(_inherited(key, question.id, sources, mistakes), MAX_VERSIONS):
        with _lock:
            expected = _replies(key, version, tuple(case.call for case in question.cases))
        if expected:
            yield version, expected


def _inherited(
    key: Key, id: str, sources: tuple[str, ...], mistakes: Mistakes
) -> Iterator[Version]:
    """A student may call some of their earlier answers and work the others out afresh."""
    for source in sources if mistakes else ():
        used = earlier_uses(key, id, source)
        for choice in product(*([*_wrong(key, question, mistakes), None] for question in used)):
            if uses := tuple(filter(None, choice)):
                yield Version(id, source, uses)


def _wrong(key: Key, question: Question, mistakes: Mistakes) -> Iterator[Version]:
    match mistakes.get(question.id):
        case Slip() as slip:
            yield Version(question.id, question.solutions[0], slip=slip)
        case Mistake(source=source) if source:
            yield Version(question.id, source)
            yield from _inherited(key, question.id, (source,), mistakes)
        case _:
            yield from _inherited(key, question.id, question.solutions, mistakes)


@cache
def earlier_uses(key: Key, id: str, source: str) -> list[Question]:
    """The questions before this one whose answers its `source` names."""
    names = {node.id for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Name)}
    earlier = takewhile(lambda question: question.id != id, key.questions)
    return [question for question in earlier if question.id in names]


@lru_cache(maxsize=1024)
def _replies(key: Key, version: Version, calls: tuple[str, ...]) -> tuple[Reply, ...]:
    try:
        return solutions.replies(key, version.id, _answer(key, version), calls)
    except (ArithmeticError, LookupError, TypeError, ValueError):
        return ()  # no value can be built on that mistake


def _answer(key: Key, version: Version) -> object:
    instead = {used.id: _answer(key, used) for used in version.uses}
    answer, slip = solutions.define(key, version.id, version.source, instead), version.slip
    if slip is None:
        return answer

    def slipped(value: Any) -> Any:
        import numpy as np

        changed = slip.change(plain(value))
        return np.array(changed) if isinstance(changed, list) else changed

    return (
        (lambda *args, **named: slipped(answer(*args, **named)))
        if callable(answer)
        else slipped(answer)
    )
