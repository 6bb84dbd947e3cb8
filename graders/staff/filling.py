"""Fills in one column of a gradebook, and lists whoever it could not."""

from collections import Counter
from dataclasses import replace

from graders.errors import UserError

from .folder import Folder
from .gradebook import Gradebook, candidates
from .reports.analysis import Tally
from .sites.site import Column, Person
from .spreadsheet import Sheet
from .students import Student
from .terminal import count, figure, say_list

EXCUSED = {"ex", "excused", "exempt"}

Matches = dict[Student, list[Person]]


def match_students(folder: Folder, book: Gradebook) -> Matches:
    """Also keeps the gradebook's names for the pages, where the download's are run together."""
    records = [record for record in folder.records() if record.standing_attempts]
    matches = candidates(book, folder.facts.site, ((r.student, r.logins) for r in records))
    for record in records:
        people = matches[record.student]
        if len(people) == 1 and people[0].number and people[0].name and " " not in record.name:
            last, _, first = people[0].name.partition(", ")
            folder.put(replace(record, full_name=f"{first} {last}".strip()))
    return matches


def filled(
    book: Gradebook, item: Column, tally: Tally, matches: Matches, is_confirmed: bool
) -> tuple[Sheet, str]:
    """Every other cell stays as it was, since Canvas reads an emptied one as a grade to erase."""
    rows = [list(row) for row in book.sheet.rows]
    claims = Counter(person for people in matches.values() for person in people)
    stated, points = book.number(item.points), tally.assignment.points
    if item.points.strip() and stated is None:
        raise UserError(f'{book.path} gives the points of "{item.title}" as "{item.points}".')
    out_of = stated or points
    nobody, unsure, excused, changed, outdated, entered = [], [], [], [], [], 0
    for row in tally.rows:
        people = matches[row.student]
        scaled = None if row.total is None else row.total * out_of / points
        score = "" if scaled is None else book.sheet.number(scaled)
        who = f"{row.student} (grade: {score or 'none yet'})"
        if not people:
            nobody.append(who)
        elif len(people) > 1:
            unsure.append(f"{who} could be {' or '.join(map(str, people))}")
        elif claims[people[0]] > 1:
            unsure.append(f"{who} is not the only one who could be {people[0]}")
        elif (before := rows[people[0].at][item.at].strip()).casefold() in EXCUSED:
            excused.append(who)
        elif scaled is None:
            outdated += [f"{people[0]}: {before}"] if before else []
        elif book.is_worksheet and round(scaled, 2) > out_of:
            unsure.append(f"{who} is above the maximum, which {book.site} would skip")
        else:
            if book.number(before) not in (None, book.number(score)):
                changed.append(f"{people[0]}: {before} to {score}")
            rows[people[0].at][item.at] = score
            entered += 1
    if not is_confirmed and len(changed) > max(1, entered / 2):
        raise UserError(
            f'"{item.title}" in {book.path} has other grades for {count(len(changed), "student")}. '
            f'To replace them, give --column "{item.title}".'
        )
    say_list("Did not submit", (str(person) for person in book.people if person not in claims))
    say_list("Matched nobody in the gradebook", nobody)
    say_list("Left for you to enter on the site", unsure)
    say_list("Excused, and left so", excused)
    say_list("Withheld, and left with the grade that the site has", outdated)
    say_list("Grades that this changes", changed)
    unscaled = "" if stated else ", NOT SCALED, since the gradebook does not give its points"
    summary = f'{count(entered, "grade")} in "{item.title}", out of {figure(out_of)}{unscaled}'
    return replace(book.sheet, rows=rows), summary
