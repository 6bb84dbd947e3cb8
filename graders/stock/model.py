"""The key of an Otter assignment: our usual key, with what Otter's tests need besides."""

import doctest
import keyword
import re
from dataclasses import dataclass, field
from typing import ClassVar

from graders.checks.model.key import Key
from graders.checks.model.question import Case, Question


@dataclass(frozen=True)
class OtterCase(Case):
    """Its `call` runs the test, through in_notebook.py. Only `call` goes to the student."""

    text: str = ""  # the test as it was written, with any expected output
    is_doctest: bool = True
    points: float = 0
    hint: str = ""  # the instructor's failure message

    @property
    def examples(self) -> list[doctest.Example]:
        """The steps that are run. An exception-based test is one step, which must not raise."""
        steps = doctest.DocTestParser().get_examples(self.text if self.is_doctest else ">>> test")
        return [step for step in steps if not step.options.get(doctest.SKIP)]


@dataclass(frozen=True)
class OtterQuestion(Question):
    cases: tuple[OtterCase, ...]
    check: str = ""  # what `grader.check` calls it, which is the name of its test file
    all_or_nothing: bool = False
    # Only a master has these.
    prompt: str = ""
    shown: tuple[int, ...] = ()  # where a manual question is, among the key's `cells`
    solved_by: int = 0  # how many of the key's `solved` cells must run to solve it

    def __post_init__(self) -> None:
        object.__setattr__(self, "title", self.id)  # students know it by that name


@dataclass(frozen=True, eq=False)
class OtterKey(Key):
    questions: tuple[OtterQuestion, ...]
    required_name: str = ""  # the assignment name that a notebook must carry, if there is one
    solved: tuple[str, ...] = ()  # the code of each of the master's cells, with the solutions
    needs: dict[str, str] = field(default_factory=dict)  # requirements.txt and environment.yml

    otter: ClassVar[bool] = True

    @property
    def names(self) -> dict[str, tuple[str, ...]]:
        """The student's process is told none, since they are words from the hidden tests."""
        return {question.id: () for question in self.questions}

    @property
    def prompts(self) -> dict[str, str]:
        return {question.id: question.prompt for question in self.questions}


def words_in(*code: str) -> set[str]:
    """All that may be a name in the code, apart from attributes. It need not parse."""
    return set(re.findall(r"(?<![\w.])[^\W\d]\w*", " ".join(code))).difference(keyword.kwlist)
