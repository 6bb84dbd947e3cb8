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
        heading = f"<b>{escape(label(self.question))}: {note.status}</b>"
        return _card(colour, heading + _html(note.warning) + _html(note.text) + note.picture)


class Checks(GradingResults):  # type: ignore[misc]
    def __repr__(self) -> str:
        return "\n\n".join(map(repr, self.results.values()))

    def _repr_html_(self) -> str:
        return "".join(check._repr_html_() for check in self.results.values())


@dataclass(frozen=True)
class Section:
    heading: str
    text: str = ""
    details: Sequence[tuple[str, str]] = ()  # each is a question's label or "", and a message

    def __str__(self) -> str:
        details = [f"{id}\n{indent(said, '    ')}".strip() for id, said in self.details]
        return "\n".join(filter(None, [self.heading, self.text, *details]))

    def html(self) -> str:
        details = "".join(
            f'<div style="margin:6px 0 0 16px"><b>{escape(id)}</b>{_html(said)}</div>'
            for id, said in self.details
        )
        heading = f'<div style="margin-top:12px"><b>{escape(self.heading)}</b></div>'
        return heading + _html(self.text) + details


@dataclass(frozen=True, repr=False)
class Summary:
    """The card that the last cell ends with."""

    to_do: str  # before submitting; "" if there is nothing
    file: str  # the one to submit, relative to the notebook
    sections: Sequence[Section]
    link: bool = True

    def __repr__(self) -> str:
        return "\n\n".join([self._headline(self.file), *map(str, self.sections)])

    def _repr_html_(self) -> str:
        name = escape(self.file)
        if self.link:
            name = f'<a href="{quote(self.file)}" download target="_blank"><u>{name}</u></a>'
        first, _, rest = self._headline(name).partition("\n")
        body = f'<b style="font-size:1.15em" data-card="">{first}</b><div>{rest}</div>'
        body += "".join(section.html() for section in self.sections)
        return _card(ORANGE if self.to_do else GREEN, body + SAVE)

    def _headline(self, file: str) -> str:
        if self.to_do:
            again = f"Then run this cell again. If you are out of time, upload {file} as it is."
            return f"Before you submit: {self.to_do}\n{again}"
        again = "If you change anything, run this cell again and submit the new zip."
        return f"Now upload {file} to your course site\n{again}"


class Progress:
    """One place in a cell's output, which each step overwrites."""

    def __init__(self) -> None:
        self._id, self._shown = uuid4().hex, False

    def say(self, text: str, mark: str = "") -> None:
        """`mark` is saved with the notebook, and is not seen."""
        html = f'<span data-mark="{mark}">{escape(text)}</span>{SAVE * bool(mark)}'
        self._show({"text/plain": text, "text/html": _card(GREY, html) if text else ""})

    def end(self, summary: Summary) -> None:
        self._show({"text/plain": repr(summary), "text/html": summary._repr_html_()})

    def _show(self, bundle: dict[str, str]) -> None:
        display(bundle, raw=True, display_id=self._id, update=self._shown)
        self._shown = True


def _card(colour: str, body: str) -> str:
    edge = f"border-left:4px solid {colour};padding:2px 12px;margin-bottom:4px"
    return f'<div class="tex2jax_ignore mathjax_ignore" style="{edge}">{body}</div>'


def _html(text: str) -> str:
    """Indented lines, and what is in backticks, are shown as code."""
    body = re.sub(r"(?m)^    (.+)$|`([^`\n]+)`", r"<code>\1\2</code>", escape(text))
    return f'<div style="white-space:pre-wrap;margin:3px 0">{body}</div>' if text else ""
