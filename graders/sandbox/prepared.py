"""Runs a lesson's set-up once, in the fork server, so that no student's process has to.

The set-up and its data are in the handout, so this gives nothing away. It is first tried in a
confined process. If it leaves anything that a fork could not inherit, each process runs it itself.
"""

import os
import sys
from pathlib import Path

from ..notebook.calls import Names, set_up
from ..settings import Limits
from .confine import confine

SOURCE = "set-up.py"
PREPARED: dict[str, Names] = {}  # the names that each set-up gives, by the name of its folder


def prepare(path: str) -> None:
    """`path` is a folder with the set-up's source and its data."""
    folder = Path(path)
    source = (folder / SOURCE).read_text(encoding="utf-8")
    if (trial := os.fork()) == 0:
        can_be_shared = False
        try:
            can_be_shared = _only_sets_names(source, folder)
        finally:
            os._exit(not can_be_shared)
    if os.waitpid(trial, 0)[1] == 0:
        PREPARED[folder.name] = set_up(source, folder / "data")


def _only_sets_names(source: str, folder: Path) -> bool:
    """It must leave no thread running, no file open or changed, and no path to this folder."""
    lists = [os.open(f"/proc/self/{each}", os.O_RDONLY) for each in ("task", "fd")]
    confine(folder, sys.argv[1:], Limits())

    def traces() -> object:
        return [*map(os.listdir, lists)], {x: x.stat().st_mtime_ns for x in folder.rglob("*")}

    before, given = traces(), set_up(source, folder / "data")
    return traces() == before and folder.name not in repr(given)
