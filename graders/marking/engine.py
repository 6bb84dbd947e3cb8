"""The engine that every door leads to: submissions in, results out."""

import os
import sys
import tempfile
import traceback
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from functools import partial
from pathlib import Path
from weakref import WeakSet

from graders.checks.key import Key
from graders.checks.plain import shorten
from graders.errors import Held, UserError
from graders.intake.files import Upload, read_files
from graders.intake.work import find_work
from graders.marking.judge import judge
from graders.marking.result import Result
from graders.sandbox import confine
from graders.sandbox.folder import remove
from graders.sandbox.launch import Child, Forked, Fresh
from graders.sandbox.session import Session
from graders.settings import Limits


class Engine:
    """Start it early: its libraries load while the caller prepares the key."""

    def __init__(
        self,
        limits: Limits,
        confined: bool = True,
        *,
        single: bool = False,
        container: bool = False,
    ) -> None:
        """`single` spares one submission the server's start; a `container` is itself a sandbox."""
        if confined and not container and not confine.can_confine():
            raise UserError(
                "This machine cannot confine student code, which takes Linux 5.13 with Landlock "
                "and libseccomp. Use `otter grade`, which runs it in Docker, or, if you trust "
                "every submission, `stat418 grade --unconfined`."
            )
        self.limits = limits
        self.means = list(confine.available()) if confined else []
        self.scratch = Path(tempfile.mkdtemp(prefix="stat418-")).resolve()
        if container and confine.LANDLOCK not in self.means and os.geteuid() == 0:
            self.means.append(confine.OTHER_USER)
            self.scratch.chmod(0o711)
        self.confinement = " and ".join(self.means) or "none"
        forks = sys.platform == "linux" and not single
        self.launcher = Forked(self.scratch, self.means) if forks else Fresh(self.scratch)
        self.children: WeakSet[Child] = WeakSet()
        self.interrupted = False

    def __enter__(self) -> "Engine":
        return self

    def __exit__(self, *exception: object) -> None:
        self._interrupt()
        self.launcher.close()
        remove(self.scratch)

    def grade(self, key: Key, uploads: Sequence[Upload]) -> Result:
        try:
            work = find_work(read_files(uploads, self.limits), key, self.limits)
            session = Session(key, work, self.limits, self.means, self._launch, self.scratch)
            with closing(session):
                return judge(key, session)
        except Held as cause:
            return Result(held=_one_line(str(cause)))
        except Exception as error:
            fault = f"{type(error).__name__}: {error}"
            said = _one_line(f"the grader's fault, not the student's ({fault})")
            return Result(held=said, traceback=traceback.format_exc())

    def grade_all(
        self, key: Key, submissions: Iterable[Sequence[Upload]], jobs: int
    ) -> Iterator[Result]:
        """In order. Threads suffice: each spends its time waiting for a student's process."""
        with ThreadPoolExecutor(jobs) as pool:
            try:
                yield from pool.map(partial(self.grade, key), submissions)
            except KeyboardInterrupt:
                self._interrupt()
                raise

    def _launch(self) -> Child:
        if self.interrupted:
            raise Held("grading was interrupted")
        child = self.launcher.start()
        self.children.add(child)
        if self.interrupted:
            child.kill()
        return child

    def _interrupt(self) -> None:
        self.interrupted = True
        for child in list(self.children):
            if not child.replies.closed:
                child.kill()


def _one_line(text: str) -> str:
    return " ".join(shorten(text).split())
