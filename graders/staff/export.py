"""`stat418 export`: the grades, with the marks, as the site's gradebook or a plain table."""

import hashlib
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from graders.checks.key import Key
from graders.errors import UserError

from .files import write_together
from .final_grades import FINAL_GRADES, read_otter_run
from .gradebook import EXCUSED, Column, Gradebook, candidates, choose_item, read_gradebook
from .grades import Grade, grades_of
from .marks import MARKS, update_marks
from .pages import pages
from .results import RESULTS, Run, load_run
from .spreadsheet import Sheet, as_text, read_number
from .terminal import count, figure, say, say_list

EXPORTS = ".exports"  # the digests of the files exported from a folder


def export(
    folder: Path, out: Path, gradebook: Path | None, column: str | None, keys: Iterable[Key] = ()
) -> None:
    """A folder of `otter grade` does not name its assignment, so it is looked for in `keys`."""
    if column and not gradebook:
        raise UserError("--column names an item of a gradebook. Give --gradebook too.")
    _check_is_free(out, folder, gradebook)
    book = read_gradebook(gradebook) if gradebook else None
    is_ours = (folder / RESULTS).exists()
    run = load_run(folder / RESULTS) if is_ours else _otter_run(folder, keys)
    item = choose_item(book, run.assignment, column) if book else None
    marks = update_marks(folder, run)
    grades = grades_of(run, marks)
    if is_ours:
        write_together(pages(folder, run, grades, marks))  # so that students see their marks

    unmarked = (str(grade.student) for grade in grades if grade.status == "to mark")
    say_list(f"No grade: a written answer has no mark in {folder / MARKS}", unmarked)
    say_list("No grade: held", (f"{grade.student}: {grade.held}" for grade in grades if grade.held))
    say_list("Marks to check", (f"{g.student}: {flag}" for g in grades for flag in g.stale))
    say_list("Marks unused, since these students were not graded", marks.absent)
    say_list("Late, with nothing taken off", (str(g.student) for g in grades if g.submission.late))
    sheet, summary = _filled(book, item, run, grades) if book and item else _totals(run, grades)
    text = sheet.text()
    digests = "\n".join([*_exported(folder), _digest(text.encode())])
    write_together([(folder / EXPORTS, digests), (out, text)])
    say(f"Wrote {out}: {summary}.")


def _check_is_free(out: Path, folder: Path, gradebook: Path | None) -> None:
    """Only an earlier export that nobody has edited is ever written over."""
    inputs = [folder / MARKS, *([gradebook] if gradebook else [])]
    if out.resolve() in [path.resolve() for path in inputs]:
        raise UserError(f"{out} is a file that export reads. Give -o the name of a new file.")
    if out.exists() and not (out.is_file() and _digest(out.read_bytes()) in _exported(folder)):
        raise UserError(f"{out} exists already. Give -o the name of a new file.")


def _exported(folder: Path) -> list[str]:
    path = folder / EXPORTS
    return path.read_text("utf-8").split() if path.exists() else []


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _otter_run(folder: Path, keys: Iterable[Key]) -> Run:
    if not (folder / FINAL_GRADES).exists():
        raise UserError(f"{folder} is not a folder written by `stat418 grade` or `otter grade`.")
    return read_otter_run(folder / FINAL_GRADES, keys)


def _totals(run: Run, grades: list[Grade]) -> tuple[Sheet, str]:
    header = ["student", "file", "autograded", "total", "out_of", "late", "status"]
    rows = [
        [
            as_text(str(grade.student)),
            as_text(grade.submission.file),
            "" if grade.result.held else figure(grade.result.total),
            "" if grade.total is None else figure(grade.total),
            figure(run.points),
            "late" if grade.submission.late else "",
            as_text(f"held: {grade.held}") if grade.held else grade.status,
        ]
        for grade in grades
    ]
    totals = sum(grade.total is not None for grade in grades)
    return Sheet(header, rows), f"{count(totals, 'total')} for {count(len(grades), 'submission')}"


def _filled(book: Gradebook, item: Column, run: Run, grades: list[Grade]) -> tuple[Sheet, str]:
    """Every other cell stays as it was, since Canvas reads an emptied one as a grade to erase."""
    rows = [list(row) for row in book.sheet.rows]
    could_be = candidates(book, (grade.student for grade in grades))
    claims = Counter(person for people in could_be.values() for person in people)
    scale = (item.points or run.points) / run.points
    nobody, unsure, excused, changed, filled = [], [], [], [], 0
    for grade in grades:
        people = could_be[grade.student]
        score = "" if grade.total is None else book.sheet.number(grade.total * scale)
        who = f"{grade.student} (grade: {score or 'none yet'})"
        if not people:
            nobody.append(who)
        elif len(people) > 1:
            unsure.append(f"{who} could be {' or '.join(map(str, people))}")
        elif claims[people[0]] > 1:
            unsure.append(f"{who} is not the only one who could be {people[0]}")
        elif (before := rows[people[0].at][item.at].strip()).casefold() in EXCUSED:
            excused.append(who)
        elif score:
            if before and read_number(before) != read_number(score):
                changed.append(f"{people[0]}: {before} to {score}")
            rows[people[0].at][item.at] = score
            filled += 1
    say_list("Did not submit", (str(person) for person in book.people if person not in claims))
    say_list("Matched nobody in the gradebook", nobody)
    say_list("Left for you to enter on the site", unsure)
    say_list("Excused, and left so", excused)
    say_list("Grades that this changes", changed)
    out_of = f"out of {figure(item.points or run.points)}"
    unscaled = "" if item.points else ", NOT SCALED, since the gradebook does not give its points"
    summary = f'{count(filled, "grade")} in "{item.title}", {out_of}{unscaled}'
    return replace(book.sheet, rows=rows), summary
