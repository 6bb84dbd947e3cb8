"""Turns a lesson's Markdown into the student's notebook, and fills that notebook in."""

import ast
import base64
import json
import mimetypes
import re
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from string import Template
from typing import Any
from urllib.parse import unquote

from graders.checks.compare.plain import plain
from graders.checks.model.key import Cell, Key
from graders.checks.model.question import Question
from graders.checks.source.names import names_in
from graders.checks.text import count
from graders.checks.values import show
from graders.notebook.supplied import DEFINITIONS, helpers
from graders.student.grading import package_name

HERE = Path(__file__).parent
# A question's heading has its id, and may have a title: `### Question: odds - From chance to odds`
HEADING = re.compile(r"#+\sQuestion:\s*`?(?P<id>\w+)`?[-\u2013\u2014:,. \xa0]*(?P<title>.*)")
# A computed number, as Quarto writes one, with an optional format: `{python} x.mean():.2f`
COMPUTED = re.compile(r"`\{python\}\s+([^`]+?)(?::([^`:\s\[\](){}'\"]+))?\s*`")
# The path of a picture, in Markdown or HTML. Text in backticks is matched so as to be left alone.
IMAGE = re.compile(
    r"(`+).+?\1"
    r"""|(!\[[^\]]*\]\( *|<img [^>]*?src=["']|^\[[^\]]+\]: *(?=.*\.(?:png|jpe?g|gif|svg)))"""
    r"""(?!https?:|data:)<?((?:[^"'<>()\n]|\([^()]*\))+?)>?(?= *(?:["')]|$))""",
    re.M | re.I,
)
GENERATOR = "import numpy as np\n\nrng = np.random.default_rng(418)  # to draw with"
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


@dataclass(frozen=True)
class Lesson:
    title: str
    setup: str
    cells: tuple[Cell, ...]  # with `answers` set on each prompt
    starters: dict[str, str] = field(default_factory=dict)  # starter code, by question

    @property
    def titles(self) -> dict[str, str]:
        """By the id of each question. It is empty where the heading gives none."""
        headings = (HEADING.match(cell.source) for cell in self.cells if cell.answers)
        return {heading["id"]: heading["title"].strip() for heading in headings if heading}

    def with_rng(self) -> "Lesson":
        """With a generator for the student, under the name that random questions use."""
        cells = (self.cells[0], Cell("code", GENERATOR), *self.cells[1:])
        return replace(self, setup=f"{GENERATOR}\n{self.setup}", cells=cells)

    def with_starters(self, questions: Mapping[str, Question]) -> "Lesson":
        """Starter code is a block below a prompt that sets the answer and has `...` to fill in."""
        cells, starters, setup, id = [], {}, [self.setup], ""
        for cell in self.cells:
            id = cell.answers or id
            names = questions[id].names if id and id not in starters else ()
            if cell.type == "code" and _is_starter(cell.source, names):
                starters[id] = cell.source
                setup += [*_for_setup(helpers(cell.source, names), setup)]
            else:
                cells.append(cell)
        return replace(self, setup="\n".join(setup), cells=tuple(cells), starters=starters)

    def with_numbers(self, names_after: Callable[[int], dict[str, Any]]) -> "Lesson":
        """With each computed number worked out, from the names after the questions above it."""

        def computed(above: int, match: re.Match[str]) -> str:
            names = names_after(above)
            try:
                value = eval(" ".join(match[1].split("\n")), dict(names))
                as_is = match[2] or isinstance(value, str)
                return format(value, match[2] or "") if as_is else show(plain(value))
            except Exception as error:
                said = f"{type(error).__name__}: {error}"
                raise ValueError(f"{match[0]} raised {said}") from None

        cells, above = [], 0
        for cell in self.cells:
            if cell.type == "markdown":
                cell = cell._replace(source=COMPUTED.sub(partial(computed, above), cell.source))
            cells.append(cell)
            above += bool(cell.answers)
        title = COMPUTED.sub(partial(computed, 0), self.title)
        return replace(self, title=title, cells=tuple(cells))


def read_lesson(path: Path) -> Lesson:
    # jsonschema spends two seconds on this optional checker of URLs, which notebooks do not use.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    import jupytext  # slow, and not needed to fill a notebook in

    format = {"extension": ".md", "split_at_heading": True}
    try:
        read = jupytext.reads(path.read_text(encoding="utf-8-sig"), format).cells
    except UnicodeDecodeError as error:
        place = (str(path), error.object[: error.start].count(b"\n") + 1, 0, "")
        raise SyntaxError("this is not UTF-8 text. Save the file as UTF-8.", place) from None
    cells = []
    for cell in (cell for cell in read if cell.source.strip()):
        if cell.cell_type == "markdown":
            # A cell that was saved from JupyterLab may have a question in the middle.
            for text in re.split(r"\n+(?=#+\sQuestion:)", _with_images(cell.source, path.parent)):
                heading = HEADING.match(text)
                cells += [Cell("markdown", text, heading["id"] if heading else "")] if text else []
        else:
            cells.append(Cell(cell.cell_type, cell.source))
    if not cells or not cells[0].source.startswith("# "):
        raise ValueError("lesson.md must begin with its title, such as `# Homework 2`.")
    setup = [cell.source for cell in read if "setup" in cell.metadata.get("tags", [])]
    return Lesson(
        title=cells[0].source.splitlines()[0].lstrip("# ").strip(),
        setup="\n".join(map(without_magics, setup)),
        cells=tuple(cells),
    )


def without_magics(source: str) -> str:
    """A lesson's code as plain Python. What `%time` or `%%capture` would run is kept."""
    with suppress(SyntaxError):
        ast.parse(source)
        return source
    from IPython.core.inputtransformer2 import TransformerManager  # slow, and seldom needed

    code = TransformerManager().transform_cell(re.sub(r"%%(time|capture)\b.*|%time +", "", source))
    try:
        ast.parse(code)
    except SyntaxError as error:
        line = code.splitlines()[(error.lineno or 1) - 1].strip()
        raise ValueError(f"`{line}` in lesson.md is not valid Python: {error.msg}.") from None
    return re.sub(r"(?m)^( *)(.* = )?get_ipython\(\).*", r"\1\2None", code)


def _is_starter(source: str, answers: Sequence[str]) -> bool:
    used = names_in(ast.parse(without_magics(source)))
    return "..." in source and not (used.binds | used.changes).isdisjoint(answers)


def _for_setup(statements: Sequence[ast.stmt], setup: Sequence[str]) -> Iterator[str]:
    """The starter code's helpers that cases and solutions may use: new ones that stand alone."""
    taken = names_in(*map(ast.parse, setup)).binds
    for statement in statements:
        used = names_in(statement)
        if not used.binds & taken and (isinstance(statement, DEFINITIONS) or not used.reads):
            yield ast.unparse(statement)


def _with_images(text: str, folder: Path) -> str:
    """Each picture goes into the text itself, so that it shows wherever the notebook is opened."""

    def embedded(match: re.Match[str]) -> str:
        if match[1]:
            return match[0]
        path = folder / unquote(match[3])
        type = mimetypes.guess_type(path)[0] or ""
        if not path.is_file() or not type.startswith("image/"):
            raise ValueError(
                f"`{match[3]}` is not a picture that can be found. Save the picture as a PNG or "
                "JPEG file beside lesson.md, and write `![description](name.png)`."
            )
        return f"{match[2]}data:{type};base64,{base64.b64encode(path.read_bytes()).decode()}"

    return IMAGE.sub(embedded, text)


def start_cell(name: str, build: str) -> Cell:
    template = Template((HERE / "start_cell.txt").read_text(encoding="utf-8").strip())
    return Cell("code", template.substitute(name=name, build=build, package=package_name(name)))


def student_cells(
    lesson: Lesson, start: Cell, questions: Sequence[Question], stubs: Mapping[str, str]
) -> tuple[Cell, ...]:
    instructions = (HERE / "instructions.md").read_text(encoding="utf-8").strip()
    cells = [lesson.cells[0], Cell("markdown", instructions), start]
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
    cells = [
        key.cells[0],
        Cell("code", 'import os\n\nif os.path.isdir("student"):\n    os.chdir("student")'),
    ]
    questions = {question.id: question for question in key.questions}
    for cell in key.cells[2 : -len(CLOSING)]:
        question = questions.get(cell.answers)
        cells.append(Cell("code", _worked(question, cell.source)) if question else cell)
        if question and question.options:
            reasons = [
                f"- *If a student chose {m.symptoms[0].value}:* {m.hint}" for m in question.mistakes
            ]
            cells.append(Cell("markdown", "\n".join(reasons)))
        if question and question.rubric:
            cells.append(Cell("markdown", f"*Rubric:* {question.rubric}"))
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


def _worked(question: Question, starter: str) -> str:
    """The starter code's helpers, the solution, and a line that shows it at work."""
    supplied = [*map(ast.unparse, helpers(starter, question.names))]
    shown = question.public or (question.cases if question.kind.worked_out else ())
    examples = [case.call for case in shown if not case.refused]
    gap = "\n" if question.is_value else "\n\n\n"
    return gap.join([*supplied, question.solution, *examples[:1]])
