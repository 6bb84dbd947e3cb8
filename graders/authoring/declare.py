"""All that an instructor imports in `assignments/<name>/questions.py`.

Cases and mistakes are short pieces of Python, written as strings so that the same text can be
shown to a student, sent to their process and stored in the key. They may use whatever the lesson's
set-up cell defines, and earlier answers. Mistakes may use any answer in the assignment, and
`right`, which is the reference's own function, class or value for their question:

    Mistake("level ignored", "right(k, n)", "Where does `level` enter?", share=0.6)
"""

import ast
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from traceback import FrameSummary, extract_stack
from typing import Any

from graders.checks.kinds import *  # noqa: F403  (so that instructors need only this module)
from graders.checks.kinds import FIGURE, NUMBERS, WRITTEN, Choice, Kind
from graders.checks.model.question import Case, Question
from graders.checks.model.question import Mistake as Mistake
from graders.checks.source.trees import expression_of

LETTERS = "ABCDEFGH"


@dataclass(frozen=True)
class Declaration:
    """A question whose expected values have yet to be computed."""

    question: Question
    reference: Callable[..., Any] | None = None
    against: str = ""
    also: Sequence[str] = ()
    # Where it was declared, for the line number in an error.
    stack: Sequence[FrameSummary] = field(default_factory=extract_stack, compare=False, repr=False)

    def __post_init__(self) -> None:
        id, kind = self.question.id, self.question.kind
        if bool(self.against) == (kind.one_right_value or kind.random or kind.marked_by_hand):
            raise ValueError(f"{id}: `against` and an OpenKind go together. Give both, or neither.")
        if self.against and self.also:
            raise ValueError(f"{id} cannot have `also`, because `judge` decides what is right.")


@dataclass(frozen=True)
class Assignment:
    questions: Sequence[Declaration]
    # The chapter's figures: an expression, and its numbers as printed, such as ".8696 1.0000".
    printed: Mapping[str, str] = field(default_factory=dict)
    # Reads the course's files from a folder (None: the shipped ones) into clean CSV text, by name.
    # The files in the assignment's own `data` folder need no reader.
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
    also: Sequence[str] = (),
    barred: Sequence[str] = (),
) -> Declaration:
    """A function or class to write, named and shaped like `reference`.

    A case is the text of the arguments, "34, 36", or a whole expression that uses the question's
    name. `edges` groups boundary cases under a phrase such as "k = 0", and `refused` cases must
    raise ValueError; either kind is hidden unless it is also listed in `public`. With ESTIMATE
    or DRAWS, the grader supplies `rng` to each case.

    A mistake's source is the expression that the wrong function returns, or a whole `def` or
    `class`. `also` lists other conventions that are right too, written in the same way. `against`
    is what an OpenKind judges against, as an expression in the function's parameters. `barred`
    names library calls that would do the work: "scipy.stats.bootstrap", or "std" for every such.
    """
    name = _name_of(reference)
    _check(name, kind, public=public, hidden=hidden, refused=refused, also=also, barred=barred)
    groups = {**(edges or {}), "the input should be refused": refused}
    edge_of = {text: edge for edge, texts in groups.items() for text in texts}
    cases = tuple(
        _case(name, x, kind, public=x in public, edge=edge_of.get(x, ""), refused=x in refused)
        for x in dict.fromkeys([*public, *hidden, *edge_of])
    )
    if not public:
        raise ValueError(f"{name} needs a public case, so that students can check their answers.")
    question = Question(name, points, kind, cases, tuple(mistakes), barred=tuple(barred))
    return Declaration(question, reference, against, also)


def value(
    name: str,
    solution: str,
    *,
    points: float,
    names: Sequence[str] = (),
    kind: Kind = NUMBERS,
    public: bool = False,
    mistakes: Sequence[Mistake] = (),
    against: str = "",
    also: Sequence[str] = (),
    barred: Sequence[str] = (),
) -> Declaration:
    """A result that the student stores in a variable, which is `name` unless `names` lists others.

    The solution, the mistakes and the other conventions are each an expression, or statements that
    set the variables. A variable may be one that the set-up or an earlier answer has already set.

    A student's check tells only whether it has the right form, unless it is `public`. Then the
    check says whether it is right, and a student who looks can find it in the handout.
    """
    _check(name, kind, names=names, also=also, barred=barred)
    if not all(each.isidentifier() for each in (name, *names)):
        raise ValueError(
            f"`{name}` cannot be used as a name. To ask for several variables, list them: "
            '`value("line", "np.polyfit(x, y, 1)", names=["slope", "intercept"], points=1)`.'
        )
    cases = tuple(Case(each, public=public) for each in names or [name])
    question = Question(
        name, points, kind, cases, (*mistakes,), solution, barred=(*barred,), names=(*names,)
    )
    return Declaration(question, against=against, also=also)


def concept(name: str, *options: tuple[str, str | None], points: float) -> Declaration:
    """A multiple choice. Each option is its text and why it is wrong; None marks a right one.

    The student gives one letter, and any right one earns the points.
    """
    lettered = dict(zip(LETTERS, options, strict=False))
    right = [repr(letter) for letter, (_, why) in lettered.items() if why is None]
    if not 0 < len(right) < len(options) <= len(LETTERS):
        raise ValueError(
            f"{name} needs 2 to {len(LETTERS)} options. At least one must be right, written "
            '("text", None), and at least one wrong, written ("text", "why it is wrong").'
        )
    wrong = [
        Mistake(f"chose {x}: {text}", repr(x), why) for x, (text, why) in lettered.items() if why
    ]
    kind = Choice(options={letter: text for letter, (text, _) in lettered.items()})
    question = Question(name, points, kind, (Case(name),), (*wrong,), right[0])
    return Declaration(question, also=right[1:])


def figure(reference: Callable[..., Any], case: str, *, points: float, rubric: str) -> Declaration:
    """A function that draws with Matplotlib. A person marks what it draws on that one case."""
    name = _name_of(reference)
    cases = (_case(name, case, FIGURE, public=True),)
    return Declaration(Question(name, points, FIGURE, cases, rubric=rubric), reference)


def written(name: str, *, points: float, rubric: str, model: str) -> Declaration:
    """A few sentences for a person to mark. `model` goes into the solution notebook."""
    solution = f'r"""\n{model.strip()}\n"""'
    return Declaration(Question(name, points, WRITTEN, (Case(name),), (), solution, rubric))


def _name_of(reference: Callable[..., Any]) -> str:
    name: str = getattr(reference, "__qualname__", "")
    if not name.isidentifier():
        raise ValueError(
            f"A question's reference must be a `def` or `class` at the top level of its file, but "
            f"this one is {name or reference}. If you put your own @decorator on it, use "
            "`functools.wraps` in that decorator."
        )
    return name


def _check(name: str, kind: Kind, **lists: Sequence[str]) -> None:
    """Refuses the slips in typing an option that would otherwise give a confusing error."""
    if not isinstance(kind, Kind):
        raise ValueError(
            f"{name}: `kind` says how to compare answers. Give a built-in one, as in "
            "`kind=INTERVAL`, or your own class with parentheses, as in `kind=MyKind()`."
        )
    for option, texts in lists.items():
        if isinstance(texts, str | bool) or not all(isinstance(text, str) for text in texts):
            raise ValueError(f'`{option}` of {name} should be a list of strings: ["...", "..."]')


def _case(name: str, text: str, kind: Kind, **options: Any) -> Case:
    try:
        arguments = expression_of(f"_({text})")
    except SyntaxError as error:
        raise ValueError(f"{name}: the case {text[:80]!r} is not Python: {error.msg}") from None
    names = {node.id for node in ast.walk(arguments) if isinstance(node, ast.Name)}
    is_whole = text.startswith(f"{name}(")
    match arguments:
        case ast.Call(args=[only], keywords=[]) if not isinstance(only, ast.Starred):
            is_whole = name in names
    call = text if is_whole else f"{name}({text})"
    if kind.random and "rng" not in names:
        raise ValueError(f'{call} must pass `rng` as an argument, as in "2000, rng".')
    expressions = kind.expressions(call)
    return Case(call, expressions=() if expressions == (call,) else expressions, **options)
