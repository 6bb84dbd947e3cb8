"""Who the students are, and what each of them submitted."""

from pathlib import PurePosixPath

from msgspec import Struct

from graders.files import digest


class Student(Struct, frozen=True):
    """A student, or a group that submitted together."""

    name: str  # for a file that came from no course site, its path
    number: str = ""  # the site's; both of Brightspace's, which does not say which is the student

    def __str__(self) -> str:
        """Tells namesakes apart, in a form that Excel takes for neither a number nor a date."""
        return f"{self.name} #{self.number}" if self.number else self.name

    @property
    def id(self) -> str:
        """Stays the same if the student changes their name on the site."""
        return self.number or self.name

    @property
    def short_name(self) -> str:
        return self.name if self.number else PurePosixPath(self.name).stem

    @property
    def real_name(self) -> str:
        """Without the login that Brightspace may put first, as in "alee Ann Lee"."""
        first, _, rest = self.short_name.partition(" ")
        is_login = first == first.lower() and " " in rest and rest[0].isupper()
        return rest if self.number and is_login else self.short_name


class KeptFile(Struct, frozen=True):
    name: str  # as the student named it
    size: int
    copy: str = ""  # the name of the folder's copy, which is a digest of the content
    fault: str = ""  # why there is no copy


class Attempt(Struct, frozen=True):
    """What a student submitted at one time."""

    entry: str  # the file or folder, as it appears in what the TA gave
    files: tuple[KeptFile, ...] | None  # None where format 1 or Otter kept only the result
    size: int = 0
    time: str = ""  # if the site says: "2024-09-20 13:05", with "-07:00" if it gives the zone
    late: bool = False  # if the site says
    order: str = ""  # sorts a student's attempts, if the site's names allow it
    zipped: str = ""  # the date of its files in the download's zip, which only hints at the order
    source: str = ""  # the path of a file that came from no site
    by_staff: bool = False  # a replacement, given with --as
    removed: bool = False
    id: str = ""  # the same in every folder that took in this attempt
    serial: int = 0  # grows as the folder takes in a student's attempts
    came_back: bool = False  # the same files were replaced by others, and then graded again
    is_accepted: bool = False  # an earlier version of stat418 took it to be the newer one
    work: str = ""  # a digest of the files that were run; "" until they have been
    key: str = ""  # a digest of the answer key that they were run with
    grader: str = ""  # a digest of that key, the limits and the code that ran them
    result: str = ""  # the name of the result in the record
    borrowed: bool = False  # it had no notebook, so was run with the previous attempt's files
    former_work: str = ""  # what stood for `work` before the folder had the files

    @property
    def files_digest(self) -> str:
        """What a mark is tied to. It stays the same when a format 1 folder gets the files."""
        return self.former_work or self.work

    @property
    def identity(self) -> str:
        return digest(self.order, self.files, self.by_staff)


class StudentWork(Struct, frozen=True):
    """All that the folder knows of one student, other than results and marks."""

    student: Student
    attempts: tuple[Attempt, ...] = ()  # the earliest first
    page: str = ""  # the stem of their feedback page
    logins: tuple[str, ...] = ()  # other ids by which a gradebook may know them
    full_name: str = ""  # from a gradebook, since Canvas's download has only "obrienivan"
    group: Student | None = None  # for a member of a group, whose submission this is

    @property
    def name(self) -> str:
        return self.full_name or self.student.short_name

    @property
    def submitter(self) -> Student:
        return self.group or self.student

    @property
    def active_attempts(self) -> list[Attempt]:
        """Those that have been run and may count. A new copy of an attempt replaces the old."""
        ran = (attempt for attempt in self.attempts if attempt.result and not attempt.removed)
        return list({attempt.order or attempt.id: attempt for attempt in ran}.values())


class Member(Struct, frozen=True):
    """A row of the list of groups."""

    group: str
    name: str
    id: str = ""  # as the gradebook has it
