"""The student's process: it runs their notebook and reports values. It never sees the key.

It talks in lines of JSON, which wire.py checks at the other end. It is sent a job, and answers:

    ready               it is confined, and no code of the student's has run
    at CELL STATEMENT   that statement is about to run
    failed ...          it raised
    done VIEWS LINES    the notebook has run

Then it is sent any number of requests. Each names a method of `Answers`, and is answered with
`reply` or `raised` for each call, or with `line`, and then `end`. At any time it may also say
`inside FUNCTION`, of a call that is taking long.
"""

import copy
import gc
import json
import os
import site
import sys
import tempfile
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from ..checks.model.stored import dumps
from ..checks.reply import BLANK, Reply
from ..checks.source.program import Program
from ..notebook.calls import Names, ask, evaluate, set_up
from ..notebook.cells import NOTEBOOK, Answer, Place, defining_lines, enter, run_cells
from ..notebook.data_paths import reading_from
from ..notebook.stand_ins import standing_in
from ..repair.rebuilt import Rebuilt
from ..repair.trials import Trials
from ..settings import Limits
from .confine import confine
from .lingering import report_lingering
from .remembered import remember_results
from .repeatable import make_repeatable

Message = tuple[Any, ...]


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

    def may_run(place: Place) -> bool:
        if list(place) in job["skip"]:
            return False
        send("at", *place)
        return True

    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nowhere, stream)
    job = json.loads(requests.readline())
    folder, limits = Path(job["folder"]), Limits(**job["limits"])
    try:
        confine(folder, job["means"], limits)
        _move_into(folder)
        with uncollected():
            given = set_up(job["setup"], folder / "data")
        make_repeatable()
        if "scipy.stats" in sys.modules:
            remember_results()
        _import_from(folder)
        report_lingering(limits.call_seconds / 10, folder, lambda name: send("inside", name))
    except Exception as error:
        send("failed", type(error).__name__, str(error), "")
        return
    send("ready")

    output_limit = limits.output_mb * 1e6
    with reading_from(folder / "data"):
        found = run_cells(
            job["cells"],
            job["wanted"],
            may_run=may_run,
            failed=lambda cell, how: send("failed", how.error, how.message, how.where),
            output_limit=output_limit,
        )
        answers = Answers(found, job, given, output_limit)
        send("done", {id: len(answer.views) for id, answer in found.items()}, answers.lines)
        for request in requests:
            method, *arguments = json.loads(request)
            for message in getattr(answers, method)(*arguments):
                # A case is timed by itself, and a crash must be put down to it. Edits are not.
                send(*message, now=method != "try_edits")
            send("end")


class Answers:
    """The notebook's answers once it has run, and what the judge may ask of them."""

    def __init__(
        self, found: dict[str, Answer], job: dict[str, Any], given: Names, output_limit: float
    ) -> None:
        self.found, self.job, self.given, self.output_limit = found, job, given, output_limit
        # A `...` that was left may stand before the statement which was meant to count, and failed.
        self.lines = {id: each.line for id, each in found.items() if each.value is not ...}
        self.final = dict(vars(NOTEBOOK))
        self.reference = dict(given)  # and the right answers that it has been told

    @cached_property
    def program(self) -> Program:
        own = {number: source for number, source in self.job["cells"] if number in self.job["own"]}
        return Program(own, self.job["wanted"], self.job["modules"])

    def ask(self, questions: list[Any]) -> Iterator[Message]:
        """Each question is its id, its view, its calls, and whether to watch their arguments."""
        for id, view, calls, watch in questions:
            self._enter(id, view)
            for call in calls:
                reply = BLANK
                if id in self.found:
                    answer, own = {id: self.found[id].value}, vars(NOTEBOOK)
                    reply = ask(call, self.given, answer, own, self.output_limit, watch)
                yield _message(reply)

    def rebuild(
        self, id: str, view: int, solutions: list[Any], replace: dict[str, str]
    ) -> Iterator[Message]:
        """Prepare to rerun an answer's code, with the right answers in place of `replace`.

        Each of those comes with a call that shows the student's own container, or with "" to hand
        over the reference's as it is.
        """
        for earlier, source in solutions:
            if earlier not in self.reference:
                exec(source, self.reference)
        replaced = {earlier: self._right(earlier, call) for earlier, call in replace.items()}
        for answer in self.found.values():  # which may be in a module of the student's own
            names = getattr(answer.value, "__globals__", {})
            if names.get("__name__") in self.job["modules"]:
                names.update({name: replaced[name] for name in replaced.keys() & names.keys()})
        self._enter(id, view)
        program = self.program.as_run(defining_lines(vars(NOTEBOOK)) | self.lines)
        self.rebuilt = Rebuilt(id, program, vars(NOTEBOOK), self.given, replaced)
        return iter(())

    def begin_search(self, runs: int, also_wrong: list[str]) -> Iterator[Message]:
        is_value = not self.job["wanted"][self.rebuilt.id]
        self.trials = Trials(self.rebuilt, is_value, self.job["setup"], runs, also_wrong)
        return iter(())

    def ask_rebuilt(self, calls: list[str]) -> Iterator[Message]:
        return map(_message, self.rebuilt.replies(calls))

    def try_edits(self, numbers: list[int], call: str, first: bool) -> Iterator[Message]:
        return map(_message, self.trials.try_edits(numbers, call, first))

    def line_of_edit(self, number: int) -> Iterator[Message]:
        yield ("line", *(self.trials.made[number].line or (0, 0)))

    def _enter(self, id: str, view: int) -> None:
        views = self.found[id].views if id in self.found else [self.final]
        enter(views[view % len(views)])

    def _right(self, id: str, example_call: str) -> Any:
        right = self.reference[id]
        if id not in self.found or not example_call:
            return right if callable(right) else copy.deepcopy(right)
        self._enter(id, 0)
        theirs, example = self.found[id].value, None
        with suppress(Exception):
            example = evaluate(example_call, self.given, {id: theirs})
        return standing_in(right, theirs, example)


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
