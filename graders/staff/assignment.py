"""What the folder keeps of an assignment, so that marking and exporting need no key."""

import ast
from contextlib import suppress

from msgspec import Struct

from graders.checks.model.key import Key
from graders.checks.source.trees import tree_of
from graders.files import digest


class Item(Struct, frozen=True):
    """A question, as a person who marks it needs to see it."""

    id: str
    points: float
    written: bool = False  # whether a person must mark it
    rubric: str = ""
    prompt: str = ""  # Markdown
    model: str = ""  # the model answer, where that is prose
    reference: str = ""  # the reference's code, where it is not
    number: int = 0  # as the handout shows it
    title: str = ""

    @property
    def label(self) -> str:
        """The questions of an Otter assignment have no number, since they are named like q1.2."""
        return f"{self.number}. {self.title or self.id}" if self.number else self.id


class Assignment(Struct, frozen=True):
    name: str
    title: str
    questions: tuple[Item, ...]
    handout: tuple[str, ...] = ()  # a digest of each cell, to tell them from a student's own

    @property
    def points(self) -> float:
        return sum(question.points for question in self.questions)

    @property
    def autograded(self) -> list[Item]:
        return [question for question in self.questions if not question.written]

    def question(self, id: str) -> Item | None:
        """In any case, since Excel capitalises what is typed."""
        exact = (question for question in self.questions if question.id == id)
        alike = (question for question in self.questions if question.id.casefold() == id.casefold())
        return next(exact, None) or next(alike, None)


def assignment_of(key: Key) -> Assignment:
    written = {question.id for question in key.written}
    prompts, items = key.prompts, []
    for question in key.questions:
        id, code = question.id, question.solution
        model = _text_in(code) if id in written else ""
        shown = (question.rubric, prompts.get(id, ""), model, "" if model else code)
        heading = (question.number, question.title)
        items.append(Item(id, float(question.points), id in written, *shown, *heading))
    handout = tuple(digest(cell.source.strip()) for cell in key.cells if not cell.answers)
    return Assignment(key.name, key.title, tuple(items), handout)


def _text_in(code: str) -> str:
    """The text that `written_why = "..."` assigns."""
    with suppress(SyntaxError):
        match tree_of(code).body:
            case [ast.Assign(value=ast.Constant(value=str(text)))]:
                return text.strip()
    return ""
