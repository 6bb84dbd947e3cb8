"""Keeps an assignment's key between commands, so that grading need not run the reference again.

The copy lies in the assignment's `__pycache__`, which is as private as its answers, and is used
only while nothing that it was worked out from has changed.
"""

import hashlib
import os
import site
import sys
from contextlib import suppress
from pathlib import Path

from graders.checks.model.key import Key, dump_key, load_key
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
    states = [
        (str(path), state.st_size, state.st_mtime_ns, state.st_ctime_ns)
        for path in [*paths, *map(Path, [*site.getsitepackages(), site.getusersitepackages()])]
        if path.name not in {*written_by_build, "accepted.json"} and path.exists()
        for state in [path.stat()]
    ]
    described = ascii([name, sys.version, settings.one_edit_share, states])
    return hashlib.sha256(described.encode()).hexdigest()


def recall(folder: Path, stamp: str) -> Key | None:
    with suppress(OSError, ValueError):
        kept_stamp, _, text = _path(folder).read_text(encoding="ascii").partition("\n")
        return load_key(text) if kept_stamp == stamp else None
    return None


def keep(folder: Path, stamp: str, key: Key) -> None:
    """A course that cannot be written to is only slower."""
    with suppress(OSError):
        _path(folder).parent.mkdir(exist_ok=True)
        draft = _path(folder).with_suffix(f".{os.getpid()}")
        draft.write_text(f"{stamp}\n{dump_key(key)}", encoding="ascii")
        draft.replace(_path(folder))


def _path(folder: Path) -> Path:
    return folder / "__pycache__" / "key"


def _files(top: Path) -> list[Path]:
    found = []
    for folder, inner, names in os.walk(top, followlinks=True):
        inner[:] = sorted(set(inner) - {"__pycache__"})
        found += [Path(folder, name) for name in sorted(names)]
    return found
