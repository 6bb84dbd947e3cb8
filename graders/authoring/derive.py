"""Computes an assignment's key from its declarations, its lesson and the reference."""

import hashlib
import json
import re
from dataclasses import asdict, replace
from pathlib import Path

from graders.authoring import sources
from graders.authoring.declare import Assignment, Declaration
from graders.authoring.lesson import Lesson, start_cell, student_cells
from graders.checks.diagnosis import symptom
from graders.checks.key import Cell, Key
from graders.checks.plain import plain
from graders.checks.question import Case, Question, Reply
from graders.marking import solutions
from graders.marking.follow_through import earlier_uses
from graders.notebook.calls import evaluate
from graders.notebook.supplied import normal


def derive(name: str, assignment: Assignment, lesson: Lesson, data_folder: Path | None) -> Key:
    declared = _in_lesson_order(assignment, lesson)
    known = {*declared, *sources.bound_names(lesson.setup)}
    questions = tuple(sources.written_out(each, known) for each in declared.values())
    draft = Key(
        name, lesson.title, questions, lesson.setup, assignment.data(data_folder), (), {}, ""
    )
    # The reference runs before its text does: it checks the cases, and its errors have a line.
    questions = tuple(_expecting(draft, q, declared[q.id].reference) for q in questions)
    questions = tuple(_with_values(draft, q) for q in questions)
    stubs = {id: sources.stub(each) for id, each in declared.items()}

    def stamped(build: str) -> Key:
        cells = student_cells(lesson, start_cell(name, build), questions, stubs)
        supplied = {normal(c.source): _provides(c) for c in cells if c.type == "code"}
        return replace(draft, questions=questions, cells=cells, supplied=supplied, build=build)

    return stamped(_fingerprint(stamped("")))


def public_part(key: Key) -> str:
    """All of the key that the handout may hold: no code, no hidden case, no concept's answer."""
    questions = [
        replace(
            question,
            cases=question.public or (Case(question.id),),
            mistakes=tuple(
                replace(mistake, source="", replies=mistake.replies[: len(question.public)])
                for mistake in question.mistakes
                if question.public
            ),
            solutions=(),
            builds_on=tuple(q.id for q in earlier_uses(key, question.id, question.solutions[0])),
            rubric="",
            against="",
        )
        for question in key.questions
    ]
    return json.dumps(
        {"questions": [*map(asdict, questions)], "setup": key.setup, "supplied": key.supplied}
    )


def _in_lesson_order(assignment: Assignment, lesson: Lesson) -> dict[str, Declaration]:
    declared = {each.question.id: each for each in assignment.questions}
    asked = [cell.answers for cell in lesson.cells if cell.answers]
    for id in [*declared, *asked]:
        if id not in declared:
            raise ValueError(f"lesson.md asks {id}, which questions.py does not declare")
        if asked.count(id) != 1:
            raise ValueError(f"lesson.md needs exactly one heading `### Question: {id}`")
    return {id: declared[id] for id in asked}


def _expecting(key: Key, question: Question, right: object) -> Question:
    """With the values that `right` gives. A named value has no reference function."""
    if right is None:
        return question
    cases = (replace(c, expected=_expected(key, question.id, right, c)) for c in question.cases)
    return replace(question, cases=tuple(cases))


def _with_values(key: Key, question: Question) -> Question:
    id = question.id
    right = solutions.solved(key)[id]
    if question.against:
        question = _expecting(key, question, solutions.define(key, id, question.against))
    elif question.is_value:
        question = _expecting(key, question, right)
    mistakes = []
    for mistake in question.mistakes:
        try:
            replies = solutions.replies_of(key, question, mistake.source)
        except Exception as error:
            raise ValueError(
                f'the mistake "{mistake.name}" of {id} does not run: {error}'
            ) from None
        symptoms = tuple(symptom(question, number, reply) for number, reply in enumerate(replies))
        mistakes.append(replace(mistake, replies=symptoms))
    return replace(question, mistakes=tuple(mistakes))


def _expected(key: Key, id: str, right: object, case: Case) -> Reply:
    if case.expected.error:
        return case.expected
    try:
        return Reply(plain(evaluate(case.call, solutions.given(key), {id: right})))
    except Exception as error:
        raise ValueError(f"{case.call[:80]} raised {type(error).__name__}: {error}") from error


def _provides(cell: Cell) -> list[str]:
    """Grading has its own `grader`, and an untouched stub must not replace an answer above it."""
    if cell.answers or cell.source.startswith("@grader."):
        return []
    without_magics = re.sub(r"(?m)^( *)[%!].*", r"\1pass", cell.source)
    return [name for name in sources.bound_names(without_magics) if name != "grader"]


def _fingerprint(key: Key) -> str:
    """Of what the student receives. Rounded, since the last bits vary with the libraries."""
    public = json.loads(
        public_part(key),
        parse_float=lambda x: f"{round(float(x), 9) + 0:.7g}",
        parse_int=lambda x: f"{int(x):.7g}",
    )
    return hashlib.sha256(json.dumps([key.cells, key.data, public]).encode()).hexdigest()[:10]
