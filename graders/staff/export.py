"""`stat418 export`: the grades as the site's gradebook or a plain table, and the feedback zip."""

import hashlib
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from graders.checks.model.key import Key
from graders.errors import UserError

from .files import replacing, write
from .filling import filled, match_students
from .final_grades import FINAL_GRADES, read_otters
from .folder import Folder
from .format1 import take_in
from .gradebook import choose_column, read_gradebook
from .marks import MARKS
from .opening import is_grades_folder, opened
from .publish import publish, say_doubts
from .reports.analysis import Row, Tally
from .reports.pages import feedback_path
from .roll import Roll
from .sites import SITES
from .spreadsheet import Sheet, as_text
from .terminal import count, figure, say, say_list

EXPORTS = ".exports"  # the digests of the files exported from a folder


def export(
    path: Path,
    out: Path | None,
    gradebook: Path | None = None,
    column: str | None = None,
    keys: Iterable[Key] = (),
    feedback: Path | None = None,
) -> None:
    """A folder of `otter grade` does not name its assignment, so it is looked for in `keys`."""
    if column and not gradebook:
        raise UserError("--column names an item of a gradebook. Give --gradebook too.")
    if not out and (gradebook or not feedback):
        raise UserError("Give -o the name of the CSV file to write.")
    for new in filter(None, (out, feedback)):
        _check_is_free(new, path, [path / MARKS, gradebook, None if new is out else out])
    book = read_gradebook(gradebook) if gradebook else None
    with _opened(path, keys) as folder:
        if feedback:
            _check_can_return(folder)
        if book:
            item = choose_column(book, folder.facts, column)
            matches = match_students(folder, book)
        tally = publish(folder)  # so that students see their marks
        say_doubts(folder, tally, unmarked=True)
        late = (str(row.student) for row in tally.rows if row.is_late and not row.penalty)
        say_list("Late, with nothing taken off", late)
        if book:
            is_confirmed = bool(column) or book.heading(item) == folder.facts.column
            sheet, summary = filled(book, item, tally, matches, is_confirmed)
            folder.facts = replace(folder.facts, column=book.heading(item))
        else:
            sheet, summary = _totals(tally)
        if out:
            _note_exported(path, content := sheet.content())
            write(out, content)
            say(f"Wrote {out}: {summary}.")
        if feedback:
            _return_feedback(folder, tally, feedback)


@contextmanager
def _opened(path: Path, keys: Iterable[Key]) -> Iterator[Folder]:
    if is_grades_folder(path):
        with opened(path) as folder:
            yield folder
    elif (path / FINAL_GRADES).exists():
        facts, graded = read_otters(path / FINAL_GRADES, keys)
        with closing(Folder(path, in_memory=True)) as folder, folder.writing():
            take_in(folder, facts, graded)
            yield folder
    else:
        raise UserError(f"{path} is not a folder written by `stat418 grade` or `otter grade`.")


def _check_is_free(new: Path, folder: Path, in_use: list[Path | None]) -> None:
    """Only an earlier export that nobody has edited is ever written over."""
    if new.resolve() in [path.resolve() for path in in_use if path]:
        raise UserError(f"{new} is a file that export uses. Give the name of a new file.")
    if new.exists() and not (new.is_file() and _digest(new.read_bytes()) in _exported(folder)):
        raise UserError(f"{new} exists already. Give the name of a new file.")


def _exported(folder: Path) -> list[str]:
    path = folder / EXPORTS
    return path.read_text("utf-8").split() if path.exists() else []


def _note_exported(folder: Path, content: bytes) -> None:
    write(folder / EXPORTS, "\n".join([*_exported(folder), _digest(content)]).encode())


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _totals(tally: Tally) -> tuple[Sheet, str]:
    def status(row: Row) -> str:
        is_plain = row.status in ("graded", "to mark")
        return row.status if is_plain else as_text(f"{row.status}: {row.doubts[0].reason}")

    header = ["student", "file", "autograded", "total", "out_of", "late", "status"]
    rows = [
        [
            as_text(str(row.student)),
            as_text(row.entry),
            "" if row.autograded is None else figure(row.autograded),
            "" if row.total is None else figure(row.total),
            figure(tally.assignment.points),
            "late" if row.is_late else "",
            status(row),
        ]
        for row in tally.rows
    ]
    totals = sum(row.total is not None for row in tally.rows)
    return Sheet(header, rows), f"{count(totals, 'total')} for {count(len(rows), 'submission')}"


def _check_can_return(folder: Folder) -> None:
    site, policy = SITES.get(folder.facts.site), folder.facts.policy
    if folder.in_memory or not (site and site.feedback):
        able = ", ".join(name for name, site in SITES.items() if site.feedback)
        raise UserError(f"A zip of feedback is for work that `stat418 grade` took from {able}.")
    now = f"{datetime.now():%Y-%m-%d %H:%M}"
    times = {"the assignment": policy.due}
    times |= {
        f"the extension of {Roll(folder).shown(id)}": t for id, t in policy.extensions.items()
    }
    if (last := max(times.items(), key=lambda pair: pair[1]))[1] >= now:
        raise UserError(f"Feedback explains the answers, and {last[0]} is open until {last[1]}.")


def _return_feedback(folder: Folder, tally: Tally, out: Path) -> None:
    """Only for students who have a grade: the others' pages may yet change."""
    site, by_hand, returned = SITES[folder.facts.site], [], 0
    assert site.feedback
    with replacing(out) as stream, zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for row in (row for row in tally.rows if row.total is not None):
            record = folder.record(row.student.id)
            page = feedback_path(folder, record)
            member = site.feedback(row.student, record.attempts[-1], page.read_bytes())
            if member and row.student.number:
                archive.writestr(*member)
                returned += 1
            else:
                by_hand.append(f"{row.student}: {page}")
    _note_exported(folder.path, out.read_bytes())
    say_list("Feedback for you to return by hand", by_hand)
    whose = f"{returned} of {count(len(tally.rows), 'student')}"
    say(f"Wrote {out}: feedback for {whose}, to upload to {site.name}.")
