"""One run through a submission. It collects the replies, whatever becomes of the process.

A statement or call that crashes the process, or has to be stopped, is left out, and the notebook
is run again in a new one. That one remedy covers loops, exits, segfaults and runaway memory.
"""

import copy
import tempfile
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from ..checks.model.key import Key
from ..checks.model.question import Case, Question, by_case, calls_of
from ..checks.reply import NOT_RUN, Failure, Reply
from ..checks.source.program import END, Place, Program
from ..errors import Held
from ..intake.work import Work
from ..notebook.supplied import needed, normal
from ..settings import Limits
from .folder import check_size, fill, remove, set_up_id
from .launch import Child
from .watch import Spent, Watched, out_of_memory
from .wire import INTERFERED, Stopped

Request = list[Any]  # the name of a method of `student.Runner`, and its arguments

MAX_RESTARTS = 40
MAX_FAILURES = 500
LONGEST_MODULE = 100_000  # bytes that are read, to learn which answers it uses
STUCK_AGAIN = "it ran too long"


class Session:
    def __init__(
        self,
        key: Key,
        work: Work,
        limits: Limits,
        protections: Sequence[str],
        launch: Callable[[], Child],
        scratch: Path,
    ) -> None:
        self.key, self.work, self.limits, self.protections = key, work, limits, protections
        self.launch, self.scratch = launch, scratch
        self.cells = work.cells if key.otter else dict(needed(work.cells, key))
        own = {n: source for n, source in self.cells.items() if normal(source) not in key.supplied}
        modules = {
            file.path.stem: file.content[:LONGEST_MODULE].decode(errors="replace")
            for file in work.beside
            if file.path.suffix == ".py" and len(file.path.parts) == 1
        }
        self.as_written = Program(own, key.names, modules)
        self.program = self.as_written  # and, once it has run, knowing which definitions count
        self.job = {
            "cells": list(self.cells.items()),
            "own": list(own),
            "modules": modules,
            "names": key.names,
            "builds_on": {question.id: question.builds_on for question in key.questions},
            "wanted": {name: not q.is_value for q in key.questions for name in key.names[q.id]},
            "setup": key.setup,
            "set_up_id": set_up_id(key),
            "otter": key.otter,
            "limits": asdict(limits),
            "protections": protections,
        }
        self.views: dict[str, int] = {}  # how many each function has: see `Answers.views`
        self.endless: set[str] = set()  # functions that a stopped step was stuck in
        self.spent = Spent()
        self._begin({})

    def _begin(self, skipped: dict[Place, Failure]) -> None:
        self.skipped = skipped
        self.failures: dict[Place, Failure] = {}
        self.stopped: set[str] = set()  # questions, each of which costs one time-out at most
        self.lingering: str | None = None  # the function that the present step has long been in
        self.history: list[Request] = []  # what a new process must do, to be where the last one was
        self.done = 0  # how much of that the process has done
        self.process: Watched | None = None
        self.resources = ExitStack()

    def again(self) -> "Session":
        """A run from the top in a new process, within the same limits on the whole submission.

        A statement that was left out gets another chance if it calls an answer. So does the rest of
        a cell in which an answer has a syntax error.
        """

        def calls_an_answer(place: Place) -> bool:
            there = self.program.statements(place.cell) if place.cell in self.program.cells else []
            stopped = (each for each in there if each.start == place)
            return bool(self.endless) and any(each.reads & self.views.keys() for each in stopped)

        fresh = copy.copy(self)
        cells = self.cells | {n: self.program.without_broken_answers(n) for n in self.unparsed}
        fresh.job = {**self.job, "cells": list(cells.items())}
        fresh._begin({at: why for at, why in self.skipped.items() if not calls_an_answer(at)})
        return fresh

    @property
    def unparsed(self) -> set[int]:
        """The student's own cells that have a syntax error."""
        return {at.cell for at in self.failures if not at.line} & self.program.cells.keys()

    def tell(self, request: Request) -> None:
        """For a request that changes the process. It is sent just before the next question."""
        self.history.append(request)

    def run_to(self, stop: Place) -> None:
        """Runs the statements that start before that place."""
        self.tell(["run_to", stop])

    def replace(
        self, solutions: Sequence[tuple[str, str]], names: Sequence[str], like_theirs: bool = False
    ) -> None:
        self.tell(["replace", solutions, names, like_theirs])

    def run_to_end(self) -> None:
        """Also learns which statement set each answer."""
        self.run_to(END)
        try:
            places, views = (reply.value for reply in self.request(["outline"], 2))
            self.views = {name: min(int(count), 4) for name, count in views}
            ran = {name: Place(*map(int, place)) for name, *place in places}
        except (Stopped, TypeError, ValueError, OverflowError):
            raise Held("its code interfered with the grader") from None
        self.program = replace(self.as_written, ran=ran)

    def ask(self, question: Question, cases: Sequence[Case], view: int = 0) -> list[Reply]:
        watch = bool(cases) and cases[0].public and not question.is_value
        return by_case(cases, self.ask_calls(question.id, calls_of(cases), view, watch))

    def ask_calls(
        self, id: str, calls: Sequence[str], view: int = 0, watch: bool = False
    ) -> list[Reply]:
        """One reply for each call. With "" for an id, they are about no answer in particular."""
        replies: list[Reply] = []
        if calls and id not in self.stopped:
            process = self._ready()
            process.send(["ask", id, calls, view, watch])
            try:
                for call in calls:
                    replies.append(self._receive(process, call, "reply"))
                self._receive(process, None, "end")
            except Stopped as cause:
                replies[len(calls) - 1 :] = []
                replies.append(Reply(failure=self._stop(cause)))
                self.stopped.update([id] if id else [])
        return replies + [NOT_RUN] * (len(calls) - len(replies))

    def run_test(self, call: str) -> Reply:
        """For a call that may change the notebook's values. A new process repeats it."""
        (reply,) = self.ask_calls("", [call])
        if self.process:
            self.tell(["ask", "", [call], 0, False])
            self.done += 1
        return reply

    def request(self, request: Request, most: int, step: object = None) -> list[Reply]:
        """Up to `most` replies. It raises Stopped if the process was stopped.

        Each reply has the time of one call, unless several requests share it as one `step`.
        """
        process = self._ready()
        process.send(request)
        found: list[Reply] = []
        try:
            while reply := self._receive(process, step or object(), "reply", "end"):
                found.append(reply)
                if len(found) > most:
                    raise Stopped(INTERFERED)
        except Stopped as cause:
            self._stop(cause)
            raise
        return found

    def close(self) -> None:
        self.process = None
        self.resources.close()

    def _receive(self, process: Watched, step: object, *words: str) -> Any:
        word, carried = self._next(process, step, self.limits.call_seconds)
        if word not in words:
            raise Stopped(INTERFERED)
        # What a call took may never be given back. An edit's failures are not the student's.
        if word == "reply" and carried.error == "MemoryError" and isinstance(step, str):
            raise Stopped(out_of_memory(self.limits))
        return carried

    def _next(self, process: Watched, step: object, seconds: float) -> tuple[str, Any]:
        self.lingering = None
        while (message := process.receive(step, seconds))[0] == "inside":
            self.lingering = message[1]
            if message[1] in self.endless:
                raise Stopped(STUCK_AGAIN)
        return message

    def _stop(self, cause: Stopped) -> Failure:
        self.endless.update([self.lingering] if self.lingering else [])
        self.close()
        return Failure("", str(cause))

    def _ready(self) -> Watched:
        """A process that has done all that it has been told."""
        for _ in range(MAX_RESTARTS - len(self.skipped)):
            process = self.process or self._start()
            while self.process and self.done < len(self.history):
                self._carry_out(process, self.history[self.done])
            if self.process:
                return process
        raise Held(f"it crashed or had to be stopped {MAX_RESTARTS} times")

    def _carry_out(self, process: Watched, request: Request) -> None:
        """If the process has to be stopped, the statement or the request is left out next time."""
        process.send(request)
        place = None
        try:
            while True:
                match self._next(
                    process, place.cell if place else request, self.limits.cell_seconds
                ):
                    case "at", Place(cell) as at if cell in self.cells:
                        place = at
                    case "failed", Failure(error="MemoryError"):
                        raise Stopped(out_of_memory(self.limits))
                    case "failed", failure if place:
                        if len(self.failures) < MAX_FAILURES:
                            self.failures[place] = failure
                    case "reply", _ if request[0] == "ask":
                        pass
                    case "end", _:
                        break
                    case _:
                        raise Stopped(INTERFERED)
        except Stopped as cause:
            failure = self._stop(cause)
            if place:
                self.skipped[place] = failure
            elif request[0] != "run_to":
                del self.history[self.done]
            return
        self.done += 1
        if request == ["run_to", END]:
            check_size(process.folder, self.limits)

    def _start(self) -> Watched:
        folder = Path(tempfile.mkdtemp(dir=self.scratch))
        self.resources.callback(remove, folder)
        fill(folder, self.key, self.work.beside)
        process = Watched(self.launch(), folder, self.limits, self.spent)
        self.resources.callback(process.close)
        process.send({**self.job, "folder": str(folder), "skip": list(self.skipped)})
        word, problem = process.receive(None, self.limits.submission_seconds)
        if word != "ready":  # no code of the student's has run yet
            raise RuntimeError(f"in setting up: {problem}")
        self.process, self.done, self.failures = process, 0, dict(self.skipped)
        return process
