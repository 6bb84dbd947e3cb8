"""Finds a course's assignments, and says in one line what is wrong with one that does not load."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from graders.authoring import accepted
from graders.authoring.course import import_from
from graders.authoring.declare import Assignment
from graders.authoring.derive import derive
from graders.authoring.lesson_file import read_lesson
from graders.authoring.places import located
from graders.authoring.steps import with_steps
from graders.checks.model.key import Key
from graders.errors import UserError
from graders.settings import CHAPTER, Settings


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
    declared = getattr(import_from(course, f"assignments.{name}.questions"), "ASSIGNMENT", None)
    if not isinstance(declared, Assignment):
        raise ValueError("questions.py must end with `ASSIGNMENT = Assignment([...])`.")
    return declared


def key_for(name: str, settings: Settings) -> Key:
    """It is not yet audited, so nobody may be graded by it."""
    course = settings.course
    chosen([name], course)
    home = folder(name, course)
    try:
        lesson, declared = read_lesson(home / "lesson.md"), assignment(name, course)
        key = derive(name, declared, lesson, _files(declared, home / "data", settings))
    except Exception as error:
        what = error.msg if isinstance(error, SyntaxError) else str(error)
        kind = "" if type(error) is ValueError else f"{type(error).__name__}: "
        raise UserError(f"{name}: {located(kind + what, home, error)}") from error
    others = sorted(home.glob("alternatives/*.py"))
    key = with_steps(key, [path.read_text("utf-8-sig", errors="replace") for path in others])
    key = replace(key, one_edit_share=settings.one_edit_share)
    return accepted.with_earlier_handouts(key, home)


def _files(declared: Assignment, data: Path, settings: Settings) -> dict[str, bytes]:
    """Those that the assignment reads from the course's data, and those in its own folder."""
    files = {name: text.encode() for name, text in declared.data(settings.data_folder).items()}
    limits = settings.limits
    paths = [
        path
        for path in sorted(data.rglob("*"))
        if path.is_file() and not any(part[0] == "." for part in path.relative_to(data).parts)
    ]
    if sum(path.stat().st_size for path in paths) > limits.disk_mb * 1e6 / 2:
        raise ValueError(
            f"The files in {data} take more than {limits.disk_mb / 2:g} MB. Make them smaller, or "
            'raise the limit "disk_mb" to twice their size.'
        )
    return files | {path.relative_to(data).as_posix(): path.read_bytes() for path in paths}
