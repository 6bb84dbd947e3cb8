"""All that an instructor imports in `assignments/<name>/questions.py`.

Cases and mistakes are short pieces of Python, written as strings so that the same text can be
shown to a student, sent to their process and stored in the key. They may use whatever the lesson's
set-up cell defines. Mistakes may also use any answer in the assignment, and `right`, which is the
reference's own function, class or value for their question:

    Mistake("level ignored", "right(k, n)", "Where does `level` enter?", share=0.6)
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from graders.checks.kinds import (
    COIN_FLIPS,
    COUNTS,
    EXACT,
    FOUR_DECIMALS,
    INTERVAL,
    NUMBERS,
    P_VALUE,
    POSTERIOR,
    RATIO,
    RELATIVE,
    SHUFFLED,
    SURE_LOSS,
    TAIL,
    WRITTEN,
    Choice,
    Comparison,
    Kind,
    OpenKind,
    Tolerance,
)
from graders.checks.question import Case, Mistake, Question

__all__ = [
    "COIN_FLIPS",
    "COUNTS",
    "EXACT",
    "FOUR_DECIMALS",
    "INTERVAL",
    "NUMBERS",
    "POSTERIOR",
    "P_VALUE",
    "RATIO",
    "RELATIVE",
    "SHUFFLED",
    "SURE_LOSS",
    "TAIL",
    "Assignment",
    "Comparison",
    "Kind",
    "Mistake",
    "OpenKind",
    "Tolerance",
    "concept",
    "function",
    "value",
    "written",
]

LETTERS = "ABCDEFGH"


@dataclass(frozen=True)
class Declaration:
    """A question whose expected values have yet to be computed."""

    question: Question
    reference: Callable[..., Any] | None = None
    against: str = ""


@dataclass(frozen=True)
class Assignment:
    questions: Sequence[Declaration]
    # The chapter's figures: an expression, and its numbers as printed, such as ".8696 1.0000".
    printed: Mapping[str, str] = field(default_factory=dict)
    # Reads the course's files from a folder (None: the shipped ones) into clean CSV text, by name.
    data: Callable[[Path | None], dict[str, str]] = lambda folder: {}


def function(
    reference: Callable[..., Any],
    *,
    points: float,
    kind: Kind = NUMBERS,
    public: Sequence[str],
    hidden: Sequence[str],
    edges: Mapping[str, Sequence[str]] | None = None,
    refused: Sequence[str] = (),
    mistakes: Sequence[Mistake] = (),
    against: str = "",
) -> Declaration:
    """A function or class to write, named and shaped like `reference`.

    A case is the text of the arguments, "34, 36", or a whole expression that starts with the
    question's name. `edges` groups boundary cases under a phrase such as "k = 0", and `refused`
    cases must raise ValueError; either kind is hidden unless it is also listed in `public`.

    A mistake's source is the expression that the wrong function returns, or a whole `def` or
    `class`. `against` is what a kind with many right answers judges against, as an expression in
    the function's parameters.
    """
    name = reference.__name__
    groups = {**(edges or {}), "the input should be refused": refused}
    edge_of = {text: edge for edge, texts in groups.items() for text in texts}
    cases = tuple(
        Case(
            call=text if text.startswith(f"{name}(") else f"{name}({text})",
            public=text in public,
            edge=edge_of.get(text, ""),
            refused=text in refused,
        )
        for text in dict.fromkeys([*public, *hidden, *edge_of])
    )
    if bool(against) == kind.one_right_value:
        raise ValueError(f"{name} needs `against` if, and only if, its kind has many right answers")
    return Declaration(Question(name, points, kind, cases, tuple(mistakes)), reference, against)


def value(
    name: str,
    solution: str,
    *,
    points: float,
    kind: Kind = NUMBERS,
    mistakes: Sequence[Mistake] = (),
) -> Declaration:
    """A named result. Its solution and mistakes are expressions."""
    cases = (Case(name, public=True),)
    return Declaration(Question(name, points, kind, cases, tuple(mistakes), solution))


def concept(name: str, *options: tuple[str, str | None], points: float) -> Declaration:
    """A multiple choice. Each option is its text and why it is wrong; None marks the right one."""
    lettered = dict(zip(LETTERS, options, strict=False))
    right = [repr(letter) for letter, (_, why) in lettered.items() if why is None]
    if len(right) != 1:
        raise ValueError(f"{name} needs exactly one option whose explanation is None")
    wrong = [
        Mistake(f"chose {x}: {text}", repr(x), why) for x, (text, why) in lettered.items() if why
    ]
    texts = {letter: text for letter, (text, _) in lettered.items()}
    return Declaration(
        Question(name, points, Choice(options=texts), (Case(name),), (*wrong,), right[0])
    )


def written(name: str, *, points: float, rubric: str, model: str) -> Declaration:
    """A few sentences for a person to mark. `model` goes into the solution notebook."""
    solution = f'r"""\n{model.strip()}\n"""'
    return Declaration(Question(name, points, WRITTEN, (Case(name),), (), solution, rubric))
