"""How `grader` shows things in a notebook: as cards, with plain text to fall back on."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from textwrap import indent
from urllib.parse import quote
from uuid import uuid4

from IPython.display import display
from otter.test_files import GradingResults
from otter.test_files.abstract_test import TestCase, TestCaseResult
from otter.test_files.exception_test import ExceptionTestFile

from ..checks.model.question import Question
from .public import Note, label

GREEN, BLUE, ORANGE, GREY = "#009e73", "#0072b2", "#d55e00", "#999"
COLOURS = {"passed": GREEN, "answer recorded": BLUE, "not answered yet": GREY}
# Notebook 6 saves when a script asks it to. It must first have taken in the output with the script.
SAVE = "<script>setTimeout(() => window.Jupyter?.notebook?.save_checkpoint(), 200)</script>"


class Check(ExceptionTestFile):  # type: ignore[misc]
    """The result of a check. It is Otter's, with `passed_all` and the rest, and shows as a card."""

    def __init__(self, question: Question, note: Note) -> None:
        case = TestCase("public cases", None, False, question.points, None, None)
        super().__init__(question.id, f"tests/{question.id}.py", [case])
        self.test_case_results = [TestCaseResult(case, note.text or note.status, note.is_accepted)]
        self.question, self.note = question, note

    def __repr__(self) -> str:
        """Grading reads the first line in the saved notebook, to see what the student saw."""
        lines = [f"{self.name}: {self.note.status}", self.note.warning, self.note.text]
        return "\n".join(filter(None, lines))

    def _repr_html_(self) -> str:
        note = self.note
        colour = ORANGE if note.warning else COLOURS.get(note.status, ORANGE)
        text = f"{note.warning}\n{note.text}".strip()
        section = Section(f"{label(self.question)}: {note.status}", text)
        return _card(colour, section.html() + note.picture)


class Checks(GradingResults):  # type: ignore[misc]
    def __repr__(self) -> str:
        return "\n\n".join(map(repr, self.results.values()))

    def _repr_html_(self) -> str:
        return "".join(check._repr_html_() for check in self.results.values())


@dataclass(frozen=True)
class Section:
    """A card, or a part of one."""

    heading: str
    text: str = ""
    parts: Sequence["Section"] = ()

    def __str__(self) -> str:
        parts = (indent(str(part), "  ") for part in self.parts)
        return "\n".join(filter(None, [self.heading, self.text, *parts]))

    def html(self) -> str:
        """Indented lines, and what is in backticks, are shown as code."""
        text = re.sub(r"(?m)^    (.+)$|`([^`\n]+)`", r"<code>\1\2</code>", escape(self.text))
        text = f'<div style="white-space:pre-wrap;margin:3px 0">{text}</div>'
        parts = (f'<div style="margin:8px 0 0 12px">{part.html()}</div>' for part in self.parts)
        return f"<b>{escape(self.heading)}</b>{text}{''.join(parts)}"


class Progress:
    """One place in a cell's output, which each step overwrites."""

    def __init__(self) -> None:
        self._id, self._shown = uuid4().hex, False

    def say(self, text: str, mark: str = "") -> None:
        """`mark` is saved with the notebook, and is not seen."""
        html = f'<span data-mark="{mark}">{escape(text)}</span>{SAVE * bool(mark)}'
        self._show(text, text and _card(GREY, html))

    def end(self, card: Section, is_ready: bool, link_to: str) -> None:
        """`link_to` is a file that the card names, or ""."""
        html, name = card.html(), escape(link_to)
        link = f'<a href="{quote(link_to)}" download target="_blank"><u>{name}</u></a>'
        html = f"<div data-card>{html.replace(name, link, 1) if name else html}</div>{SAVE}"
        self._show(str(card), _card(GREEN if is_ready else ORANGE, html))

    def _show(self, text: str, html: str) -> None:
        bundle = {"text/plain": text, "text/html": html}
        display(bundle, raw=True, display_id=self._id, update=self._shown)
        self._shown = True


def _card(colour: str, body: str) -> str:
    edge = f"border-left:4px solid {colour};padding:2px 12px;margin-bottom:4px"
    return f'<div class="tex2jax_ignore mathjax_ignore" style="{edge}">{body}</div>'
