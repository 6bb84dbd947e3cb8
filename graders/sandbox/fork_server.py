"""Imports libraries once, then forks a student's process for each request.

It is a new interpreter that never reads a key or a submission, so its children inherit neither.
A request is two pipes for a new child to talk on, or else code to run for all later children.
"""

import os
import signal
import socket
import sys
from contextlib import suppress
from pathlib import Path

from . import confine, student
from .folder import remove

LONGEST_REQUEST = 65536


def serve() -> None:
    scratch, control = Path.cwd(), socket.socket(fileno=os.dup(0))
    confine.prepare(sys.argv[1:])
    children: set[int] = set()
    with suppress(ConnectionError):
        while (request := socket.recv_fds(control, LONGEST_REQUEST, 2))[0]:
            if not (pipes := request[1]):
                _preload(request[0])
                continue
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


def _preload(code: bytes) -> None:
    # If it fails here, it fails again in the child, which says so.
    with student.uncollected(), suppress(Exception):
        exec(code, {"__package__": __package__})


def _become_student(pipes: list[int]) -> None:
    try:
        for stream, pipe in enumerate(pipes):
            os.dup2(pipe, stream)
            os.close(pipe)
        student.serve()
    finally:
        os._exit(0)
