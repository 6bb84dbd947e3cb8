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


def alternatives(name: str, course: Path = CHAPTER) -> dict[str, str]:
    """The code of each other right solution, by the name of its file."""
    paths = sorted(folder(name, course).glob("alternatives/*.py"))
    return {path.name: path.read_text("utf-8-sig", errors="replace") for path in paths}


def key_for(name: str, settings: Settings) -> Key:
    """It is not yet audited, so nobody may be graded by it."""
    course, home = settings.course, folder(name, settings.course)
    chosen([name], course)
    try:
        lesson, declared = read_lesson(home / "lesson.md"), assignment(name, course)
        key = derive(name, declared, lesson, _files(declared, home / "data", settings))
    except Exception as error:
        what = error.msg if isinstance(error, SyntaxError) else str(error)
        kind = "" if type(error) is ValueError else f"{type(error).__name__}: "
        raise UserError(f"{name}: {located(kind + what, home, error)}") from error
    key = with_steps(key, alternatives(name, course).values())
    key = replace(key, one_edit_share=settings.one_edit_share)
    return accepted.with_earlier_handouts(key, home)


def _files(declared: Assignment, data: Path, settings: Settings) -> dict[str, bytes]:
    """Those that the assignment reads from the course's data, and those in its own folder."""
    files = {name: text.encode() for name, text in declared.data(settings.data_folder).items()}
    paths = {path.relative_to(data).as_posix(): path for path in sorted(data.rglob("*"))}
    own = {name: path for name, path in paths.items() if path.is_file() and "/." not in f"/{name}"}
    mb = settings.limits.disk_mb / 2
    if sum(path.stat().st_size for path in own.values()) > mb * 1e6:
        raise ValueError(
            f"The files in {data} take more than {mb:g} MB. Make them smaller, or raise the limit "
            '"disk_mb" to twice their size.'
        )
    return files | {name: path.read_bytes() for name, path in own.items()}
