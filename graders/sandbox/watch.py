"""Holds a student's process to its limits from outside, where its code cannot interfere."""

import json
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import psutil

from ..errors import Held
from ..settings import Limits
from .folder import check_size
from .launch import Child
from .wire import Stopped, decode

LOOK_EVERY = 0.1  # seconds


@dataclass
class Spent:
    """What one submission has used, over all its processes."""

    cpu: float = 0
    received: int = 0
    since: float = field(default_factory=time.monotonic)


class Watched:
    """Ending the process is also what frees a thread that is waiting to read or write."""

    def __init__(self, child: Child, folder: Path, limits: Limits, spent: Spent) -> None:
        self.child, self.folder, self.limits, self.spent = child, folder, limits, spent
        self.step: tuple[object, float] = (None, limits.submission_seconds)
        self.verdict: Exception | None = None
        self.closed = threading.Event()
        self.watcher = threading.Thread(target=self._watch, daemon=True)
        self.watcher.start()

    def send(self, message: Any) -> None:
        with suppress(OSError):  # if it has ended, `receive` will say so
            self.child.requests.write(json.dumps(message).encode() + b"\n")
            self.child.requests.flush()

    def receive(self, step: object, seconds: float) -> tuple[str, Any]:
        """The next message. `step` may use `seconds` of CPU time, over all its messages."""
        self.step = (step, seconds)
        longest = int(self.limits.value_mb * 1e6)
        line = self.child.replies.readline(longest)
        self.spent.received += len(line)
        if self.verdict:
            raise self.verdict
        if self.spent.received > 4 * longest:
            raise Held(f"its answers come to more than {4 * self.limits.value_mb:g} MB")
        if len(line) == longest:
            raise Stopped(f"it gave a value of more than {self.limits.value_mb:g} MB")
        if not line.endswith(b"\n"):
            raise Stopped("it crashed or ended Python")
        return decode(line)

    def close(self) -> None:
        self.closed.set()
        self.watcher.join()
        self.child.close()

    def _watch(self) -> None:
        limits, before = self.limits, self.spent.cpu
        step, step_began = None, 0.0
        try:
            while not self.closed.wait(LOOK_EVERY):
                process = psutil.Process(self.child.pid)
                cpu = sum(process.cpu_times()[:2])
                self.spent.cpu = before + cpu
                if step != self.step:
                    step, step_began = self.step, cpu
                if self.spent.cpu > limits.submission_seconds:
                    raise Held(f"it used more than {limits.submission_seconds:g} s of CPU time")
                if time.monotonic() - self.spent.since > limits.wall_seconds:
                    where = f" (in cell {step[0]})" if isinstance(step[0], int) else ""
                    raise Held(f"it was still running after {limits.wall_seconds:g} s{where}")
                if cpu - step_began > step[1]:
                    raise Stopped(f"it used more than {step[1]:g} s of CPU time")
                if process.memory_info().rss > limits.memory_mb * 2**20:
                    raise Stopped(out_of_memory(limits))
                if process.num_threads() > limits.threads:
                    raise Stopped(f"it started more than {limits.threads:g} threads")
                if _written(process) > limits.disk_mb * 1e6:  # deleted files may still take room
                    raise Held(f"it wrote more than {limits.disk_mb:g} MB")
                check_size(self.folder, limits)
        except psutil.Error:
            pass  # it has ended
        except (Held, Stopped) as verdict:
            self.verdict = verdict
        self.child.kill()


def _written(process: psutil.Process) -> int:
    try:
        counts = process.io_counters()
        return int(max(counts.write_bytes, counts.write_chars))
    except (AttributeError, psutil.AccessDenied):  # not Linux, or another user's process
        return 0


def out_of_memory(limits: Limits) -> str:
    return f"it needed more than {limits.memory_mb:g} MB of memory"
