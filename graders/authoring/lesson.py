"""Turns a lesson into the student's notebook, and fills that notebook in."""

import ast
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from string import Template

from graders.authoring.lesson_file import Lesson
from graders.checks.model.key import Cell, Key
from graders.checks.model.question import Question
from graders.checks.text import count
from graders.notebook.supplied import helpers
from graders.student.grading import package_name

CLOSING = (
    Cell(
        "markdown",
        "## Submit your work\n\nRun this cell. It saves the notebook, runs it from the top as "
        "grading will, and makes the zip file to submit. It also lists anything that you still "
        "need to fix.",
    ),
    Cell("code", "grader.export()"),
)
METADATA = {
    "kernelspec": {"display_name": "Python 3", "language": "python", "name": "python3"},
    "language_info": {"name": "python"},
}


def for_students(file: str, **fields: str) -> str:
    """The text of a file in `for_students/`, with each `$field` filled in."""
    path = Path(__file__).with_name("for_students") / file
    return Template(path.read_text(encoding="utf-8")).substitute(fields).strip()


def start_cell(name: str, build: str) -> Cell:
    source = for_students("start_cell.txt", name=name, build=build, package=package_name(name))
    return Cell("code", source)


def student_cells(
    lesson: Lesson, questions: Sequence[Question], stubs: Mapping[str, str]
) -> tuple[Cell, ...]:
    """All but the `start_cell`, which goes below the first two."""
    cells = [lesson.cells[0], Cell("markdown", for_students("instructions.md"))]
    by_id, titles = {question.id: question for question in questions}, lesson.titles
    for cell in lesson.cells[1:]:
        if not (id := cell.answers):
            cells.append(cell)
            continue
        question, title = by_id[id], titles[id] and f" - {titles[id]}"
        worth = count(question.points, "point")
        _, newline, text = cell.source.partition("\n")
        prompt = f"### Question {question.number}: `{id}`{title} ({worth}){newline}{text}"
        if question.options and all(_lists(text, each) for each in question.options.values()):
            raise ValueError(
                f"`Question: {id}` lists its options, so students would see them twice. Remove "
                "them from lesson.md: the handout gets them from questions.py."
            )
        prompt += "".join(f"\n\n**{x}.** {text}" for x, text in question.options.items())
        cells += [Cell("markdown", prompt), Cell("code", stubs[id], id)]
        cells.append(Cell("code", f'grader.check("{id}")'))
    return (*cells, *CLOSING)


def filled_in(key: Key, answers: Mapping[str, str]) -> str:
    """The student's notebook, with that code in place of those questions' stubs."""
    return notebook([c._replace(source=answers.get(c.answers, c.source)) for c in key.cells])


def solution(key: Key) -> str:
    """The worked answer key. It lies beside the student's folder, and runs its checks there."""
    change_folder = 'import os\n\nif os.path.isdir("student"):\n    os.chdir("student")'
    cells = [key.cells[0], Cell("code", change_folder)]
    for cell in key.cells[2 : -len(CLOSING)]:
        cells += _worked(key.question(cell.answers), cell.source) if cell.answers else [cell]
    return notebook(cells)


def notebook(cells: Sequence[Cell]) -> str:
    """Written as Jupyter would save it, and the same every time."""
    code: dict[str, object] = {"execution_count": None, "outputs": []}
    written = [
        {"cell_type": cell.type, "id": f"cell-{number}", "metadata": {}}
        | {"source": cell.source.splitlines(keepends=True)}
        | (code if cell.type == "code" else {})
        for number, cell in enumerate(cells, start=1)
    ]
    whole = {"cells": written, "metadata": METADATA, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(whole, indent=1, sort_keys=True, ensure_ascii=False) + "\n"


def _lists(prompt: str, option: str) -> bool:
    """Whether a line has that option after a letter, as in "B. The median"."""
    return bool(re.search(rf"(?m)^\W*[A-Ha-h]\W+{re.escape(option)} *$", prompt))


def _worked(question: Question, starter: str) -> Iterator[Cell]:
    """The starter code's helpers, the solution and an example call; then any notes for markers."""
    supplied = [*map(ast.unparse, helpers(starter, question.names))]
    shown = question.public or (question.cases if question.kind.worked_out else ())
    examples = [case.call for case in shown if not case.refused]
    gap = "\n" if question.is_value else "\n\n\n"
    yield Cell("code", gap.join([*supplied, question.solution, *examples[:1]]))
    if question.options:
        why = (f"- *If a student chose {m.symptoms[0].value}:* {m.hint}" for m in question.mistakes)
        yield Cell("markdown", "\n".join(why))
    if question.rubric:
        yield Cell("markdown", f"*Rubric:* {question.rubric}")
