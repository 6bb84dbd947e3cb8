"""Runs one function over a stream of items, on several threads."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from typing import TypeVar

Item = TypeVar("Item")
Made = TypeVar("Made")

MOST_AHEAD = 1000  # results that may pile up behind a slow one
WAKE_EVERY = 0.5  # seconds; on Windows, Ctrl-C cannot end a wait


def in_order(
    work: Callable[[Item], Made], items: Iterable[Item], pool: Executor, at_once: int
) -> Iterator[Made]:
    """As `pool.map`, but it takes an item only when there is room, and keeps nothing it gave."""
    started: deque[Future[Made]] = deque()
    running: set[Future[Made]] = set()

    def until(enough: Callable[[], bool]) -> Iterator[Made]:
        nonlocal running
        while not enough():
            running = wait(running, WAKE_EVERY, FIRST_COMPLETED).not_done
            while started and started[0].done():
                yield started.popleft().result()

    for item in items:
        started.append(pool.submit(work, item))
        running.add(started[-1])
        yield from until(lambda: len(running) < at_once and len(started) < MOST_AHEAD)
    yield from until(lambda: not started)
