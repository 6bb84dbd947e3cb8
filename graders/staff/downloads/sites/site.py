"""What each course site's file must say: how to read its download, gradebook and feedback."""

import re
import unicodedata
from collections.abc import Callable, Sequence

from msgspec import Struct

from graders.intake.files import Upload

from ...spreadsheet import Sheet
from ...students import Attempt, Student
from ...terminal import one_line


class SiteFile(Struct, frozen=True):
    """What a site says of one file in its download."""

    upload: Upload
    student: Student
    entry: str  # the file or folder, exactly as the site named it
    file: str  # as the student named it; "" for a note that the site added
    time: str = ""  # "2024-09-20 13:05", with "-07:00" if the site gives the zone
    late: bool = False
    number: int = 0  # grows with time, if the site numbers its uploads
    logins: tuple[str, ...] = ()


class GradebookLayout(Struct, frozen=True):
    """A site's gradebook. Its columns are named as `column_name` gives them."""

    is_header: Callable[[set[str]], bool]
    item: re.Pattern[str]  # the heading of a column of grades, with its `title` and any `points`
    names: tuple[str, ...]  # the columns that make up a student's name
    logins: tuple[str, ...]
    number: str  # the column with the id that the site's download has too; "" if there is none
    identity: set[str]  # the columns that an upload keeps, beside the assignment's own
    upload: tuple[str, ...]  # the steps on the site, in which {file} is the file's name
    points: Callable[[Sheet], list[str]] | None = None  # of each column, if headings lack them
    is_worksheet: bool = False  # of one assignment, and it takes no grade above the maximum


class Site(Struct, frozen=True):
    name: str
    # Is given the files under one folder, and whether this site is the one expected.
    read_download: Callable[[Sequence[Upload], bool], list[SiteFile]]
    own_files: tuple[str, ...] = ()  # what a download holds beside the students' work
    gradebook: GradebookLayout | None = None
    # A student's feedback page as a member of the site's zip; None if it cannot go back that way.
    feedback: Callable[[Student, Attempt, bytes], tuple[str, bytes] | None] | None = None
    upload_feedback: str = ""


def named(name: str, number: str) -> Student:
    """macOS stores accents apart from their letters."""
    return Student(one_line(unicodedata.normalize("NFC", name)), one_line(number))
