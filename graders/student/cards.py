"""How `grader` shows things in a notebook: as cards, with plain text to fall back on."""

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

from .public import Note

GREEN, ORANGE, GREY = "#009e73", "#d55e00", "#999"


class Check(ExceptionTestFile):  # type: ignore[misc]
    """The result of a check. It is Otter's, with `passed_all` and the rest, and shows as a card."""

    def __init__(self, id: str, points: float, note: Note) -> None:
        case = TestCase("public cases", None, False, points, None, None)
        super().__init__(id, f"tests/{id}.py", [case])
        said = note.text or note.status
        self.test_case_results = [TestCaseResult(case, said, note.status == "passed")]
        self.note = note

    def __repr__(self) -> str:
        """Grading reads this first line in the saved notebook, to see what the student saw."""
        return f"{self.name}: {self.note.status}\n{self.note.text}".strip()

    def _repr_html_(self) -> str:
        colour = {"passed": GREEN, "not answered yet": GREY}.get(self.note.status, ORANGE)
        heading = f"<b>{escape(self.name)}</b>: {self.note.status}"
        return _card(colour, heading + _verbatim(self.note.text) + self.note.picture)


class Checks(GradingResults):  # type: ignore[misc]
    def __repr__(self) -> str:
        return "\n\n".join(map(repr, self.results.values()))

    def _repr_html_(self) -> str:
        return "".join(check._repr_html_() for check in self.results.values())


@dataclass(frozen=True)
class Section:
    heading: str
    text: str = ""
    details: Sequence[tuple[str, str]] = ()  # each is an answer's name or "", and a message
    worrying: bool = False

    def __str__(self) -> str:
        details = [f"{id}\n{indent(said, '    ')}" if id else said for id, said in self.details]
        return "\n".join(filter(None, [self.heading, self.text, *details]))

    def html(self) -> str:
        colour = f"color:{ORANGE}" if self.worrying else ""
        heading = f'<div style="margin-top:12px;{colour}"><b>{escape(self.heading)}</b></div>'
        details = "".join(
            f'<div style="margin:4px 0 0 16px"><b>{escape(id)}</b>{_verbatim(said)}</div>'
            for id, said in self.details
        )
        return f"{heading}<div>{escape(self.text)}</div>{details}"


@dataclass(frozen=True, repr=False)
class Summary:
    """What the hand-in cell ends with."""

    file: str  # the one to hand in, relative to the notebook
    holds: str
    sections: tuple[Section, ...]
    link: bool = True

    def __repr__(self) -> str:
        return "\n\n".join([f"Hand in {self.file}\n{self.holds}", *map(str, self.sections)])

    def _repr_html_(self) -> str:
        name = escape(self.file)
        if self.link:
            name = f'<a href="{quote(self.file)}" download target="_blank"><u>{name}</u></a>'
        body = f'<b style="font-size:1.15em">Hand in {name}</b><div>{escape(self.holds)}</div>'
        body += "".join(section.html() for section in self.sections)
        return _card(ORANGE if any(s.worrying for s in self.sections) else GREEN, body)


class Progress:
    """One place in a cell's output, which each step overwrites."""

    def __init__(self) -> None:
        self._id, self._shown = uuid4().hex, False

    def say(self, text: str, mark: str = "") -> None:
        """`mark` is saved with the notebook, and is not seen."""
        html = _card(GREY, f'<span data-mark="{mark}">{escape(text)}</span>') if text else ""
        self._show({"text/plain": text, "text/html": html})

    def end(self, summary: Summary) -> None:
        self._show({"text/plain": repr(summary), "text/html": summary._repr_html_()})

    def _show(self, bundle: dict[str, str]) -> None:
        display(bundle, raw=True, display_id=self._id, update=self._shown)
        self._shown = True


def _card(colour: str, body: str) -> str:
    edge = f"border-left:4px solid {colour};padding:2px 12px;margin-bottom:4px"
    return f'<div class="tex2jax_ignore mathjax_ignore" style="{edge}">{body}</div>'


def _verbatim(text: str) -> str:
    style = "white-space:pre-wrap;word-break:normal;margin:4px 0"
    return f'<pre style="{style}">{escape(text)}</pre>' if text else ""
