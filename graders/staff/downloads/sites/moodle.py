"""Moodle. Its download has no times, and a participant's number holds for one assignment only."""

import re
from collections.abc import Sequence

from graders.intake.files import Upload

from ...spreadsheet import Sheet
from ...students import Attempt, Student
from .site import GradebookLayout, Site, SiteFile, named

# Ann Lee_4821_assignsubmission_file/hw.ipynb; the folder may end in _, or the zip be flat
NAME = re.compile(
    r"(?P<entry>(?P<name>[^/]+?)_(?P<number>\d+)_assignsubmission_(?:file|onlinetext))"
    r"(?:_?/|_)(?P<file>.+)",
    re.DOTALL,
)


def read_download(uploads: Sequence[Upload], expected: bool) -> list[SiteFile]:
    return [
        SiteFile(upload, named(match["name"], match["number"]), match["entry"], match["file"])
        for upload in uploads
        if (match := NAME.fullmatch(upload.name))
    ]


def points(sheet: Sheet) -> list[str]:
    """Each student's row repeats the maximum."""
    points = filter(None, (sheet.cells(row)["maximum grade"] for row in sheet.rows))
    return [next(points, "")] * len(sheet.header)


def feedback(student: Student, attempt: Attempt, page: bytes) -> tuple[str, bytes]:
    name = student.name.replace("_", " ")  # Moodle finds the number by splitting at underscores
    return f"{name}_{student.number}_assignsubmission_file/feedback.html", page


HEADER, ITEM = {"identifier", "grade", "maximum grade"}, re.compile("(?P<title>grade)", re.I)
NAMES, LOGINS = ("full name",), ("email address", "id number")
# Moodle refuses a worksheet without the time of the last change. It would import old comments.
IDENTITY = HEADER | {*NAMES, *LOGINS, "group", "last modified (grade)"}
UPLOAD = (
    "On the assignment's page of submissions, choose Upload grading worksheet, and give it {file}. "
    "Do this before you upload any feedback files, or Moodle will skip those students' grades.",
    "Check the list of changes, and confirm it. If a student is missing, download a new worksheet "
    "and export again.",
)
WORKSHEET = GradebookLayout(
    HEADER.issubset, ITEM, NAMES, LOGINS, "identifier", IDENTITY, UPLOAD, points, is_worksheet=True
)
UPLOAD_FEEDBACK = (
    "After the grades are in, choose Upload multiple feedback files in a zip, and give it {file}."
)
SITE = Site("Moodle", read_download, (), WORKSHEET, feedback, UPLOAD_FEEDBACK)
