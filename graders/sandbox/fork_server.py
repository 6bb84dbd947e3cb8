"""Imports the libraries once, then forks a student's process for each request.

It is a new interpreter that never reads a key or a submission, so its children inherit neither.
"""

import importlib
import io
import os
import signal
import socket
import sys
from contextlib import suppress
from pathlib import Path

from ..notebook.cells import shell
from . import confine, student
from .folder import remove

LIBRARIES = ("numpy", "pandas", "scipy.stats", "matplotlib.pyplot")


def serve() -> None:
    scratch, control = Path.cwd(), socket.socket(fileno=os.dup(0))
    confine.prepare(sys.argv[1:])
    with student.uncollected():
        _warm_up()
    children: set[int] = set()
    with suppress(ConnectionError):
        while pipes := socket.recv_fds(control, 1, 2)[1]:
            if (child := os.fork()) == 0:
                control.close()
                _become_student(pipes)
            os.setpgid(child, child)
            children = {pid for pid in children if not os.waitpid(pid, os.WNOHANG)[0]} | {child}
            for pipe in pipes:
                os.close(pipe)
            control.sendall(child.to_bytes(4, "big"))
    # The grader has gone, perhaps killed: leave nothing behind.
    for child in children:
        os.killpg(child, signal.SIGKILL)
        os.waitpid(child, 0)
    remove(scratch)
    os._exit(0)


def _warm_up() -> None:
    for name in LIBRARIES:
        importlib.import_module(name)
    sys.modules["pandas"].read_csv(io.StringIO("a,b\nx,1"))  # its first use imports more
    shell()


def _become_student(pipes: list[int]) -> None:
    try:
        for stream, pipe in enumerate(pipes):
            os.dup2(pipe, stream)
            os.close(pipe)
        student.serve()
    finally:
        os._exit(0)
