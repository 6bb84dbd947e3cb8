"""Canvas. Its download holds only the latest attempt, and says whether it was late, not when."""

import io
import re
import zipfile
from collections import Counter
from collections.abc import Sequence
from pathlib import PurePosixPath

from msgspec.structs import replace

from graders.errors import UserError
from graders.intake.files import Upload

from ...reports.page_as_notebook import page_as_notebook
from ...spreadsheet import Sheet, column_name
from ...students import Attempt, Student
from .plain import is_work
from .site import GradebookLayout, Site, SiteFile, named

ANONYMOUS = "anon"
# Three digits keep out dates, such as the one in Otter's hw_2024_10_20T10_35_00_123456.zip.
REST = r"_(?:(?P<attachment>\d{3,30})_|(?=(?:text|link)\.html$))(?P<file>[^/]+)"
FILE_NAMES = (
    # LATE_anon_x7Kq2_990123_hw.ipynb
    re.compile(rf"(?P<late>LATE_)?(?P<name>{ANONYMOUS})_(?P<number>[A-Za-z\d]+){REST}"),
    # leeann_LATE_4821_990123_hw.ipynb, or leeann_4821_text.html for a text entry. A name is in
    # lower case, in any script, and keeps its combining marks.
    re.compile(
        rf"(?P<name>(?:(?!_\d+_)[a-z\d_\x80-\U0010ffff])+?)(?P<late>_LATE)?_(?P<number>\d+){REST}"
    ),
)
ITEM = re.compile(r"(?P<title>.+) \(\d+\)")


def read_download(uploads: Sequence[Upload], expected: bool) -> list[SiteFile]:
    """People give their own files such names, so the folder as a whole must look like Canvas's."""
    site_files = [site_file for upload in uploads if (site_file := _site_file(upload))]
    attachments = [site_file.number for site_file in site_files if site_file.number]
    is_certain = expected or any(r.late or r.student.name == ANONYMOUS for r in site_files)
    # hw_2_30012345_hw.ipynb and hw_2_30012346_hw.ipynb would be one student with two notebooks.
    # A real one's second hw.ipynb is renamed hw-1.ipynb, so only first uploads are counted.
    notebooks = Counter(
        (r.student, PurePosixPath(r.file).suffix)
        for r in site_files
        if is_work(r.file) and r.entry.endswith(r.file)
    )
    repeated = sum(count for count in notebooks.values() if count > 1)
    entries = {upload.name.partition("/")[0] for upload in uploads}
    students = {site_file.student for site_file in site_files}
    if (
        len(attachments) >= 2 * len(set(attachments)) > 0  # repeats are years or dates, not ids
        or len({student.number for student in students}) < len(students)
        or 2 * repeated > len(site_files)
        or (not is_certain and len({student.name for student in students}) < 2)
        or (not is_certain and 2 * len(site_files) < len(entries))
    ):
        return []
    # "part-1.csv" may be a second upload of "part.csv", or the name that the notebook reads. So a
    # data file gets both names. Of two uploads of the same notebook or script, the later counts.
    code = (".ipynb", ".zip", ".py")
    renamed = (r for r in site_files if not r.entry.endswith(r.file) and not r.file.endswith(code))
    as_sent = (replace(r, file=r.entry.partition(f"_{r.number}_")[2]) for r in renamed)
    return site_files + list(as_sent)


def _site_file(upload: Upload) -> SiteFile | None:
    if not (match := FILE_NAMES[0].fullmatch(upload.name) or FILE_NAMES[1].fullmatch(upload.name)):
        return None
    student, file = named(match["name"], match["number"]), match["file"]
    file = re.sub(r"-\d\d?(?=\.\w+$)", "", file)
    late, attachment = bool(match["late"]), int(match["attachment"] or 0)
    return SiteFile(upload, student, upload.name, file, late=late, number=attachment)


def points(sheet: Sheet) -> list[str]:
    for row in sheet.rows:
        if "points possible" in map(column_name, row):
            return row
    raise UserError('The gradebook has no "Points Possible" row. Export it from Canvas again.')


def feedback(student: Student, attempt: Attempt, page: bytes) -> tuple[str, bytes] | None:
    """Canvas shows the file under the student's own file name, so it must be of that type."""
    suffix = PurePosixPath(attempt.entry).suffix.lower()
    if suffix == ".zip":
        with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("feedback.html", page)
        return attempt.entry, buffer.getvalue()
    if suffix == ".ipynb":
        return attempt.entry, page_as_notebook(page.decode())
    return None


NAMES, LOGINS = ("student", "firstname", "lastname"), ("sis login id", "sis user id")
IDENTITY = {*NAMES, *LOGINS, "id", "integration id", "root account", "section"}
UPLOAD = (
    "If you took points off for lateness here, turn off Canvas's late policy, or it will take "
    "points off again.",
    "Under Grades, choose Import, and give it {file}.",
    "Check that the preview lists this assignment, and choose Save Changes. Canvas skips one whose "
    'title has "Final Score", "Final Points" or "Final Grade" in it.',
)
HEADER = {"id", "section"}
GRADEBOOK = GradebookLayout(HEADER.issubset, ITEM, NAMES, LOGINS, "id", IDENTITY, UPLOAD, points)
UPLOAD_FEEDBACK = "On the assignment's page, choose Re-Upload Submissions, and give it {file}."
SITE = Site("Canvas", read_download, (), GRADEBOOK, feedback, UPLOAD_FEEDBACK)
