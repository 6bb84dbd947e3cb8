"""The commands that change a folder without running anyone's code, and `stat418 history`."""

import shutil
import tempfile
from contextlib import closing
from pathlib import Path
from typing import Any

from graders.checks.text import count
from graders.errors import UserError

from . import actions
from .book import Book
from .merging import merge_file, merge_record
from .opening import is_grades_folder, opened, refreshed
from .publish import decision_notice, doubt_notices, publish
from .record.log import Step
from .record.record import DATABASE
from .terminal import say, say_list, say_notices

MOST_LISTED = 8  # students under each step of the whole class's history


def _report(book: Book, step: Step | None) -> None:
    publish(book)
    if step:
        say_list("Grades that changed", step.changes)
        reversal = "To reverse this undo" if step.undoes else "To undo this"
        say(f"{step.text}. {reversal}, run `stat418 undo {book.path}`.")
    else:
        say("Nothing has changed.")


def remove(path: Path, name: str, latest: bool = False, undo: bool = False) -> None:
    with opened(path) as book:
        _report(book, actions.remove(book, name, latest, put_back=undo))


def policy(path: Path, **changes: Any) -> None:
    with opened(path) as book:
        if step := actions.set_policy(book, **changes):
            _report(book, step)
        say_list("Grading policies", lines := book.policy_lines())
        if not lines:
            say("No policy is set.")
        if book.policy.due[16:] and any(len(g.attempt.time) == 16 for g in book.grades.values()):
            say("The download's times have no zone, so they are read in the due time's zone.")
        untimed = sum(not grade.attempt.time for grade in book.grades.values())
        if book.policy.late_penalty and untimed:
            students = count(untimed, "student")
            say(
                f"The download does not say when {students} submitted, so they get no late penalty."
            )


def decide(path: Path, subject: str | None, choice: str | None) -> None:
    with opened(path) as book:
        if subject:
            _report(book, actions.decide(book, subject, choice or ""))
        elif decisions := book.decisions():
            say_notices(decision_notice(book, decision) for decision in decisions)
        else:
            say("There is nothing to decide.")


def undo(path: Path, number: int | None = None) -> None:
    """Edits of marks.csv that no command has read yet are not the last command, so they stay."""
    with opened(path) as book:
        steps = list(book.log.steps.values())
        if number and number > len(steps):
            raise UserError(f"There is no step {number}. `stat418 history {path}` lists the steps.")
        _report(book, actions.undo(book, steps[number - 1].id if number else book.opened_at))


def merge(path: Path, other: Path) -> None:
    with opened(path, merging=other) as book:
        step = _merge_folder(book, other) if other.is_dir() else merge_file(book, other)
        _report(book, step)
        say_notices(doubt_notices(book, ("conflict", "regrade")))
        if not other.is_dir():
            say("A file has only marks. To take the other TA's policies too, merge their folder.")


def _merge_folder(book: Book, other: Path) -> Step | None:
    """Opening a folder may change it, so a copy is opened. The other TA's stays as it is."""
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(scratch, other.resolve().name)
        shutil.copytree(other, copy, ignore=shutil.ignore_patterns("handed-in", "*.html", "lock"))
        if not is_grades_folder(copy):
            raise UserError(f"{other} is not a grades folder.")
        try:
            with closing(Book(copy)) as theirs, refreshed(theirs):
                if theirs.marks_fault:
                    raise UserError(theirs.marks_fault)
        except UserError as error:
            raise UserError(str(error).replace(str(copy), str(other))) from None
        files = next(other.glob("*record/handed-in"), copy)
        return merge_record(book, copy / DATABASE, str(other), files)


def history(path: Path, name: str = "") -> None:
    with opened(path, needs_marks=False) as book:
        id = book.roster.find(name).student.id if name else ""
        for step in book.history(id):
            remark = " [undone]" * (step.id in book.log.undone)
            remark += " [in a merged folder]" * bool(step.merged_by)
            say(f"{step.number}. {step.time[:16]}, {step.author}: {step.text}{remark}")
            for change in step.changes[:MOST_LISTED]:
                say(str(change), indent="     ")
            if more := len(step.changes[MOST_LISTED:]):
                say(f"and {more} more. Give a student's name to see theirs.", indent="     ")
