"""Gets hold of the notebook as it is on the screen.

A kernel cannot see the screen. So the hand-in cell shows a random mark, asks for a save, and waits
for a file with that mark in it: only this notebook, saved just now, can have it.
"""

import os
import secrets
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import Any

from ..checks.source.program import Program
from ..errors import Held
from ..intake.notebooks import read_notebook
from ..intake.work import STAMP
from ..notebook.supplied import normal, stub_of
from .history import History
from .stop import Stop

# In seconds.
ASK_AFTER = 2
GIVE_UP_AFTER = 60


@dataclass(frozen=True)
class Saved:
    path: Path
    content: bytes

    @cached_property
    def code(self) -> list[str]:
        try:
            return [c.source for c in read_notebook(self.content).cells if c.type == "code"]
        except Held:
            return []


def on_screen(
    folder: Path, assignment: str, history: History, say: Callable[[str, str], None]
) -> Saved:
    """`say` shows a sentence, with a mark that stays unseen."""
    shell, run = history.shell, history.program
    if _has_screen(shell):
        return _wait_for_save(folder, assignment, shell, run, say)
    if not (saved := _likeliest(folder, assignment, shell, run)):
        raise Stop(f"Save this notebook in {folder}, then run this cell again.")
    if unsaved := _unsaved(saved, run):
        raise Stop(
            f"{saved.path.name} does not have {', '.join(unsaved)} as you last ran "
            f"{'it' if len(unsaved) == 1 else 'them'}. Save, then run this cell again."
        )
    return saved


def _wait_for_save(
    folder: Path, assignment: str, shell: Any, run: Program, say: Callable[[str, str], None]
) -> Saved:
    mark, began, asked = secrets.token_hex(8), time.monotonic(), False
    before = seen = _versions(folder)
    say("Saving the notebook…", mark)
    _ask_jupyterlab_to_save(shell)
    while (waited := time.monotonic() - began) < GIVE_UP_AFTER:
        time.sleep(0.05)
        now = _versions(folder)
        for path in (path for path in now if now[path] != seen.get(path)):
            if saved := _marked(path, mark):
                return saved
        if waited > ASK_AFTER and now == seen != before:
            # Some editors leave outputs out of the file, and the mark with them.
            saved = _likeliest(folder, assignment, shell, run)
            if saved and now.get(saved.path) != before.get(saved.path) and not _unsaved(saved, run):
                return saved
            before = now
        if waited > ASK_AFTER and not asked:
            say("Save the notebook now, with Ctrl+S (⌘S on a Mac). This cell is waiting.", mark)
            asked = True
        seen = now
    raise Stop(f"The notebook was not saved in {folder}. Run this cell again, and save when asked.")


def _marked(path: Path, mark: str) -> Saved | None:
    with suppress(OSError):
        content = path.read_bytes()
        if mark.encode() in content and content.rstrip().endswith(b"\n}"):  # written to its end
            return Saved(path, content)
    return None


def _has_screen(shell: Any) -> bool:
    """Not under a program that runs a notebook from its file, such as nbconvert."""
    request = shell.kernel.get_parent() if hasattr(shell, "kernel") else {}
    from_editor = request.get("metadata", {}).get("cellId") or _told_name(shell)
    return bool(request.get("content", {}).get("allow_stdin") and from_editor)


def _ask_jupyterlab_to_save(shell: Any) -> None:
    """Every open file: the student may have moved to another tab, or be editing a module."""
    if "__vsc_ipynb_file__" not in shell.user_ns:  # VS Code would ask to download a widget
        with suppress(ImportError):
            ipylab = import_module("ipylab.commands")  # Otter depends on it
            ipylab.CommandRegistry().execute("docmanager:save-all")


def _versions(folder: Path) -> dict[Path, tuple[int, int]]:
    found = {}
    for path in folder.glob("[!.]*.ipynb"):  # Jupyter keeps a hidden copy while it saves
        with suppress(OSError):
            status = path.stat()
            found[path] = (status.st_mtime_ns, status.st_size)
    return found


def _told_name(shell: Any) -> str:
    """The editor's word for the file, which is out of date once the file has been renamed."""
    from_vs_code = shell.user_ns.get("__vsc_ipynb_file__") if shell else None
    return Path(from_vs_code or os.environ.get("JPY_SESSION_NAME", "")).name


def _likeliest(folder: Path, assignment: str, shell: Any, run: Program) -> Saved | None:
    versions, ran = _versions(folder), set(map(normal, run.cells.values()))
    told = _told_name(shell)

    def likeness(saved: Saved) -> tuple[bool, bool, int, tuple[int, int]]:
        shared = len({normal(cell) for cell in saved.code} & ran)
        return not _unsaved(saved, run), saved.path.name == told, shared, versions[saved.path]

    def is_ours(saved: Saved) -> bool:
        return any(name == assignment for name, _ in STAMP.findall("\n".join(saved.code)))

    files = (Saved(path, path.read_bytes()) for path in versions)
    return max(filter(is_ours, files), key=likeness, default=None)


def _unsaved(saved: Saved, run: Program) -> list[str]:
    """The answers, and the file's other names, that it does not define as they were last run."""
    file = Program(dict(enumerate(saved.code)), run.answers, {})
    statements = [each for cell in file.cells for each in file.statements(cell)]
    texts = {normal(file.source(each)) for each in statements}
    names = dict.fromkeys([*run.answers, *(name for each in statements for name in each.binds)])
    last = {name: run.source(each) for name in names if (each := run.definition(name))}
    return [name for name, code in last.items() if normal(code) not in texts and not stub_of(code)]
