"""Finds the file and line, in a course, that a build error is about."""

import re
import sys
import traceback
from collections.abc import Iterable, Iterator
from pathlib import Path

from graders.authoring.course import PACKAGES

FileLine = tuple[str, int | None]  # a file and a line


def located(message: str, home: Path, error: BaseException | None = None) -> str:
    """The message, with its place in front. `home` is the assignment's folder.

    The place is the last line of the course that the error passed through. Failing that, it is
    where the message's subject is: a message begins with quoted code, or names a question.
    """
    course = home.parents[1]
    for file, line in (*_raised_at(error), *_subjects(message, home)):
        if any(Path(file).is_relative_to(course / package) for package in PACKAGES):
            return f"{Path(file).relative_to(course).as_posix()}, line {line}: {message}"
    return message


def _raised_at(error: BaseException | None) -> Iterator[FileLine]:
    if error := error and (error.__cause__ or error):
        if isinstance(error, SyntaxError):
            yield error.filename or "", error.lineno
        yield from _innermost_first(traceback.extract_tb(error.__traceback__))


def _subjects(message: str, home: Path) -> Iterator[FileLine]:
    lesson, questions = home / "lesson.md", home / "questions.py"
    if quoted := re.match(r"`([^`\n]+)", message):
        reference = sorted(home.parents[1].glob("reference/*.py"))
        yield from _lines_with(quoted[1], [lesson, questions, *reference])
    words = re.findall(r"\w+", message)
    if script := re.search(r"alternatives/[^/:]+?\.py", message):
        yield from _lines_with(words[0], [home / script[0]])
        yield str(home / script[0]), 1
    module = sys.modules.get(f"assignments.{home.name}.questions")
    declared = getattr(getattr(module, "ASSIGNMENT", None), "questions", ())
    stacks = {each.question.id: each.stack for each in declared}
    for id in filter(stacks.__contains__, words):
        yield from _innermost_first(stacks[id])
    if "lesson.md" in message or not module:
        yield str(lesson), 1
    yield from _lines_with("ASSIGNMENT", [questions])
    yield str(questions), 1


def _innermost_first(stack: Iterable[traceback.FrameSummary]) -> Iterator[FileLine]:
    return reversed([(frame.filename, frame.lineno) for frame in stack])


def _lines_with(text: str, paths: Iterable[Path]) -> Iterator[FileLine]:
    """Backticks are ignored, and the text must not be part of a longer word."""
    pattern = re.compile(rf"(?<!\w){re.escape(text)}(?!\w)")
    for path in filter(Path.is_file, paths):
        lines = path.read_text(encoding="utf-8", errors="replace").replace("`", "").split("\n")
        yield from ((str(path), n) for n, line in enumerate(lines, 1) if pattern.search(line))
