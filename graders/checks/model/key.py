"""An assignment's answer key: everything that grading needs, as data.

The handout carries the same thing with its secrets taken out.
"""

import base64
import json
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import ClassVar, NamedTuple

from .. import values
from ..kinds import Kind, Tolerance
from ..text import EMBEDDED_IMAGE
from . import stored
from .digest import digest
from .own_kinds import own_kind
from .question import Case, Mistake, Question, Symptom


class Cell(NamedTuple):
    type: str  # "markdown" or "code"
    source: str
    answers: str = ""  # the question whose stub it is


@dataclass(frozen=True)
class Handout:
    """What one version of the student's notebook asked, as digests by question."""

    id: str
    prompts: dict[str, str]
    contexts: dict[str, str]  # of what else the answer depends on, such as the data
    stubs: dict[str, str] = field(default_factory=dict)  # of the cells with `...` to fill in
    # Since then, by question: "changed" if both what is asked and its answer differ, or
    # "reordered" if the same option is right but its letter differs.
    changes: dict[str, str] = field(default_factory=dict)

    def asks(self, id: str) -> tuple[str | None, str | None]:
        return self.prompts.get(id), self.contexts.get(id)


def handout_id(build: str) -> str:
    return build.partition("_")[0]


def prompt_digest(prompt: str) -> str:
    """Without the content of its images, which is dropped when a student's notebook is read."""
    return digest(EMBEDDED_IMAGE.sub("", prompt))


@dataclass(frozen=True, eq=False)  # hashed by identity, so that work on a key can be cached
class Key:
    name: str
    title: str
    questions: tuple[Question, ...]  # in the lesson's order
    setup: str  # the lesson's set-up cell, whose names the cases may use
    data: dict[str, str]  # each file of the `data` folder in base64, by its path there
    cells: tuple[Cell, ...]  # the student's notebook
    supplied: dict[str, list[str]]  # each code cell of the handout, and the names it provides
    build: str  # the handout's id, an underscore, and a digest of its cells
    one_edit_share: float = 0.5  # of the points, for code that one edit makes right
    own_kinds: dict[str, str] = field(default_factory=dict)  # the text of each class, by name
    handouts: tuple[Handout, ...] = ()  # all that were built, with this one last

    otter: ClassVar[bool] = False  # whether the assignment was written for stock Otter

    @property
    def files(self) -> dict[str, bytes]:
        return {name: base64.b64decode(content) for name, content in self.data.items()}

    @property
    def autograded(self) -> list[Question]:
        return [question for question in self.questions if not question.kind.marked_by_hand]

    @property
    def written(self) -> list[Question]:
        return [question for question in self.questions if question.kind.marked_by_hand]

    @property
    def names(self) -> dict[str, tuple[str, ...]]:
        """The names that each question sets."""
        return {question.id: question.names for question in self.questions}

    @property
    def prompts(self) -> dict[str, str]:
        """The cell above each stub, less the heading that has its number, id and points."""
        return {
            stub.answers: above.source.partition("\n")[2].strip()
            for above, stub in pairwise(self.cells)
            if stub.answers
        }

    def question(self, id: str) -> Question:
        return next(question for question in self.questions if question.id == id)

    def foundations(self, ids: set[str]) -> list[Question]:
        """Those questions and all that their solutions build on, in the lesson's order."""
        needed = set(ids)
        for question in reversed(self.questions):
            needed.update(question.builds_on if question.id in needed else ())
        return [question for question in self.questions if question.id in needed]


def dump_key(key: Key) -> str:
    return stored.dumps(key)


def load_key(text: str) -> Key:
    """It runs the instructor's own kinds, so a key must come from someone trusted."""
    own = [own_kind(name, source) for name, source in json.loads(text)["own_kinds"].items()]
    key: Key = stored.loader([*stored_classes(), *own])(text)
    return replace(key, cells=tuple(map(Cell._make, key.cells)))


def stored_classes() -> list[type]:
    """All that a key is made of, but for the instructor's own kinds."""
    extended = [each for base in (Key, Question, Case) for each in (base, *base.__subclasses__())]
    return [*extended, Handout, Mistake, Symptom, Tolerance, *values.CLASSES, *_kinds(Kind)]


def _kinds(base: type[Kind]) -> Iterator[type[Kind]]:
    yield base
    for kind in base.__subclasses__():
        if kind.__module__.startswith(Kind.__module__.rpartition(".")[0]):
            yield from _kinds(kind)
