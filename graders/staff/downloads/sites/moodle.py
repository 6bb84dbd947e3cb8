"""Moodle. Its download has no times, and a participant's number holds for one assignment only."""

import re
from collections.abc import Sequence

from graders.intake.files import Upload

from ...spreadsheet import Sheet
from ...students import Attempt, Student
from .site import Column, GradebookLayout, Person, Receipt, Site, filled, named

# Ann Lee_4821_assignsubmission_file/hw.ipynb; the folder may end in _, or the zip be flat
NAME = re.compile(
    r"(?P<entry>(?P<name>[^/]+?)_(?P<number>\d+)_assignsubmission_(?:file|onlinetext))"
    r"(?:_?/|_)(?P<file>.+)",
    re.DOTALL,
)


def read_download(uploads: Sequence[Upload], expected: bool) -> list[Receipt]:
    return [
        Receipt(upload, named(match["name"], match["number"]), match["entry"], match["file"])
        for upload in uploads
        if (match := NAME.fullmatch(upload.name))
    ]


def read_worksheet(sheet: Sheet) -> tuple[list[Column], list[Person]]:
    people, points = [], ""
    for at, cells in enumerate(map(sheet.cells, sheet.rows)):
        if number := re.search(r"\d+$", cells["identifier"]):  # Participant 4821
            logins = filled(cells, "email address", "id number")
            people.append(Person(at, cells.get("full name", ""), logins, number[0]))
            points = cells["maximum grade"]
    return [Column(sheet.columns.index("grade"), "Grade", "Grade", points)], people


def feedback(student: Student, attempt: Attempt, page: bytes) -> tuple[str, bytes]:
    name = student.name.replace("_", " ")  # Moodle finds the number by splitting at underscores
    return f"{name}_{student.number}_assignsubmission_file/feedback.html", page


HEADER = {"identifier", "grade", "maximum grade"}
# Moodle refuses a worksheet without the time of the last change. It would import old comments.
IDENTITY = HEADER | {"full name", "email address", "id number", "group", "last modified (grade)"}
UPLOAD = (
    "On the assignment's page of submissions, choose Upload grading worksheet, and give it {file}. "
    "Do this before you upload any feedback files, or Moodle will skip those students' grades.",
    "Check the list of changes, and confirm it. If a student is missing, download a new worksheet "
    "and export again.",
)
WORKSHEET = GradebookLayout(HEADER.issubset, read_worksheet, IDENTITY, UPLOAD, is_worksheet=True)
UPLOAD_FEEDBACK = (
    "After the grades are in, choose Upload multiple feedback files in a zip, and give it {file}."
)
SITE = Site("Moodle", read_download, (), WORKSHEET, feedback, UPLOAD_FEEDBACK)
