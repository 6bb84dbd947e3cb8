"""Notices when `marks.csv`, or a copy of it in the folder, has changed."""

from pathlib import Path

from graders.checks.text import count
from graders.errors import UserError
from graders.files import digest

from ..book import Book
from ..grades.marks import MARKS
from ..terminal import points_text
from .edits import Edits


def files_state(book: Book) -> object:
    return [(path.name, path.stat().st_mtime_ns, path.stat().st_size) for path in _files(book)]


def _files(book: Book) -> list[Path]:
    """The names that begin with a dot or a tilde are drafts, and spreadsheets' locks."""
    paths = book.path.glob("*[Mm]arks*.*")
    return sorted(path for path in paths if path.is_file() and path.name[0] not in ".~")


def take_edits(book: Book) -> None:
    """Also sets the book's warnings, which stay until one of the files changes again."""
    if book.is_new or (state := files_state(book)) == book.marks_seen:
        return
    book.warnings, book.marks_fault = [], ""
    path, written = book.path / MARKS, book.notes.marks_as_of
    is_first = book.notes.marks_rows is None  # stat418 has yet to write the file
    # Every copy of this folder that reads this file gives the step the same id. So it is one step
    # when they are merged, and not two people's.
    book.log.discard(next_id=digest(book.version, path.exists() and path.read_bytes())[:8])
    try:
        edits = Edits(book, path, written or book.version)
    except UserError as fault:
        book.marks_fault = f"{fault} No edit of the file is used until you fix this."
        if not is_first:
            book.marks_fault += " To start again from the earlier marks, delete the file."
        book.warnings.append(book.marks_fault)
    else:
        if edits.taken:
            (id, subject), *others = edits.changed
            more = f", and {count(len(others), 'other row')}" * bool(others)
            text = f"Edited {MARKS}: the row for {subject} of {book.roster.shown(id)}{more}"
            # The marks that a folder starts with are not a command to undo.
            book.commit(text, edits=tuple(edits.taken), is_permanent=is_first)
        book.warnings += _about_missing_marks(book, edits, written)
    earlier, book.unmerged = book.unmerged, {}
    book.log.discard()
    for copy in _files(book):
        if copy != path and copy.resolve() != book.merging:
            book.warnings += _look_at_copy(book, copy)
    book.refresh(None if earlier or book.unmerged else ())
    book.marks_seen = state


def _about_missing_marks(book: Book, edits: Edits, written: str) -> list[str]:
    warnings = [
        f'The mark for "{what}" is not used: that student or question is not in the class.'
        for what in edits.unused
    ]
    if book.notes.marks_rows is not None and edits.as_of not in (written, book.version):
        warnings.append(
            f"{MARKS} was replaced by an older copy, or one from another folder. Only the cells "
            "that someone changed in it were used. No newer mark was lost."
        )
    elif 0 < len(edits.rows) < (book.notes.marks_rows or 0):
        warnings.append(
            f"Some rows were deleted from {MARKS}. Their marks still count, and the rows will "
            "come back. To remove a mark, empty its cell."
        )
    return warnings


def _look_at_copy(book: Book, copy: Path) -> list[str]:
    """Dropbox keeps a second file when two people save at once, and Excel may save an .xlsx."""
    try:
        Edits(book, copy)
    except UserError as fault:
        return [f"{fault} Any marks in it are not used. Fix it and save it as CSV, or move it."]
    pending = book.log.pending
    book.log.discard()
    advice = f'Run `stat418 merge "{book.path}" "{copy}"` to use that, or else delete that file.'
    for (kind, id, subject), entry in pending.items():
        if kind == "mark":
            score = entry.value.score(book.comments)
            mark = "no score" if score is None else points_text(score)
            reason = f"{copy.name} has {mark} for {subject}. {advice}"
            book.unmerged.setdefault(id, []).append(reason)
    return [f"{copy.name} has changes that {MARKS} does not. {advice}"] if pending else []
