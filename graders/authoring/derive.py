"""Computes an assignment's key from its declarations, its lesson and the reference."""

import hashlib
import json
import re
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from graders.authoring import mistakes, solutions, sources
from graders.authoring.declare import Assignment, Declaration
from graders.authoring.lesson import Lesson, start_cell, student_cells
from graders.checks.key import Cell, Key, dump_key
from graders.checks.plain import plain
from graders.checks.question import Case, Mistake, Question
from graders.checks.values import Opaque, Plain, entries, show
from graders.notebook.calls import evaluate
from graders.notebook.supplied import normal


def derive(name: str, assignment: Assignment, lesson: Lesson, data_folder: Path | None) -> Key:
    declared = _in_lesson_order(assignment, lesson)
    known = {*declared, *sources.bound_names(lesson.setup)}
    questions = tuple(_with_solution(each, known, list(declared)) for each in declared.values())
    draft = Key(
        name, lesson.title, questions, lesson.setup, assignment.data(data_folder), (), {}, ""
    )
    # The reference runs before its text does: it checks the cases, and its errors have a line.
    questions = tuple(_expecting(draft, q, declared[q.id].reference) for q in questions)
    done: dict[str, Question] = {}
    for question in questions:
        done[question.id] = _completed(draft, question, declared[question.id], done)
    questions = tuple(done.values())
    stubs = {id: sources.stub(each) for id, each in declared.items()}

    def stamped(build: str) -> Key:
        cells = student_cells(lesson, start_cell(name, build), questions, stubs)
        supplied = {normal(c.source): _provides(c) for c in cells if c.type == "code"}
        return replace(draft, questions=questions, cells=cells, supplied=supplied, build=build)

    return stamped(_fingerprint(stamped("")))


def public_part(key: Key) -> str:
    """The key as the handout holds it: with no code, no hidden case and no concept's answer."""

    def shown(question: Question, known: tuple[Mistake, ...]) -> tuple[Mistake, ...]:
        size = len(question.public)
        return tuple(
            replace(m, source="", share=None, symptoms=m.symptoms[:size]) for m in known if size
        )

    questions = tuple(
        replace(
            question,
            cases=question.public or (Case(question.id),),
            mistakes=shown(question, question.mistakes),
            derived=shown(question, question.derived),
            solution="",
            rubric="",
        )
        for question in key.questions
    )
    return dump_key(replace(key, questions=questions))


def _in_lesson_order(assignment: Assignment, lesson: Lesson) -> dict[str, Declaration]:
    declared = {each.question.id: each for each in assignment.questions}
    asked = [cell.answers for cell in lesson.cells if cell.answers]
    for id in [*declared, *asked]:
        if id not in declared:
            raise ValueError(f"lesson.md asks {id}, which questions.py does not declare")
        if asked.count(id) != 1:
            raise ValueError(f"lesson.md needs exactly one heading `### Question: {id}`")
    return {id: declared[id] for id in asked}


def _with_solution(declared: Declaration, known: Collection[str], order: list[str]) -> Question:
    solution = sources.solution_cell(declared, known)
    named, earlier = sources.names_in(solution), order[: order.index(declared.question.id)]
    builds_on = tuple(id for id in earlier if id in named)
    return replace(declared.question, solution=solution, builds_on=builds_on)


def _expecting(key: Key, question: Question, right: object) -> Question:
    """With the values that `right` gives. A named value has no reference function."""
    if right is None:
        return question
    values = [_value(key, question, right, case) for case in question.cases]
    if not question.kind.one_right_value:
        return question
    for case, value in zip(question.cases, values, strict=True):
        _check_comparable(question, case, value)
    cases = (replace(c, expected=value) for c, value in zip(question.cases, values, strict=True))
    return replace(question, cases=tuple(cases))


def _completed(
    key: Key, question: Question, declared: Declaration, earlier: dict[str, Question]
) -> Question:
    """With all that takes the solutions' text to work out."""
    id = question.id
    if declared.against:
        cell = sources.snippet_cell(declared, declared.against, question.solution)
        against = solutions.define(key, id, cell)
        cases = (replace(c, against=_value(key, question, against, c)) for c in question.cases)
        question = replace(question, cases=tuple(cases))
    elif question.is_value:
        question = _expecting(key, question, solutions.solved(key)[id])
    question = replace(question, mistakes=(*mistakes.declared_mistakes(key, question, declared),))
    derived = [*mistakes.paired_mistakes(key, question, declared)]
    if question.is_value:
        built_on = [earlier[each.id] for each in key.foundations(set(question.builds_on))]
        derived += mistakes.inherited_mistakes(key, question, built_on)
    return replace(question, derived=tuple(derived))


def _value(key: Key, question: Question, answer: object, case: Case) -> Plain:
    if case.refused:
        return None
    try:
        return plain(evaluate(case.call, solutions.given(key), {question.id: answer}))
    except Exception as error:
        raise ValueError(f"{case.call[:80]} raised {type(error).__name__}: {error}") from error


def _check_comparable(question: Question, case: Case, value: Plain) -> None:
    if not case.refused and not question.kind.compare(value, value).right:
        culprit = next((entry for entry in entries(value) if isinstance(entry, Opaque)), value)
        raise ValueError(
            f"{question.id} cannot be graded: {case.call[:80]} gives {show(culprit)}, whose "
            "content cannot be compared. Return numbers, text, or a sequence, mapping, set, table "
            "or frozen distribution of them; or have each case pick out a part: `fit(x).slope`."
        )


def _provides(cell: Cell) -> list[str]:
    """Grading has its own `grader`, and an untouched stub must not replace an answer above it."""
    if cell.answers or cell.source.startswith("@grader."):
        return []
    without_magics = re.sub(r"(?m)^( *)[%!].*", r"\1pass", cell.source)
    return [name for name in sources.bound_names(without_magics) if name != "grader"]


def _fingerprint(key: Key) -> str:
    """Of what the student receives. Rounded, since the last bits vary with the libraries."""
    plainer = tuple(replace(question, derived=()) for question in key.questions)
    public = json.loads(
        public_part(replace(key, questions=plainer)),
        parse_float=lambda x: f"{round(float(x), 9) + 0:.7g}",
        parse_int=lambda x: f"{int(x):.7g}",
    )
    return hashlib.sha256(json.dumps(public).encode()).hexdigest()[:10]
