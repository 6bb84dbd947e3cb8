"""Notices when `marks.csv`, or a copy of it in the folder, has changed."""

from contextlib import suppress
from pathlib import Path

from graders.checks.text import count
from graders.errors import UserError

from ..book import Book
from ..grades.marks import MARKS
from .edits import Edits
from .rows import AS_OF, ROWS


def files_state(book: Book) -> object:
    paths = sorted(book.path.glob("*marks*.csv"))
    return [(path.name, path.stat().st_mtime_ns, path.stat().st_size) for path in paths]


def take_edits(book: Book) -> None:
    """Also sets the book's warnings, which stay until one of the files changes again."""
    if book.is_new or (state := files_state(book)) == book.marks_seen:
        return
    book.warnings, book.marks_fault = [], ""
    known = {edit for step in book.log.steps.values() for edit in step.edits}
    written = book.note(AS_OF)
    try:
        edits = Edits(book, book.path / MARKS, known, written or book.version)
    except UserError as fault:
        book.marks_fault = f"{fault} No edit of the file is used until you fix this."
        book.warnings.append(book.marks_fault)
        book.refresh(())
    else:
        if edits.taken:
            text = f"Edited {count(len(edits.changed), 'row')} of {MARKS}"
            # The marks that a folder starts with are not a command to undo.
            book.commit(text, edits=tuple(edits.taken), is_permanent=not book.note(ROWS))
        book.warnings += _about_missing_marks(book, edits, written)
    earlier, book.unmerged = book.unmerged, {}
    for copy in sorted(book.path.glob("*marks*.csv")):
        if copy.name != MARKS:
            _look_at_copy(book, copy, known)
    if earlier or book.unmerged:
        book.refresh()
    book.marks_seen = state


def _about_missing_marks(book: Book, edits: Edits, written: str) -> list[str]:
    warnings = [
        f"{MARKS} has an unused mark, for {what}, which is not here." for what in edits.unused
    ]
    if book.note(ROWS) and edits.as_of not in (written, book.version):
        warnings.append(
            f"{MARKS} was replaced by an older copy, or one from another folder. Only the cells "
            "that someone changed in it were taken. No newer mark was lost."
        )
    elif 0 < len(edits.rows) < int(book.note(ROWS) or 0):
        warnings.append(
            f"Some rows were deleted from {MARKS}. Their marks still count, and the rows will "
            "come back. To remove a mark, empty its cell."
        )
    return warnings


def _look_at_copy(book: Book, copy: Path, known: set[str]) -> None:
    """Dropbox and OneDrive keep a second file when two people save at once."""
    with suppress(UserError):  # it is some other table
        Edits(book, copy, known | {e for step in book.log.steps.values() for e in step.edits})
        ids = {whose for kind, whose, _ in book.log.pending if kind == "mark"}
        book.log.discard()
        advice = f'Run `stat418 merge "{book.path}" "{copy}"` to take them, or delete that file'
        for id in ids:
            book.unmerged.setdefault(id, []).append(f"{copy.name} has other marks. {advice}")
        if ids:
            book.warnings.append(f"{copy.name} has marks that {MARKS} does not. {advice}.")
    book.refresh(())
