"""Holds a student's process to its limits from outside, where its code cannot interfere."""

import json
import sys
import threading
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psutil

from ..errors import Held
from ..settings import Limits
from .folder import check_size, wrote_too_much
from .launch import Child
from .wire import Stopped, decode

# Seconds between looks. They come sooner near the memory limit, which a program can pass at speed.
LONGEST_PAUSE, SHORTEST_PAUSE = 0.1, 0.005
FASTEST_GROWTH = 4e9  # bytes a second


@dataclass
class Spent:
    """What one submission has used, over all its processes."""

    cpu: float = 0
    idle: float = 0  # seconds for which it kept us waiting without using or wanting a core
    received: int = 0


class Watched:
    """Ending the process is also what frees a thread that is waiting to read or write."""

    def __init__(self, child: Child, folder: Path, limits: Limits, spent: Spent) -> None:
        self.child, self.folder, self.limits, self.spent = child, folder, limits, spent
        self.step: tuple[object, float] = (None, limits.submission_seconds)
        self.awaited = False  # whether we are waiting for it to read or write
        self.verdict: Exception | None = None
        self.closed = threading.Event()
        self.watcher = threading.Thread(target=self._watch, daemon=True)
        self.watcher.start()

    def send(self, message: Any) -> None:
        self.awaited = True
        with suppress(OSError):  # if it has ended, `receive` will say so
            self.child.requests.write(json.dumps(message).encode() + b"\n")
            self.child.requests.flush()
        self.awaited = False

    def receive(self, step: object, seconds: float) -> tuple[str, Any]:
        """The next message. `step` may use `seconds` of CPU time, over all its messages."""
        self.step, self.awaited = (step, seconds), True
        longest = int(self.limits.value_mb * 1e6)
        line = self.child.replies.readline(longest)
        self.awaited = False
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
        limits, spent = self.limits, self.spent
        step, step_began, cpu, pause = None, 0.0, 0.0, LONGEST_PAUSE
        threads: dict[int, float] = {}
        try:
            while not self.closed.wait(pause):
                process = psutil.Process(self.child.pid)
                used = max(_cpu_seconds(process, threads) - cpu, 0)
                cpu, spent.cpu = cpu + used, spent.cpu + used
                if self.awaited and not used and not _wants_a_core(process):
                    spent.idle += pause
                if step != self.step:
                    step, step_began = self.step, cpu
                if spent.cpu > limits.submission_seconds:
                    raise Held(f"it used more than {limits.submission_seconds:g} s of CPU time")
                if spent.idle > limits.wall_seconds:
                    where = f" (in cell {step[0]})" if isinstance(step[0], int) else ""
                    raise Held(f"it slept or waited for more than {limits.wall_seconds:g} s{where}")
                if cpu - step_began > step[1]:
                    raise Stopped(f"it used more than {step[1]:g} s of CPU time")
                room = limits.memory_mb * 2**20 - process.memory_info().rss
                if room < 0:
                    raise Stopped(out_of_memory(limits))
                if process.num_threads() > limits.threads:
                    raise Stopped(f"it started more than {limits.threads:g} threads")
                if _written(process) > limits.disk_mb * 1e6:  # deleted files may still take room
                    raise wrote_too_much(limits)
                check_size(self.folder, limits)
                pause = min(max(room / FASTEST_GROWTH, SHORTEST_PAUSE), LONGEST_PAUSE)
        except psutil.Error:
            pass  # it has ended
        except Exception as verdict:  # a limit, or a fault of ours, which `receive` raises too
            self.verdict = verdict
        self.child.kill()


def _cpu_seconds(process: psutil.Process, threads: dict[int, float]) -> float:
    """`threads` remembers the times of those that have ended."""
    if sys.platform == "win32":  # Wine has the right time only for each thread, and Windows has too
        threads |= {
            thread.id: thread.user_time + thread.system_time for thread in process.threads()
        }
        return sum(threads.values())
    return float(sum(process.cpu_times()[:2]))


def _wants_a_core(process: psutil.Process) -> bool:
    """Whether it is only queueing behind other work. Other systems call every process running."""
    if sys.platform == "linux":
        for thread in process.threads():
            with suppress(psutil.NoSuchProcess):
                if psutil.Process(thread.id).status() == psutil.STATUS_RUNNING:
                    return True
    return False


def _written(process: psutil.Process) -> int:
    # Only Linux counts this, and neither under gVisor nor for another user's process.
    with suppress(AttributeError, ValueError, psutil.AccessDenied):
        counts = process.io_counters()
        return int(max(counts.write_bytes, counts.write_chars))
    return 0


def out_of_memory(limits: Limits) -> str:
    return f"it needed more than {limits.memory_mb:g} MB of memory"
