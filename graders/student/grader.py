"""The `grader` in a student's notebook: Otter's, with notes in place of tracebacks."""

import inspect
import sys
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import wraps
from typing import Any

import numpy as np
import otter
import pandas as pd
from IPython.display import display

from ..checks.compare.comparison import as_sequence
from ..checks.compare.plain import plain
from ..checks.kinds import Kind
from ..checks.values import Table, is_number
from ..notebook.calls import Names, failure
from . import public
from .cards import Check, Checks, Progress
from .hand_in import hand_in, lacks_change, usual_zip
from .history import history
from .portable import obstacle
from .stop import Stop, interruptible, needing_libraries

WRITTEN_ELSEWHERE = "An answer in another cell under the prompt counts too, when you hand in."


class Grader(otter.Notebook):  # type: ignore[misc]
    def __init__(self, assignment: str, build: str = "") -> None:
        """The arguments tell the autograder which handout this notebook came from."""
        super().__init__(tests_dir=str(public.FOLDER / "tests"))
        self.assignment = assignment
        self.names: Names = sys._getframe(1).f_globals
        self._zip = usual_zip()
        history()  # it listens from here on
        with needing_libraries():
            public.given()  # now, so that the first check is as quick as the rest

    def check(self, question: str, global_env: Names | None = None) -> Check:
        """Try one answer on its public cases."""
        if not isinstance(question, str):
            example = public.handout().questions[0].id
            raise Stop(f'Put the name in quotes, as in grader.check("{example}").')
        asked = next((each for each in public.handout().questions if each.id == question), None)
        if not asked:
            raise Stop(f"This assignment has no question {question!r}.")
        names = self.names if global_env is None else global_env
        history().hear_deprecations()
        with interruptible(f"The check of {question} was interrupted. Is there an endless loop?"):
            note = public.check(question, names)
        if note.status == "passed":
            if said := obstacle(question, history().program, names, history().deprecated):
                note = public.Note("not right yet", said)
            elif lacks_change(self._zip, question, history()):
                stale = f"{self._zip.name} does not have this yet. Run the last cell again."
                note = replace(note, text=f"{note.text}\n{stale}")
        elif note.status == "not answered yet" and asked.kind.marked_by_hand and asked.is_value:
            note = public.Note(note.status, WRITTEN_ELSEWHERE)
        return Check(question, asked.points, note)

    def check_all(self) -> Checks:
        return Checks([self.check(question.id) for question in public.handout().questions])

    @interruptible("The figure was interrupted. Is there an endless loop in one of its answers?")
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

    @interruptible("Handing in was interrupted, so there is no zip. Run this cell again.")
    def export(
        self,
        nb_path: str | None = None,
        export_path: str | None = None,
        pdf: bool = False,
        filtering: bool = True,
        pagebreaks: bool = True,
        files: Iterable[str] | None = None,
        display_link: bool = True,
        force_save: bool = True,
        run_tests: bool = True,
        ignore_log: bool = True,
    ) -> None:
        """Save the notebook, say how it fares when run from the top, and zip it.

        The arguments are Otter's. It always saves and runs the tests, and never packs the log.
        """
        if "google.colab" in sys.modules:
            display(self.check_all())
            print("Choose File > Download > Download .ipynb, and hand in that file.")
            return
        folder, progress = public.FOLDER, Progress()
        self._zip = (folder / (export_path or usual_zip())).resolve()
        files = [files] if isinstance(files, str) else files or []
        try:
            summary = hand_in(
                self._zip,
                self.names,
                history(),
                progress,
                notebook=folder / nb_path if nb_path else None,
                files=[folder / file for file in [*files, *self._addl_files]],
                pdf={"filtering": filtering, "pagebreaks": pagebreaks} if pdf else None,
                link=display_link,
            )
        except BaseException:
            progress.say("")
            raise
        finally:
            history().leave_untimed()
        progress.end(summary)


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
