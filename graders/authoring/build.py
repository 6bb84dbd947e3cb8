"""Writes an assignment's handout, solution and autograder, once the audit finds nothing wrong."""

import zipfile
from collections.abc import Mapping
from pathlib import Path

from graders.authoring import accepted, catalog
from graders.authoring.audit import audit
from graders.authoring.handout import handout_files
from graders.authoring.lesson import filled_in, solution
from graders.checks.model.key import Key
from graders.errors import UserError
from graders.marking.engine import Engine
from graders.otter.package import autograder_files
from graders.settings import CHAPTER, PACKAGED, Settings


def build(key: Key, settings: Settings, out: Path, engine: Engine, accept: bool = False) -> None:
    """`accept` says that every prompt still holds, whichever answers have changed."""
    home = catalog.folder(key.name, settings.course)
    problems = audit(key, engine, settings)
    problems += () if accept else accepted.unmatched_prompts(key, home)
    if problems:
        raise UserError("\n  ".join([f"{key.name} was not built.", *problems]))
    write(key, settings, out)
    if settings.course != PACKAGED:  # an installed copy stays as it was installed
        _write(*committed_notebook(key, settings.course))
        accepted.accept(key, home)


def write(key: Key, settings: Settings, out: Path) -> None:
    folder, handout = out / key.name, handout_files(key, settings)
    # Only our own files are replaced: someone may have tried the handout in its folder.
    for test in (folder / "student" / "tests").glob("*.py"):
        test.unlink()
    for name, text in handout.items():
        _write(folder / "student" / name, text)
    _write(folder / "solution.ipynb", solution(key))
    _zip(folder / f"{key.name}.zip", handout)
    _zip(folder / "autograder.zip", autograder_files(key, settings))


def committed_notebook(key: Key, course: Path = CHAPTER) -> tuple[Path, str]:
    """The copy kept beside the lesson. It has no stamp, which would vary with the course's data."""
    path = catalog.folder(key.name, course) / f"{key.name}.ipynb"
    return path, filled_in(key, {}).replace(key.build, "")


def _write(path: Path, content: str | bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(_bytes(content))


def _zip(path: Path, files: Mapping[str, str | bytes]) -> None:
    """With no dates in it, so that the same sources give the same zip and Docker's cache holds."""
    with zipfile.ZipFile(path, "w") as archive:
        for name in sorted(files):
            entry, content = zipfile.ZipInfo(name), _bytes(files[name])
            entry.external_attr = (0o100755 if content.startswith(b"#!") else 0o100644) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)


def _bytes(content: str | bytes) -> bytes:
    return content.encode() if isinstance(content, str) else content
