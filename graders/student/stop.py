"""Ends a cell with one line in place of a traceback. Run All stops there too."""

from collections.abc import Iterator
from contextlib import contextmanager


class Stop(Exception):
    """The message says what to do."""

    def _render_traceback_(self) -> list[str]:
        """IPython shows these lines instead of the traceback."""
        return [str(self)]


@contextmanager
def interruptible(said: str) -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        raise Stop(said) from None


@contextmanager
def needing_libraries() -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as missing:
        advice = f"{missing.name} is not installed. Run this in a new cell, and then try again:"
        raise Stop(f"{advice}\n    %pip install -r requirements.txt") from None
