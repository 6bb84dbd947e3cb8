"""Runs one submission and collects its replies, whatever becomes of its process.

A statement or call that crashes the process, or has to be stopped, is left out, and the notebook
is run again in a new one. That one remedy covers loops, exits, segfaults and runaway memory.
"""

import tempfile
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path

from ..checks.key import Key
from ..checks.question import NOT_RUN, Case, Reply
from ..errors import Held
from ..intake.work import Work
from ..notebook.cells import Place
from ..notebook.supplied import needed
from ..settings import Limits
from .folder import check_size, fill, remove
from .launch import Child
from .watch import Spent, Watched, out_of_memory
from .wire import INTERFERED, Stopped

MAX_RESTARTS = 40
MAX_FAILURES = 500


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
        self.key, self.work, self.limits = key, work, limits
        self.launch, self.scratch = launch, scratch
        self.cells = dict(needed(work.cells, key.supplied))
        self.job = {
            "cells": list(self.cells.items()),
            "wanted": {question.id: not question.is_value for question in key.questions},
            "setup": key.setup,
            "limits": asdict(limits),
            "means": means,
        }
        self.failures: dict[Place, Reply] = {}
        self.skipped: dict[Place, Reply] = {}
        self.stopped: set[str] = set()  # questions, each of which costs one time-out at most
        self.views: dict[str, float] = {}  # how many each answer has: see `cells.Answer`
        self.spent = Spent()
        self.process: Watched | None = None
        self.resources = ExitStack()

    def ask(
        self, cases: Mapping[str, Sequence[Case]], views: Mapping[str, int]
    ) -> dict[str, list[Reply]]:
        """The replies to each question's cases, in its given view or else its first."""
        replies: dict[str, list[Reply]] = {id: [] for id in cases}
        while pending := [
            id for id in cases if cases[id] and not replies[id] and id not in self.stopped
        ]:
            process = self.process or self._run_notebook()
            process.send(
                [[id, views.get(id, 0), [case.call for case in cases[id]]] for id in pending]
            )
            try:
                for id in pending:
                    for case in cases[id]:
                        replies[id].append(self._reply(process, case))
            except Stopped as cause:
                replies[id].append(Reply(error="stopped", detail=str(cause)))
                self.stopped.add(id)
                self.close()
        return {id: got + [NOT_RUN] * (len(cases[id]) - len(got)) for id, got in replies.items()}

    def close(self) -> None:
        self.process = None
        self.resources.close()

    def _reply(self, process: Watched, case: Case) -> Reply:
        word, reply = process.receive(case.call, self.limits.call_seconds)
        if word != "reply":
            raise Stopped(INTERFERED)
        if reply.error == "MemoryError":  # what it took may never be given back
            raise Stopped(out_of_memory(self.limits))
        assert isinstance(reply, Reply)
        return reply

    def _run_notebook(self) -> Watched:
        for _ in range(MAX_RESTARTS - len(self.skipped)):
            process, place = self._start(), (0, 0)
            self.failures = dict(self.skipped)
            try:
                while (message := process.receive(place[0], self.limits.cell_seconds))[0] != "done":
                    match message:
                        case "at", (cell, statement) if cell in self.cells:
                            place = (cell, statement)
                        case "failed", Reply(error="MemoryError"):
                            raise Stopped(out_of_memory(self.limits))
                        case "failed", reply if place[0]:
                            if len(self.failures) < MAX_FAILURES:
                                self.failures[place] = reply
                        case _:
                            raise Stopped(INTERFERED)
                check_size(process.folder, self.limits)
                self.process, self.views = process, message[1]
                return process
            except Stopped as cause:
                self.skipped[place] = Reply(error="stopped", detail=str(cause))
                self.close()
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
            raise RuntimeError(f"{problem.error} in setting up: {problem.detail}")
        return process
