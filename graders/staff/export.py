"""`stat418 export`: the grades as the site's gradebook or a plain table, and the feedback zip."""

import hashlib
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from graders.checks.key import Key
from graders.errors import UserError

from .analysis import Row, Tally
from .files import replacing, write
from .final_grades import FINAL_GRADES, read_otters
from .folder import Folder
from .format1 import take_in
from .gradebook import Gradebook, candidates, choose_column, read_gradebook
from .marks import MARKS
from .opening import is_grades_folder, opened
from .pages import feedback_path
from .publish import publish, say_doubts
from .roll import Roll
from .sites import SITES
from .sites.site import Column, Person
from .spreadsheet import Sheet, as_text
from .students import Student
from .terminal import count, figure, say, say_list

EXPORTS = ".exports"  # the digests of the files exported from a folder
EXCUSED = {"ex", "excused", "exempt"}

Matches = dict[Student, list[Person]]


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
            matches = _match(folder, book)
        tally = publish(folder)  # so that students see their marks
        say_doubts(folder, tally, unmarked=True)
        late = (str(row.student) for row in tally.rows if row.is_late and not row.penalty)
        say_list("Late, with nothing taken off", late)
        if book:
            is_confirmed = bool(column) or book.heading(item) == folder.facts.column
            sheet, summary = _filled(book, item, tally, matches, is_confirmed)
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


def _match(folder: Folder, book: Gradebook) -> Matches:
    """Also keeps the gradebook's names for the pages, where the download's are run together."""
    records = [record for record in folder.records() if record.standing_attempts]
    matches = candidates(book, folder.facts.site, ((r.student, r.logins) for r in records))
    for record in records:
        people = matches[record.student]
        if len(people) == 1 and people[0].number and people[0].name and " " not in record.name:
            last, _, first = people[0].name.partition(", ")
            folder.put(replace(record, full_name=f"{first} {last}".strip()))
    return matches


def _filled(
    book: Gradebook, item: Column, tally: Tally, matches: Matches, is_confirmed: bool
) -> tuple[Sheet, str]:
    """Every other cell stays as it was, since Canvas reads an emptied one as a grade to erase."""
    rows = [list(row) for row in book.sheet.rows]
    claims = Counter(person for people in matches.values() for person in people)
    stated, points = book.number(item.points), tally.assignment.points
    if item.points.strip() and stated is None:
        raise UserError(f'{book.path} gives the points of "{item.title}" as "{item.points}".')
    out_of = stated or points
    nobody, unsure, excused, changed, outdated, filled = [], [], [], [], [], 0
    for row in tally.rows:
        people = matches[row.student]
        scaled = None if row.total is None else row.total * out_of / points
        score = "" if scaled is None else book.sheet.number(scaled)
        who = f"{row.student} (grade: {score or 'none yet'})"
        if not people:
            nobody.append(who)
        elif len(people) > 1:
            unsure.append(f"{who} could be {' or '.join(map(str, people))}")
        elif claims[people[0]] > 1:
            unsure.append(f"{who} is not the only one who could be {people[0]}")
        elif (before := rows[people[0].at][item.at].strip()).casefold() in EXCUSED:
            excused.append(who)
        elif scaled is None:
            outdated += [f"{people[0]}: {before}"] if before else []
        elif book.is_worksheet and round(scaled, 2) > out_of:
            unsure.append(f"{who} is above the maximum, which {book.site} would skip")
        else:
            if book.number(before) not in (None, book.number(score)):
                changed.append(f"{people[0]}: {before} to {score}")
            rows[people[0].at][item.at] = score
            filled += 1
    if not is_confirmed and len(changed) > max(1, filled / 2):
        raise UserError(
            f'"{item.title}" in {book.path} has other grades for {count(len(changed), "student")}. '
            f'To replace them, give --column "{item.title}".'
        )
    say_list("Did not submit", (str(person) for person in book.people if person not in claims))
    say_list("Matched nobody in the gradebook", nobody)
    say_list("Left for you to enter on the site", unsure)
    say_list("Excused, and left so", excused)
    say_list("Withheld, and left with the grade that the site has", outdated)
    say_list("Grades that this changes", changed)
    unscaled = "" if stated else ", NOT SCALED, since the gradebook does not give its points"
    summary = f'{count(filled, "grade")} in "{item.title}", out of {figure(out_of)}{unscaled}'
    return replace(book.sheet, rows=rows), summary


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
