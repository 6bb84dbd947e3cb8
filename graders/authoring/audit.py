"""Tests the grading itself. Each problem is one line: the question, and what to change."""

from collections.abc import Iterator, Mapping
from decimal import Decimal
from pathlib import Path

from graders.authoring import catalog, solutions
from graders.authoring.lesson import filled_in, notebook, solution
from graders.authoring.libraries import unnamed_libraries
from graders.authoring.probes import loose_tolerance, tiny_answers
from graders.checks.feedback.messages import examine
from graders.checks.model.key import Cell, Key, dump_key, load_key
from graders.checks.model.question import Question
from graders.checks.source.program import Program
from graders.checks.text import count, listed
from graders.checks.values import Plain, entries, is_number, show
from graders.intake.files import upload_of
from graders.marking.engine import Engine
from graders.marking.result import Result
from graders.notebook.calls import ask
from graders.settings import Settings

NOTEBOOKS_AT_ONCE = 2
MISSPELT = ("NameError", "AttributeError")  # from a mistake, these mean that it was mistyped


def audit(key: Key, engine: Engine, settings: Settings) -> list[str]:
    course, stored = settings.course, load_key(dump_key(key))  # as the zip will have it
    return [
        *unnamed_libraries(key, settings.libraries),
        *_grading_problems(stored, engine, course),
        *(problem for question in key.autograded for problem in _question_problems(key, question)),
        *_printed_problems(key, catalog.assignment(key.name, course).printed),
    ]


def summary(key: Key, problems: list[str], course: Path) -> str:
    checked = [
        count(len(key.autograded), "autograded question"),
        count(sum(len(question.mistakes) for question in key.questions), "mistake"),
        count(len(catalog.alternatives(key.name, course)), "alternative solution"),
        count(len(catalog.assignment(key.name, course).printed), "printed result"),
    ]
    return f"{count(len(problems), 'problem') if problems else 'no problems'} in {listed(checked)}"


def notes(key: Key) -> Iterator[str]:
    """What the instructor should know about the tolerances. These do not stop a build."""
    for question in key.autograded:
        if (advice := tiny_answers(question)) and not any(loose_tolerance(question)):
            yield f"{question.id}: {advice}"
    for question in (question for question in key.questions if question.kind.random):
        cases = (case for case in question.cases if not case.refused and not case.edge)
        errors = [question.kind.smallest_error(case.against) for case in cases]
        for _, words in sorted(errors)[:1]:
            yield f"{question.id}: the smallest error that grading reliably catches is {words}."


def _grading_problems(key: Key, engine: Engine, course: Path) -> Iterator[str]:
    """The solution and the alternatives must earn every point, and the blank notebook none."""
    right = {"The solution": solution(key)}
    for file, code in catalog.alternatives(key.name, course).items():
        right[f"alternatives/{file}"] = after_solution(key, code)
    notebooks = ([upload_of("audit.ipynb", text)] for text in (filled_in(key, {}), *right.values()))
    blank, *results = engine.grade_all(key, notebooks, NOTEBOOKS_AT_ONCE)
    for whose, result in zip(right, results, strict=True):
        yield from _faults(key, result, whose)
    if blank.held:
        yield f"The blank notebook could not be graded: {blank.held}"
    for outcome in (outcome for outcome in blank.outcomes if outcome.score):
        yield f"{outcome.id}: the blank notebook earns points. Remove the answer from lesson.md."


def after_solution(key: Key, code: str) -> str:
    """A notebook in which `code` replaces whichever answers it defines.

    If it updates a variable, it starts from that variable's value before any update.
    """
    script = Program({1: code}, key.names)
    # An answer counts as it is at its first check, so that goes after `code` where it can.
    last = {question.names: question for question in key.questions}
    cells, restored, checks = [key.setup], {}, []
    for question in key.questions:
        for name in (x for x in question.updates if x not in restored and any(script.setting(x))):
            cells.append(f"_{name} = __import__('copy').deepcopy({name})")
            restored[name] = f"{name} = _{name}"
        check = f"grader.check({question.id!r})"
        is_last = last[question.names] is question
        cells.append(question.solution if is_last else f"{question.solution}\n{check}")
        checks.append(check)
    cells += [*restored.values(), code, "\n".join(checks)]
    return notebook([Cell("code", source) for source in cells])


def _faults(key: Key, result: Result, whose: str) -> Iterator[str]:
    if result.held:
        yield f"{whose} could not be graded: {result.held}"
    for outcome in result.outcomes:
        if outcome.verdict != "right":
            why = " ".join(outcome.message.split())
            yield f"{outcome.id}: {whose} loses points. Fix it, the case or the tolerance. {why}"
    for question in key.written:
        if not question.is_value and question.id not in result.figures and not result.held:
            yield f"{question.id}: {whose} draws no figure."
    yield from (f"{whose} has an error. {' '.join(note.split())}" for note in result.notes)
    yield from (f"{whose} would need a TA's review: {flag}" for flag in result.flags)


def _question_problems(key: Key, question: Question) -> Iterator[str]:
    id = question.id
    typical = {repr(c.expected or c.against) for c in question.cases if not c.public and not c.edge}
    if not question.is_value and len(typical) < 2:
        yield f"{id}: give it two or more hidden cases with different answers."
    yield from loose_tolerance(question)
    for mistake in question.mistakes:
        wrong = solutions.replies_of(key, question, mistake.source)
        name = f'{id}: the mistake "{mistake.name}"'
        visible = examine(question, wrong[: len(question.public)] or wrong)
        if all(reply.error for reply in wrong) and wrong[0].error in MISSPELT:
            yield f"{name} does not run. {' '.join(str(wrong[0].failure).split())}"
        elif examine(question, wrong).right:
            advice = "Add a case that it fails, or use a tighter tolerance"
            yield f"{name} is within tolerance on every case, so it gets full points. {advice}."
        elif visible.right:
            yield f"{name} passes the public cases. Add a public case that it fails."
        elif visible.mistake != mistake:
            other = visible.mistake.name if visible.mistake else "no known mistake"
            advice = "Add a case there on which they give different results"
            yield f'{name} looks the same as "{other}" on the test cases in `public`. {advice}.'


def _printed_problems(key: Key, printed: Mapping[str, str]) -> Iterator[str]:
    for expression, text in printed.items():
        reply = ask(expression, solutions.solved(key), {}, {})
        got, figures = list(entries(reply.value)), [Decimal(figure) for figure in text.split()]
        if len(got) != len(figures) or not all(map(_prints_as, got, figures)):
            now = f"raises {reply.error}" if reply.error else f"is {show(got)}"
            advice = "Fix the reference, or the figure in reference/printed.py"
            yield f"{expression} {now}, but the chapter prints {text}. {advice}."


def _prints_as(number: Plain, figure: Decimal) -> bool:
    last_place = 10.0 ** int(figure.as_tuple().exponent)
    return is_number(number) and abs(number - float(figure)) <= last_place * (0.5 + 1e-6)
