"""Starts students' processes, with nothing of the grader's memory or environment in them."""

import os
import signal
import site
import socket
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

from ..settings import ROOT

ENVIRONMENT = {
    **dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1"),
    "MALLOC_ARENA_MAX": "1",  # or each thread reserves much of the memory limit
    "MPLBACKEND": "agg",
    "PYTHONBREAKPOINT": "0",
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
}
INHERITED = ("LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "SYSTEMROOT")  # the libraries may need them


@dataclass(frozen=True)
class Child:
    pid: int
    requests: IO[bytes]
    replies: IO[bytes]
    popen: subprocess.Popen[bytes] | None = None

    def kill(self) -> None:
        with suppress(OSError):
            if sys.platform == "win32":
                os.kill(self.pid, signal.SIGTERM)
            else:
                os.killpg(self.pid, signal.SIGKILL)

    def close(self) -> None:
        self.kill()
        with suppress(OSError):
            self.requests.close()
        self.replies.close()
        if self.popen:
            self.popen.wait()


class Fresh:
    """A new interpreter each time: best for one submission, and all there is outside Linux."""

    def __init__(self, scratch: Path) -> None:
        self.scratch = scratch

    def start(self) -> Child:
        popen = _python("student", self.scratch, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        assert popen.stdin and popen.stdout
        return Child(popen.pid, popen.stdin, popen.stdout, popen)

    def close(self) -> None:
        pass


class Forked:
    """A fork of a server that has the libraries loaded."""

    def __init__(self, scratch: Path, means: Sequence[str]) -> None:
        self.lock = threading.Lock()
        self.control, theirs = socket.socketpair()
        with theirs:
            self.server = _python("fork_server", scratch, *means, stdin=theirs)

    def start(self) -> Child:
        (its_input, requests), (replies, its_output) = os.pipe(), os.pipe()
        with self.lock:
            socket.send_fds(self.control, [b"."], [its_input, its_output])
            pid = int.from_bytes(self.control.recv(4), "big")
        os.close(its_input)
        os.close(its_output)
        if not pid:
            raise ConnectionError("the process that starts submissions has ended")
        return Child(pid, os.fdopen(requests, "wb"), os.fdopen(replies, "rb"))

    def close(self) -> None:
        self.control.close()
        self.server.wait()


def _python(module: str, scratch: Path, *arguments: str, **streams: Any) -> subprocess.Popen[bytes]:
    code = f"import sys; sys.path[:] = [*sys.path[1:], {str(ROOT)!r}]; "
    code += f"from graders.sandbox.{module} import serve; serve()"
    environment = {
        **ENVIRONMENT,
        **{name: os.environ[name] for name in INHERITED if name in os.environ},
        **dict.fromkeys(["HOME", "USERPROFILE"], str(scratch)),
        "PYTHONUSERBASE": site.getuserbase(),
        "XDG_CACHE_HOME": str(Path.home() / ".cache"),  # for Matplotlib's list of fonts
    }
    command = [sys.executable, "-c", code, *arguments]
    return subprocess.Popen(
        command, cwd=scratch, env=environment, start_new_session=True, **streams
    )
