"""Computes an assignment's key from its declarations, its lesson and the reference."""

import base64
import re
from collections.abc import Mapping
from dataclasses import replace
from functools import cache, partial
from typing import Any

from graders.authoring import expected, solutions, sources
from graders.authoring.declare import Assignment, Declaration
from graders.authoring.lesson import start_cell, student_cells
from graders.authoring.lesson_file import Lesson, without_magics
from graders.authoring.libraries import imported_by
from graders.authoring.mistakes import with_mistakes
from graders.checks import kinds
from graders.checks.model.digest import digest
from graders.checks.model.key import Cell, Handout, Key, dump_key, prompt_digest, stored_classes
from graders.checks.model.own_kinds import own_kind
from graders.checks.model.question import Case, Mistake, Question
from graders.notebook.supplied import code_digest, normal


def derive(name: str, assignment: Assignment, lesson: Lesson, files: Mapping[str, bytes]) -> Key:
    declared = _in_lesson_order(assignment, lesson)
    lesson = lesson.with_starters({id: each.question for id, each in declared.items()})
    is_random = any(each.question.kind.random for each in declared.values())
    if is_random and "rng" not in sources.bound_names(lesson.setup):
        lesson = lesson.with_rng()
    own_kinds = _own_kinds(declared)
    declared = _linked(declared, lesson.setup)
    questions = tuple(_with_stored_kind(each.question, own_kinds) for each in declared.values())
    data = {file: base64.b64encode(content).decode() for file, content in files.items()}
    draft = Key(name, lesson.title, questions, lesson.setup, data, (), {}, "", own_kinds=own_kinds)
    solutions.given(draft)  # first, so that an error in the set-up is not blamed on a question
    # The reference runs before its text does: it checks the cases, and its errors have a line.
    questions = tuple(expected.try_reference(draft, q, declared[q.id].reference) for q in questions)
    done: dict[str, Question] = {}
    for question in questions:
        question = expected.with_standards(draft, question, declared)
        done[question.id] = with_mistakes(draft, question, declared[question.id], done)
    stubs = {id: _stub(each, lesson.starters.get(id)) for id, each in declared.items()}
    contexts = _contexts(draft, lesson, stubs)
    lesson = lesson.with_numbers(cache(partial(_names_after, draft)))
    questions = tuple(
        replace(question, number=number, title=lesson.titles[id])
        for number, (id, question) in enumerate(done.items(), start=1)
    )
    cells = student_cells(lesson, questions, stubs)
    return _with_handout(replace(draft, questions=questions, cells=cells), contexts)


def _with_handout(key: Key, contexts: dict[str, str]) -> Key:
    """With its handout's record, and the first code cell, which names that handout."""
    prompts = {id: prompt_digest(text) for id, text in key.prompts.items()}
    stubs = {c.answers: code_digest(c.source) for c in key.cells if c.answers and "..." in c.source}
    handout = Handout(digest([prompts, contexts]), prompts, contexts, stubs)
    build = f"{handout.id}_{digest(key.cells)}"
    cells = (*key.cells[:2], start_cell(key.name, build), *key.cells[2:])
    supplied = {normal(cell.source): _provides(cell) for cell in cells if cell.type == "code"}
    return replace(key, cells=cells, supplied=supplied, build=build, handouts=(handout,))


def public_part(key: Key) -> str:
    """The key as the handout holds it: with no code, and no answer but to the public cases."""

    def shown(question: Question, known: tuple[Mistake, ...]) -> tuple[Mistake, ...]:
        size = len(question.public)
        return tuple(
            replace(m, source="", share=None, symptoms=m.symptoms[:size]) for m in known if size
        )

    questions = tuple(
        replace(
            question,
            cases=question.public or tuple(map(Case, question.names)),
            mistakes=shown(question, question.mistakes),
            derived=shown(question, question.derived),
            solution="",
            rubric="",
            steps=(),
        )
        for question in key.questions
    )
    return dump_key(replace(key, questions=questions, data={}))  # the handout has the data files


def _in_lesson_order(assignment: Assignment, lesson: Lesson) -> dict[str, Declaration]:
    declared = {each.question.id: each for each in assignment.questions}
    ids = [each.question.id for each in assignment.questions]
    if twice := next((id for id in ids if ids.count(id) > 1), ""):
        raise ValueError(f"{twice} is the name of two questions. Rename or remove one of them.")
    asked = [cell.answers for cell in lesson.cells if cell.answers]
    for id in [*asked, *declared]:
        if id not in declared:
            raise ValueError(
                f"`Question: {id}` is in lesson.md, but the `Assignment([...])` in questions.py "
                f"has no question with that name. It has {', '.join(declared)}."
            )
        if asked.count(id) != 1:
            raise ValueError(f"{id} needs exactly one heading `### Question: {id}` in lesson.md.")
    return {id: declared[id] for id in asked}


def _linked(declared: Mapping[str, Declaration], setup: str) -> dict[str, Declaration]:
    """Each question with its solution's code, what it builds on, and the names that it updates."""
    existing = set(sources.bound_names(setup))
    known = existing.union(*(each.question.names for each in declared.values()))
    linked: dict[str, Declaration] = {}
    for id, each in declared.items():
        question, solution = each.question, sources.solution_cell(each, known)
        used = sources.names_in("\n".join([solution, *(case.call for case in question.cases)]))
        builds_on = (other for other in linked if used & {*linked[other].question.names})
        changed = existing & sources.names_in(question.solution)
        updates = tuple(name for name in question.names if name in changed)
        question = replace(question, solution=solution, builds_on=(*builds_on,), updates=updates)
        linked[id] = replace(each, question=question)
        existing.update(question.names)
    return linked


def _own_kinds(declared: Mapping[str, Declaration]) -> dict[str, str]:
    """The text of each kind that the instructor wrote. It goes into the handout."""
    ours = {cls.__name__: cls for cls in stored_classes()}
    found = {}
    for kind in (type(each.question.kind) for each in declared.values()):
        if (name := kind.__name__) not in ours:
            found[name] = sources.standing_alone(kind, known=kinds.__all__)
            if answers := declared.keys() & sources.bound_names(found[name]):
                raise ValueError(
                    f"`class {name}` uses {min(answers)}. The class is copied into the handout, so "
                    "students would see that answer. Use it in the question's "
                    '`against="..."` option instead: its value is passed to your `judge` method.'
                )
            for module in imported_by(found[name]):
                if module.startswith("graders") and not module.startswith("graders.checks"):
                    raise ValueError(
                        f"`class {name}` uses {module}, which is not in the handout. Import its "
                        "base class by name: `from graders.authoring.declare import OpenKind`."
                    )
        elif kind is not ours[name]:
            raise ValueError(f"`class {name}` has the name of a built-in class. Rename it.")
    return found


def _with_stored_kind(question: Question, own_kinds: Mapping[str, str]) -> Question:
    """An instructor's own kind is made again from its text, as it will be in grading."""
    name = type(question.kind).__name__
    if name not in own_kinds:
        return question
    return replace(question, kind=own_kind(name, own_kinds[name])(**vars(question.kind)))


def _names_after(key: Key, count: int) -> dict[str, Any]:
    """Every answer, but with any name that a later question updates as it is before that."""
    return solutions.solved(key) | solutions.solved(replace(key, questions=key.questions[:count]))


def _provides(cell: Cell) -> list[str]:
    """Grading has its own `grader`, and an untouched stub must not replace an answer above it."""
    if cell.answers or cell.source.startswith("@grader."):
        return []
    return [name for name in sources.bound_names(without_magics(cell.source)) if name != "grader"]


def _stub(declared: Declaration, starter: str | None) -> str:
    """Starter code must take the arguments that the cases pass."""
    stub = sources.stub(declared)
    wanted, given = (sources.signatures(without_magics(code)) for code in (stub, starter or stub))
    if missing := sorted(wanted - given):
        raise ValueError(
            f"`{missing[0].partition('(')[0]}`: the starter code of {declared.question.id} must "
            f"have `{missing[0]}`, as the reference does."
        )
    return starter or stub


def _contexts(key: Key, lesson: Lesson, stubs: Mapping[str, str]) -> dict[str, str]:
    """A digest of what each answer depends on, besides its prompt.

    That is its stub and the cells that lead up to it. A named value also uses the data, the
    set-up and every number in the lesson above it.
    """
    above: list[str] = []
    contexts, start = {}, 0
    for cell in lesson.cells:
        if id := cell.answers:
            numbers = re.findall(r"\d+", " ".join(above))
            given = [key.data, key.setup, numbers] if key.question(id).is_value else []
            contexts[id], start = digest([stubs[id], above[start:], given]), len(above) + 1
        above.append(cell.source)
    return contexts
