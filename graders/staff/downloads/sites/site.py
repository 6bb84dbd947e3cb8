"""What each course site's file must say: how to read its download, gradebook and feedback."""

import unicodedata
from collections.abc import Callable, Sequence

from msgspec import Struct

from graders.intake.files import Upload

from ...spreadsheet import Sheet
from ...students import Attempt, Student
from ...terminal import one_line


class Receipt(Struct, frozen=True):
    """What a site says of one file in its download."""

    upload: Upload
    student: Student
    entry: str  # the file or folder, exactly as the site named it
    file: str  # as the student named it; "" for a note that the site added
    time: str = ""  # "2024-09-20 13:05", with "-07:00" if the site gives the zone
    late: bool = False
    number: int = 0  # grows with time, if the site numbers its uploads
    logins: tuple[str, ...] = ()


class Column(Struct, frozen=True):
    """An item of a gradebook."""

    at: int
    heading: str
    title: str
    points: str  # as the file writes them; "" if it does not


class Person(Struct, frozen=True):
    """A student's row in a gradebook."""

    at: int
    name: str
    logins: tuple[str, ...] = ()
    number: str = ""  # the one in the site's download, if the gradebook has it

    def __str__(self) -> str:
        ids = ", ".join(self.logins or filter(None, [self.number]))
        return f"{self.name} ({ids})" if self.name and ids else self.name or ids


class GradebookLayout(Struct, frozen=True):
    is_header: Callable[[set[str]], bool]
    read: Callable[[Sheet], tuple[list[Column], list[Person]]]
    identity: set[str]  # the columns that an upload keeps, beside the assignment's own
    upload: tuple[str, ...]  # the steps on the site, in which {file} is the file's name
    is_worksheet: bool = False  # of one assignment, and it takes no grade above the maximum


class Site(Struct, frozen=True):
    name: str
    # Is given the files under one folder, and whether this site is the one expected.
    read_download: Callable[[Sequence[Upload], bool], list[Receipt]]
    own_files: tuple[str, ...] = ()  # what a download holds beside the students' work
    gradebook: GradebookLayout | None = None
    # A student's feedback page as a member of the site's zip; None if it cannot go back that way.
    feedback: Callable[[Student, Attempt, bytes], tuple[str, bytes] | None] | None = None
    upload_feedback: str = ""


def named(name: str, number: str) -> Student:
    """macOS stores accents apart from their letters."""
    return Student(one_line(unicodedata.normalize("NFC", name)), one_line(number))


def first_name_first(name: str) -> str:
    """Canvas writes "Lee, Ann"."""
    last, _, first = name.partition(", ")
    return f"{first} {last}".strip()


def filled(cells: dict[str, str], *columns: str) -> tuple[str, ...]:
    """Those of the cells that are there and not empty."""
    return tuple(cells[column] for column in columns if cells.get(column))
