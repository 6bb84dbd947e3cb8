"""`marks.csv`, the one record of marks.

The file is the TA's. We add a row for each mark that is needed and take away our own unused rows,
but what a person typed stays, in their order and with any columns that they added.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import count
from pathlib import Path

from graders.errors import UserError

from .assignment import Assignment
from .files import write
from .marks import ALIKE, REVIEW, SETTLED, TOTAL, Mark, SavedComment
from .roll import Roll
from .spreadsheet import Sheet, as_text, column_name, from_text, read_number, read_sheet
from .students import Student
from .terminal import figure, one_line

HEADER = ["student", "question", "mark", "out_of", "comment", "version", "answer"]
HEADER += ["status", "labels"]
OURS = {"student", "question", "out of", "version", "answer", "status"}  # never typed by the TA
SAVED = "(saved comment)"  # in place of a student
EXCERPT = 1000  # characters of an answer; the pages have it all

Row = tuple[str, ...]
# A student's id and a subject; or SAVED and a label; or "" and a number, for a row that we keep
# without using it.
Place = tuple[str, str]


def read_marks_sheet(path: Path) -> Sheet:
    """The file, with any of our columns that it lacks."""
    sheet = read_sheet(path, {"student", "question", "mark"}.issubset, "student, question and mark")
    width = len(sheet.header)
    for name in map(column_name, HEADER):
        if sheet.columns.count(name) > 1:
            raise UserError(f'{path} has two columns named "{name}". Rename one.')
    for number, row in enumerate(sheet.rows, sheet.first_row):
        if any(cell.strip() for cell in row[width:]):
            raise UserError(
                f"{path}, row {number}: there are more cells than headings. "
                f'Put quotes round any cell with "{sheet.delimiter}" in it.'
            )
    missing = [name for name in HEADER if column_name(name) not in sheet.columns]
    rows = [row[:width] + [""] * len(missing) for row in sheet.rows]
    decimal = sheet.decimal_in(sheet.cells(row)["mark"] for row in sheet.rows)
    return replace(sheet, header=sheet.header + missing, rows=rows, decimal=decimal)


class MarksFile:
    """The file's rows, by what each is about. A bad row is refused as it is read."""

    def __init__(self, path: Path, assignment: Assignment, roll: Roll) -> None:
        self.path, self.assignment, self.roll = path, assignment, roll
        self.on_disk = self._bytes_on_disk()
        sheet = read_marks_sheet(path) if self.on_disk else Sheet(HEADER, [])
        self.sheet = replace(sheet, rows=[])
        self.at = {name: at for at, name in enumerate(sheet.columns)}
        self.theirs = [at for at, name in enumerate(sheet.columns) if name not in OURS]
        self.rows: dict[Place, Row] = {}
        self.subjects: dict[str, tuple[str, ...]] = {}  # of each student's rows
        self.saved: dict[str, SavedComment] = {}  # by label
        self.unused: list[str] = []  # whose marks name a student or question that is not here
        self.numbers: dict[Place, int] = {}  # the row in which each was typed
        for number, row in zip(count(sheet.first_row), sheet.rows):
            self._read_row(number, tuple(row))

    def _read_row(self, number: int, row: Row) -> None:
        cells = self.sheet.cells(row)
        name, subject = cells["student"], self._subject(cells["question"])
        students = self.roll.could_be(name)
        place = (students[0].id, subject) if len(students) == 1 and subject else None
        if not self._is_typed(row):
            if place and place not in self.rows:
                self.put(place, row)
            return
        if name == SAVED:
            place = SAVED, cells["labels"]
        if fault := self._fault(cells, students, subject):
            raise UserError(f"{self.path}, row {number}: {one_line(fault)}")
        if not place:
            self.unused += [f"{name}: {cells['question']}"] if name else []
        elif self.numbers.setdefault(place, number) != number:
            raise UserError(
                f"{self.path}, rows {self.numbers[place]} and {number}: both are for "
                f"{place[1]} of {name}. Keep one."
            )
        self.put(place or ("", str(number)), row)

    def _subject(self, cell: str) -> str:
        if question := self.assignment.question(cell):
            return question.id
        return cell.casefold() if cell.casefold() in (TOTAL, REVIEW, ALIKE) else ""

    def _fault(self, cells: dict[str, str], students: list[Student], subject: str) -> str:
        name, mark = cells["student"], cells["mark"]
        given = self._number(mark)
        if name == SAVED:
            is_whole = given is not None and len(cells["labels"].split()) == 1
            return "" if is_whole else "a saved comment needs its points and its one label."
        if not (name or cells["question"] or mark):
            return ""  # a note of the TA's
        if len(students) > 1 or not (students or (name and cells["version"])):
            return self.roll.complaint(name)
        if cells["version"] and not (students and subject):
            return ""  # its version shows that it once was right, so it is kept
        if not subject:
            return f'there is no question "{cells["question"]}". Give its id, or "{TOTAL}".'
        if (most := self.out_of(subject)) is None:
            return "" if mark.casefold() in ("", SETTLED) else f'the mark should be "{SETTLED}".'
        if cells["version"]:  # the question may have been worth more when it was marked
            most = max(most, self._number(cells["out of"]) or 0)
        if mark and (given is None or not 0 <= given <= round(most, 2)):
            return f'the mark "{mark}" should be a number from 0 to {figure(most)}.'
        return ""

    def out_of(self, subject: str) -> float | None:
        if question := self.assignment.question(subject):
            return question.points
        return self.assignment.points if subject == TOTAL else None

    def _number(self, cell: str) -> float | None:
        return read_number(cell, self.sheet.decimal) if cell else None

    def _is_typed(self, row: Row) -> bool:
        return any(row[at].strip() for at in self.theirs)

    def put(self, place: Place, row: Row | None) -> None:
        """Sets a whole row, or with None removes it."""
        who, subject = place
        subjects = self.subjects.get(who, ())
        if row is None:
            self.rows.pop(place, None)
            self.subjects[who] = tuple(other for other in subjects if other != subject)
        else:
            self.rows[place] = row
            if who and subject not in subjects:
                self.subjects[who] = (*subjects, subject)
        if who == SAVED and row is None:
            self.saved.pop(subject, None)
        elif who == SAVED and (said := self.mark(place)):
            question = self._subject(self.rows[place][self.at["question"]].strip())
            self.saved[subject] = SavedComment(subject, question, said.points or 0, said.comment)

    def _fill(self, place: Place, cells: dict[str, str]) -> None:
        row = list(self.rows.get(place) or [""] * len(self.sheet.header))
        for name, cell in cells.items():
            row[self.at[name]] = cell
        if tuple(row) != self.rows.get(place):
            self.put(place, tuple(row))

    def mark(self, place: Place) -> Mark | None:
        return self.mark_in(self.rows.get(place))

    def mark_in(self, row: Row | None) -> Mark | None:
        """None unless a person has typed something in that row."""
        if not (row and self._is_typed(row)):
            return None
        given = row[self.at["mark"]].strip()
        return Mark(
            self._number(given),
            from_text(row[self.at["comment"]].strip()),
            tuple(row[self.at["labels"]].split()),
            given.casefold() == SETTLED,
            row[self.at["version"]].strip().lower(),
        )

    def marks_of(self, student: Student) -> dict[str, Mark]:
        """By subject."""
        subjects = self.subjects.get(student.id, ())
        return {subject: mark for subject in subjects if (mark := self.mark((student.id, subject)))}

    def every_mark(self) -> Iterator[tuple[Place, Mark]]:
        return ((place, mark) for place in self.rows if place[0] and (mark := self.mark(place)))

    def comments(self, mark: Mark) -> tuple[SavedComment, ...]:
        return tuple(self.saved[label] for label in mark.labels if label in self.saved)

    def give(self, place: Place, mark: Mark) -> None:
        """Writes a person's cells."""
        cells = {"version": mark.version} | ({"mark": SETTLED} if mark.settled else {})
        if mark.comment != (self.mark(place) or Mark()).comment:  # Excel's line breaks are kept
            cells["comment"] = as_text(mark.comment)
        self.rescore(place, mark)
        self._fill(place, cells)

    def rescore(self, place: Place, mark: Mark) -> None:
        """Writes only the points and the saved comments."""
        points = "" if mark.points is None else self.sheet.number(mark.points)
        self._fill(place, {"mark": points, "labels": " ".join(mark.labels)})

    def save_comment(self, comment: SavedComment) -> None:
        self._fill((SAVED, comment.label), {"student": SAVED, "question": comment.question})
        self.give((SAVED, comment.label), Mark(comment.points, comment.text, (comment.label,)))

    def describe(
        self, student: Student, subject: str, version: str | None, answer: str, status: str
    ) -> None:
        """Writes our own cells. Without a version, the row stays tied to what it was."""
        cells = {"student": as_text(str(student)), "question": subject, "status": status}
        cells["answer"] = as_text(answer[:EXCERPT])
        if version:
            most = self.out_of(subject)
            cells |= {"version": version, "out of": "" if most is None else self.sheet.number(most)}
        self._fill((student.id, subject), cells)

    def drop_unneeded(self, student: Student, needed: set[str]) -> None:
        for subject in self.subjects.get(student.id, ()):
            if subject not in needed and not self.mark((student.id, subject)):
                self.put((student.id, subject), None)

    def sort_last(self, places: list[Place], key: Callable[[Place], int]) -> None:
        for place in sorted(places, key=key):
            self.rows[place] = self.rows.pop(place)

    def _bytes_on_disk(self) -> bytes:
        return self.path.read_bytes() if self.path.exists() else b""

    def is_as_read(self) -> bool:
        return self._bytes_on_disk() == self.on_disk

    def save(self) -> None:
        content = self.sheet.content(self.rows.values())
        if content != self.on_disk:
            if not self.is_as_read():
                raise UserError(f"{self.path} was saved while this ran, and is kept. Try again.")
            write(self.path, content, durable=True)
            self.on_disk = content
