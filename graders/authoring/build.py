"""Writes an assignment's handout, solution and autograder, once the engine has vouched for them."""

import zipfile
from collections.abc import Mapping
from pathlib import Path

from graders.authoring import catalog
from graders.authoring.audit import marking_problems
from graders.authoring.handout import handout_files
from graders.authoring.lesson import filled_in, solution
from graders.checks.key import Key
from graders.errors import UserError
from graders.marking.engine import Engine
from graders.otter.package import autograder_files
from graders.settings import CHAPTER, PACKAGED, Settings


def build(key: Key, settings: Settings, out: Path, engine: Engine) -> None:
    if problems := marking_problems(key, engine):
        raise UserError(f"{key.name} was not built. {problems[0]}")
    folder, handout = out / key.name, handout_files(key)
    # Only our own files are replaced: someone may have tried the handout in its folder.
    for test in (folder / "student" / "tests").glob("*.py"):
        test.unlink()
    for name, text in handout.items():
        _write(folder / "student" / name, text)
    _write(folder / "solution.ipynb", solution(key))
    _zip(folder / f"{key.name}.zip", handout)
    _zip(folder / "autograder.zip", autograder_files(key, settings))
    committed, text = committed_notebook(key, settings.course)
    if settings.course != PACKAGED:
        _write(committed, text)


def committed_notebook(key: Key, course: Path = CHAPTER) -> tuple[Path, str]:
    """The copy kept beside the lesson. It has no stamp, which would vary with the course's data."""
    path = catalog.folder(key.name, course) / f"{key.name}.ipynb"
    return path, filled_in(key, {}).replace(key.build, "")


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())


def _zip(path: Path, files: Mapping[str, str]) -> None:
    """With no dates in it, so that the same sources give the same zip and Docker's cache holds."""
    with zipfile.ZipFile(path, "w") as archive:
        for name, text in sorted(files.items()):
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (0o100755 if text.startswith("#!") else 0o100644) << 16
            archive.writestr(entry, text, zipfile.ZIP_DEFLATED)
