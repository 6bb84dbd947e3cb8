"""A question as data: its cases, what they should give, and what known mistakes give."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from ..compare.comparison import Comparison
from ..kinds import Kind
from ..reply import BLANK, Reply
from ..values import Plain, Runs


@dataclass(frozen=True)
class Case:
    call: str  # a Python expression: "odds(0.2)", or just the name of a value
    public: bool = False
    edge: str = ""  # the boundary that it tests, worded to follow "where"
    refused: bool = False  # whether it must raise ValueError
    expected: Plain = None  # the right value, where there is only one
    against: Plain = None  # what a value is judged against, where many are right
    also: tuple[Plain, ...] = ()  # what stands for those under each other accepted convention
    before: Plain = None  # of a variable that the question updates, its old value
    expressions: tuple[str, ...] = ()  # what is evaluated, where that is not the call itself

    @property
    def calls(self) -> tuple[str, ...]:
        return self.expressions or (self.call,)


def calls_of(cases: Iterable[Case]) -> list[str]:
    return [call for case in cases for call in case.calls]


def by_case(cases: Iterable[Case], replies: Iterable[Reply]) -> list[Reply]:
    """From the replies to `calls_of(cases)`, one for each case."""
    waiting = iter(replies)
    return [as_one([*islice(waiting, len(case.calls))]) for case in cases]


def as_one(runs: Sequence[Reply]) -> Reply:
    """The list of the runs' values, unless one of them has no value to give."""
    for run in runs:
        if len(runs) == 1 or run.value is None or run.value == BLANK.value:
            return run
    return replace(runs[0], value=Runs(run.value for run in runs))


@dataclass(frozen=True)
class Symptom:
    """How a wrong answer shows on one case. At most one of these is set."""

    value: Plain = None  # or what the kind keeps in its place
    error: str = ""  # the class of the exception


@dataclass(frozen=True)
class Mistake:
    """A wrong answer that the instructor foresaw.

    `share` is the part of the question's points that it earns. Without one, it earns what any
    other wrong answer would.
    """

    name: str
    source: str  # the wrong answer's code
    hint: str
    share: float | None = None
    symptoms: tuple[Symptom, ...] = ()  # on the first cases; `build` works them out
    is_pair: bool = False  # whether it is two declared mistakes, made together

    def __post_init__(self) -> None:
        if self.share is not None and not 0 <= self.share < 1:
            raise ValueError(f'the share of the mistake "{self.name}" must be from 0 to below 1')


@dataclass(frozen=True)
class Question:
    id: str
    points: float
    kind: Kind
    cases: tuple[Case, ...]  # the public ones first
    mistakes: tuple[Mistake, ...] = ()  # as declared
    solution: str = ""  # the reference's code, as a cell
    rubric: str = ""  # of an answer that a person marks
    builds_on: tuple[str, ...] = ()  # the earlier questions whose answers it or its cases use
    updates: tuple[str, ...] = ()  # those of `names` that exist already, and that it changes
    derived: tuple[Mistake, ...] = ()  # two mistakes at once, or one made on the way to a value
    barred: tuple[str, ...] = ()  # the library calls that an answer may not use
    number: int = 0  # as the handout shows it, from 1
    title: str = ""  # a few words for people to read; by default, the id with spaces
    names: tuple[str, ...] = ()  # all the names that the answer sets; by default, just the id
    steps: tuple[Plain, ...] = ()  # the values that right code passes through: see repair/steps.py

    def __post_init__(self) -> None:
        words = self.id.replace("_", " ").strip()
        object.__setattr__(self, "title", self.title or words[:1].upper() + words[1:])
        object.__setattr__(self, "names", self.names or (self.id,))

    @property
    def public(self) -> tuple[Case, ...]:
        return tuple(case for case in self.cases if case.public)

    @property
    def is_value(self) -> bool:
        return self.cases[0].call in self.names

    @property
    def is_random_value(self) -> bool:
        """Such an answer is judged by running the notebook several times."""
        return self.kind.random and self.is_value

    @property
    def options(self) -> dict[str, str]:
        """Those of a multiple choice, by letter."""
        return getattr(self.kind, "options", {})

    def standard(self, case: Case) -> Plain:
        """What the kind compares a value with, on that case."""
        return case.expected if self.kind.one_right_value else case.against

    def compare(self, case: Case, reply: Reply) -> Comparison:
        if case.refused or reply.failure:
            return Comparison(case.refused and reply.error == "ValueError")
        found = self.kind.compare(reply.value, self.standard(case))
        others = (self.kind.compare(reply.value, each) for each in case.also if not found.right)
        found = next((other for other in others if other.right), found)
        if found.right or case.before is None:
            return found
        # An entry that needed no update earns no partial credit.
        free = {x.path for x in self.kind.compare(case.before, case.expected).parts if x.right}
        return replace(found, parts=[x for x in found.parts if not (x.right and x.path in free)])

    def symptom(self, case: Case, reply: Reply) -> Symptom:
        if reply.failure or case.refused:
            return Symptom(error=reply.error)
        return Symptom(self.kind.symptom(reply.value, self.standard(case)))

    def is_changed_later(self, questions: Sequence["Question"]) -> bool:
        """Whether a later one of those questions sets one of the same names."""
        later = questions[questions.index(self) + 1 :]
        return any(name in other.names for other in later for name in self.names)
