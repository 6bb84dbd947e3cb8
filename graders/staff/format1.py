"""Takes in results that came without their files: a folder in format 1, or one of Otter's."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import dataclass, replace

import msgspec

from graders.errors import UserError
from graders.intake.files import upload_of
from graders.marking.result import Result

from .assignment import Assignment, Item
from .enrolment import Enrolment
from .files import digest, write
from .folder import DATABASE, FORMAT, Facts, Folder, check_format
from .marks import MARKS, TOTAL
from .marks_file import read_marks_sheet
from .sites import brightspace, canvas
from .students import Attempt, Record, Student

RESULTS = "results.json"


@dataclass(frozen=True)
class Submission:
    """The attempt that counts, as `results.json` has it in both formats."""

    student: Student
    file: str
    size: int = 0
    time: str = ""
    late: bool = False
    attempts: int = 1


@dataclass(frozen=True)
class Stored:
    assignment: str
    title: str
    questions: tuple[Item, ...]
    graded: tuple[tuple[Submission, Result], ...]
    confinement: str = ""


def migrate(folder: Folder) -> None:
    """A kill part-way does no harm, since doing it again gives the same."""
    path = folder.path / RESULTS
    try:
        data = json.loads(path.read_bytes())
        if data["format"] == FORMAT:
            raise UserError(
                f"{folder.path / DATABASE} is missing. Put it back, or grade into a new folder "
                f"with a copy of {MARKS} in it."
            )
        check_format(path, data["format"], 1)
        stored = msgspec.convert(data, Stored)
    except (ValueError, LookupError, TypeError) as error:
        raise UserError(
            f"{path} is damaged, or is not from stat418. Grade into a new folder, "
            f"with a copy of {MARKS} in it."
        ) from error
    assignment = Assignment(stored.assignment, stored.title, stored.questions)
    take_in(folder, Facts(assignment, confinement=stored.confinement), stored.graded)


def take_in(folder: Folder, facts: Facts, graded: Iterable[tuple[Submission, Result]]) -> None:
    enrolment, current = Enrolment(folder, facts.assignment), set()
    subjects = [TOTAL, *(question.id for question in facts.assignment.questions)]
    for sent, result in graded:
        student, order = sent.student, sent.time
        if student.number and not facts.site:
            facts = replace(facts, site=(brightspace if sent.time else canvas).SITE.name)
        for receipt in canvas.read_download([upload_of(sent.file, "")], expected=True):
            order = f"{receipt.number:030}" if student.number and receipt.number else order
        scores = [(outcome.id, float(outcome.score)) for outcome in result.outcomes]
        work = digest(sent.file, sent.size, scores)
        attempt = Attempt(sent.file, None, sent.size, sent.time, sent.late, order, former_work=work)
        folder.put(Record(student, (attempt,), enrolment.new_page(student)))
        folder.put_result(student, attempt, result)
        current |= {_old_version(sent, result, subject) for subject in subjects}
    folder.facts = facts
    _untie(folder, current)


def _untie(folder: Folder, current: set[str]) -> None:
    """Clears the old versions that still hold, so that those rows are tied afresh."""
    path = folder.path / MARKS
    if path.exists() and path.stat().st_size:
        sheet = read_marks_sheet(path)
        at = sheet.columns.index("version")
        if tied := [row for row in sheet.rows if row[at].strip().lower() in current]:
            for row in tied:
                row[at] = ""
            write(path, sheet.content(), durable=True)


def _old_version(sent: Submission, result: Result, subject: str) -> str:
    answers = {outcome.id: outcome.digest for outcome in result.outcomes} | result.written
    if result.held:
        content = f"{sent.file} {sent.size}"
    else:
        content = repr(sorted(answers.items())) if subject == TOTAL else answers.get(subject, "")
    return "v" + hashlib.sha256(repr((sent.student.id, subject, content)).encode()).hexdigest()[:8]
