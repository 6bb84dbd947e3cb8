"""A gradebook as a site exports it: which column is the assignment's, and which row is whose."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from graders.errors import UserError

from .folder import Facts
from .sites import SITES
from .sites.site import Column, Person
from .spreadsheet import Sheet, read_number, read_sheet
from .students import Student


@dataclass(frozen=True)
class Gradebook:
    path: Path
    site: str
    sheet: Sheet
    columns: list[Column]
    people: list[Person]
    is_worksheet: bool

    def heading(self, column: Column) -> str:
        return self.sheet.header[column.at].strip()

    def number(self, cell: str) -> float | None:
        return read_number(cell, self.sheet.decimal)


def read_gradebook(path: Path) -> Gradebook:
    layouts = {name: site.gradebook for name, site in SITES.items() if site.gradebook}
    wanted = f"of a gradebook from {', '.join(layouts)}"
    sheet = read_sheet(
        path, lambda names: any(x.is_header(names) for x in layouts.values()), wanted
    )
    site = next(name for name, layout in layouts.items() if layout.is_header(set(sheet.columns)))
    columns, people = layouts[site].read(sheet)
    grades = (sheet.rows[person.at][column.at] for person in people for column in columns)
    decimal = sheet.decimal_in([*grades, *(column.points for column in columns)])
    sheet = replace(sheet, decimal=decimal)
    return Gradebook(path, site, sheet, columns, people, layouts[site].is_worksheet)


def choose_column(book: Gradebook, facts: Facts, asked: str | None) -> Column:
    """The one that was asked for, or else the one that is evidently this assignment's."""
    if not book.columns:
        raise UserError(
            f"{book.path} has no item with points. Make one on the site, and export it."
        )
    if asked:
        name = asked.strip().casefold()
        fits = [c for c in book.columns if name in (book.heading(c).casefold(), c.title.casefold())]
    elif book.is_worksheet:  # its participants' numbers are the assignment's own
        fits = book.columns if book.site == facts.site else []
    else:
        word = re.compile(rf"(?<![^\W_]){re.escape(facts.assignment.name)}(?![^\W_])", re.I)
        fits = [column for column in book.columns if book.heading(column) == facts.column]
        fits = fits or [column for column in book.columns if word.search(column.title)]
    if len(fits) == 1:
        return fits[0]
    titles = [column.title for column in book.columns]
    names = (
        c.title if titles.count(c.title) == 1 else book.heading(c) for c in fits or book.columns
    )
    choices = ", ".join(f'"{name}"' for name in names)
    raise UserError(
        f"Which item of {book.path} is {facts.assignment.name}? Give --column one of {choices}."
    )


def candidates(
    book: Gradebook, site: str, students: Iterable[tuple[Student, tuple[str, ...]]]
) -> dict[Student, list[Person]]:
    """Everyone in the gradebook whom each student, given with any other logins, could be."""
    by_number, by_login, by_words = defaultdict(list), defaultdict(list), defaultdict(list)
    for person in book.people:
        by_number[person.number].append(person)
        for login in person.logins:
            by_login[login].append(person)
        # Sites write a name either way round, and some put a login before or after it.
        called = [person.name, *person.logins, *(f"{x} {person.name}" for x in person.logins)]
        for words in set(map(_words, called)) - {()}:
            by_words[words].append(person)
    has_numbers = site == book.site and any(person.number for person in book.people)

    def could_be(student: Student, logins: tuple[str, ...]) -> list[Person]:
        if student.number and has_numbers:  # the site's own id, which no name can overrule
            return [person for id in (student.number, *logins) for person in by_number[id]]
        known = (person for login in logins for person in by_login[login])
        name = student.short_name
        # The login settles it where the name is spelt otherwise, so long as it is not a stranger's.
        return (
            list(dict.fromkeys(known))
            or by_words[_words(name)]
            or [
                person
                for word in dict.fromkeys(name.split()[:1] + name.split()[-1:])
                for person in by_login[word]
                if not person.name or {*_words(person.name)} & {*_words(name)} - {*_words(word)}
            ]
        )

    return {student: could_be(student, logins) for student, logins in students}


def _words(name: str) -> tuple[str, ...]:
    """Without the order, case and punctuation, on which downloads and gradebooks differ."""
    words = re.split(r"[\s,_]+", unicodedata.normalize("NFC", name).casefold())
    return tuple(sorted(filter(None, (re.sub(r"['\u2019.]", "", word) for word in words))))
