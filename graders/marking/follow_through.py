"""Recomputes an answer as it would be if built on the student's earlier, known mistakes.

Only a declared mistake is carried forward, by its declared code, so an arbitrary earlier answer
earns nothing later, and no code of the student's runs beside the reference.
"""

import ast
import inspect
import threading
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import islice, product, takewhile
from types import SimpleNamespace
from typing import Any

from graders.checks.compare import complaint
from graders.checks.diagnosis import Slip
from graders.checks.key import Key
from graders.checks.plain import plain
from graders.checks.question import Mistake, Question, Reply
from graders.marking import solutions

Mistakes = Mapping[str, Mistake | Slip | None]  # of each answer that is not right, if known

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
    def ancestors(self) -> set[str]:
        return {id for used in self.uses for id in (used.id, *used.ancestors)}

    @property
    def causes(self) -> set[str]:
        return {cause for used in self.uses for cause in used.causes} or {self.id}


def versions(key: Key, id: str, sources: tuple[str, ...], mistakes: Mistakes) -> list[Version]:
    """The ways in which `sources` may rest on the student's earlier mistakes."""
    return list(islice(_inherited(key, id, sources, mistakes), MAX_VERSIONS))


def agreement(
    key: Key, version: Version, question: Question, replies: Sequence[Reply]
) -> Iterator[bool]:
    """Whether each reply is what that version gives. Lazy, since most differ at the first case."""
    for case, reply in zip(question.cases, replies, strict=True):
        try:
            with _lock:
                expected = _reply(key, version, case.call)
            yield expected is not None and not complaint(question.kind, reply, expected)
        except (LookupError, TypeError, ValueError):
            yield False  # the mistake has left nothing of the right shape to judge against


def _inherited(
    key: Key, id: str, sources: tuple[str, ...], mistakes: Mistakes
) -> Iterator[Version]:
    """A student may call some of their earlier answers and work the others out afresh."""
    for source in sources if any(mistakes.values()) else ():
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


@lru_cache(maxsize=8192)
def _reply(key: Key, version: Version, call: str) -> Reply | None:
    try:
        return solutions.replies(key, version.id, _answer(key, version), [call])[0]
    except Exception:
        return None  # no value can be built on that mistake


@lru_cache(maxsize=1024)
def _answer(key: Key, version: Version) -> object:
    instead = {used.id: _answer(key, used) for used in version.uses}
    answer = solutions.define(key, version.id, version.source, instead)
    return _slipped(version.slip, answer) if version.slip else answer


def _slipped(slip: Slip, answer: Any) -> Any:
    """The value with the slip in it, or the function, class or object whose results have it."""
    import numpy as np

    if callable(answer):
        return lambda *args, **named: _slipped(slip, answer(*args, **named))
    match slip.change(plain(answer)):
        case {"object": _}:
            methods = inspect.getmembers(answer, inspect.ismethod)
            return SimpleNamespace(**{name: _slipped(slip, method) for name, method in methods})
        case changed:
            return np.array(changed) if isinstance(changed, list) else changed
