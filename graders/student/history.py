"""What has been run in this kernel, gathered by listening to IPython."""

import linecache
import re
import sys
import time
import traceback
import warnings
from functools import cache
from itertools import pairwise
from typing import Any

from IPython.core.getipython import get_ipython

from ..checks.source.program import Program
from ..notebook.supplied import normal, stub_of
from . import public
from .grading import grading

DEPRECATIONS = (DeprecationWarning, FutureWarning)
WARNINGS = ("warnings", "_py_warnings")  # the second from Python 3.14
MAIN_LIBRARIES = ("numpy", "pandas", "scipy", "statsmodels", "matplotlib")


class History:
    def __init__(self, shell: Any) -> None:
        """`shell` is None in a plain script, which has no history."""
        self.shell = shell
        earlier = shell.history_manager.input_hist_raw if shell else []
        self._cells: dict[int, str] = dict(enumerate(earlier))
        self._ids: dict[int, str | None] = {}  # the editor's, for the same cells
        self.program = Program(self._cells, [q.id for q in public.handout().questions], {})
        # The student's lines that may fail on grading's newer libraries, each with its warning.
        self.deprecated: dict[str, str] = {}
        self._warned: set[str] = set()  # the lines whose deprecation has been shown
        self.slowest = 0.0  # in CPU seconds, of the cells that ran to their end
        self.finished: set[str] = set()  # those cells, as `normal` writes them
        self.cells_at_hand_in = 0  # how many had been run when a zip was last made
        self._kept: dict[str, Any] = {}  # the answer that the running stub must not replace
        self._began = time.process_time()
        self._show_warning = warnings.showwarning
        if shell:
            warnings.showwarning = self._note_warning  # type: ignore[assignment]
            shell.events.register("pre_run_cell", self._before)
            shell.events.register("post_run_cell", self._after)

    def leave_untimed(self) -> None:
        """What the present cell has done so far is no work of the student's."""
        self._began = time.process_time()

    def hear_deprecations(self) -> None:
        """Python reports each once at most, and many notebooks begin by turning warnings off."""
        own = [p.stem for p in public.FOLDER.glob("*") if not p.name.startswith("stat418_")]
        modules = rf"({'|'.join(map(re.escape, ['__main__', *own]))})(\.|$)"
        for category in DEPRECATIONS:
            warnings.filterwarnings("always", "(?!invalid .*escape)", category, modules)

    def _before(self, cell: Any) -> None:
        self._began, source, id = time.process_time(), cell.raw_cell, getattr(cell, "cell_id", None)
        self.hear_deprecations()
        if (name := stub_of(source)) and self._is_answered_elsewhere(name, id):
            self._kept = {name: self.shell.user_ns[name]}
            return
        for line in source.splitlines():
            self.deprecated.pop(line.strip(), None)
            self._warned.discard(line.strip())
        self._ids[len(self._cells)] = id
        self._cells[len(self._cells)] = source

    def _after(self, result: Any) -> None:
        # In grading, an untouched stub does not replace an answer from another cell. Nor here.
        for name, answer in self._kept.items():
            self.shell.user_ns[name] = answer
            print(f"This cell is untouched, so {name} stays as another cell defined it.")
        self._kept = {}
        if result.success:
            self.finished.add(normal(result.info.raw_cell))
            self.slowest = max(self.slowest, time.process_time() - self._began)

    def _is_answered_elsewhere(self, name: str, id: str | None) -> bool:
        known = name in self.program.answers and name in self.shell.user_ns
        if not known or not (last := self.program.definition(name)):
            return False
        cell = last.start.cell
        return not stub_of(self._cells[cell]) and (id is None or self._ids.get(cell) != id)

    def _note_warning(
        self, message: Any, category: type[Warning], filename: str, lineno: int, *rest: Any
    ) -> None:
        if issubclass(category, DEPRECATIONS) and "site-packages" not in filename:
            line = linecache.getline(filename, lineno).strip()
            if line and _may_be_gone_in_grading(_library_that_warns()):
                self.deprecated.setdefault(line, " ".join(str(message).split()))
            if line in self._warned:
                return
            self._warned.add(line)
        self._show_warning(message, category, filename, lineno, *rest)


def _library_that_warns() -> str:
    """Call it while a warning is being shown. Compiled code has no frame, so gives its caller."""
    modules = (f.f_globals.get("__name__", "") for f, _ in traceback.walk_stack(sys._getframe()))
    # Python's own `warnings` lies between the hooks that show it and the code that warned.
    callers = (
        name for inner, name in pairwise(modules) if inner in WARNINGS and name not in WARNINGS
    )
    return next(callers, "").partition(".")[0]


def _may_be_gone_in_grading(library: str) -> bool:
    """What a library has only deprecated still works in the same release, and in older ones."""
    if library in sys.stdlib_module_names:
        return False
    suspects = [library] if library in MAIN_LIBRARIES else ["numpy", "pandas"]
    return any(map(grading().may_be_newer, suspects))


@cache
def history() -> History:
    """There is one for the kernel, however often the first cell is run."""
    return History(get_ipython())
