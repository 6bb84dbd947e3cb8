"""`stat418 export`: the grades as the site's gradebook or a plain table, and the feedback zip."""

import zipfile
from collections.abc import Iterable
from datetime import datetime
from pathlib import Path

from graders.checks.model.key import Key
from graders.checks.text import count
from graders.errors import UserError
from graders.files import digest_of_bytes, replacing, write

from .book import Book
from .downloads.sites import SITES
from .final_grades import FINAL_GRADES, read_otters
from .gradebook.filling import Table, fill
from .grades.grade import Grade
from .grades.marks import MARKS
from .grades.policy import time_text
from .marks_csv.watching import take_edits
from .opening import is_grades_folder, opened
from .publish import all_notices, publish
from .record.upgrade import put_results
from .reports.pages import feedback_path
from .spreadsheet import Sheet, as_text
from .terminal import Notice, points_text, say, say_notices


def export(
    path: Path,
    out: Path | None,
    gradebook: Path | None = None,
    column: str | None = None,
    keys: Iterable[Key] = (),
    feedback: Path | None = None,
    out_of: float | None = None,
) -> None:
    """A folder of `otter grade` does not name its assignment, so it is looked for in `keys`."""
    if not (is_grades_folder(path) or (path / FINAL_GRADES).exists()):
        raise UserError(f"{path} is not a folder written by `stat418 grade` or `otter grade`.")
    with opened(path, may_be_new=True) as book:
        if book.is_new or book.facts.by_otter:
            facts, graded = read_otters(path / FINAL_GRADES, keys)
            book.put_facts(facts)
            put_results(book, graded)
            if book.log.pending:
                book.commit(f"Read {FINAL_GRADES}", is_permanent=True)
        *notices, steps = export_book(book, out, gradebook, column, feedback, out_of)
    say_notices(notices)
    say(steps.heading)
    for number, step in enumerate(steps.items, 1):
        say(f"{number}. {step}", indent="  ")


def export_book(
    book: Book,
    out: Path | None,
    gradebook: Path | None = None,
    column: str | None = None,
    feedback: Path | None = None,
    out_of: float | None = None,
) -> list[Notice]:
    """Returns what the TA should know. The last notice has the steps for uploading."""
    if (column or out_of) and not gradebook:
        raise UserError("--column and --out-of are about a gradebook. Give --gradebook too.")
    if not out and (gradebook or not feedback):
        raise UserError("Give the name of the CSV file to write, after -o.")
    for new in filter(None, (out, feedback)):
        _check_is_free(book, new, [book.path / MARKS, gradebook, None if new is out else out])
    take_edits(book)
    if book.marks_fault:
        raise UserError(book.marks_fault)
    if feedback:
        _check_feedback_can_go_out(book)
    table = fill(book, gradebook, column, out_of) if gradebook else _totals(book)
    notices, wrote, steps = [*table.notices], [], [step.format(file=out) for step in table.steps]
    publish(book)  # so that the feedback has every mark
    if out:
        _note_exported(book, content := table.sheet.content())
        write(out, content)
        book.remember(exported_totals={grade.student.id: grade.total for grade in book.everyone})
        wrote.append(f"Wrote {out}: {table.summary}.")
    if feedback:
        returned, by_hand = _write_feedback_zip(book, feedback)
        _note_exported(book, feedback.read_bytes())
        notices.append(Notice("Feedback that you need to return yourself", by_hand))
        wrote.append(f"Wrote {feedback}: feedback for {count(returned, 'submission')}.")
        steps += [SITES[book.site].upload_feedback.format(file=feedback)] if returned else []
    late = [str(g.student) for g in book.grades.values() if _is_late_without_penalty(g)]
    notices.append(Notice("Late, but with no late penalty", late))
    notices[:0] = all_notices(book, unmarked=True)
    heading = " ".join(wrote + ["Now, in this order:"] * bool(steps))
    return [*(notice for notice in notices if notice.items), Notice(heading, steps)]


def _is_late_without_penalty(grade: Grade) -> bool:
    is_lowered = grade.adjustment and grade.adjustment.points < 0
    return grade.is_late and not (grade.penalty or grade.has_total or is_lowered)


def _check_is_free(book: Book, new: Path, in_use: list[Path | None]) -> None:
    """Only an earlier export that nobody has edited is ever written over."""
    if new.resolve() in [path.resolve() for path in in_use if path]:
        raise UserError(f"{new} is already one of this command's files. Give a new file's name.")
    exported = book.notes.exports
    if new.exists() and not (new.is_file() and digest_of_bytes(new.read_bytes()) in exported):
        raise UserError(f"{new} exists, and is not an unedited export. Give a new file's name.")


def _note_exported(book: Book, content: bytes) -> None:
    book.remember(exports=(*book.notes.exports, digest_of_bytes(content)))
    book.db.commit()


def _check_feedback_can_go_out(book: Book) -> None:
    site, policy = SITES.get(book.site), book.policy
    if book.facts.by_otter or not (site and site.feedback):
        able = ", ".join(name for name, site in SITES.items() if site.feedback)
        raise UserError(f"A zip of feedback is for work that `stat418 grade` took from {able}.")
    times = {f"the extension of {book.roster.shown(id)}": t for id, t in policy.extensions.items()}
    for what, time in (times | {"the assignment": policy.due}).items():
        if time and datetime.fromisoformat(time).timestamp() + 60 > datetime.now().timestamp():
            raise UserError(
                f"Feedback explains the answers, and {what} is open until {time_text(time)}. "
                "Export without --feedback until then."
            )


def _write_feedback_zip(book: Book, out: Path) -> tuple[int, list[str]]:
    """Only for students who have a grade: the others' pages may yet change.

    Returns how many pages it has, and what the TA must return in some other way.
    """
    site, by_hand, returned = SITES[book.site], [], 0
    assert site.feedback
    with replacing(out) as stream, zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for grade in (grade for grade in book.grades.values() if grade.total is not None):
            page = feedback_path(book, grade.work)
            file = site.feedback(grade.student, grade.work.attempts[-1], page.read_bytes())
            if file and grade.student.number:
                archive.writestr(*file)
                returned += 1
            else:
                by_hand.append(f"{grade.student}: {page}")
            others = (member for member in grade.members if member.total != grade.total)
            by_hand += [f"{m.student}: say why their grade is not their group's" for m in others]
    return returned, by_hand


def _totals(book: Book) -> Table:
    def status(grade: Grade) -> str:
        is_plain = grade.status in ("graded", "to mark")
        return grade.status if is_plain else as_text(f"{grade.status}: {grade.doubts[0].reason}")

    header = ["student", "file", "autograded", "total", "out_of", "late", "status"]
    rows = [
        [
            as_text(str(grade.student)),
            as_text(grade.attempt.entry),
            "" if grade.result.held else points_text(grade.result.total),
            "" if grade.total is None else points_text(grade.total),
            points_text(book.points),
            "late" if grade.is_late else "",
            status(grade),
        ]
        for grade in book.everyone
    ]
    totals = sum(grade.total is not None for grade in book.everyone)
    return Table(Sheet(header, rows), f"final totals for {totals} of {count(len(rows), 'student')}")
