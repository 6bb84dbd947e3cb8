"""Reads who handed in a file, and when, from the name that a course site gave it."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import PurePosixPath

from .terminal import one_line

MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")

# 202020-29393 - chapsu01 Suman Chapai - Sep 20, 2024 105 PM/hw.ipynb, or flat with " - hw.ipynb"
BRIGHTSPACE = re.compile(
    r"(?:^|/)(?P<whole>(?P<number>\d+-\d+) - (?P<name>[^/]+?) - "
    rf"(?P<day_first>\d\d? )?(?P<month>{'|'.join(MONTHS)})[a-z.]*(?(day_first)| (?P<day>\d\d?)),? "
    r"(?P<year>\d{4}) (?P<hour>\d\d?)(?P<minute>\d\d)(?:\s(?P<half>[AP])M)?)(?:/| - )(?P<file>.+)",
    re.IGNORECASE,
)
# chapaisuman_LATE_4821_990123_hw.ipynb, or chapaisuman_4821_text.html for a text entry. Three
# digits keep out dates, such as the one in Otter's hw_2024_10_20T10_35_00_123456.zip.
CANVAS = re.compile(
    r"(?:^|/)(?P<whole>(?P<name>(?:(?!_\d+_)[^\WA-Z])+?)(?P<late>_LATE)?_(?P<number>\d+)_"
    r"(?:(?P<attachment>\d{3,30})_|(?=(?:text|link)\.html$))(?P<file>[^/]+))$"
)


@dataclass(frozen=True)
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


@dataclass(frozen=True)
class Receipt:
    """What a site's name for one file says."""

    student: Student
    entry: str  # the file or folder, as the site named it
    file: str  # as the student named it
    time: str = ""  # from Brightspace: "2024-09-20 13:05"
    attachment: int = 0  # from Canvas, where it grows with time
    late: bool = False

    @property
    def order(self) -> tuple[str, int]:
        return self.time, self.attachment


def read_receipt(path: str) -> Receipt | None:
    """The outermost name counts, since students choose the names inside it."""
    path = unicodedata.normalize("NFC", path)  # macOS stores accents apart from their letters
    matches = filter(None, (BRIGHTSPACE.search(path), CANVAS.search(path)))
    if not (match := min(matches, key=lambda match: match.start(), default=None)):
        return None
    student, entry = Student(one_line(match["name"]), match["number"]), one_line(match["whole"])
    if match.re is BRIGHTSPACE:
        return Receipt(student, entry, match["file"], time=_time(match))
    file = re.sub(r"-\d\d?(?=\.\w+$)", "", match["file"])  # Canvas calls a second hw.py hw-1.py
    return Receipt(student, entry, file, "", int(match["attachment"] or 0), bool(match["late"]))


def read_receipts(files: Iterable[tuple[str, int]]) -> dict[str, Receipt]:
    """The receipts of those files, given by path and size, that a site named.

    Canvas gives each attachment its own id. So stat_418_2024_ann.ipynb and stat_418_2024_bo.ipynb
    only look like its work, and are not one student's.
    """
    receipts = {}
    attached = defaultdict(set)
    for path, size in files:
        if receipt := read_receipt(path):
            receipts[path] = receipt
            attached[receipt.student, receipt.attachment].add((receipt.file, size))
    return {
        path: receipt
        for path, receipt in receipts.items()
        if not receipt.attachment or len(attached[receipt.student, receipt.attachment]) == 1
    }


def _time(match: re.Match[str]) -> str:
    """By hand, since `strptime` reads 105 PM as five past ten, and months in the TA's language."""
    hour = int(match["hour"])
    if match["half"]:
        hour = hour % 12 + 12 * (match["half"].upper() == "P")
    month, day = MONTHS.index(match["month"].lower()) + 1, int(match["day"] or match["day_first"])
    return f"{match['year']}-{month:02}-{day:02} {hour:02}:{match['minute']}"
