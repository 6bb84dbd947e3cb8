"""Writes an assignment's handout, solution and autograder, once the audit finds nothing wrong."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from pathlib import Path

from graders.authoring import accepted, catalog
from graders.authoring.audit import audit
from graders.authoring.generated import write_all
from graders.authoring.handout import handout_files
from graders.authoring.key_cache import KeyCache
from graders.authoring.lesson import filled_in, solution
from graders.authoring.places import located
from graders.checks.model.key import Key
from graders.errors import UserError
from graders.marking.engine import Engine
from graders.otter.package import autograder_files
from graders.settings import CHAPTER, PACKAGED, Settings
from graders.student.packing import zipped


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
    cache = KeyCache(catalog.folder(name, settings.course), settings)
    if not (key := cache.read()):
        refusal = f"Nobody was graded, because {name} has problems that stop `stat418 build`."
        advice = "Fix them, or grade with the autograder.zip of an earlier build."
        with engine() as started:
            cache.write(key := _audited(name, settings, started, f"{refusal} {advice}"))
    return key


def build(
    name: str, settings: Settings, out: Path, engine: Engine, accept: bool = False
) -> list[str]:
    """Returns what the instructor should know: what has changed, and which edits were kept."""
    cache = KeyCache(home := catalog.folder(name, settings.course), settings)
    key = _audited(name, settings, engine, f"{name} was not built. Fix the following.", accept)
    changes, moved = [*accepted.changes(key, home)], write(key, settings, out)
    if settings.course != PACKAGED:  # an installed copy stays as it was installed
        path, text = committed_notebook(key, settings.course)
        moved += write_all(home, {path.name: text.encode()})
        accepted.accept(key, home)
    cache.write(key)
    return changes + [
        f"{os.path.relpath(path)} was written again, and your edited copy is now {copy.name}. "
        "Edits reach students only through lesson.md, questions.py, data/ and reference/."
        for path, copy in moved
    ]


def write(key: Key, settings: Settings, out: Path) -> list[tuple[Path, Path]]:
    """Returns each file that a person had edited, and where it was moved to."""
    return write_all(out / key.name, _files(key, settings))


def stale(key: Key, settings: Settings, folder: Path) -> Iterator[str]:
    """The zips in that folder that `build` would now write differently."""
    for name, content in _files(key, settings).items():
        path = folder / name
        if path.suffix == ".zip" and path.exists() and path.read_bytes() != content:
            yield f"{path} is out of date. Run `stat418 build {key.name}`."


def committed_notebook(key: Key, course: Path = CHAPTER) -> tuple[Path, str]:
    """The copy kept beside the lesson. It has no stamp, which would vary with the course's data."""
    path = catalog.folder(key.name, course) / f"{key.name}.ipynb"
    return path, filled_in(key, {}).replace(key.build, "")


def _audited(
    name: str, settings: Settings, engine: Engine, refusal: str, accept: bool = False
) -> Key:
    if sys.stderr.isatty():  # simulations may take a minute
        print(f"Running and checking the solutions of {name}...", file=sys.stderr)
    key = catalog.key_for(name, settings)
    if found := problems(key, settings, engine, accept):
        raise UserError("\n  ".join([refusal, *found]))
    return key


def _files(key: Key, settings: Settings) -> dict[str, bytes]:
    """With no dates, the same sources give the same zip, and Docker's cache holds."""
    handout = handout_files(key, settings)
    return {f"student/{name}": content for name, content in handout.items()} | {
        "solution.ipynb": solution(key).encode(),
        f"{key.name}.zip": zipped(handout, dated=False),
        "autograder.zip": zipped(autograder_files(key, settings), dated=False),
    }
