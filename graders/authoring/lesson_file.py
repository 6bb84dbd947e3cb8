"""Reads `lesson.md`: its cells, questions, starter code, pictures and computed numbers."""

import ast
import base64
import mimetypes
import re
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from graders.checks.compare.plain import plain
from graders.checks.model.key import Cell
from graders.checks.model.question import Question
from graders.checks.source.names import names_in
from graders.checks.source.trees import tree_of
from graders.checks.values import show
from graders.notebook.supplied import DEFINITIONS, helpers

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
        tree_of(source)
        return source
    from IPython.core.inputtransformer2 import TransformerManager  # slow, and seldom needed

    code = TransformerManager().transform_cell(re.sub(r"%%(time|capture)\b.*|%time +", "", source))
    try:
        tree_of(code)
    except SyntaxError as error:
        line = code.splitlines()[(error.lineno or 1) - 1].strip()
        raise ValueError(f"`{line}` in lesson.md is not valid Python: {error.msg}.") from None
    return re.sub(r"(?m)^( *)(.* = )?get_ipython\(\).*", r"\1\2None", code)


def _is_starter(source: str, answers: Sequence[str]) -> bool:
    used = names_in(tree_of(without_magics(source)))
    return "..." in source and not (used.binds | used.changes).isdisjoint(answers)


def _for_setup(statements: Sequence[ast.stmt], setup: Sequence[str]) -> Iterator[str]:
    """The starter code's helpers that cases and solutions may use: new ones that stand alone."""
    taken = names_in(*map(tree_of, setup)).binds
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
