"""The rows of `marks.csv`: what each one is about, and what it shows."""

import re
from collections import Counter
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from graders.errors import UserError

from ..book import Book
from ..grades.grade import work_digest
from ..grades.marks import REVIEW, SETTLED, TOTAL, About, Mark, Marking
from ..spreadsheet import Sheet, as_text, column_name, from_text, read_number, read_sheet
from ..terminal import one_line, points_text

HEADER = ["student", "question", "mark", "out_of", "comment", "version", "answer"]
HEADER += ["status", "labels"]
SAVED = "(saved comment)"  # in place of a student
CONFLICT = "conflict"  # in place of a mark
# The letter keeps Excel from reading it as a number or a date. Format 2 had only the first line.
VERSION = re.compile(
    r"v(?P<place>[\da-f]{6})-(?P<files>[\da-f]*)-(?P<answer>[\da-f]*)-(?P<start>\d{1,12})"
    r"(-(?P<out_of>\d{1,12})-(?P<step>[\da-f]*)-(?P<as_of>[\da-f]+)-(?P<cells>[\da-f]{18}))?"
)

Cells = tuple[str, str, str]  # those that a person edits: the mark, the comment and the labels
BLANK: Cells = ("", "", "")
RowKey = tuple[str, str]  # a student's id and a subject; or SAVED and a label


class Version(Struct, frozen=True):
    """What a row showed when it was written."""

    place: str  # a digest, which shows if the row's cells have been separated
    about: About
    step: str  # that gave the mark, or "" if there was none
    as_of: str  # the last step in the log at that time; "" in format 2
    cells: tuple[str, ...]  # a digest of each

    def changed(self, cells: Cells) -> list[int]:
        """The positions of the cells that are not as the row showed them."""
        return [at for at, shown in enumerate(self.cells) if short(cells[at]) != shown]

    def __str__(self) -> str:
        about = self.about
        points = (str(round(100 * about.start)), str(round(100 * about.out_of)))
        parts = (about.files, about.answer, *points, self.step, self.as_of, "".join(self.cells))
        return "-".join((f"v{self.place}", *parts))


class Row(Struct, frozen=True):
    number: int  # as a spreadsheet shows it
    raw: list[str]
    named: dict[str, str]  # each cell, by its column
    cells: Cells
    version: Version | None
    subject: str  # "" if its question is not here
    place: RowKey | None  # None for a note, or if its student or question is not here

    def is_from(self, book: Book) -> bool:
        """Whether that record has the mark that the row showed when it was written."""
        shown = self.version
        return bool(shown and shown.cells and (not shown.step or shown.step in book.log.steps))

    def is_untouched(self, book: Book) -> bool:
        return bool(self.version and self.is_from(book) and not self.version.changed(self.cells))


def short(*parts: str) -> str:
    """A digest that is short enough for a cell."""
    return work_digest(*parts)[:6]


def cells_of(book: Book, marking: Marking, mark: Mark | None) -> Cells:
    """The `mark` cell has the score, with the points of any saved comments in it."""
    if marking.conflicting:
        return CONFLICT, "", ""
    if not mark:
        return BLANK
    score = mark.score(marking.about, book.comments)
    points = SETTLED if mark.settled else "" if score is None else points_text(score)
    labels = " ".join(comment.label for comment in mark.comments(book.comments))
    return points, one_line(mark.comment), labels


def cells_of_comment(book: Book, label: str) -> tuple[Cells, str]:
    """With the step that last changed it."""
    step = "".join(entry.step for entry in book.log.current(("comment", "", label))[-1:])
    if not (comment := book.comments.get(label)):
        return BLANK, step
    points = CONFLICT if label in book.disputed_comments else points_text(comment.points)
    return (points, comment.text, label), step


def as_written(book: Book, place: RowKey, about: About, cells: Cells, step: str) -> dict[str, str]:
    """Those cells as the file has them, by column, with the version that records them."""
    version = Version(short(*place), about, step, book.version, tuple(map(short, cells)))
    out_of = points_text(about.out_of) if about.out_of else ""
    text = {"comment": as_text(cells[1]), "labels": as_text(cells[2])}
    return text | {"mark": cells[0], "out of": out_of, "version": str(version)}


def read_marks_sheet(path: Path) -> Sheet:
    """The file, with any of our columns that it lacks."""
    if not (path.exists() and path.stat().st_size):
        return Sheet(HEADER, [])
    sheet = read_sheet(path, {"student", "question", "mark"}.issubset, "student, question and mark")
    width = len(sheet.header)
    for name in map(column_name, HEADER):
        if sheet.columns.count(name) > 1:
            raise UserError(f'{path} has two columns named "{name}". Rename one.')
    for number, row in enumerate(sheet.rows, sheet.first_row):
        if any(cell.strip() for cell in row[width:]):
            raise UserError(
                f"{path}, row {number}: there are more cells than headings. "
                f'Put quotes around any cell that has "{sheet.delimiter}" in it.'
            )
    missing = [name for name in HEADER if column_name(name) not in sheet.columns]
    rows = [row[:width] + [""] * len(missing) for row in sheet.rows]
    decimal = sheet.decimal_in(sheet.cells(row)["mark"] for row in sheet.rows)
    return replace(sheet, header=sheet.header + missing, rows=rows, decimal=decimal, added=missing)


def read_marks(book: Book, path: Path) -> tuple[Sheet, list[Row]]:
    """Refuses a file in which one column was sorted without the others."""
    sheet = read_marks_sheet(path)
    rows = [_row(book, sheet, *each) for each in enumerate(sheet.rows, sheet.first_row)]
    in_place = Counter(row.version.place for row in rows if row.version and _is_in_place(row))
    for at, row in enumerate(rows):
        if row.version and row.place and not _is_in_place(row):
            if not in_place[row.version.place]:
                raise UserError(
                    f"{path}, row {row.number}: its version cell belongs to another student or "
                    "question. Was one column sorted without the others? "
                    "If you are sure that the row is right, clear its version cell."
                )
            rows[at] = replace(row, version=None, named=row.named | {"version": ""})  # a copied row
    marks = [(r.version.cells[0], short(r.cells[0])) for r in rows if r.version and r.version.cells]
    moved = [(was, now) for was, now in marks if was != now]
    swapped = (Counter(was for was, _ in moved) & Counter(now for _, now in moved)).total()
    if swapped > 2 and 4 * (len(moved) - swapped) <= swapped:  # a few may have been edited too
        raise UserError(
            f"{path}: {swapped} marks have changed places. Was the mark column sorted without "
            "the others? If you are sure of every mark, clear their version cells."
        )
    return sheet, rows


def _is_in_place(row: Row) -> bool:
    return bool(row.version and row.place and row.version.place == short(*row.place))


def _row(book: Book, sheet: Sheet, number: int, raw: list[str]) -> Row:
    named = sheet.cells(raw)
    points = read_number(named["mark"], sheet.decimal)
    mark = named["mark"].casefold() if points is None else points_text(points)
    cells = mark, one_line(from_text(named["comment"])), " ".join(named["labels"].split())
    version, subject = _version(named["version"].lower()), _subject(book, named["question"])
    name = named["student"]
    place = (SAVED, named["labels"]) if name == SAVED else _place(book, name, subject, version)
    return Row(number, raw, named, cells, version, subject, place if subject else None)


def _version(text: str) -> Version | None:
    if not (m := VERSION.fullmatch(text)):
        return None
    about = About(m["files"], m["answer"], int(m["start"]) / 100, int(m["out_of"] or 0) / 100)
    cells = tuple(re.findall(".{6}", m["cells"] or ""))
    return Version(m["place"], about, m["step"] or "", m["as_of"] or "", cells)


def _subject(book: Book, cell: str) -> str:
    if question := book.questions.get(cell) or book.assignment.question(cell):
        return question.id
    return cell.casefold() if cell.casefold() in (TOTAL, REVIEW) else ""


def _place(book: Book, name: str, subject: str, version: Version | None) -> RowKey | None:
    ids = [student.id for student in book.roster.could_be(name)]
    if version and len(ids) != 1:  # Excel's plain CSV turns some letters into question marks
        anyone = book.roster.works if "?" in name else ids
        ids = [id for id in anyone if short(id, subject) == version.place]
    return (ids[0], subject) if len(ids) == 1 else None
