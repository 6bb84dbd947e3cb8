"""What has been run in this kernel, gathered by listening to IPython."""

import sys
import time
import traceback
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from IPython.core.getipython import get_ipython

from ..checks.source.program import Program, parse
from ..intake.written import GRADER_CALL
from ..notebook.calls import failure
from ..notebook.supplied import normal, untouched
from .deprecations import Deprecations
from .public import FOLDER, handout

LONGEST_GAP = 0.1  # seconds between two cells that were started together, as by Run All


def program_of_cells(cells: Mapping[int, str]) -> Program:
    return Program(dict(cells), handout().names)


class History:
    def __init__(self, shell: Any) -> None:
        """`shell` is None in a plain script, which has no history."""
        self.shell = shell
        earlier = shell.history_manager.input_hist_raw if shell else []
        self.started: dict[int, str] = dict(enumerate(earlier))  # every cell that was run
        self.completed = dict(self.started)  # the same, but a cell that failed ends where it did
        self.errors: dict[str, str] = {}  # by each cell whose last run failed, as `normal` gives it
        self.finished: set[str] = set()  # the cells that ran to their end, in the same form
        self.slowest = 0.0  # of those, in CPU seconds
        self.last_run = time.time()  # when a cell last did more than call `grader`
        self.batch = 0  # the same for cells that were started together
        self.deprecations = Deprecations()
        self._ids: dict[int, str | None] = {}  # the editor's, for the cells in `started`
        self._imports: dict[Path, tuple[object, bytes]] = {}  # each own module's spec, and its text
        self._kept: dict[str, Any] = {}  # the answer that the running stub must not replace
        self._began, self._ended = time.process_time(), 0.0
        if shell:
            self.deprecations.listen()
            shell.events.register("pre_run_cell", self._before)
            shell.events.register("post_run_cell", self._after)

    @property
    def program(self) -> Program:
        return program_of_cells(self.started)

    def answering_cell(self, id: str) -> int | None:
        """The last cell that was run to set an answer, unless that is one of the handout's own."""
        last = self.program.definition(handout().question(id).names[0])
        source = self.started[last.start.cell] if last else ""
        is_ours = normal(source) in handout().supplied or untouched(source, handout())
        return last.start.cell if last and not is_ours else None

    def is_edited_since_import(self, module: Path) -> bool:
        return module in self._imports and self._imports[module][1] != module.read_bytes()

    def restart_timer(self) -> None:
        """What the present cell has done so far is no work of the student's."""
        self._began = time.process_time()

    def _before(self, cell: Any) -> None:
        self._began, source, id = time.process_time(), cell.raw_cell, getattr(cell, "cell_id", None)
        self.batch += time.monotonic() - self._ended > LONGEST_GAP
        self.errors.pop(normal(source), None)
        self.deprecations.reset_for(source)
        question = untouched(source, handout())
        answered = self.answering_cell(question) if question else None
        if answered is not None and (id is None or self._ids.get(answered) != id):
            names = self.shell.user_ns
            self._kept = {n: names[n] for n in handout().question(question).names if n in names}
        if not self._kept and GRADER_CALL.sub("", source).strip():
            number, self.last_run = len(self.started), time.time()
            self.started[number] = self.completed[number] = source
            self._ids[number] = id

    def _after(self, result: Any) -> None:
        # In grading, an untouched stub does not replace an answer from another cell. Nor here.
        for name, answer in self._kept.items():
            self.shell.user_ns[name] = answer
            print(f"You have not changed this cell, so your {name} from another cell is kept.")
        self._kept, source, last = {}, result.info.raw_cell, len(self.started) - 1
        if result.success:
            self.finished.add(normal(source))
            self.slowest = max(self.slowest, time.process_time() - self._began)
        elif self.started.get(last) == source:
            error = result.error_before_exec or result.error_in_exec
            self.errors[normal(source)] = str(failure(error, self.shell.user_ns))
            self.completed[last] = _before_the_error(source, error)
        for path in FOLDER.glob("*.py"):
            spec = getattr(sys.modules.get(path.stem), "__spec__", None)  # a reload makes a new one
            if spec and spec is not self._imports.get(path, [None])[0]:
                self._imports[path] = spec, path.read_bytes()
        self._ended = time.monotonic()


def _before_the_error(source: str, error: BaseException) -> str:
    """The statements of a cell that ran before one of them raised the error."""
    frames, tree = traceback.walk_tb(error.__traceback__), parse(source)
    line = next((line for frame, line in frames if frame.f_code.co_name == "<module>"), 0)
    ends = (statement.end_lineno or 0 for statement in (tree.body if tree else []))
    return "\n".join(source.split("\n")[: max((end for end in ends if end < line), default=0)])


@cache
def history() -> History:
    """There is one for the kernel, however often the first cell is run."""
    return History(get_ipython())
