"""Keeps a key that has passed the audit, so that grading need not work it out and audit it again.

The copy lies in the assignment's `__pycache__`, which is as private as its answers, and is used
only while nothing that it was worked out from has changed.
"""

import os
import site
import sys
from contextlib import suppress
from pathlib import Path

from graders import files
from graders.authoring.accepted import FILE, HANDOUTS
from graders.authoring.generated import RECORD
from graders.checks.model.key import Key, dump_key, load_key
from graders.errors import UserError
from graders.settings import CHAPTER, ROOT, Settings


def stamp(name: str, settings: Settings) -> str:
    """Of the course's files, ours, and the libraries' folders, which any installation touches."""
    course = settings.course
    folders = [
        course / "reference",
        course / "assignments",
        CHAPTER / "reference",
        ROOT / "graders",
    ]
    paths = [path for top in filter(None, [*folders, settings.data_folder]) for path in _files(top)]
    written_by_build = {f"{folder.name}.ipynb" for folder in course.glob("assignments/*")}
    written_by_build |= {FILE, HANDOUTS, RECORD}
    states = [
        (str(path), state.st_size, state.st_mtime_ns, state.st_ctime_ns)
        for path in [*paths, *map(Path, [*site.getsitepackages(), site.getusersitepackages()])]
        if path.name not in written_by_build and path.exists()
        for state in [path.stat()]
    ]
    return files.digest(name, sys.version, settings, states)


def recall(folder: Path, stamp: str) -> Key | None:
    with suppress(OSError, ValueError):
        kept_stamp, _, text = _path(folder).read_text(encoding="ascii").partition("\n")
        return load_key(text) if kept_stamp == _with_records(folder, stamp) else None
    return None


def keep(folder: Path, stamp: str, key: Key) -> None:
    """A course that cannot be written to is only slower."""
    with suppress(UserError):
        files.write(_path(folder), f"{_with_records(folder, stamp)}\n{dump_key(key)}".encode())


def _with_records(folder: Path, stamp: str) -> str:
    """`build` writes these files after the stamp is taken, and the audit reads them."""
    records = [path.read_bytes() for path in (folder / FILE, folder / HANDOUTS) if path.exists()]
    return files.digest(stamp, records)


def _path(folder: Path) -> Path:
    return folder / "__pycache__" / "key"


def _files(top: Path) -> list[Path]:
    found = []
    for folder, inner, names in os.walk(top, followlinks=True):
        inner[:] = sorted(set(inner) - {"__pycache__", ".ipynb_checkpoints"})
        found += [Path(folder, name) for name in sorted(names)]
    return found
