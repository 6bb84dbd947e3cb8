"""Gets hold of the notebook as it is on the screen.

A kernel cannot see the screen, so it asks the editor to save and then reads the file. The last
cell must be sure of that file. It shows a random mark, and waits for a file with the mark in it.
"""

import os
import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from importlib import import_module
from pathlib import Path, PurePosixPath
from typing import Any

from ..errors import Held
from ..intake.files import File
from ..intake.work import Work, find_work
from ..notebook.supplied import normal, untouched
from .grading import grading
from .history import history, program_of_cells
from .public import FOLDER, handout
from .stop import Stop

# In seconds.
ASK_AGAIN_AFTER = 0.25
USUAL_WAIT = 4
LONGEST_WAIT = 60


@dataclass(frozen=True)
class Saved:
    path: Path
    content: bytes
    time: float = 0  # when it was written

    @cached_property
    def work(self) -> Work:
        """It has no cells if grading could not read the file, or it is for another assignment."""
        with suppress(Held):
            file = File(PurePosixPath(self.path.name), self.content)
            return find_work([file], handout(), grading().limits)
        return Work({}, [], [])

    def unsaved(self) -> list[str]:
        """The names that have been given other code since the file was saved."""
        if self.time > history().last_run:
            return []
        file, run = program_of_cells(self.work.cells), history().program
        statements = [each for cell in file.cells for each in file.statements(cell)]
        texts = {normal(file.source(each)) for each in statements}
        names = [name for question in handout().questions for name in question.names]
        names += [name for each in statements for name in each.binds]
        last = {name: run.source(each) for name in names if (each := run.definition(name))}
        new = (name for name, code in last.items() if normal(code) not in texts)
        return [name for name in new if not untouched(last[name], handout())]


def for_a_check() -> Saved | None:
    """It never asks the student to save, so outside JupyterLab the file may be out of date."""
    return (_saved_in_batch(history().batch) if _saves_itself() else None) or _running_notebook()


def for_the_zip(say: Callable[[str, str], None]) -> Saved:
    """`say` shows a sentence, with a mark that stays unseen."""
    # A program that runs a notebook from its file, such as nbconvert, takes no typed input.
    if not _request().get("content", {}).get("allow_stdin"):
        if not (saved := _running_notebook()):
            raise Stop(f"No zip was made. Save this notebook in {FOLDER}, and run this cell again.")
        if unsaved := saved.unsaved():
            raise Stop(
                f"No zip was made, because {saved.path.name} does not have your latest "
                f"{', '.join(unsaved)}. Save the notebook, and run this cell again."
            )
        return saved
    mark = secrets.token_hex(8)
    for text, seconds in [
        ("Saving the notebook… If this cell stops here, run it again.", USUAL_WAIT),
        ("Press Ctrl+S (⌘S on a Mac) to save the notebook. This cell is waiting.", LONGEST_WAIT),
    ]:
        say(text, mark)
        for saved in _saves(seconds):
            # Some editors leave all outputs out of the file, and the mark with them.
            is_bare = saved.work.cells and b'"output_type"' not in saved.content
            if mark.encode() in saved.content or (is_bare and not saved.unsaved()):
                return saved
    raise Stop(
        f"No zip was made. Run this cell again, and save the notebook in {FOLDER} when asked."
    )


def save_the_card() -> None:
    """So that it is still there when the notebook is next opened."""
    if _is_jupyterlab():
        next((saved for saved in _saves(USUAL_WAIT) if b"data-card" in saved.content), None)


@lru_cache(maxsize=1)
def _saved_in_batch(batch: int) -> Saved | None:
    """One save serves all the checks of a Run All."""
    return next((saved for saved in _saves(USUAL_WAIT) if saved.work.cells), None)


def _saves(seconds: float) -> Iterator[Saved]:
    """Each notebook that is saved in that time."""
    seen, began, asked = _versions(), time.monotonic(), 0.0
    while (now := time.monotonic()) < began + seconds:
        if now > asked + ASK_AGAIN_AFTER and _is_jupyterlab() and (commands := _commands()):
            # Ctrl+S gives this command too, and it does nothing while a save is under way. Two
            # saves at once, as "save-all" allows, would ask whether to overwrite the file.
            commands.execute("docmanager:save")
            asked = now
        time.sleep(0.02)
        before, seen = seen, _versions()
        for path in (path for path in seen if seen[path] != before.get(path)):
            if (saved := _read(path, seen[path])).content.rstrip().endswith(b"\n}"):  # it is whole
                yield saved


def _saves_itself() -> bool:
    """Only JupyterLab with the ipylab extension does. It then answers with its commands."""
    is_first_try = not _commands.cache_info().currsize
    return _is_jupyterlab() and bool(_commands() and (is_first_try or _commands().list_commands()))


def _is_jupyterlab() -> bool:
    """Or Notebook 7, which is built on it."""
    return "deletedCells" in _request().get("metadata", {})


@cache
def _commands() -> Any:
    with suppress(ImportError):
        return import_module("ipylab.commands").CommandRegistry()  # Otter depends on ipylab


def _request() -> Any:
    """The editor's message that started the present cell."""
    shell = history().shell
    return shell.kernel.get_parent() if hasattr(shell, "kernel") else {}


def _versions() -> dict[Path, tuple[float, int]]:
    found = {}
    for path in FOLDER.glob("[!.]*.ipynb"):  # Jupyter keeps a hidden copy while it saves
        with suppress(OSError):
            found[path] = (path.stat().st_mtime, path.stat().st_size)
    return found


@lru_cache(maxsize=8)
def _read(path: Path, version: tuple[float, int]) -> Saved:
    with suppress(OSError):
        return Saved(path, path.read_bytes(), version[0])
    return Saved(path, b"")


def _running_notebook() -> Saved | None:
    """Of the notebooks in the folder, the one that is running."""
    shell, ran = history().shell, set(map(normal, history().started.values()))
    # The name that the editor gave the kernel is out of date once the file has been renamed.
    told = (shell and shell.user_ns.get("__vsc_ipynb_file__")) or os.getenv("JPY_SESSION_NAME", "")

    def likeness(saved: Saved) -> tuple[int, bool, float]:
        shared = ran.intersection(map(normal, saved.work.cells.values()))
        own = sum(not untouched(cell, handout()) for cell in shared)
        return own, saved.path.name == Path(told).name, saved.time

    files = (_read(path, version) for path, version in _versions().items())
    return max((saved for saved in files if saved.work.cells), key=likeness, default=None)
