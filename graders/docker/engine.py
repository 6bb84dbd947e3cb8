"""The engine's counterpart on the TA's machine, which feeds a container and reads its results.

Nothing is mounted. Our code, the key and the submissions go in on standard input as pickles,
which inside.py reads in the same order. Only lines of JSON come back.
"""

import json
import pickle
import subprocess
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from functools import cached_property
from itertools import chain
from pathlib import Path
from subprocess import PIPE
from typing import Any
from uuid import uuid4

import msgspec

from graders.checks.model.key import Key, dump_key
from graders.errors import UserError
from graders.intake.files import Upload
from graders.marking.engine import files_or_held
from graders.marking.parallel import WAKE_EVERY
from graders.marking.result import Result
from graders.otter.package import ENGINE, source_files
from graders.sandbox.launch import APART
from graders.settings import Settings

from .image import docker, image_with

ISOLATION = (
    *("--network=none", "--ipc=none", "--log-driver=none", "--security-opt=no-new-privileges"),
    *("--read-only", "--tmpfs=/tmp", "--user=0", "--env=HOME=/tmp"),
    "--tmpfs=/var/tmp:ro",  # Podman would otherwise make it writable, and shared by the class
    "--cap-drop=ALL",
    *(f"--cap-add={c}" for c in ("SETUID", "SETGID", "CHOWN", "KILL", "DAC_OVERRIDE", "FOWNER")),
)
PYTHON = "/opt/python/bin/python"
RUN_FIRST_PICKLE = "import pickle, sys; exec(pickle.load(sys.stdin.buffer))"


class DockerEngine:
    """Start it early: the container starts while the caller prepares the key."""

    def __init__(self, settings: Settings) -> None:
        image = image_with(settings.libraries, settings.python)
        self.limits, self.name = settings.limits, f"stat418-{uuid4().hex[:12]}"
        script = Path(__file__).with_name("inside.py").read_text(encoding="utf-8")
        opening = [script, source_files(ENGINE), self.limits]
        command = ["docker", "run", "--rm", "-i", f"--name={self.name}", *ISOLATION]
        command += [f"--entrypoint={PYTHON}", image, "-I", "-Xutf8", "-c", RUN_FIRST_PICKLE]
        self.client = subprocess.Popen(command, stdin=PIPE, stdout=PIPE, stderr=PIPE, **APART)
        assert self.client.stdin and self.client.stdout and self.client.stderr
        self.input, self.output = self.client.stdin, self.client.stdout
        self.threads = ThreadPoolExecutor(3)  # one for each pipe
        self.errors = self.threads.submit(self.client.stderr.read)
        self.sending = self.threads.submit(self._send, opening)

    def __enter__(self) -> "DockerEngine":
        return self

    def __exit__(self, *exception: object) -> None:
        docker("rm", "--force", self.name)
        with suppress(OSError):
            self.input.close()  # which ends a container that was only about to be made
        with self.client:
            self.threads.shutdown()

    @cached_property
    def confinement(self) -> str:
        """The container's first line."""
        return f"{self._receive()}, in Docker"

    def grade_all(
        self, key: Key, submissions: Iterable[Sequence[Upload]], jobs: int
    ) -> Iterator[Result]:
        _ = self.confinement  # comes before any result
        files = (files_or_held(uploads, self.limits) for uploads in submissions)
        messages = chain([(dump_key(key), jobs)], files, [None])
        self.sending = self.threads.submit(self._send, messages)
        while (result := self._receive()) is not None:
            yield msgspec.convert(result, Result)

    def _send(self, messages: Iterable[object]) -> None:
        for message in messages:
            try:
                self.input.write(pickle.dumps(message, protocol=4))
                self.input.flush()
            except OSError:
                return  # it has ended, and `_receive` will say why

    def _receive(self) -> Any:
        line = self.threads.submit(self.output.readline)
        while not wait([line], WAKE_EVERY).done:
            if self.sending.done():
                self.sending.result()  # raises whatever cut the sending short
        if line.result().endswith(b"\n"):
            return json.loads(line.result())
        said = self.errors.result().decode(errors="replace").strip()
        raise UserError(
            "The Docker container ended early. Check that Docker is running and has memory to "
            f"spare, or lower -j, and grade again.\n{said}".strip()
        )
