"""Keeps a key that has passed the audit, so that grading need not work it out and audit it again.

The copy lies in the assignment's `__pycache__`, which is as private as its answers, and is used
only while nothing that it was worked out from has changed.
"""

import site
import sys
from contextlib import suppress
from glob import escape, glob
from pathlib import Path

from graders.authoring import accepted
from graders.checks.model.key import Key, dump_key, load_key
from graders.errors import UserError
from graders.files import digest, write
from graders.settings import CHAPTER, ROOT, Settings

RECORDS = (accepted.FILE, accepted.HANDOUTS)  # `build` writes these, and the audit reads them


class KeyCache:
    """Make it before the key is worked out, so that an edit in the meantime is noticed."""

    def __init__(self, home: Path, settings: Settings) -> None:
        self.home, self.file = home, home / "__pycache__" / "key"
        self.sources = digest(home.name, sys.version, settings, _versions_of_sources(settings))

    def read(self) -> Key | None:
        with suppress(OSError, ValueError):
            stamp, _, text = self.file.read_text(encoding="ascii").partition("\n")
            return load_key(text) if stamp == self._stamp() else None
        return None

    def write(self, key: Key) -> None:
        with suppress(UserError):  # a course that cannot be written to is only slower
            write(self.file, f"{self._stamp()}\n{dump_key(key)}".encode())

    def _stamp(self) -> str:
        records = filter(Path.exists, (self.home / name for name in RECORDS))
        return digest(self.sources, *map(Path.read_bytes, records))


def _versions_of_sources(settings: Settings) -> list[tuple[Path, int, int, int]]:
    """Of the course's files, ours, and the libraries' folders, which any installation touches."""
    course = settings.course
    tops = [course / "reference", course / "assignments", CHAPTER / "reference", ROOT / "graders"]
    paths = [Path(folder) for folder in (*site.getsitepackages(), site.getusersitepackages())]
    built = {*RECORDS, *(f"{folder.name}.ipynb" for folder in course.glob("assignments/*"))}
    for top in filter(None, [*tops, settings.data_folder]):
        # Unlike `rglob`, this follows links. It also leaves out hidden files.
        found = map(Path, sorted(glob(f"{escape(str(top))}/**", recursive=True)))  # noqa: PTH207
        paths += (p for p in found if p.is_file() and p.name not in built)
    states = {p: p.stat() for p in paths if p.exists() and p.parent.name != "__pycache__"}
    return [(path, s.st_size, s.st_mtime_ns, s.st_ctime_ns) for path, s in states.items()]
