"""The student's process: it runs their notebook and reports values. It never sees the key.

It talks in lines of JSON, which wire.py checks at the other end. It is sent a job, and says `ready`
once it is confined. No code of the student's has run by then. After that it is sent requests, each
of which names a method of `Runner` or of `repair.Workbench`. It answers with any of these:

    at CELL LINE COLUMN   that statement is about to run
    failed ...            that statement raised an exception
    reply ..., raised ... what came of one call
    inside FUNCTION       a call of that function is taking long
    end                   the request is done
"""

import gc
import json
import os
import site
import sys
import tempfile
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from itertools import groupby
from pathlib import Path
from types import ModuleType
from typing import Any

from ..checks.model.stored import dumps
from ..checks.reply import BLANK, Reply
from ..checks.source.program import END, START, Place, Program
from ..notebook.answers import Answers
from ..notebook.calls import Names, ask, copies, leaving_no_trace, set_up, silenced
from ..notebook.cells import NOTEBOOK, run_cells
from ..notebook.data_paths import reading_from
from ..notebook.seeds import reseed, varied
from ..notebook.stand_ins import standing_in
from ..repair.workbench import Workbench
from ..settings import Limits
from .confine import confine
from .lingering import report_lingering
from .prepared import PREPARED
from .remembered import remember_results
from .repeatable import make_repeatable

Message = tuple[Any, ...]

YOUNG_OBJECTS = 20_000  # between two looks for garbage. One syntax tree has more than Python's 700


def serve() -> None:
    """Talk on what were standard input and output; from here on those lead nowhere."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    sending = threading.Lock()

    def send(*message: Any, now: bool = True) -> None:
        line = dumps(message).encode() + b"\n"
        with sending:
            replies.write(line)
            if now:
                replies.flush()

    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nowhere, stream)
    job = json.loads(requests.readline())
    folder, limits = Path(job["folder"]), Limits(**job["limits"])
    try:
        confine(folder, job["protections"], limits)
        _move_into(folder)
        with uncollected():
            given = PREPARED.get(job["set_up_id"]) or set_up(job["setup"], folder / "data")
        make_repeatable()
        if "scipy.stats" in sys.modules:
            remember_results()
        _import_from(folder)
        report_lingering(limits.call_seconds / 10, folder, lambda name: send("inside", name))
    except Exception as error:
        send("failed", type(error).__name__, str(error), "")
        return
    send("ready")

    with nullcontext() if job["otter"] else reading_from(folder / "data", own=folder.rglob("*")):
        runner = Runner(job, given, limits.output_mb * 1e6, send)
        for is_repair, some in groupby(map(json.loads, requests), lambda x: x[0] == "repair"):
            with leaving_no_trace() if is_repair else nullcontext():
                for method, *arguments in some:
                    for reply in getattr(runner, method)(*arguments) or ():
                        # Each case is timed by itself, and may be the one that crashes.
                        send(*_message(reply), now=not is_repair)
                    send("end")


class Runner:
    """Runs the notebook as far as it is asked to, and answers questions on the way."""

    def __init__(
        self, job: dict[str, Any], given: Names, output_limit: float, send: Callable[..., None]
    ) -> None:
        def may_run(place: Place) -> bool:
            if list(place) in job["skip"]:
                return False
            send("at", *place)
            return True

        self.job, self.given, self.output_limit = job, given, output_limit
        self.answers = Answers(vars(NOTEBOOK), job["wanted"])
        self.steps = run_cells(
            job["cells"],
            self.answers,
            may_run=may_run,
            failed=lambda how: send("failed", how.error, how.message, how.where),
            output_limit=output_limit,
            as_otter=given["before_cell"] if job["otter"] else None,
        )
        self.next_step = START
        self.solutions: Names = {}  # the names that the solutions have set
        self.solved: set[str] = set()
        self.workbench = Workbench(job["setup"], given)

    def run_to(self, stop: list[int]) -> None:
        while self.next_step < Place(*stop):
            self._step()

    def rerun(
        self, run: int, history: list[Any], fixed: list[str], asked: list[Any]
    ) -> list[Reply]:
        """Repeats the requests so far with other seeds. `asked` are pairs of an id and a name."""
        names, before = vars(NOTEBOOK), dict(vars(NOTEBOOK))
        names.clear()
        names.update(vars(ModuleType("__main__")))
        try:
            with leaving_no_trace():
                again = Rerun(self, run, fixed)
                for method, *arguments in history:
                    getattr(again, method)(*arguments)
                return [reply for id, name in asked for reply in again.ask(id, [name], 0, False)]
        finally:
            names.clear()
            names.update(before)
            if plt := sys.modules.get("matplotlib.pyplot"):
                plt.close("all")

    def outline(self) -> Iterator[Reply]:
        """Where each answer was set, and how many views each function has."""
        answers = self.answers
        functions = [name for name in answers.values if answers.wanted[name]]
        yield Reply([[name, *place] for name, place in answers.where_set().items()])
        yield Reply([[name, len(answers.views(name))] for name in functions])

    def ask(self, id: str, calls: list[str], view: int, watch: bool) -> Iterator[Reply]:
        """`watch` says to notice whether a call changes its arguments."""
        own = self._answers_to([id])
        given = self.given | self._answers_to(self.job["builds_on"].get(id, ()))
        with self.answers.in_view(id, view):
            for call in calls:
                missing = self._names_of([id]).difference(own)
                is_blank = call in missing or (bool(missing) and not own)
                names = vars(NOTEBOOK)
                yield BLANK if is_blank else ask(call, given, own, names, self.output_limit, watch)

    def ask_solution(self, id: str, source: str, calls: list[str]) -> Iterator[Reply]:
        """What a solution gives when it is built on the student's own earlier answers."""
        earlier = self.job["builds_on"][id]
        names = copies(self.given | self._answers_to(earlier))
        with self.answers.in_view(next((x for x in earlier if self.job["wanted"].get(x)), ""), 0):
            with suppress(Exception), silenced(self.output_limit):
                exec(source, names)
            yield from (ask(call, names, {}, {}) for call in calls)

    def replace(self, solutions: list[Any], names: list[str], like_theirs: bool) -> None:
        """Runs each (id, source) once, and then gives the notebook's `names` their right values."""
        self.solutions = self.solutions or copies(self.given)
        with silenced(self.output_limit), leaving_no_trace():
            for id, source in solutions:
                if id not in self.solved:
                    self.solved.add(id)
                    with suppress(Exception):
                        exec(source, self.solutions)
        for name in filter(self.solutions.__contains__, names):
            theirs = self.answers.values.get(name)
            right = standing_in(self.solutions[name], theirs if like_theirs else None)
            self.answers.replace(name, right)
            for module in filter(None, map(sys.modules.get, self.job["modules"])):
                for its_name, value in vars(module).items():
                    if value is theirs and (its_name == name or callable(value)):
                        vars(module)[its_name] = right

    def take_apart(self, id: str, view: int) -> None:
        """Puts an answer's code on the workbench, with the notebook's names as they are now."""
        job, answers = self.job, self.answers
        cells = {n: source for n, source in job["cells"] if n in job["own"]}
        with answers.in_view(id, view):
            ran = answers.helper_places() | answers.where_set()
            program = Program(cells, job["names"], job["modules"], ran)
            so_far = program.before(self.next_step.cell + bool(self.next_step.line))
            self.workbench.start(id, so_far, dict(vars(NOTEBOOK)))

    def repair(self, method: str, *arguments: Any) -> Iterable[Reply]:
        return list(getattr(self.workbench, method)(*arguments))

    def _step(self) -> None:
        self.next_step = next(self.steps, END)

    def _names_of(self, ids: Iterable[str]) -> set[str]:
        return {name for id in ids for name in self.job["names"].get(id, ())}

    def _answers_to(self, ids: Iterable[str]) -> Names:
        found = self._names_of(ids) & self.answers.values.keys()
        return {name: self.answers.value(name) for name in found}


class Rerun(Runner):
    """Another run of the notebook, in which the student's own code draws other random numbers.

    The data must stay the same. So the handout's code keeps its seeds, and the `fixed` answers,
    which are not random ones, keep their first values.
    """

    def __init__(self, first: Runner, run: int, fixed: list[str]) -> None:
        super().__init__(first.job, first.given, first.output_limit, lambda *message: None)
        self.run, self.first, self.fixed = run, first.answers, fixed
        self.program = Program(
            {n: code for n, code in self.job["cells"] if n in self.job["own"]}, {}
        )
        self.solutions = copies(self.given)
        reseed(run, self.solutions)

    def _step(self) -> None:
        place = self.next_step
        is_own = self.program.text(place) not in ("", *self.job["setup"].split("\n"))
        if is_own:
            reseed(self.run, vars(NOTEBOOK))
        with varied(self.run, self.given) if is_own else nullcontext():
            super()._step()
        kept = {n: self.first.values[n] for n in self.fixed if self.first.places.get(n) == place}
        for name, value in copies(kept).items():
            self.answers.replace(name, value)


def _message(reply: Reply) -> Message:
    if how := reply.failure:
        return "raised", how.error, how.message, how.where
    return "reply", reply.value, reply.printed, reply.changed_argument


@contextmanager
def uncollected() -> Iterator[None]:
    """For libraries, which last. Looking for garbage in them is slow, and copies a fork's pages."""
    gc.disable()
    yield
    gc.freeze()
    gc.set_threshold(YOUNG_OBJECTS)
    gc.enable()


def _move_into(folder: Path) -> None:
    os.chdir(folder)
    os.environ.pop("XDG_CACHE_HOME", None)
    os.environ["HOME"] = os.environ["TMPDIR"] = tempfile.tempdir = str(folder)


def _import_from(folder: Path) -> None:
    """As in Jupyter, the student's modules come after Python's own and before installed ones."""
    installed = {*site.getsitepackages(), site.getusersitepackages()}
    first = next((at for at, path in enumerate(sys.path) if path in installed), len(sys.path))
    sys.path.insert(first, str(folder))
    ours = __name__.partition(".")[0]
    if (folder / f"{ours}.py").exists():
        del sys.modules[ours]
