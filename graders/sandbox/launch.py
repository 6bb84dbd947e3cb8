"""Starts students' processes, with nothing of the grader's memory or environment in them."""

import json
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

from .libraries import HIDDEN

ENVIRONMENT = {
    **dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1"),
    "JOBLIB_MULTIPROCESSING": "0",  # so that `n_jobs` in scikit-learn starts no process
    "MALLOC_ARENA_MAX": "1",  # or each thread reserves 64 MB of addresses
    "MPLBACKEND": "agg",
    "PYTHONBREAKPOINT": "0",
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
}
# The libraries may need these.
INHERITED = ("LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "SYSTEMROOT", "WINDIR")
# Options for a process that Ctrl-C must not reach: the grader gets it, and then ends the process.
APART: dict[str, Any] = {
    "start_new_session": True,
    "creationflags": getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
}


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
    """A new interpreter each time, where there is no fork server."""

    def __init__(self, scratch: Path, hidden: Sequence[Path] = ()) -> None:
        self.scratch, self.hidden = scratch, hidden

    def preload(self, code: str) -> None:
        pass

    def start(self) -> Child:
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        popen = _python(["student"], self.scratch, self.hidden, **pipes)
        assert popen.stdin and popen.stdout
        return Child(popen.pid, popen.stdin, popen.stdout, popen)

    def close(self) -> None:
        pass


class Forked:
    """A fork of a server that has the libraries loaded."""

    def __init__(self, scratch: Path, hidden: Sequence[Path], protections: Sequence[str]) -> None:
        self.lock = threading.Lock()
        self.preloaded: set[str] = set()
        self.control, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            self.server = _python(["fork_server", *protections], scratch, hidden, stdin=theirs)

    def preload(self, code: str) -> None:
        """Have the server run code that loads libraries, so that no later child has to."""
        with self.lock:
            if code and code not in self.preloaded:
                self.preloaded.add(code)
                self.control.send(code.encode())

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


def _python(
    arguments: Sequence[str], scratch: Path, hidden: Sequence[Path], **streams: Any
) -> subprocess.Popen[bytes]:
    python, cache = sys.executable, Path.home() / ".cache"
    environment = {
        **ENVIRONMENT,
        **{name: os.environ[name] for name in INHERITED if name in os.environ},
        **dict.fromkeys(["HOME", "USERPROFILE"], str(scratch)),
        "PYTHONUSERBASE": site.getuserbase(),
        HIDDEN: json.dumps([str(path.resolve()) for path in hidden]),
    }
    # Matplotlib takes seconds to list the fonts, so its list is kept between runs.
    if sys.platform == "linux":
        environment["XDG_CACHE_HOME"] = str(cache)
    else:
        environment["MPLCONFIGDIR"] = str(cache / "stat418-matplotlib")
    if sys.platform == "win32":
        # A virtual environment's python.exe only starts the real one, which is the one to watch.
        # This is how `multiprocessing` goes round it. Conda's libraries need the PATH.
        environment |= {"__PYVENV_LAUNCHER__": python, "PATH": os.environ.get("PATH", "")}
        python = vars(sys)["_base_executable"]
    return subprocess.Popen(
        [python, Path(__file__).with_name("boot.py"), *arguments],
        cwd=scratch,
        env=environment,
        **APART,
        **streams,
    )
