"""`stat418 new`: a small assignment that builds at once, for the instructor to write over."""

import keyword
import re
from pathlib import Path
from string import Template

from graders.errors import UserError
from graders.files import write
from graders.settings import CHAPTER, FILE, Settings, dump_settings

STARTER = Path(__file__).with_name("starter")


def start_assignment(name: str, course: Path) -> list[Path]:
    """The files written. Outside any course, the current folder becomes one."""
    module = name.replace("-", "_")
    if not re.fullmatch(r"[A-Za-z][\w-]*", name, re.ASCII) or keyword.iskeyword(module):
        raise UserError(
            f'"{name}" cannot name an assignment. Use a name such as "hw2": start with a letter, '
            'use only letters, digits, "-" and "_", and avoid Python\'s keywords.'
        )
    here = Path.cwd().resolve()
    if course == CHAPTER and not here.is_relative_to(CHAPTER):
        course = here
    templates = {
        course / "reference" / f"{module}.py": "reference.txt",
        course / "assignments" / name / "questions.py": "questions.txt",
        course / "assignments" / name / "lesson.md": "lesson.txt",
    }
    if taken := next(filter(Path.exists, templates), None):
        raise UserError(f"{taken} already exists. Choose another name.")
    files = {
        path: Template((STARTER / file).read_text("utf-8")).substitute(name=name, module=module)
        for path, file in (templates | {course / ".gitignore": "gitignore.txt"}).items()
    } | {course / FILE: dump_settings(Settings()) + "\n"}
    for path in (new := [path for path in files if not path.exists()]):
        write(path, files[path].encode())
    return new
