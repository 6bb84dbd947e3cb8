"""A question as data: its cases, what they should give, and what known mistakes give."""

from dataclasses import dataclass, field
from typing import Any

from .kinds import Kind, Tolerance
from .plain import Plain


@dataclass(frozen=True)
class Reply:
    """What came of evaluating one case."""

    value: Plain = None
    error: str = ""  # the exception's class, or "stopped" if the call had to be ended
    detail: str = ""  # the exception's message, then the student's own failing line
    printed: bool = False


NOT_RUN = Reply(error="stopped", detail="an earlier call had to be stopped")


@dataclass(frozen=True)
class Case:
    call: str  # a Python expression: "odds(0.2)", or just the name of a value
    public: bool = False
    edge: str = ""  # the boundary that it tests, worded to follow "where"
    expected: Reply = Reply()


@dataclass(frozen=True)
class Mistake:
    name: str
    source: str  # the wrong answer's code
    hint: str
    replies: tuple[Reply, ...] = ()  # one for each case


@dataclass(frozen=True)
class Question:
    id: str
    points: float
    kind: Kind
    cases: tuple[Case, ...]  # the public ones first
    mistakes: tuple[Mistake, ...] = ()
    solutions: tuple[str, ...] = ()  # the reference's code, then other routes from earlier answers
    options: dict[str, str] = field(default_factory=dict)  # of a concept question, by letter
    rubric: str = ""  # of a written answer
    against: str = ""  # where many answers are right: code for what they are judged against
    builds_on: tuple[str, ...] = ()  # in the handout, which has no solutions to tell it from

    @property
    def public(self) -> tuple[Case, ...]:
        return tuple(case for case in self.cases if case.public)

    @property
    def is_value(self) -> bool:
        return self.cases[0].call == self.id


def load_question(data: dict[str, Any]) -> Question:
    """The inverse of `dataclasses.asdict`, after a trip through JSON."""
    parts = {name: Tolerance(**part) for name, part in data["kind"]["parts"].items()}
    nested: dict[str, Any] = {
        "kind": Kind(data["kind"]["form"], Tolerance(**data["kind"]["tolerance"]), parts),
        "cases": tuple(Case(**c | {"expected": Reply(**c["expected"])}) for c in data["cases"]),
        "mistakes": tuple(
            Mistake(**m | {"replies": tuple(Reply(**reply) for reply in m["replies"])})
            for m in data["mistakes"]
        ),
        "solutions": tuple(data["solutions"]),
        "builds_on": tuple(data["builds_on"]),
    }
    return Question(**data | nested)
