"""Brightspace. Its download holds every attempt, each with its time."""

import re
from collections.abc import Sequence

from graders.intake.files import Upload

from ...students import Attempt, Student
from .site import GradebookLayout, Site, SiteFile, named

MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
# 202020-29393 - alee Ann Lee - Sep 20, 2024 105 PM/hw.ipynb, or flat with " - hw.ipynb"
NAME = re.compile(
    r"(?P<entry>(?P<number>\d+-\d+) - (?P<name>[^/]+?) ?- "
    rf"(?P<day_first>\d\d? )?(?P<month>{'|'.join(MONTHS)})[a-z.]*(?(day_first)| (?P<day>\d\d?)),? "
    r"(?P<year>\d{4}) (?P<hour>\d\d?)(?P<minute>\d\d)(?:\s(?P<half>[AP])M)?)(?:/| - )(?P<file>.+)",
    re.IGNORECASE | re.DOTALL,
)
# HW 1 Points Grade <Numeric MaxPoints:20 Weight:5>, in which the part in brackets is optional
ITEM = re.compile(
    r"(?P<title>.+?)[ _]Points[ _]Grade\s*(<(.*?Max[ _]?Points:\s*(?P<points>[\d.,]+))?.*>)?", re.I
)


def read_download(uploads: Sequence[Upload], expected: bool) -> list[SiteFile]:
    return [
        SiteFile(upload, named(m["name"], m["number"]), m["entry"], m["file"], _time(m))
        for upload in uploads
        if (m := NAME.fullmatch(upload.name))
    ]


def _time(match: re.Match[str]) -> str:
    """By hand, since `strptime` reads 105 PM as five past ten, and months in the TA's language."""
    hour = int(match["hour"])
    if match["half"]:
        hour = hour % 12 + 12 * (match["half"].upper() == "P")
    month, day = MONTHS.index(match["month"].lower()) + 1, int(match["day"] or match["day_first"])
    return f"{match['year']}-{month:02}-{day:02} {hour:02}:{match['minute']}"


def feedback(student: Student, attempt: Attempt, page: bytes) -> tuple[str, bytes]:
    return f"{attempt.entry}/feedback.html", page


NAMES, LOGINS = ("first name", "firstname", "last name", "lastname"), ("username", "orgdefinedid")
IDENTITY = {*LOGINS, "end-of-line indicator"}  # Brightspace's guide says not to import names
UPLOAD = ("Under Grades, choose Enter Grades, then Import, and give it {file}.",)
GRADEBOOK = GradebookLayout(
    lambda row: bool(row & {*LOGINS}), ITEM, NAMES, LOGINS, "", IDENTITY, UPLOAD
)
UPLOAD_FEEDBACK = (
    "In the assignment's list of submissions, choose Add Feedback Files, and give it {file}."
)
SITE = Site("Brightspace", read_download, ("index.html",), GRADEBOOK, feedback, UPLOAD_FEEDBACK)
