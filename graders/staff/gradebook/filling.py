"""Fills in one column of a gradebook, and lists whoever it could not."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from graders.checks.text import count
from graders.errors import UserError

from ..downloads.sites.site import Column, Person
from ..grades.grade import Grade
from ..spreadsheet import Sheet
from ..students import Student
from ..terminal import Notice, points_text
from .reading import Gradebook

EXCUSED = {"ex", "excused", "exempt"}
NOBODY = "Not found in the gradebook, or under another name there"
BY_HAND = "Not in the file, so enter these on the site yourself"
WITHHELD = "Withheld, so the site keeps the grade that it has"
CHANGED = "Grades on the site that this will change"
ZEROS = "Grades of 0, which Moodle may skip. Check these on the site afterwards"
GROUPS_ADVICE = (
    "If this was group work, give the list of groups with `stat418 policy FOLDER --groups FILE`, "
    "then export again. FILE is a CSV file with the headings name and group. On Canvas, download "
    "it under People, on the tab of the group set."
)


def filled(
    gradebook: Gradebook,
    item: Column,
    grades: Sequence[Grade],
    matches: Mapping[Student, list[Person]],
    scale: float,
    is_confirmed: bool,
) -> tuple[Sheet, int, list[Notice]]:
    """The file to upload, the number of grades in it, and what the TA should know.

    The gradebook may be days old. So the file leaves out every other item, and every student
    for whom there is no grade: uploading it cannot change those.
    """
    sheet, entered, lists = gradebook.sheet, {}, defaultdict(list)
    claims = Counter(person for people in matches.values() for person in people)
    most = gradebook.number(item.points) if gradebook.layout.is_worksheet else None
    for grade in grades:
        people = matches[grade.student]
        score = "" if grade.total is None else sheet.number(grade.total * scale)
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
    if not is_confirmed and len(lists[CHANGED]) > max(1, len(entered) / 2):
        raise UserError(
            f'"{item.title}" in {gradebook.path} already has other grades for '
            f"{count(len(lists[CHANGED]), 'student')}. "
            f'To replace them, give --column "{item.title}".'
        )
    absent = [str(person) for person in gradebook.people if person not in claims]
    may_be_groups = gradebook.site in ("Canvas", "Moodle") and not any(g.work.group for g in grades)
    notices = [Notice("Did not submit", absent, GROUPS_ADVICE * may_be_groups)]
    notices += [Notice(heading, items) for heading, items in lists.items()]
    return _only(gradebook, item, entered), len(entered), notices


def _only(gradebook: Gradebook, item: Column, entered: dict[int, str]) -> Sheet:
    sheet, identity = gradebook.sheet, gradebook.layout.identity
    kept = [at for at, name in enumerate(sheet.columns) if name in identity or at == item.at]
    skipped = {person.at for person in gradebook.people} - entered.keys()
    rows = [
        [entered.get(number, row[at]) if at == item.at else row[at] for at in kept]
        for number, row in enumerate(sheet.rows)
        if number not in skipped and any(row[at] for at in kept)
    ]
    return replace(sheet, header=[sheet.header[at] for at in kept], rows=rows)
