"""Opens a grades folder, and brings it up to date with whatever has changed outside stat418."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from graders.errors import UserError

from .book import Book
from .grades.marks import MARKS
from .marks_csv.watching import take_edits
from .marks_csv.writing import update_marks
from .merging import take_synced_records
from .record.record import DATABASE
from .record.upgrade import FORMAT2, RESULTS, check_is_whole, unhide_record, upgrade
from .terminal import say, say_list


def is_grades_folder(path: Path) -> bool:
    unhide_record(path)
    return any((path / name).exists() for name in (DATABASE, FORMAT2, RESULTS))


@contextmanager
def opened(
    path: Path, may_be_new: bool = False, needs_marks: bool = True, merging: Path | None = None
) -> Iterator[Book]:
    """For one command. No other command can use the folder until the block ends."""
    refusal = UserError(
        f"{path} is not a grades folder. Check the path, or run `stat418 grade` first."
    )
    if not (is_grades_folder(path) or may_be_new):
        raise refusal
    if (path / RESULTS).exists() and not ((path / DATABASE).exists() or (path / FORMAT2).exists()):
        check_is_whole(path)
    book = Book(path)
    book.merging = merging and merging.resolve()
    with closing(book), refreshed(book):
        if book.is_new and not may_be_new:
            raise refusal
        if book.marks_fault and needs_marks:
            raise UserError(book.marks_fault)
        say_list("Warning", book.warnings)
        if book.version != book.opened_at:
            _say_what_was_taken(book)
        if book.version != book.opened_at or book.warnings or not (path / MARKS).exists():
            update_marks(book)
        yield book


def _say_what_was_taken(book: Book) -> None:
    """New marks are expected. A change to a finished grade may be an accident, so it is listed."""
    step = book.log.steps[book.version]
    say(f"Saved the edits that were made to {MARKS}, as step {step.number} of the history.")
    advice = f"To undo this, run `stat418 undo {book.path} {step.number}`."
    lines = (change for change in step.changes if not (change.is_routine or step.is_permanent))
    say_list("Grades that those edits changed, or that are now withheld", lines, advice)


@contextmanager
def refreshed(book: Book) -> Iterator[Book]:
    """Holds the folder for the block only, so other commands can run beside the marking page."""
    with book.locked():
        if book.is_new and any((book.path / name).exists() for name in (FORMAT2, RESULTS)):
            upgrade(book)
        book.opened_at = book.version
        take_synced_records(book)
        take_edits(book)
        yield book
