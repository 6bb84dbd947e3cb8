"""An assignment's answer key: everything that grading needs, as data."""

import json
from dataclasses import asdict, dataclass
from typing import NamedTuple

from .kinds import WRITTEN
from .question import Question, load_question


class Cell(NamedTuple):
    type: str  # "markdown" or "code"
    source: str
    answers: str = ""  # the question whose stub it is


@dataclass(frozen=True, eq=False)  # hashed by identity, so that work on a key can be cached
class Key:
    name: str
    title: str
    questions: tuple[Question, ...]  # in the lesson's order
    setup: str  # the lesson's set-up cell, whose names the cases may use
    data: dict[str, str]  # the text of each course file, by name
    cells: tuple[Cell, ...]  # the student's notebook
    supplied: dict[str, list[str]]  # each code cell of the handout, and the names it provides
    build: str  # the handout's fingerprint

    @property
    def autograded(self) -> list[Question]:
        return [question for question in self.questions if question.kind != WRITTEN]

    @property
    def written(self) -> list[Question]:
        return [question for question in self.questions if question.kind == WRITTEN]


def dump_key(key: Key) -> str:
    return json.dumps(asdict(key))


def load_key(text: str) -> Key:
    data = json.loads(text)
    questions = tuple(map(load_question, data["questions"]))
    return Key(**data | {"questions": questions, "cells": tuple(map(Cell._make, data["cells"]))})
