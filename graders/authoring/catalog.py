"""Finds the assignments, and says in one line what is wrong with one that does not load."""

import importlib
import traceback
from collections.abc import Sequence
from pathlib import Path

from graders.authoring.declare import Assignment
from graders.authoring.derive import derive
from graders.authoring.lesson import read_lesson
from graders.checks.key import Key
from graders.errors import UserError
from graders.settings import ROOT, Settings

FOLDER = ROOT / "assignments"


def names() -> list[str]:
    return sorted(path.parent.name for path in FOLDER.glob("*/questions.py"))


def chosen(wanted: Sequence[str]) -> Sequence[str]:
    """Those assignments, or all of them if none is named."""
    for name in wanted:
        if name not in names():
            raise UserError(f'There is no assignment "{name}". Choose from {", ".join(names())}.')
    return wanted or names()


def assignment(name: str) -> Assignment:
    declared: Assignment = importlib.import_module(f"assignments.{name}.questions").ASSIGNMENT
    return declared


def key_for(name: str, settings: Settings) -> Key:
    chosen([name])
    try:
        lesson = read_lesson(FOLDER / name / "lesson.md")
        return derive(name, assignment(name), lesson, settings.data_folder)
    except Exception as error:
        what = error.msg if isinstance(error, SyntaxError) else str(error)
        kind = "" if type(error) is ValueError else f"{type(error).__name__}: "
        raise UserError(f"{name}: {_where(error)}{kind}{what}") from error


def _where(error: BaseException) -> str:
    """The last line in the instructor's files that the error passed through."""
    error = error.__cause__ or error
    places = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
    if isinstance(error, SyntaxError):
        places.append((error.filename or "", error.lineno))
    for file, line in reversed(places):
        if any(Path(file).is_relative_to(folder) for folder in (FOLDER, ROOT / "reference")):
            return f"{Path(file).relative_to(ROOT).as_posix()}, line {line}: "
    return ""
