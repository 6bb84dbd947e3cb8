"""Runs the reference on a question's cases, to find what answers are judged against."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial
from itertools import product
from typing import Any

from graders.authoring import solutions, sources
from graders.authoring.declare import Declaration
from graders.checks.compare.plain import plain
from graders.checks.kinds import EXACT, FOUR_DECIMALS, RELATIVE, TAIL
from graders.checks.kinds.kind import form_of
from graders.checks.kinds.simulated import run_of
from graders.checks.model.key import Key
from graders.checks.model.question import Case, Question
from graders.checks.values import Opaque, Plain, entries, show
from graders.notebook.calls import Names, evaluate

Way = Mapping[str, str]  # a way to an answer: the code for each question that leads to it


def try_reference(key: Key, question: Question, reference: object) -> Question:
    """With the values that the reference itself gives. Unlike its text, it checks its inputs."""
    if reference is None:
        return question
    values = _values(key, question, solutions.define(key, question.id) | {question.id: reference})
    return _expecting(question, values) if question.kind.one_right_value else question


def with_standards(key: Key, question: Question, declared: Mapping[str, Declaration]) -> Question:
    """With everything else that answers are judged against, which needs the solutions' text."""
    id, kind, own = question.id, question.kind, declared[question.id]
    if kind.marked_by_hand and not question.is_value:
        return question
    _check_not_random(key, question)

    def values(way: Way) -> list[Plain]:
        return _values(key, question, solutions.define(key, id, way))

    if own.against:
        against = values({id: sources.snippet_cell(own, own.against, question.solution)})
        return _with_each(question, "against", against)

    ways = _conventions(key, question, declared)
    if kind.random:
        usual, *others = (_calibrations(key, question, way) for way in ways)
        question = _with_each(question, "against", usual)
    elif question.is_value:
        usual, *others = map(values, ways)
        new, old = solutions.define(key, id), _before_update(key, question)
        question = _with_each(_expecting(question, usual), "before", old)
        others.append([plain(_renumbered(new[name])) for name in question.names])
    else:
        others = [values(way) for way in ways[1:]]
    also = (
        tuple(other[n] for other in others if other[n] != question.standard(case))
        for n, case in enumerate(question.cases)
    )
    question = _with_each(question, "also", also)
    if question.is_value and kind.worked_out and not question.public:
        forms = {form_of(kind.read(x)) for way in ways for x in values(way)}
        if len(forms) == 1:  # the student's check can then say what sort of value is wanted
            return replace(question, kind=replace(kind, form=forms.pop()))
    return question


def _with_each(question: Question, field: str, values: Iterable[Any]) -> Question:
    """With one of the values in that field of each case."""
    pairs = zip(question.cases, values, strict=True)
    return replace(question, cases=tuple(replace(case, **{field: x}) for case, x in pairs))


def _before_update(key: Key, question: Question) -> list[Plain]:
    """The old value of each variable that the question updates, and None for a new one."""
    names = solutions.define(key, question.id, {question.id: "pass"}) if question.updates else {}
    return [plain(names[name]) if name in question.updates else None for name in question.names]


def _renumbered(value: Any) -> Any:
    """After dropping rows, many students reset the index. Row numbers with no name mean nothing."""
    has_numbers = hasattr(value, "iloc") and value.index.dtype.kind == "i" and not value.index.name
    return value.reset_index(drop=True) if has_numbers else value


def _conventions(key: Key, question: Question, declared: Mapping[str, Declaration]) -> list[Way]:
    """Each accepted way to the answer, the reference's first.

    A second convention in an earlier answer is accepted in all that builds on that answer.
    """

    def ways(step: Question) -> list[tuple[str, str]]:
        own = declared[step.id]
        others = (sources.snippet_cell(own, x, step.solution) for x in own.also)
        return [(step.id, cell) for cell in (step.solution, *others)]

    return list(map(dict, product(*map(ways, key.foundations({question.id})))))


def _values(key: Key, question: Question, names: Names) -> list[Plain]:
    return [None if c.refused else _value(key, names, c, c.calls[0]) for c in question.cases]


def _calibrations(key: Key, question: Question, way: Way) -> list[Plain]:
    """For each case of a random question, how its results vary over many runs."""
    id, names = question.id, solutions.define(key, question.id, way)

    def run(case: Case, number: int) -> Plain:
        if question.is_value:
            return _value(key, solutions.define(key, id, way, number), case, case.call)
        return _value(key, names, case, run_of(case.call, number))

    def calibration(case: Case) -> Plain:
        try:
            return question.kind.calibrate(partial(run, case), repeated=not question.is_value)
        except ValueError as error:
            if error.__cause__:  # the reference raised, and the message already names the case
                raise
            raise ValueError(f"{case.call[:80]} cannot be graded: {error}") from None

    found: list[Plain] = [None if case.refused else calibration(case) for case in question.cases]
    if all(len(set(spread)) == 1 for each in filter(None, found) for spread in each["spreads"]):
        raise ValueError(f"{id} gives the same result in every run. Have it draw from `rng`.")
    if question.is_value and question.public and not all(each["varies"] for each in found):
        raise ValueError(f"{id} has too few possible values for a check. Remove `public=True`.")
    return found


def _value(key: Key, names: Names, case: Case, expression: str) -> Plain:
    try:
        with solutions.as_in_the_handout(key):
            return plain(evaluate(expression, names, {}))
    except Exception as error:
        said = f"{case.call[:80]} raised {type(error).__name__}: {error}"
        if isinstance(error, NameError) and error.name == "rng":
            said += ". The grader supplies `rng` if you add `kind=ESTIMATE` or `kind=DRAWS`."
        elif isinstance(error, NameError) and error.name in sources.names_in(case.call):
            said += ". A case can use the set-up cell and the answers to earlier questions."
        raise ValueError(said) from error


def _expecting(question: Question, values: list[Plain]) -> Question:
    for case, value in zip(question.cases, values, strict=True):
        if not case.refused and not question.kind.compare(value, value).right:
            culprit = next((entry for entry in entries(value) if isinstance(entry, Opaque)), value)
            raise ValueError(
                f"{question.id} cannot be graded: {case.call[:80]} gives {show(culprit)}, whose "
                "content cannot be compared. Return numbers, text, a list, dictionary, set or "
                "table of them, a frozen SciPy distribution or a fitted statsmodels model. Or have "
                "each case pick out a part, as in `fit(x).slope`."
            )
    return _with_each(question, "expected", values)


def _check_not_random(key: Key, question: Question) -> None:
    """Under a ready-made tolerance, a simulation passes only if it draws as the reference does."""
    kind = question.kind
    if kind.one_right_value and kind.tolerance in (FOUR_DECIMALS, EXACT, RELATIVE, TAIL):
        solved_by = (step.solution for step in key.foundations({question.id}))
        calls = (case.call for case in question.cases)
        if any(map(sources.draws_at_random, solved_by)) or any(map(sources.passes_rng, calls)):
            raise ValueError(
                f"{question.id} draws at random, so a right answer with other random numbers would "
                "fail. Draw from `rng`, and use `kind=ESTIMATE` or `kind=DRAWS`. If the prompt "
                "fixes the seed and every draw, use `kind=Kind(tolerance=Tolerance(1e-4))`."
            )
