"""Writes `marks.csv` from the record. The TA's order of rows, notes and extra columns are kept."""

from collections.abc import Iterator

from msgspec.structs import replace

from graders.errors import UserError
from graders.files import write

from ..book import Book
from ..grades.grade import CAUSES, Doubt, Grade
from ..grades.marks import MARKS, REVIEW, TOTAL, About, marking_of
from ..spreadsheet import as_text, column_name
from ..terminal import say_list
from .rows import BLANK, HEADER, SAVED, RowKey, as_written, cells_of, cells_of_comment, read_marks
from .watching import files_state, take_edits

EXCERPT = 1000  # characters of an answer; the pages have it all


def update_marks(book: Book) -> None:
    """For a command. The record has every mark, so it goes on if the file cannot be written."""
    earlier = book.warnings
    try:
        write_marks(book)
    except UserError as error:
        book.warnings = [*book.warnings, f"{error} The next command will update it."]
    say_list("Warning", (warning for warning in book.warnings if warning not in earlier))
    book.db.commit()


def write_marks(book: Book) -> None:
    """Any new edits are taken in first. A file whose edits cannot be taken is left as it is."""
    take_edits(book)
    if book.marks_fault or book.is_new:
        return
    path = book.path / MARKS
    (sheet, old_rows), wanted = read_marks(book, path), dict(_rows(book))
    theirs = [at for at, name in enumerate(sheet.columns) if name not in map(column_name, HEADER)]

    def filled(raw: list[str], cells: dict[str, str]) -> list[str]:
        numbers = {name: cells[name].replace(".", sheet.decimal) for name in ("mark", "out of")}
        cells = cells | numbers
        return [cells.get(name, cell) for name, cell in zip(sheet.columns, raw, strict=True)]

    rows, number = [], len(wanted)
    for row in old_rows:
        has_their_cells = any(row.raw[at].strip() for at in theirs)
        if row.place and row.place in wanted:
            rows.append(filled(row.raw, wanted.pop(row.place)))
        elif row.place and has_their_cells:
            blank = dict.fromkeys(("mark", "out of", "comment", "labels", "version", "status"), "")
            rows.append(filled(row.raw, blank))
        elif not row.place and any(row.raw) and (has_their_cells or not row.is_untouched(book)):
            rows.append(row.raw)
    # New rows go last: decisions first, then each question's answers, to be read in one sitting.
    rank = {id: at for at, id in enumerate(book.questions)}
    for place in sorted(wanted, key=lambda place: rank.get(place[1], -1)):
        rows.append(filled([""] * len(sheet.header), wanted[place]))
    if files_state(book) != book.marks_seen:
        raise UserError(f"{path} was saved while this command ran. Run the command again.")
    write(path, replace(sheet, rows=rows).content())
    book.marks_seen = files_state(book)
    book.remember(marks_as_of=book.version, marks_rows=number)


def _rows(book: Book) -> Iterator[tuple[RowKey, dict[str, str]]]:
    for id, grade in book.with_members.items():
        doubts = {doubt.subject: doubt for doubt in grade.doubts if doubt.subject}
        marked = book.log.entries["mark", id]
        # A member needs a row only for a mark of their own.
        for subject in marked if grade.work.group else doubts | marked:
            is_listed = subject in book.questions or subject in (TOTAL, REVIEW)
            if is_listed and (cells := _row(book, grade, subject, doubts.get(subject))):
                yield (id, subject), cells
    for label, comment in book.comments.items():
        cells = as_written(book, (SAVED, label), About(), *cells_of_comment(book, label))
        yield (SAVED, label), cells | {"student": SAVED, "question": comment.question}


def _row(book: Book, grade: Grade, subject: str, doubt: Doubt | None) -> dict[str, str] | None:
    id, answer = grade.student.id, _answer(grade, subject)
    marking = marking_of(book, id, subject, book.about(subject, grade.attempt, grade.reviews))
    status = f"{doubt.cause}: {CAUSES[doubt.cause].in_marks}" if doubt else ""
    if doubt and doubt.cause in ("conflict", "decide", "changed"):
        status += f" ({doubt.reason})"
    elif marking.stale and doubt:
        marking = replace(marking, stale=None, step="")
    elif marking.stale:
        given = next(e for e in book.log.current(("mark", id, subject)) if e.step == marking.step)
        marking = marking_of(book, id, subject, given.value.about)
        answer, status = "", "not used: the grade does not depend on this mark now"
    cells = cells_of(book, marking, marking.mark or marking.stale)
    if cells == BLANK and not doubt:
        return None
    return as_written(book, (id, subject), marking.about, cells, marking.step) | {
        "student": as_text(str(grade.student)),
        "question": subject,
        "answer": as_text(answer[:EXCERPT]),
        "status": as_text(status),
    }


def _answer(grade: Grade, subject: str) -> str:
    result = grade.result
    if subject == REVIEW:
        return " ".join(grade.reviews)
    if result.held:
        return f"Held: {result.held}"
    drawn = "(a figure: see written.html)" if result.figures.get(subject) else ""
    return result.written.get(subject, "") or drawn
