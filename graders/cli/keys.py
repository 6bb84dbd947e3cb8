"""Finds the key that a command is to grade by: an assignment's, or the one in an autograder zip."""

import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from pathlib import Path

from graders.errors import UserError
from graders.sandbox.installed import require_libraries
from graders.settings import FILE, Settings, parse_settings
lazy from graders.authoring import catalog
lazy from graders.authoring.build import audited_key
lazy from graders.checks.model.key import Key, load_key
lazy from graders.marking.engine import Engine
lazy from graders.otter.package import FINGERPRINT, KEY, fingerprint
lazy from graders.stock.reading import stock_key, stock_settings


def settings_for(assignment: str, settings: Settings) -> Settings:
    """The settings to grade that assignment with. Quick, so that the engine can start early."""
    if _is_stock(assignment):
        return stock_settings(Path(assignment), settings)
    if _is_zip(assignment):
        _require_same_engine(assignment)
        try:
            settings = parse_settings(_member(assignment, FILE), Path(), settings.course)
        except ValueError as error:
            raise UserError(f"Fix {FILE} in {assignment}: {error}") from None
    require_libraries(settings)
    return settings


def key_for(
    assignment: str, settings: Settings, engine: Callable[[], AbstractContextManager[Engine]]
) -> Key:
    """`engine` gives one for the audit, which a key that was edited must pass first."""
    if _is_stock(assignment):
        return stock_key(Path(assignment))
    if not _is_zip(assignment):
        return audited_key(assignment, settings, engine)

    return load_key(_member(assignment, KEY).decode())


def course_keys(settings: Settings) -> Iterator[Key]:
    """One at a time, since each may take a second to work out."""
    for name in catalog.names(settings.course):
        yield catalog.key_for(name, settings)


def _is_stock(assignment: str) -> bool:
    """An Otter Assign master, or a zip that has Otter's settings and none of our files."""
    if not zipfile.is_zipfile(assignment):
        return assignment.lower().endswith((".ipynb", ".rmd", ".qmd"))
    with zipfile.ZipFile(assignment) as archive:
        names = archive.namelist()
    return FILE in names and not any(name.startswith("files/stat418/") for name in names)


def _is_zip(assignment: str) -> bool:
    return assignment.lower().endswith(".zip")


def _member(path: str, name: str) -> bytes:
    try:
        with zipfile.ZipFile(path) as archive:
            return archive.read(name)
    # Without `as`, the formatter drops these brackets, which the test under Wine needs.
    except (KeyError, zipfile.BadZipFile, zlib.error) as error:
        raise UserError(
            f"{path} is not an autograder. Before the submissions, give the assignment's name, "
            "its autograder zip, or its Otter master notebook."
        ) from error


def _require_same_engine(path: str) -> None:
    """Another version might read the key differently, and grade by what was never audited."""
    if _member(path, FINGERPRINT).decode() != fingerprint():
        raise UserError(
            f"{path} was built by another version of stat418. Run `stat418 build` again and "
            "use the new autograder.zip, or grade with this one by running `otter grade`."
        )
