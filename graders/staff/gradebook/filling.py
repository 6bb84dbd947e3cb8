"""Fills in one column of a gradebook, and lists whoever it could not."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import chain
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from graders.checks.text import count
from graders.errors import UserError

from ..book import Book
from ..names import NameIndex
from ..spreadsheet import Sheet
from ..students import Student
from ..terminal import Notice, points_text
from .reading import Column, Gradebook, Person, read_gradebook, read_groups

EXCUSED = {"ex", "excused", "exempt"}
ABSENT = "Did not submit. They are not in the file, so give any zeros on the site"
REMOVED = "Submitted, but not in the file, because their work was removed with `stat418 remove`"
NOBODY = "Not found in the gradebook, or under another name there"
BY_HAND = "Not in the file, so enter these on the site yourself"
WITHHELD = "Withheld, so the site keeps the grade that it has"
CHANGED = "Grades on the site that this will change"
ZEROS = "Grades of 0, which Moodle may skip. Check these on the site afterwards"
GROUPS_ADVICE = (
    "If this was group work, give the list of groups with `stat418 policy {} --groups FILE`, "
    "then export again. FILE is a CSV file with the headings name and group. On Canvas, download "
    "it under People, on the tab of the group set."
)


Matches = dict[Student, list[Person]]


class Table(Struct, frozen=True):
    """A file of grades, with what the TA should know about it and the steps for uploading it."""

    sheet: Sheet
    summary: str
    notices: Sequence[Notice] = ()
    steps: Sequence[str] = ()


def fill(book: Book, path: Path, asked: str | None, out_of: float | None) -> Table:
    """The folder remembers the column that was asked for, and its points."""
    gradebook, last_used = read_gradebook(path), book.notes.column
    item = gradebook.choose_column(book.assignment.name, book.site, last_used, asked)
    out_of = gradebook.number(item.points) or out_of or book.notes.column_points.get(item.heading)
    if not out_of:
        raise UserError(
            f'{path} does not say how many points "{item.title}" is out of. '
            "Look that up on the site, and add --out-of POINTS."
        )
    _take_groups(book, gradebook)
    matches = gradebook.candidates(book.site, (grade.work for grade in book.everyone))
    has_names = any(person.name for person in gradebook.people)
    # Moodle names a group's submission after the group, so there the advice is to list the groups.
    if not any(matches.values()) and not (has_names and gradebook.site == book.site == "Moodle"):
        raise UserError(
            f"Nobody in {path} matches a submission. Give this course's gradebook, as you "
            "exported it from the site, with the students' first and last names."
        )
    entered, lists = _scores(book, gradebook, item, matches, out_of)
    changed = len(lists[CHANGED])
    if not asked and item.heading != last_used and changed > max(1, len(entered) / 2):
        raise UserError(
            f'"{item.title}" in {path} already has other grades for {count(changed, "student")}. '
            f'To replace them, give --column "{item.title}".'
        )
    # Canvas's download has only "obrienivan", so the pages take the gradebook's names.
    names = {
        student.id: people[0].name
        for student, people in matches.items()
        if len(people) == 1 and people[0].number and " " not in student.name
    }
    points, names = book.notes.column_points | {item.heading: out_of}, book.notes.full_names | names
    book.remember(column=item.heading, column_points=points, full_names=names)
    book.refresh()
    taken_out = (work for work in book.students.values() if not work.active_attempts)
    removed = [*chain(*gradebook.candidates(book.site, taken_out).values())]
    found = {person for people in matches.values() for person in people}
    lists[REMOVED] = [str(person) for person in removed if person not in found]
    found.update(removed)
    absent = [str(person) for person in gradebook.people if person not in found]
    may_be_groups = gradebook.site in ("Canvas", "Moodle") and not book.members
    notices = [Notice(ABSENT, absent, GROUPS_ADVICE.format(book.path) * may_be_groups)]
    notices += [Notice(heading, items) for heading, items in lists.items()]
    summary = f'{count(len(entered), "grade")} in "{item.title}", out of {points_text(out_of)}'
    summary += f" (scaled from {points_text(book.points)})" if book.scaled_to else ""
    summary += "" if entered else ", so there is nothing to upload. The lists above say why"
    steps = gradebook.layout.upload if entered else ()
    return Table(_only(gradebook, item, entered), summary, notices, steps)


def _take_groups(book: Book, gradebook: Gradebook) -> None:
    """Moodle's worksheet lists them, and its download names each submission after its group."""
    if gradebook.layout.is_worksheet and "group" in (sheet := gradebook.sheet).columns:
        groups = NameIndex((cells["group"], True) for cells in map(sheet.cells, sheet.rows))
        if any(groups.find(grade.student.name) for grade in book.grades.values()):
            book.log.put(("groups", "", ""), read_groups(gradebook.path))
            book.commit(f"Read the groups from {gradebook.path.name}")


def _scores(
    book: Book, gradebook: Gradebook, item: Column, matches: Matches, out_of: float
) -> tuple[dict[int, str], dict[str, list[str]]]:
    """The score for each row that gets one, and the students to list, by heading."""
    sheet, entered, lists = gradebook.sheet, {}, defaultdict(list)
    claims = Counter(person for people in matches.values() for person in people)
    most = gradebook.number(item.points) if gradebook.layout.is_worksheet else None
    for grade in book.everyone:
        people = matches[grade.student]
        score = "" if grade.total is None else sheet.number(grade.total * out_of / book.points)
        who = f"{grade.student} (grade: {score or 'none yet'})"
        if not people:
            lists[NOBODY].append(who)
        elif len(people) > 1:
            lists[BY_HAND].append(f"{who} could be {' or '.join(map(str, people))}")
        elif claims[person := people[0]] > 1:
            lists[BY_HAND].append(f"{who} is one of several submissions that could be {person}'s")
        elif (before := sheet.rows[person.at][item.at].strip()).casefold() in EXCUSED:
            lists["Excused on the site, and left excused"].append(who)
        elif (number := gradebook.number(score)) is None:
            lists[WITHHELD] += [f"{person}: {before}"] if before else []
        elif most and number > most:
            lists[BY_HAND].append(f"{who} is above the maximum of {points_text(most)}")
        else:
            entered[person.at] = score
            if gradebook.number(before) not in (None, number):
                lists[CHANGED].append(f"{person}: was {before}, now {score}")
            if most and not number:
                lists[ZEROS].append(str(person))
    return entered, lists


def _only(gradebook: Gradebook, item: Column, entered: dict[int, str]) -> Sheet:
    """The gradebook may be days old. So the upload leaves out every other column, and every
    student who has no grade here. Then it cannot overwrite anything newer on the site.
    """
    sheet, identity = gradebook.sheet, gradebook.layout.identity
    kept = [at for at, name in enumerate(sheet.columns) if name in identity or at == item.at]
    skipped = {person.at for person in gradebook.people} - entered.keys()
    rows = [
        [entered.get(number, row[at]) if at == item.at else row[at] for at in kept]
        for number, row in enumerate(sheet.rows)
        if number not in skipped and any(row[at] for at in kept)
    ]
    return replace(sheet, header=[sheet.header[at] for at in kept], rows=rows)
