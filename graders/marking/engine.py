"""The engine behind every way of grading: submissions in, results out."""

import traceback
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Protocol

from graders.checks.model.key import Key
from graders.checks.text import shorten
from graders.errors import Held
from graders.intake.files import File, Upload, read_files
from graders.intake.work import Work, find_work
from graders.marking.handouts import graded_as_asked
from graders.marking.judge import judge
from graders.marking.parallel import Item, in_order
from graders.marking.result import Result
from graders.sandbox.sandbox import Sandbox, required_protections
from graders.sandbox.session import Session
from graders.settings import CHAPTER, Limits


class AnyEngine(Protocol):
    """What grading a class needs, which an engine in Docker offers too."""

    @property
    def confinement(self) -> str: ...

    def grade_all(
        self, key: Key, submissions: Iterable[Sequence[Upload]], jobs: int
    ) -> Iterator[Result]: ...


class Engine:
    """Start it early: its libraries load while the caller prepares the key."""

    def __init__(
        self,
        limits: Limits,
        confined: bool = True,
        *,
        hide: Sequence[Path] = (),
        single: bool = False,
        container: bool = False,
    ) -> None:
        """`hide` has the course's folder, and `single` says that there is only one submission."""
        protections = required_protections(container) if confined else []
        self.limits, self.single = limits, single
        self.confinement = " and ".join(protections) or "none"
        self.sandbox = Sandbox(protections, [CHAPTER, *hide], single)

    def __enter__(self) -> "Engine":
        return self

    def __exit__(self, *exception: object) -> None:
        self.sandbox.close()

    def grade(self, key: Key, uploads: Sequence[Upload]) -> Result:
        return self.grade_files(key, files_or_held(uploads, self.limits))

    def grade_files(self, key: Key, files: list[File] | Result) -> Result:
        """Takes what `files_or_held` gave, which may have run on another machine."""
        if isinstance(files, Result):
            return files
        try:
            self.sandbox.expect(key.setup)
            work = find_work(files, key, self.limits)
            return graded_as_asked(key, work, partial(self._judge, work))
        except Exception as error:
            return _held(error)

    def _judge(self, work: Work, key: Key) -> Result:
        box = self.sandbox
        session = Session(key, work, self.limits, box.protections, box.launch, box.scratch)
        if not self.single:
            box.prepare(key, "\n".join(session.cells.values()))
        with closing(session):
            return judge(key, session, is_watched=self.single)

    def grade_all(
        self, key: Key, submissions: Iterable[Sequence[Upload]], jobs: int
    ) -> Iterator[Result]:
        return self.map(partial(self.grade, key), submissions, jobs)

    def map(
        self, grade: Callable[[Item], Result], submissions: Iterable[Item], jobs: int
    ) -> Iterator[Result]:
        """In order. Threads suffice: each spends its time waiting for a student's process."""
        pool = ThreadPoolExecutor(jobs)
        try:
            yield from in_order(grade, submissions, pool, 2 * jobs)
        except (Exception, KeyboardInterrupt):
            self.sandbox.interrupt()
            raise
        finally:
            pool.shutdown(cancel_futures=True)


def files_or_held(uploads: Sequence[Upload], limits: Limits) -> list[File] | Result:
    """A submission's files, or its result if they cannot be read."""
    try:
        return read_files(uploads, limits)
    except Exception as error:
        return _held(error)


def _held(error: Exception) -> Result:
    if isinstance(error, Held):
        return Result(held=_one_line(str(error)))
    cause = f"{type(error).__name__}: {error}"
    said = f"this is the grader's fault, not the student's. Please report it ({cause})"
    return Result(held=_one_line(said), traceback="".join(traceback.format_exception(error)))


def _one_line(text: str) -> str:
    return " ".join(shorten(text).split())
