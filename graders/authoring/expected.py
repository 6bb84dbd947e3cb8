"""Runs the reference on a question's cases, to find what answers are judged against."""

from collections.abc import Callable, Mapping, Sequence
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
from graders.notebook.calls import Names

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
        return _judged_against(question, against)

    usual, *others = _conventions(key, question, declared)
    standards = partial(_calibrations, key, question) if kind.random else values
    if kind.random:
        question = _judged_against(question, standards(usual))
    accepted = list(map(standards, others))
    if question.is_value and not kind.random:
        question = _with_old_values(key, _expecting(question, standards(usual)))
        names = solutions.define(key, id)
        accepted.append([plain(_renumbered(names[name])) for name in question.names])
    for other in accepted:
        cases = (
            case if x == question.standard(case) else replace(case, also=(*case.also, x))
            for case, x in zip(question.cases, other, strict=True)
        )
        question = replace(question, cases=tuple(cases))
    if question.is_value and kind.worked_out and not question.public:
        forms = {form_of(kind.read(x)) for way in (usual, *others) for x in values(way)}
        if len(forms) == 1:
            return replace(question, kind=replace(kind, form=forms.pop()))
    return question


def _with_old_values(key: Key, question: Question) -> Question:
    names = solutions.define(key, question.id, {question.id: "pass"}) if question.updates else {}
    cases = (
        replace(case, before=plain(names[case.call])) if case.call in question.updates else case
        for case in question.cases
    )
    return replace(question, cases=tuple(cases))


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
    return [
        None if case.refused else _plainly(key, names, case.calls[0], case.call)
        for case in question.cases
    ]


def _calibrations(key: Key, question: Question, way: Way) -> list[Plain]:
    id, names = question.id, solutions.define(key, question.id, way)

    def run(case: Case, number: int) -> Plain:
        if question.is_value:
            return _plainly(key, solutions.define(key, id, way, number), case.call, case.call)
        return _plainly(key, names, run_of(case.call, number), case.call)

    found: list[Plain] = [
        None if case.refused else _calibration(question, case, partial(run, case))
        for case in question.cases
    ]
    if all(len(set(spread)) == 1 for each in filter(None, found) for spread in each["spreads"]):
        raise ValueError(f"{id} gives the same result in every run. Have it draw from `rng`.")
    if question.is_value and question.public and not all(each["varies"] for each in found):
        raise ValueError(
            f"{id} has too few possible values to check one run. Remove `public=True`."
        )
    return found


def _calibration(question: Question, case: Case, run: Callable[[int], Plain]) -> Plain:
    try:
        return question.kind.calibrate(run, repeated=not question.is_value)
    except ValueError as error:
        if error.__cause__:  # the reference raised, and the message already names the case
            raise
        raise ValueError(f"{case.call[:80]} cannot be graded: {error}") from None


def _plainly(key: Key, names: Names, expression: str, call: str) -> Plain:
    try:
        return solutions.value(key, names, expression)
    except Exception as error:
        said = f"{call[:80]} raised {type(error).__name__}: {error}"
        if isinstance(error, NameError) and error.name == "rng":
            said += ". The grader supplies `rng` if you add `kind=ESTIMATE` or `kind=DRAWS`."
        elif isinstance(error, NameError) and error.name in sources.names_in(call):
            said += ". A case can use the set-up cell and the answers to earlier questions."
        raise ValueError(said) from error


def _judged_against(question: Question, values: Sequence[Plain]) -> Question:
    cases = (replace(c, against=value) for c, value in zip(question.cases, values, strict=True))
    return replace(question, cases=tuple(cases))


def _expecting(question: Question, values: Sequence[Plain]) -> Question:
    for case, value in zip(question.cases, values, strict=True):
        if not case.refused and not question.kind.compare(value, value).right:
            culprit = next((entry for entry in entries(value) if isinstance(entry, Opaque)), value)
            raise ValueError(
                f"{question.id} cannot be graded: {case.call[:80]} gives {show(culprit)}, whose "
                "content cannot be compared. Return numbers, text, a list, dictionary, set or "
                "table of them, a frozen SciPy distribution or a fitted statsmodels model. Or have "
                "each case pick out a part, as in `fit(x).slope`."
            )
    cases = (replace(c, expected=value) for c, value in zip(question.cases, values, strict=True))
    return replace(question, cases=tuple(cases))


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
