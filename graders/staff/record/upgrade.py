"""Takes in what versions 0.1 and 0.2 stored, which are formats 1 and 2.

Their marks are only in `marks.csv`. That is read afterwards, like any other edit of the file.
"""

import json
import sqlite3
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from graders.errors import UserError
from graders.files import digest, digest_of_bytes, write
from graders.intake.files import upload_of
from graders.marking.result import Result

from ..assignment import Assignment, Item
from ..book import Book
from ..downloads.adding import page_name
from ..downloads.sites import brightspace, canvas, gradescope
from ..grades.changes import Change
from ..grades.grade import work_digest
from ..grades.marks import MARKS, TOTAL, About
from ..grades.policy import Adjustment
from ..marks_csv.rows import read_marks_sheet
from ..students import Attempt, Student, StudentWork
from .record import RECORD, Facts, check_format

RESULTS = "results.json"
HIDDEN = ".record"  # where format 2 kept its record
FORMAT2 = f"{RECORD}/class.sqlite"  # that record's database, once the folder has been renamed


class Submission(Struct, frozen=True):
    """The attempt that counts, as `results.json` has it in every format."""

    student: Student
    file: str
    size: int = 0
    time: str = ""
    late: bool = False
    attempts: int = 1


def unhide_record(path: Path) -> None:
    if (path / HIDDEN / "class.sqlite").exists() and not (path / RECORD).exists():
        (path / HIDDEN).rename(path / RECORD)


def check_is_whole(path: Path) -> None:
    """For a folder that has results but no record, which is normal only in format 1."""
    try:
        found = json.loads((path / RESULTS).read_bytes())["format"]
    except (ValueError, LookupError, TypeError):
        raise UserError(f"{path / RESULTS} is damaged, or is not from stat418.") from None
    check_format(path, found)
    if found > 1:
        missing = path / (HIDDEN if found == 2 else RECORD)
        raise UserError(
            f"The folder {missing} is missing or empty. It holds the submissions and due times. "
            "Copy it from the original grades folder, with any hidden files."
        )


def upgrade(book: Book) -> None:
    """A kill part-way does no harm, since doing it again gives the same."""
    if (book.path / FORMAT2).exists():
        _from_format2(book)
    if book.is_new and (book.path / RESULTS).exists():
        check_is_whole(book.path)
        _from_format1(book)
    if not book.is_new:
        book.commit("Upgraded the folder from an earlier version of stat418", is_permanent=True)


def _numbered(assignment: Assignment) -> Assignment:
    items = (replace(q, number=n, title=q.id) for n, q in enumerate(assignment.questions, 1))
    return replace(assignment, questions=tuple(items))


def _from_format2(book: Book) -> None:
    with closing(sqlite3.connect(book.path / FORMAT2)) as old:
        if not (row := old.execute("SELECT json FROM facts").fetchone()):
            return  # its first run never finished
        facts = json.loads(row[0])
        for (stored,) in old.execute("SELECT json FROM runs ORDER BY rowid"):
            run = json.loads(stored)
            changed = ((Student(**each["student"]), each["text"]) for each in run["changes"])
            changes = tuple(Change(who.id, who.name, text) for who, text in changed)
            details = {"time": run["time"], "author": "unknown", "changes": changes}
            book.log.store(book.log.finish(run["summary"], **details, is_permanent=True))
        names = {}
        for (stored,) in old.execute("SELECT json FROM students ORDER BY rowid").fetchall():
            work = msgspec.json.decode(stored, type=StudentWork)
            book.put_student(work)
            names[id := work.student.id] = work.full_name
            seen = set()
            for attempt in sorted(work.attempts, key=lambda attempt: attempt.serial):
                query = "SELECT json FROM results WHERE student = ? AND attempt = ?"
                row = old.execute(query, [id, attempt.serial]).fetchone()
                if facts["site"] == gradescope.SITE.name and attempt.order:
                    attempt = replace(attempt, order=gradescope.order_of(attempt.entry))
                again = attempt.identity in seen
                seen.add(attempt.identity)
                name = digest(attempt.identity, attempt.serial) if again else attempt.identity
                attempt = replace(attempt, id=name, came_back=again, is_accepted=True)
                book.put_attempt(id, attempt, row and msgspec.json.decode(row[0], type=Result))
                book.log.put(("removed", id, attempt.id), attempt.removed or None)
    assignment = _numbered(msgspec.convert(facts["assignment"], Assignment))
    book.put_facts(Facts(assignment, "", facts["site"], facts["confinement"]))
    policy = facts["policy"]
    for kind, values in (
        ("due", {"": policy["due"]}),
        ("late penalty", {"": policy["late_penalty"]}),
        ("extension", policy["extensions"]),
        ("adjustment", {id: Adjustment(**each) for id, each in policy["adjustments"].items()}),
        ("everyone", policy["everyone"]),
    ):
        for name, value in values.items():
            book.log.put((kind, "", name), value or None)
    exports = "".join(path.read_text() for path in book.path.glob(".exports")).split()
    book.remember(
        full_names=names,
        column=facts["column"],
        exports=tuple(each[:32] for each in exports),
        # With "unseen", a run was killed before it could show its new work in marks.csv.
        marks_as_of="unknown" if facts["unseen"] else "",
    )


def about_from_format2(
    book: Book, work: StudentWork, subject: str, old: About, out_of: float | None
) -> About:
    """Format 2 had the same two digests, but with the question's points mixed into them."""
    if not (question := book.questions.get(subject)):
        return replace(old, out_of=out_of or book.points)
    points = question.points if out_of in (None, round(question.points, 2)) else out_of or 0
    digests = {}
    for attempt in (attempt for attempt in work.attempts if attempt.result):
        for part in book.unmarked_answers(attempt)[subject].what_is_marked(attempt):
            digests[work_digest((part, float(points)))] = work_digest(part)
    files, answer = (digests.get(each, each) for each in (old.files, old.answer))
    return About(files, answer, points if question.written else old.start, points)


class Format1(Struct, frozen=True):
    assignment: str
    title: str
    questions: tuple[Item, ...]
    graded: tuple[tuple[Submission, Result], ...]
    confinement: str = ""


def _from_format1(book: Book) -> None:
    stored = msgspec.json.decode((book.path / RESULTS).read_bytes(), type=Format1)
    assignment = _numbered(Assignment(stored.assignment, stored.title, stored.questions))
    sites = (brightspace if s.time else canvas for s, _ in stored.graded if s.student.number)
    site = next((module.SITE.name for module in sites), "")
    book.put_facts(Facts(assignment, "", site, stored.confinement))
    put_results(book, stored.graded)
    subjects = [TOTAL, *(question.id for question in assignment.questions)]
    valid = {_format1_version(*each, subject) for each in stored.graded for subject in subjects}
    # A row without a version is for the work that is here now. The others stay in doubt.
    sheet = read_marks_sheet(book.path / MARKS)
    at = sheet.columns.index("version")
    for row in sheet.rows:
        row[at] = "" if row[at].strip().lower() in valid else row[at]
    write(book.path / MARKS, sheet.content())


def put_results(book: Book, graded: Iterable[tuple[Submission, Result]]) -> None:
    """For results that came without their files: format 1's, or those of `otter grade`."""
    for sent, result in graded:
        student, order = sent.student, sent.time
        for site_file in canvas.read_download([upload_of(sent.file, "")], expected=True):
            order = f"{site_file.number:030}" if student.number and site_file.number else order
        scores = [(outcome.id, float(outcome.score)) for outcome in result.outcomes]
        work = digest(sent.file, sent.size, scores)
        attempt = Attempt(sent.file, None, sent.size, sent.time, sent.late, order, former_work=work)
        book.put_student(StudentWork(student, page=page_name(student)))
        book.put_attempt(student.id, replace(attempt, id="result only"), result)


def _format1_version(sent: Submission, result: Result, subject: str) -> str:
    answers = {outcome.id: outcome.digest for outcome in result.outcomes} | result.written
    if result.held:
        content = f"{sent.file} {sent.size}"
    else:
        content = repr(sorted(answers.items())) if subject == TOTAL else answers.get(subject, "")
    return "v" + digest_of_bytes(repr((sent.student.id, subject, content)).encode())[:8]
