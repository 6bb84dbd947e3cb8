"""The `grader` in a student's notebook: Otter's, with notes in place of tracebacks."""

import inspect
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import wraps
from typing import Any

import numpy as np
import otter
import pandas as pd
from IPython.display import display

from ..checks.compare.comparison import as_sequence
from ..checks.compare.plain import plain
from ..checks.kinds import Kind
from ..checks.text import listed
from ..checks.values import Table, is_number
from ..errors import UserError, described
from ..notebook.calls import Names, failure
from . import public
from .cards import Check, Checks, Progress
from .checking import note_in_kernel
from .hand_in import hand_in
from .history import history
from .saving import save_the_card
from .stop import Stop, interruptible, needing_libraries


class Grader(otter.Notebook):  # type: ignore[misc]
    def __init__(self, assignment: str, build: str = "") -> None:
        """The arguments tell the autograder which handout this notebook came from."""
        super().__init__(tests_dir=str(public.FOLDER / "tests"))
        self.assignment = assignment
        self.names: Names = sys._getframe(1).f_globals
        history()  # it listens from here on
        with needing_libraries():
            public.given()  # now, so that the first check is as quick as the rest

    def check(self, question: str, global_env: Names | None = None) -> Check:
        """Try one answer on its public cases."""
        if not isinstance(question, str):
            example = public.handout().questions[0].id
            raise Stop(f'Put the name in quotes, as in grader.check("{example}").')
        if question not in public.handout().names:
            ids = ", ".join(public.handout().names)
            raise Stop(f"This assignment has no question {question!r}. Its questions are {ids}.")
        asked = public.handout().question(question)
        with interruptible(f"The check of {question} was interrupted. Is there an endless loop?"):
            if global_env is not None and global_env is not self.names:
                return Check(asked, public.check(question, global_env))
            return Check(asked, note_in_kernel(asked, self.names))

    def check_all(self) -> Checks:
        return Checks([self.check(question.id) for question in public.handout().questions])

    @interruptible("The figure was interrupted. Is there an endless loop in one of its answers?")
    def figure(self, draw: Callable[..., None]) -> None:
        """Draw a figure from the answers that `draw` names as its parameters."""
        import matplotlib.pyplot as plt

        ids = list(inspect.signature(draw).parameters)
        notes = {id: public.quick_check(id, self.names) for id in ids}
        if waiting := [id for id in ids if notes[id].status == "not answered yet"]:
            print(f"This figure is waiting for {listed(waiting)}. Run it again once you answer.")
            return
        try:
            draw(*(_for_drawing(self.names[id], public.handout().question(id).kind) for id in ids))
            plt.show()
        except Exception as error:
            plt.close()
            print(f"This figure could not be drawn. {failure(error, self.names)}")
        if wrong := [id for id in ids if not notes[id].is_accepted]:
            print(f"It uses {listed(wrong)}, which you still need to fix. Then run it again.")

    @interruptible("This cell was interrupted, so no zip was made. Run it again.")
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
        """Save the notebook, run it from the top, zip it, and say what is left to do.

        The arguments are Otter's. It always saves and runs the tests, and never packs the log.
        """
        if "google.colab" in sys.modules:
            display(self.check_all())
            print("To submit, choose File > Download > Download .ipynb, and upload that file.")
            return
        files = [*([files] if isinstance(files, str) else files or []), *self._addl_files]
        options = {"filtering": filtering, "pagebreaks": pagebreaks} if pdf else None
        progress = Progress()
        try:
            hand_in(export_path, nb_path, files, options, display_link, self.names, progress)
        except BaseException as error:
            progress.say("")
            if isinstance(error, OSError | UserError):
                raise Stop(f"No zip was made. {described(error)}") from None
            raise
        finally:
            history().restart_timer()
        with suppress(KeyboardInterrupt):  # the zip is there by now
            save_the_card()


def _for_drawing(answer: Any, kind: Kind) -> Any:
    """Answers come in many right types; a figure gets floats, arrays and DataFrames."""
    if callable(answer) and not isinstance(answer, type):
        return wraps(answer)(lambda *args, **kwargs: _for_drawing(answer(*args, **kwargs), kind))
    value = kind.read(plain(answer))
    if isinstance(value, Table):
        return answer.astype(float, errors="ignore")
    if isinstance(items := as_sequence(value), list) and not isinstance(answer, pd.DataFrame):
        array = np.array([as_sequence(item) for item in items], dtype=float)
        return array.item() if array.size == 1 else array.squeeze()
    return float(value) if is_number(value) else answer
