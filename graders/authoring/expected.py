"""Runs the reference on a question's cases, to find what answers are judged against."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import product

from graders.authoring import solutions, sources
from graders.authoring.declare import Declaration
from graders.checks.kinds import EXACT, FOUR_DECIMALS, RELATIVE, TAIL
from graders.checks.kinds.kind import form_of
from graders.checks.kinds.simulated import seeding
from graders.checks.model.key import Key
from graders.checks.model.question import Case, Question
from graders.checks.values import Opaque, Plain, entries, show


def try_reference(key: Key, question: Question, reference: object) -> Question:
    """With the values that the reference itself gives. Unlike its text, it checks its inputs."""
    if reference is None:
        return question
    values = [_value(key, question, reference, case) for case in question.cases]
    return _expecting(question, values) if question.kind.one_right_value else question


def with_standards(key: Key, question: Question, declared: Mapping[str, Declaration]) -> Question:
    """With all else that takes the solutions' text to work out."""
    id, kind, own = question.id, question.kind, declared[question.id]
    if kind.marked_by_hand and not question.is_value:
        return question
    _check_not_random(key, question)
    if own.against:
        against = solutions.define(
            key, id, sources.snippet_cell(own, own.against, question.solution)
        )
        cases = (replace(c, against=_value(key, question, against, c)) for c in question.cases)
        return replace(question, cases=tuple(cases))

    usual, *others = _conventions(key, question, declared)
    standards = partial(_calibrations if kind.random else _values, key, question)
    if kind.random:
        pairs = zip(question.cases, standards(usual), strict=True)
        question = replace(question, cases=tuple(replace(c, against=x) for c, x in pairs))
    elif question.is_value:
        question = _expecting(question, standards([question.solution]))
    for cells in others:
        cases = (
            case if x == question.standard(case) else replace(case, also=(*case.also, x))
            for case, x in zip(question.cases, standards(cells), strict=True)
        )
        question = replace(question, cases=tuple(cases))
    if question.is_value and kind.worked_out and not question.public:
        forms = {form_of(kind.read(_values(key, question, way)[0])) for way in (usual, *others)}
        if len(forms) == 1:
            return replace(question, kind=replace(kind, form=forms.pop()))
    return question


def _conventions(
    key: Key, question: Question, declared: Mapping[str, Declaration]
) -> list[tuple[str, ...]]:
    """Each accepted way to the answer, as cells, the reference's first.

    A second convention in an earlier answer is accepted in all that builds on that answer.
    """

    def ways(step: Question) -> list[str]:
        own = declared[step.id]
        return [step.solution, *(sources.snippet_cell(own, x, step.solution) for x in own.also)]

    return list(product(*map(ways, key.foundations({question.id}))))


def _values(key: Key, question: Question, cells: Sequence[str]) -> list[Plain]:
    answer = solutions.define(key, question.id, *cells)
    return [_value(key, question, answer, case) for case in question.cases]


def _calibrations(key: Key, question: Question, cells: Sequence[str]) -> list[Plain]:
    id, answer = question.id, solutions.define(key, question.id, *cells)
    seen: set[str] = set()  # the cases on which the reference has varied
    first: dict[str, Plain] = {}

    def run(case: Case, number: int) -> Plain:
        seed = seeding(case.call, number)
        if question.is_value:  # all that leads to it is drawn afresh
            value = _plainly(key, id, solutions.define(key, id, seed, *cells), id, id)
        else:
            value = _plainly(key, id, answer, f"[{seed}, {case.call}][1]", case.call)
        if first.setdefault(case.call, value) != value:
            seen.add(case.call)
        return value

    found = [
        None if case.refused else _calibration(question, case, partial(run, case))
        for case in question.cases
    ]
    if not seen:
        raise ValueError(f"{id} gives the same result whatever `rng` is. Have it draw from `rng`.")
    return found


def _calibration(question: Question, case: Case, run: Callable[[int], Plain]) -> Plain:
    try:
        return question.kind.calibrate(run, repeated=not question.is_value)
    except ValueError as error:
        if error.__cause__:  # the reference raised, and the message already names the case
            raise
        raise ValueError(f"{case.call[:80]} cannot be graded: {error}") from None


def _value(key: Key, question: Question, answer: object, case: Case) -> Plain:
    return None if case.refused else _plainly(key, question.id, answer, case.calls[0], case.call)


def _plainly(key: Key, id: str, answer: object, expression: str, call: str) -> Plain:
    try:
        return solutions.value(key, id, answer, expression)
    except Exception as error:
        raise ValueError(f"{call[:80]} raised {type(error).__name__}: {error}") from error


def _expecting(question: Question, values: Sequence[Plain]) -> Question:
    for case, value in zip(question.cases, values, strict=True):
        if not case.refused and not question.kind.compare(value, value).right:
            culprit = next((entry for entry in entries(value) if isinstance(entry, Opaque)), value)
            raise ValueError(
                f"{question.id} cannot be graded: {case.call[:80]} gives {show(culprit)}, whose "
                "content cannot be compared. Return numbers, text, or a sequence, mapping, set, "
                "table or frozen distribution of them; or have each case pick out a part: "
                "`fit(x).slope`."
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
                f"{question.id} draws at random, so a student who rightly drew another way would "
                "fail. Have it draw from `rng`, with `kind=ESTIMATE` or `kind=DRAWS`. If the "
                "prompt dictates every draw, type a tolerance: `Kind(tolerance=Tolerance(1e-4))`."
            )
