"""Who the students are, and what each of them handed in."""

from dataclasses import dataclass
from pathlib import PurePosixPath


@dataclass(frozen=True, slots=True)
class Student:
    name: str  # for a file that came from no course site, its path
    number: str = ""  # the site's; both of Brightspace's, which does not say which is the student

    def __str__(self) -> str:
        """Tells namesakes apart, in a form that Excel takes for neither a number nor a date."""
        return f"{self.name} #{self.number}" if self.number else self.name

    @property
    def id(self) -> str:
        """Outlasts a change of name."""
        return self.number or self.name

    @property
    def short_name(self) -> str:
        return self.name if self.number else PurePosixPath(self.name).stem


@dataclass(frozen=True, slots=True)
class File:
    name: str  # as the student named it
    size: int
    copy: str = ""  # the name of the folder's copy, which is a digest of the content
    fault: str = ""  # why there is no copy


@dataclass(frozen=True, slots=True)
class Attempt:
    """What a student handed in at one time."""

    entry: str  # the file or folder, as it appears in what the TA gave
    files: tuple[File, ...] | None  # None where format 1 or Otter kept only the result
    size: int = 0
    time: str = ""  # if the site says: "2024-09-20 13:05"
    late: bool = False  # if the site says
    order: str = ""  # sorts a student's attempts, if the site's names allow it
    source: str = ""  # the path of a file that came from no site
    by_staff: bool = False  # a replacement, given with --as
    removed: bool = False
    serial: int = 0  # grows as the folder takes in a student's attempts
    work: str = ""  # a digest of the files that were run; "" until they have been
    grader: str = ""  # a digest of the key and the code that ran them
    borrowed: bool = False  # it had no notebook, so was run with the previous attempt's files
    former_work: str = ""  # what stood for `work` before the folder had the files


@dataclass(frozen=True, slots=True)
class Record:
    """All that the folder knows of one student, other than results and marks."""

    student: Student
    attempts: tuple[Attempt, ...] = ()  # the earliest first
    page: str = ""  # the stem of their feedback page
    logins: tuple[str, ...] = ()  # other ids by which a gradebook may know them
    full_name: str = ""  # from a gradebook, since Canvas's download has only "obrienivan"

    @property
    def name(self) -> str:
        return self.full_name or self.student.short_name

    @property
    def standing_attempts(self) -> list[Attempt]:
        """Those that have been run and may count. A new copy of an attempt replaces the old."""
        ran = (a for a in self.attempts if not a.removed and (a.work or a.former_work))
        return list({attempt.order or attempt.serial: attempt for attempt in ran}.values())
