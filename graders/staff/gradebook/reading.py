"""Reads what a site exports: the assignment's column, which row is whose, and the groups."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from graders.errors import UserError

from ..downloads.sites import SITES
from ..downloads.sites.site import GradebookLayout
from ..names import NameIndex, agree, words_of
from ..spreadsheet import Sheet, read_number, read_sheet
from ..students import Member, Student, StudentWork

HIDDEN_NAMES = ("anon", "Participant")  # what Canvas and Moodle show in anonymous grading
# The headings that a list of groups may have.
GROUP = ("group name", "group")
NAME = ("name", "full name", "student")
ID = ("canvas user id", "identifier", "id", "username")


class Column(Struct, frozen=True):
    """A column of grades."""

    at: int
    heading: str
    title: str
    points: str  # as the file writes them; "" if it does not


class Person(Struct, frozen=True):
    """A student's row."""

    at: int
    name: str
    logins: tuple[str, ...]
    number: str  # the one in the site's download, if the gradebook has it

    def __str__(self) -> str:
        ids = ", ".join(self.logins) or self.number
        return f"{self.name} ({ids})" if self.name and ids else self.name or ids


class Gradebook(Struct, frozen=True):
    path: Path
    site: str
    sheet: Sheet
    columns: list[Column]
    people: list[Person]
    layout: GradebookLayout

    def number(self, cell: str) -> float | None:
        return read_number(cell, self.sheet.decimal)

    def choose_column(
        self, assignment: str, site: str, last_used: str, asked: str | None
    ) -> Column:
        """The one that was asked for, or else the one that is clearly this assignment's."""
        path, columns = self.path, self.columns
        if not columns:
            raise UserError(f"{path} has no column with points. Add one on the site first.")
        if asked:
            name = asked.strip().casefold()
            fits = [c for c in columns if name in (c.heading.casefold(), c.title.casefold())]
        elif self.layout.is_worksheet:  # its participants' numbers are the assignment's own
            fits = columns if self.site == site else []
        else:
            word = re.compile(rf"(?<![^\W_]){re.escape(assignment)}(?![^\W_])", re.IGNORECASE)
            fits = [column for column in columns if column.heading == last_used]
            fits = fits or [column for column in columns if word.search(column.title)]
        if len(fits) == 1:
            return fits[0]
        titles = [column.title for column in columns]
        names = (c.title if titles.count(c.title) == 1 else c.heading for c in fits or columns)
        choices = ", ".join(f'"{name}"' for name in names)
        also = "" if all(c.points for c in columns) else " Give its points too, with --out-of."
        raise UserError(
            f'Which column of {path} is for the assignment "{assignment}"? '
            f"Use --column to choose from: {choices}.{also}"
        )

    def candidates(self, site: str, works: Iterable[StudentWork]) -> dict[Student, list[Person]]:
        """Everyone in the gradebook whom each student could be. An id never overrules a name."""
        by_number, by_login = defaultdict(list), defaultdict(list)
        for person in self.people:
            by_number[person.number].append(person)
            for login in person.logins:
                by_login[login].append(person)
        # Some sites put a login before or after the name.
        by_name = NameIndex(
            (name, p)
            for p in self.people
            for name in [p.name, *p.logins, *(f"{x} {p.name}" for x in p.logins)]
        )
        has_numbers = site == self.site and any(person.number for person in self.people)

        def could_be(work: StudentWork) -> list[Person]:
            name = work.name if work.group else work.student.short_name
            ids = list(filter(None, (work.student.number, *work.logins)))
            if has_numbers and ids:
                known = "" if name in (*HIDDEN_NAMES, *ids) else name
                found = [person for id in ids for person in by_number[id] + by_login[id]]
                return [person for person in dict.fromkeys(found) if agree(known, person.name)]

            def with_login(logins: Iterable[str]) -> list[Person]:
                """A login is enough if the two names have a word in common."""
                found = {person: login for login in logins for person in by_login[login]}
                return [
                    person
                    for person, login in found.items()
                    if not person.name
                    or {*words_of(person.name)} & {*words_of(name.replace(login, "", 1))}
                ]

            ends = name.split()[:1] + name.split()[-1:]
            return with_login(work.logins) or by_name.find(name) or with_login(ends)

        return {work.student: could_be(work) for work in works}


def read_gradebook(path: Path) -> Gradebook:
    layouts = {name: site.gradebook for name, site in SITES.items() if site.gradebook}

    def site_of(header: set[str]) -> str:
        return next((name for name, layout in layouts.items() if layout.is_header(header)), "")

    sheet = read_sheet(path, site_of, f"of a gradebook from {', '.join(layouts)}")
    layout = layouts[site := site_of(set(sheet.columns))]
    columns, people = list(_columns(sheet, layout)), list(_people(sheet, layout))
    grades = (sheet.rows[person.at][column.at] for person in people for column in columns)
    decimal = sheet.decimal_in([*grades, *(column.points for column in columns)])
    return Gradebook(path, site, replace(sheet, decimal=decimal), columns, people, layout)


def _columns(sheet: Sheet, layout: GradebookLayout) -> Iterator[Column]:
    for at, heading in enumerate(map(str.strip, sheet.header)):
        if item := layout.item.fullmatch(heading):
            points = layout.points(sheet)[at] if layout.points else item["points"] or ""
            if "read only" not in points:  # as Canvas says of a sum
                yield Column(at, heading, item["title"].strip(), points)


def _people(sheet: Sheet, layout: GradebookLayout) -> Iterator[Person]:
    for at, cells in enumerate(map(sheet.cells, sheet.rows)):
        name = _first_name_first(" ".join(_filled(cells, layout.names)))
        logins = tuple(login.lstrip("#") for login in _filled(cells, layout.logins))
        number = _plain_id(cells[layout.number]) if layout.number else ""
        if number or (logins and not layout.number):
            yield Person(at, name, logins, number)


def _filled(cells: dict[str, str], columns: Iterable[str]) -> list[str]:
    """The cells of those columns that are there and not empty."""
    return [cells[column] for column in columns if cells.get(column)]


def _first_name_first(name: str) -> str:
    """Canvas writes "Lee, Ann"."""
    last, _, first = name.partition(", ")
    return f"{first} {last}".strip()


def _plain_id(cell: str) -> str:
    """Moodle writes 4821 as "Participant 4821", and pandas saves it as "4821.0"."""
    return re.sub(r"^\D+\s(?=\d+$)|^(\d+)\.0$", r"\1", cell)


def read_groups(path: Path) -> tuple[Member, ...]:
    """From Canvas's file of a group set, Moodle's worksheet, or any table of names and groups."""
    sheet = read_sheet(
        path, lambda names: bool(names & {*GROUP} and names & {*NAME, *ID}), "name and group"
    )
    members: dict[str, Member] = {}
    for cells in map(sheet.cells, sheet.rows):
        group, name, id = ("".join(_filled(cells, each)[:1]) for each in (GROUP, NAME, ID))
        if group and (name or id):
            member = Member(group, _first_name_first(name) or id, _plain_id(id))
            if members.setdefault(member.id or member.name, member) != member:
                raise UserError(f"{path} has {member.name} in two groups. Keep one of the rows.")
    if not members:
        raise UserError(f"{path} does not put anyone in a group.")
    return tuple(members.values())
