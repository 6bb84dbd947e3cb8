"""Writes an assignment's handout, solution and autograder, once the audit finds nothing wrong."""

import io
import os
import sys
import zipfile
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from pathlib import Path

from graders.authoring import accepted, catalog, kept
from graders.authoring.audit import audit
from graders.authoring.generated import write_all
from graders.authoring.handout import handout_files
from graders.authoring.lesson import filled_in, solution
from graders.authoring.places import located
from graders.checks.model.key import Key
from graders.errors import UserError
from graders.marking.engine import Engine
from graders.otter.package import autograder_files
from graders.settings import CHAPTER, PACKAGED, Settings


def problems(key: Key, settings: Settings, engine: Engine, accept: bool = False) -> list[str]:
    """Why that key may not be built or graded by. `accept` says that every prompt still holds."""
    home = catalog.folder(key.name, settings.course)
    found = audit(key, engine, settings)
    found += () if accept else accepted.unmatched_prompts(key, home)
    return [located(problem, home) for problem in found]


def audited_key(
    name: str, settings: Settings, engine: Callable[[], AbstractContextManager[Engine]]
) -> Key:
    """The key to grade by. `engine` is started only if something has changed since the audit."""
    catalog.chosen([name], settings.course)
    home, stamp = catalog.folder(name, settings.course), kept.stamp(name, settings)
    if key := kept.recall(home, stamp):
        return key
    key = _worked_out(name, settings)
    with engine() as started:
        if found := problems(key, settings, started):
            refusal = f"Nobody was graded, because {name} has problems that stop `stat418 build`."
            advice = "Fix them, or grade with the autograder.zip of an earlier build."
            raise UserError("\n  ".join([f"{refusal} {advice}", *found]))
    kept.keep(home, stamp, key)
    return key


def build(
    name: str, settings: Settings, out: Path, engine: Engine, accept: bool = False
) -> list[str]:
    """Returns what the instructor should know: what has changed, and which edits were kept."""
    home, stamp = catalog.folder(name, settings.course), kept.stamp(name, settings)
    key = _worked_out(name, settings)
    if found := problems(key, settings, engine, accept):
        raise UserError("\n  ".join([f"{name} was not built. Fix the following.", *found]))
    changes = [*accepted.changes(key, home)]
    moved = write(key, settings, out)
    if settings.course != PACKAGED:  # an installed copy stays as it was installed
        path, text = committed_notebook(key, settings.course)
        moved += write_all(home, {path.name: text.encode()})
        accepted.accept(key, home)
    kept.keep(home, stamp, key)
    return changes + [
        f"{os.path.relpath(path)} was written again, and your edited copy is now {copy.name}. "
        "Edits reach students only through lesson.md, questions.py, data/ and reference/."
        for path, copy in moved
    ]


def write(key: Key, settings: Settings, out: Path) -> list[tuple[Path, Path]]:
    handout = handout_files(key, settings)
    files = {f"student/{name}": _bytes(content) for name, content in handout.items()}
    files["solution.ipynb"] = solution(key).encode()
    files[f"{key.name}.zip"] = _zipped(handout)
    files["autograder.zip"] = _zipped(autograder_files(key, settings))
    return write_all(out / key.name, files)


def committed_notebook(key: Key, course: Path = CHAPTER) -> tuple[Path, str]:
    """The copy kept beside the lesson. It has no stamp, which would vary with the course's data."""
    path = catalog.folder(key.name, course) / f"{key.name}.ipynb"
    return path, filled_in(key, {}).replace(key.build, "")


def _worked_out(name: str, settings: Settings) -> Key:
    if sys.stderr.isatty():  # simulations may take a minute
        print(f"Running and checking the solutions of {name}...", file=sys.stderr)
    return catalog.key_for(name, settings)


def _zipped(files: Mapping[str, str | bytes]) -> bytes:
    """With no dates in it, so that the same sources give the same zip and Docker's cache holds."""
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name in sorted(files):
            entry, content = zipfile.ZipInfo(name), _bytes(files[name])
            entry.external_attr = (0o100755 if content.startswith(b"#!") else 0o100644) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()


def _bytes(content: str | bytes) -> bytes:
    return content.encode() if isinstance(content, str) else content
