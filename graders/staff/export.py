"""`stat418 export`: the grades as the site's gradebook or a plain table, and the feedback zip."""

import json
import zipfile
from collections.abc import Iterable, Iterator
from datetime import datetime
from pathlib import Path

from graders.checks.model.key import Key
from graders.checks.text import count
from graders.errors import UserError
from graders.files import digest_of_bytes, replacing, write

from .actions import set_policy
from .book import Book
from .downloads.sites import SITES
from .final_grades import FINAL_GRADES, read_otters
from .gradebook.filling import filled
from .gradebook.reading import Gradebook, candidates, choose_column, read_gradebook
from .grades.grade import Grade
from .grades.marks import MARKS
from .grades.policy import time_text
from .marks_csv.watching import take_edits
from .names import NameIndex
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
    is_otters = not is_grades_folder(path)
    if is_otters and not (path / FINAL_GRADES).exists():
        raise UserError(f"{path} is not a folder written by `stat418 grade` or `otter grade`.")
    with opened(path, may_be_new=True) as book:
        if book.is_new or book.facts.by_otter:
            facts, graded = read_otters(path / FINAL_GRADES, keys)
            book.put_facts(facts)
            put_results(book, graded)
            book.commit(
                f"Read {FINAL_GRADES}", **({"is_permanent": True} if book.log.pending else {})
            )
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
        _check_can_return(book)
    notices, wrote, steps = list[Notice](), [], []
    if gradebook:
        read = read_gradebook(gradebook)
        sheet, summary, notices = _for_gradebook(book, read, column, out_of)
        steps += [step.format(file=out) for step in read.layout.upload]
    else:
        sheet, summary = _totals(book)
    publish(book)  # so that the feedback has every mark
    if out:
        _note_exported(book, content := sheet.content())
        write(out, content)
        wrote.append(f"Wrote {out}: {summary}.")
    if feedback:
        returned, by_hand = _return_feedback(book, feedback)
        notices.append(Notice("Feedback that you need to return yourself", by_hand))
        wrote.append(f"Wrote {feedback}: feedback for {count(returned, 'submission')}.")
        steps.append(SITES[book.site].upload_feedback.format(file=feedback))
    late = [str(g.student) for g in book.grades.values() if g.is_late and not _loses_points(g)]
    notices = [
        *all_notices(book, unmarked=True),
        Notice("Late, with nothing taken off", late),
        *notices,
    ]
    heading = " ".join(wrote + ["Now, in this order:"] * bool(steps))
    return [*(notice for notice in notices if notice.items), Notice(heading, steps)]


def _loses_points(grade: Grade) -> bool:
    is_set = grade.overall and grade.overall.points is not None
    return bool(grade.penalty or is_set or (grade.adjustment and grade.adjustment.points < 0))


def _everyone(book: Book) -> Iterator[Grade]:
    """Each student's grade, with a group's members in place of the group."""
    return (each for grade in book.grades.values() for each in grade.members or [grade])


def _for_gradebook(
    book: Book, gradebook: Gradebook, asked: str | None, out_of: float | None
) -> tuple[Sheet, str, list[Notice]]:
    item = choose_column(gradebook, book.assignment.name, book.site, book.note("column"), asked)
    out_of = gradebook.number(item.points) or out_of or float(book.note(item.heading) or 0)
    if not out_of:
        raise UserError(
            f'{gradebook.path} does not say how many points "{item.title}" is out of. '
            f"Say so with --out-of, such as --out-of {points_text(book.points)}."
        )
    if gradebook.layout.is_worksheet and "group" in (sheet := gradebook.sheet).columns:
        groups = NameIndex((cells["group"], True) for cells in map(sheet.cells, sheet.rows))
        if any(groups.find(grade.student.name) for grade in book.grades.values()):
            set_policy(book, groups=gradebook.path)
    grades = list(_everyone(book))
    matches = candidates(gradebook, book.site, (grade.work for grade in grades))
    is_confirmed = bool(asked) or item.heading == book.note("column")
    sheet, entered, notices = filled(
        gradebook, item, grades, matches, out_of / book.points, is_confirmed
    )
    book.put_note("column", item.heading)
    book.put_note(item.heading, str(out_of))
    # Canvas's download has only "obrienivan", so the pages take their names from its gradebook.
    names = {
        s.id: p[0].name
        for s, p in matches.items()
        if len(p) == 1 and p[0].number and " " not in s.name
    }
    book.put_note("names", json.dumps(json.loads(book.note("names") or "{}") | names))
    book.refresh()
    return (
        sheet,
        f'{count(entered, "grade")} in "{item.title}", out of {points_text(out_of)}',
        notices,
    )


def _check_is_free(book: Book, new: Path, in_use: list[Path | None]) -> None:
    """Only an earlier export that nobody has edited is ever written over."""
    if new.resolve() in [path.resolve() for path in in_use if path]:
        raise UserError(f"{new} is a file that export uses. Give the name of a new file.")
    exported = book.note("exports").split()
    if new.exists() and not (new.is_file() and digest_of_bytes(new.read_bytes()) in exported):
        raise UserError(f"{new} exists already. Give the name of a new file.")


def _note_exported(book: Book, content: bytes) -> None:
    book.put_note("exports", f"{book.note('exports')} {digest_of_bytes(content)}")
    book.db.commit()


def _totals(book: Book) -> tuple[Sheet, str]:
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
        for grade in _everyone(book)
    ]
    totals = sum(grade.total is not None for grade in _everyone(book))
    return Sheet(header, rows), f"{count(totals, 'total')} for {count(len(rows), 'student')}"


def _check_can_return(book: Book) -> None:
    site, policy = SITES.get(book.site), book.policy
    if book.facts.by_otter or not (site and site.feedback):
        able = ", ".join(name for name, site in SITES.items() if site.feedback)
        raise UserError(f"A zip of feedback is for work that `stat418 grade` took from {able}.")
    times = {f"the extension of {book.roll.shown(id)}": t for id, t in policy.extensions.items()}
    for what, time in (times | {"the assignment": policy.due}).items():
        if time and datetime.fromisoformat(time).timestamp() + 60 > datetime.now().timestamp():
            raise UserError(
                f"Feedback explains the answers, and {what} is open until {time_text(time)}. "
                "Export without --feedback until then."
            )


def _return_feedback(book: Book, out: Path) -> tuple[int, list[str]]:
    """Only for students who have a grade: the others' pages may yet change."""
    site, by_hand, returned = SITES[book.site], [], 0
    assert site.feedback
    with replacing(out) as stream, zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for grade in (grade for grade in book.grades.values() if grade.total is not None):
            page = feedback_path(book, grade)
            file = site.feedback(grade.student, grade.work.attempts[-1], page.read_bytes())
            if file and grade.student.number:
                archive.writestr(*file)
                returned += 1
            else:
                by_hand.append(f"{grade.student}: {page}")
            others = (member for member in grade.members if member.total != grade.total)
            by_hand += [f"{m.student}: say why their grade is not their group's" for m in others]
    _note_exported(book, out.read_bytes())
    return returned, by_hand
