"""Finds a course's assignments, and says in one line what is wrong with one that does not load."""

from collections.abc import Sequence
from pathlib import Path

from graders.authoring.course import import_from, where
from graders.authoring.declare import Assignment
from graders.authoring.derive import derive
from graders.authoring.lesson import read_lesson
from graders.checks.key import Key
from graders.errors import UserError
from graders.settings import CHAPTER, Settings

FOLDER = CHAPTER / "assignments"


def names(course: Path = CHAPTER) -> list[str]:
    return sorted(path.parent.name for path in course.glob("assignments/*/questions.py"))


def chosen(wanted: Sequence[str], course: Path) -> Sequence[str]:
    """Those assignments, or all of them if none is named."""
    there = names(course)
    for name in wanted:
        if name not in there:
            whose = "Chapter 1" if course == CHAPTER else course
            raise UserError(f'{whose} has no assignment "{name}". Choose from {", ".join(there)}.')
    return wanted or there


def folder(name: str, course: Path) -> Path:
    return course / "assignments" / name


def assignment(name: str, course: Path = CHAPTER) -> Assignment:
    declared: Assignment = import_from(course, f"assignments.{name}.questions").ASSIGNMENT
    return declared


def key_for(name: str, settings: Settings) -> Key:
    course = settings.course
    chosen([name], course)
    try:
        lesson = read_lesson(folder(name, course) / "lesson.md")
        return derive(name, assignment(name, course), lesson, settings.data_folder)
    except Exception as error:
        what = error.msg if isinstance(error, SyntaxError) else str(error)
        kind = "" if type(error) is ValueError else f"{type(error).__name__}: "
        raise UserError(f"{name}: {where(error, course)}{kind}{what}") from error
