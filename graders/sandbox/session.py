"""Runs one submission and collects its replies, whatever becomes of its process.

A statement or call that crashes the process, or has to be stopped, is left out, and the notebook
is run again in a new one. That one remedy covers loops, exits, segfaults and runaway memory.
"""

import tempfile
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import asdict
from itertools import chain, repeat
from pathlib import Path
from typing import Any

from ..checks.model.key import Key
from ..checks.model.question import Case, by_case, calls_of
from ..checks.reply import NOT_RUN, Failure, Reply
from ..checks.source.program import Program
from ..errors import Held
from ..intake.work import Work
from ..notebook.cells import Place
from ..notebook.supplied import needed, normal
from ..settings import Limits
from .folder import check_size, fill, remove
from .launch import Child
from .watch import Spent, Watched, out_of_memory
from .wire import INTERFERED, Stopped

MAX_RESTARTS = 40
MAX_FAILURES = 500
LONGEST_MODULE = 100_000  # bytes that are read, to learn which answers it uses
STUCK_AGAIN = "it was stuck in a function that had already run out of time"


class Session:
    def __init__(
        self,
        key: Key,
        work: Work,
        limits: Limits,
        means: Sequence[str],
        launch: Callable[[], Child],
        scratch: Path,
    ) -> None:
        self.key, self.work, self.limits, self.means = key, work, limits, means
        self.launch, self.scratch = launch, scratch
        self.cells = dict(needed(work.cells, key))
        own = {n: source for n, source in self.cells.items() if normal(source) not in key.supplied}
        modules = {
            file.path.stem: file.content[:LONGEST_MODULE].decode(errors="replace")
            for file in work.beside
            if file.path.suffix == ".py" and len(file.path.parts) == 1
        }
        self.as_written = Program(own, [question.id for question in key.questions], modules)
        self.program = self.as_written  # and, once it has run, knowing which definitions count
        self.job = {
            "cells": list(self.cells.items()),
            "own": list(own),
            "modules": modules,
            "wanted": {question.id: not question.is_value for question in key.questions},
            "setup": key.setup,
            "limits": asdict(limits),
            "means": means,
        }
        self.failures: dict[Place, Failure] = {}
        self.skipped: dict[Place, Failure] = {}
        self.stopped: set[str] = set()  # questions, each of which costs one time-out at most
        self.endless: set[str] = set()  # functions that a stopped step was stuck in
        self.lingering: str | None = None  # the function that the present step has long been in
        self.views: dict[str, int] = {}  # how many each answer has: see `cells.Answer`
        self.spent = Spent()
        self.process: Watched | None = None
        self.resources = ExitStack()

    def ask(
        self, cases: Mapping[str, Sequence[Case]], views: Mapping[str, int]
    ) -> dict[str, list[Reply]]:
        """The replies to each question's cases, in its given view or else its first."""
        replies: dict[str, list[Reply]] = {id: [] for id in cases}
        calls = {id: calls_of(cases[id]) for id in cases}

        def asking(id: str) -> list[Any]:
            watch = cases[id][0].public and cases[id][0].call != id
            return [id, views.get(id, 0), calls[id], watch]

        while pending := [
            id for id in cases if cases[id] and not replies[id] and id not in self.stopped
        ]:
            process = self.process or self._run_notebook()
            process.send(["ask", list(map(asking, pending))])
            try:
                for id in pending:
                    for call in calls[id]:
                        replies[id].append(self._receive(process, call, "reply"))
                self._receive(process, None, "end")
            except Stopped as cause:
                stop = Reply(failure=self._stop(cause))
                replies[id] = [*replies[id][: len(calls[id]) - 1], stop]
                self.stopped.add(id)
        return {id: by_case(cases[id], chain(got, repeat(NOT_RUN))) for id, got in replies.items()}

    def request(self, request: list[Any], word: str, most: int, step: object = None) -> list[Any]:
        """What up to `most` messages of that word carry. It raises Stopped if the process was.

        Each message has the time of one call, unless several requests share it as one `step`.
        """
        process = self.process or self._run_notebook()
        process.send(request)
        found: list[Any] = []
        try:
            while (got := self._receive(process, step or object(), word, "end")) is not None:
                found.append(got)
                if len(found) > most:
                    raise Stopped(INTERFERED)
        except Stopped as cause:
            self._stop(cause)
            raise
        return found

    def beside(self, cells: Sequence[str]) -> "Session":
        """Another session, for cells that are not the student's."""
        work = Work(dict(enumerate(cells, start=1)), [], [])
        return Session(self.key, work, self.limits, self.means, self.launch, self.scratch)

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

    def _run_notebook(self) -> Watched:
        for _ in range(MAX_RESTARTS - len(self.skipped)):
            process, place = self._start(), (0, 0)
            self.failures = dict(self.skipped)
            try:
                while True:
                    match self._next(process, place[0], self.limits.cell_seconds):
                        case "at", (cell, statement) if cell in self.cells:
                            place = (cell, statement)
                        case "failed", Failure(error="MemoryError"):
                            raise Stopped(out_of_memory(self.limits))
                        case "failed", failure if place[0]:
                            if len(self.failures) < MAX_FAILURES:
                                self.failures[place] = failure
                        case "done", (views, lines):
                            check_size(process.folder, self.limits)
                            self.process, self.views = process, views
                            self.program = self.as_written.as_run(lines)
                            return process
                        case _:
                            raise Stopped(INTERFERED)
            except Stopped as cause:
                self.skipped[place] = self._stop(cause)
        raise Held(f"it crashed or had to be stopped {MAX_RESTARTS} times")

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
        return process
