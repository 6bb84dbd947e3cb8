"""Tells Python's libraries, which student code may use, from the folders that hold answers.

Either may lie inside the other: a checkout holds its virtual environment, and a virtual
environment holds the installed course. The nearest one that encloses a path decides.
"""

import json
import os
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path

HIDDEN = "STAT418_HIDDEN"  # an environment variable: further folders to hide, as a JSON list
PACKAGE = Path(__file__).resolve().parent.parent
# Another copy of the grader, or another course, may be installed beside the libraries.
PACKAGES_WITH_ANSWERS = ("assignments", "graders", "reference")


def drop_hidden_from_path() -> None:
    """An editable install puts the checkout there, where it would shadow a student's modules."""
    hidden = _hidden_folders()
    sys.path[:] = [entry for entry in sys.path if not _within(Path(entry).resolve(), hidden)]


@cache
def library_paths() -> list[Path]:
    """All that Python may need to read in order to import what is on its path."""
    return sorted({path.resolve() for folder in _on_path() for path in _importable(folder)})


def hidden_paths() -> list[Path]:
    beside = (folder / name for folder in library_paths() for name in PACKAGES_WITH_ANSWERS)
    named = (path for path in library_paths() if path.name in PACKAGES_WITH_ANSWERS)
    return [path.resolve() for path in (*_hidden_folders(), *beside, *named) if path.exists()]


def _importable(folder: Path) -> Iterator[Path]:
    installed = list(folder.glob("*.dist-info/METADATA"))
    if installed or folder.is_relative_to(Path(sys.base_prefix, "lib").resolve()):
        yield folder
        # Some installers keep each library elsewhere, and link to its files.
        yield from (record.resolve().parent.parent for record in installed)
    else:  # a .pth file may name anybody's project, with much else in it
        yield from (*folder.glob("*.py"), *folder.glob("*.so"))
        yield from (start.parent for start in folder.glob("*/__init__.py"))


def _hidden_folders() -> set[Path]:
    given = {Path(name).resolve() for name in json.loads(os.environ.get(HIDDEN, "[]"))}
    return given | {PACKAGE if _has_libraries(PACKAGE.parent) else PACKAGE.parent}


def _within(path: Path, hidden: set[Path]) -> bool:
    for folder in (path, *path.parents):
        if folder in hidden:
            return True
        if folder == Path(sys.base_prefix).resolve() or _has_libraries(folder):
            break
    return False


def _has_libraries(folder: Path) -> bool:
    return any(folder.glob("*.dist-info"))


def _on_path() -> list[Path]:
    return [Path(entry).resolve() for entry in sys.path if Path(entry).is_dir()]
