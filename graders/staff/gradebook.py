"""A gradebook as Brightspace or Canvas exports it: its items, and which row is whose."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from graders.errors import UserError

from .sites import Student
from .spreadsheet import Sheet, column_name, read_number, read_sheet

BRIGHTSPACE_ITEM = re.compile(r"(?P<title>.+?)[ _]Points[ _]Grade\s*(<.*>)?", re.I)
BRIGHTSPACE_POINTS = re.compile(r"Max[ _]?Points:\s*([\d.,]+)", re.I)
CANVAS_ITEM = re.compile(r"(?P<title>.+) \(\d+\)")
NAMES = ("student", "first name", "firstname", "last name", "lastname")
LOGINS = ("username", "orgdefinedid", "sis login id", "sis user id")
EXCUSED = {"ex", "excused", "exempt"}


@dataclass(frozen=True)
class Column:
    at: int
    heading: str
    title: str
    points: float | None


@dataclass(frozen=True)
class Person:
    at: int  # the row
    name: str
    logins: tuple[str, ...]
    canvas_id: str

    def __str__(self) -> str:
        ids = ", ".join(self.logins or filter(None, [self.canvas_id]))
        return f"{self.name} ({ids})" if self.name and ids else self.name or ids


@dataclass(frozen=True)
class Gradebook:
    path: Path
    sheet: Sheet
    items: list[Column]
    people: list[Person]


def read_gradebook(path: Path) -> Gradebook:
    wanted = "Brightspace's OrgDefinedId or Username, or Canvas's ID and Section"
    sheet = read_sheet(path, lambda names: _is_canvas(names) or _is_brightspace(names), wanted)
    canvas = _is_canvas(set(sheet.columns))
    people, possible = [], [""] * len(sheet.header)
    for at, row in enumerate(sheet.rows):
        cells = sheet.cells(row)
        name = " ".join(cells[column] for column in NAMES if cells.get(column))
        logins = tuple(filter(None, (cells.get(column, "").lstrip("#") for column in LOGINS)))
        if logins or (canvas and cells["id"]):
            people.append(Person(at, name, logins, cells["id"] if canvas else ""))
        elif column_name(name) == "points possible":
            possible = row
    if canvas and not any(possible):
        raise UserError(f'{path} has no "Points Possible" row. Export it from Canvas again.')
    items = []
    for at, heading in enumerate(map(str.strip, sheet.header)):
        if match := (CANVAS_ITEM if canvas else BRIGHTSPACE_ITEM).fullmatch(heading):
            stated = BRIGHTSPACE_POINTS.search(heading)
            cell = stated[1] if stated else possible[at]
            if "read only" not in cell:  # Canvas's own totals
                items.append(Column(at, heading, match["title"].strip(), read_number(cell)))
    return Gradebook(path, sheet, items, people)


def _is_canvas(columns: set[str]) -> bool:
    return {"id", "section"} <= columns


def _is_brightspace(columns: set[str]) -> bool:
    return "username" in columns or "orgdefinedid" in columns


def choose_item(book: Gradebook, assignment: str, asked: str | None) -> Column:
    """The one that was asked for; else the only one, or the only one named for the assignment."""
    if not book.items:
        raise UserError(
            f"{book.path} has no item with points. Make one on the site, and export it."
        )
    if asked:
        name = asked.strip().casefold()
        fits = [i for i in book.items if name in (i.heading.casefold(), i.title.casefold())]
    else:
        word = re.compile(rf"(?<![^\W_]){re.escape(assignment)}(?![^\W_])", re.I)
        fits = [item for item in book.items if len(book.items) == 1 or word.search(item.title)]
    if len(fits) == 1:
        return fits[0]
    titles = [item.title for item in book.items]
    names = (i.title if titles.count(i.title) == 1 else i.heading for i in fits or book.items)
    choices = ", ".join(f'"{name}"' for name in names)
    raise UserError(
        f"Which item of {book.path} is to be filled in? Give --column one of {choices}."
    )


def candidates(book: Gradebook, students: Iterable[Student]) -> dict[Student, list[Person]]:
    """Everyone in the gradebook whom each student could be."""
    by_id, by_login, by_words = defaultdict(list), defaultdict(list), defaultdict(list)
    for person in book.people:
        by_id[person.canvas_id].append(person)
        for login in person.logins:
            by_login[login].append(person)
        # Sites write a name either way round, and some put a login before or after it.
        called = [person.name, *person.logins, *(f"{x} {person.name}" for x in person.logins)]
        for words in set(map(_words, called)) - {()}:
            by_words[words].append(person)

    def could_be(student: Student) -> list[Person]:
        if student.number.isdigit():  # Canvas's id, which no name can overrule
            return by_id[student.number]
        name = student.short_name
        # The login settles it where the name is spelt otherwise, so long as it is not a stranger's.
        return by_words[_words(name)] or [
            person
            for word in dict.fromkeys(name.split()[:1] + name.split()[-1:])
            for person in by_login[word]
            if not person.name or {*_words(person.name)} & {*_words(name)} - {*_words(word)}
        ]

    return {student: could_be(student) for student in students}


def _words(name: str) -> tuple[str, ...]:
    """Without the order, case and punctuation, on which downloads and gradebooks differ."""
    words = re.split(r"[\s,_]+", unicodedata.normalize("NFC", name).casefold())
    return tuple(sorted(filter(None, (re.sub(r"['\u2019.]", "", word) for word in words))))
