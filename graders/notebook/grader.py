"""The `grader` in a student's notebook: Otter's, with notes in place of tracebacks."""

import inspect
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from html import escape
from typing import Any

import numpy as np
import otter
import pandas as pd
from IPython.display import display

from ..checks.comparison import as_sequence
from ..checks.kinds import Kind
from ..checks.plain import plain
from ..checks.values import Table, is_number
from . import public, saved
from .calls import Names, failure

COLOURS = {"passed": "#009e73", "not right yet": "#d55e00"}


@dataclass(frozen=True, repr=False)
class Card:
    """A note as the notebook shows it."""

    title: str
    note: public.Note

    def __repr__(self) -> str:
        return f"{self.title}: {self.note.status}\n{self.note.text}".strip()

    def _repr_html_(self) -> str:
        edge = f"border-left:4px solid {COLOURS.get(self.note.status, '#999')};padding:2px 12px"
        text = f'<pre style="white-space:pre-wrap;margin:4px 0">{escape(self.note.text)}</pre>'
        heading = f"<b>{escape(self.title)}</b>: {self.note.status}"
        body = f"{heading}{text if self.note.text else ''}{self.note.picture}"
        return f'<div class="tex2jax_ignore mathjax_ignore" style="{edge}">{body}</div>'


class Grader(otter.Notebook):  # type: ignore[misc]
    def __init__(self, assignment: str, build: str = "") -> None:
        """The arguments tell the autograder which handout this notebook came from."""
        super().__init__(tests_dir=str(public.FOLDER / "tests"))
        self.assignment = assignment
        self.names: Names = sys._getframe(1).f_globals
        public.given()  # loaded now, so that the first check is as quick as the rest

    def check(self, question: str, global_env: Names | None = None) -> Card:
        notes: dict[str, public.Note] = {}
        super().check(question, {public.NOTES: (global_env or self.names, notes)})
        return Card(question, notes[question])

    def check_all(self) -> None:
        display(*(self.check(question.id) for question in public.handout().questions))

    def figure(self, draw: Callable[..., None]) -> None:
        """Draw a figure from the answers that `draw` names as its parameters."""
        import matplotlib.pyplot as plt

        ids = list(inspect.signature(draw).parameters)
        status = {id: public.status(id, self.names) for id in ids}
        if waiting := [id for id in ids if status[id] == "not answered yet"]:
            print(f"This figure is waiting for {', '.join(waiting)}.")
            return
        try:
            draw(*(_tidy(self.names[id], public.handout().question(id).kind) for id in ids))
            plt.show()
        except Exception as error:
            plt.close()
            print(f"This figure could not be drawn. {failure(error, self.names)}")
        if wrong := [id for id in ids if status[id] != "passed"]:
            print(f"It will change when you mend {', '.join(wrong)}.")

    def export(self, nb_path: str | None = None, **options: Any) -> None:
        """Say how the saved notebook fares when run from the top, then zip it."""
        if "google.colab" in sys.modules:
            self.check_all()
            print("Choose File > Download > Download .ipynb, and hand in that file.")
            return
        path = nb_path or saved.find(self.assignment, self.names)
        if not path:
            print(f"Save this notebook in {public.FOLDER}, then run this cell again.")
            return
        print(saved.review(path, self.names))
        with saved.inside(public.FOLDER):
            modules = [file.name for file in public.FOLDER.glob("*.py")]  # the student's helpers
            zip_name = f"{self.assignment}-submission.zip"
            defaults = {"export_path": zip_name, "pdf": False, "files": modules, "ignore_log": True}
            super().export(path, **defaults | options)


def _tidy(answer: Any, kind: Kind) -> Any:
    """Answers come in many right types; a figure gets floats, arrays and DataFrames."""
    if callable(answer) and not isinstance(answer, type):
        return wraps(answer)(lambda *args, **kwargs: _tidy(answer(*args, **kwargs), kind))
    value = kind.read(plain(answer))
    if isinstance(value, Table):
        return answer.astype(float, errors="ignore")
    if isinstance(items := as_sequence(value), list) and not isinstance(answer, pd.DataFrame):
        array = np.array([as_sequence(item) for item in items], dtype=float)
        return array.item() if array.size == 1 else array.squeeze()
    return float(value) if is_number(value) else answer
