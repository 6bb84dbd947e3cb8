"""`marks.csv`: the marks, overrides and comments that a person gives.

The file is the TA's. We add a row for each mark that is needed and take away our own unused rows,
but what a person typed stays. The `version` column says which answer a mark was given to.
"""

import hashlib
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from graders.errors import UserError
from graders.marking.result import Result

from .files import write_together
from .results import Run, Submission
from .sites import Student
from .spreadsheet import Sheet, as_text, column_name, read_number, read_sheet
from .terminal import figure, one_line

MARKS = "marks.csv"
TOTAL = "total"  # in place of a question: the whole submission
HEADER = ["student", "question", "mark", "out_of", "comment", "version", "answer"]
OURS = {"student", "question", "out of", "version", "answer"}  # the columns that we fill in
EXCERPT = 2000  # characters of an answer; the page of written answers has it all

Place = tuple[Student, str]  # a student and a question
Roll = dict[str, set[Student]]  # by anything that a TA might call them


@dataclass(frozen=True)
class Mark:
    row: int
    points: float | None
    comment: str
    stale: bool  # the answer has changed since it was marked


@dataclass(frozen=True)
class Marks:
    given: dict[Place, Mark]  # one for each row, filled in or not, about a student in the run
    absent: list[str]  # students who have marks and are not in the run


def update_marks(folder: Path, run: Run, expected: Iterable[Submission] = ()) -> Marks:
    """Read the marks, or refuse them, and bring the file's rows in line with the run.

    Rows may also name the students `expected` in the next run.
    """
    path = folder / MARKS
    saved = Sheet([], [])
    if path.exists():
        wanted = "student, question and mark"
        saved = read_sheet(path, {"student", "question", "mark"}.issubset, wanted)
    sheet = _with_our_columns(saved, path)
    points = {question.id: question.points for question in run.questions} | {TOTAL: run.points}
    graded = {submission.student: (submission, result) for submission, result in run.graded}
    known = {submission.student.id for submission, _ in run.graded}
    newcomers = (submission for submission in expected if submission.student.id not in known)
    roll = _roll([*(submission for submission, _ in run.graded), *newcomers])

    given, absent, rows = {}, [], []
    arranged = _arranged(sheet, _needed(run), roll, points, path)
    answers = {p: _answer(*graded[p[0]], p[1]) for p, _ in arranged if p and p[0] in graded}
    # A row copied from another brings that one's version along, which does not make it stale.
    current = {"", *(version for version, _ in answers.values())}
    for number, (place, row) in enumerate(arranged, sheet.first_row):
        cells = sheet.cells(row)
        if place and place in answers:
            stale = _is_typed(sheet, row) and cells["version"].lower() not in current
            given[place] = Mark(number, read_number(cells["mark"]), cells["comment"], stale)
            ours = {"student": as_text(str(place[0])), "question": place[1]}
            ours["out of"] = sheet.number(points[place[1]])
            if not stale:
                ours["version"], ours["answer"] = answers[place]
            row = [ours.get(name, cell) for name, cell in zip(sheet.columns, row, strict=True)]
        elif cells["student"]:
            absent.append(cells["student"])
        rows.append(row)
    if (sheet.header, rows) != (saved.header, saved.rows):
        write_together([(path, replace(sheet, rows=rows).text())])
    return Marks(given, list(dict.fromkeys(absent)))


def _with_our_columns(sheet: Sheet, path: Path) -> Sheet:
    width = len(sheet.header)
    for name in map(column_name, HEADER):
        if sheet.columns.count(name) > 1:
            raise UserError(f'{path} has two columns named "{name}". Rename one.')
    for number, row in enumerate(sheet.rows, sheet.first_row):
        if any(cell.strip() for cell in row[width:]):
            raise UserError(
                f"{path}, row {number}: there are more cells than headings. "
                f'Put quotes round any cell with "{sheet.delimiter}" in it.'
            )
    missing = [name for name in HEADER if column_name(name) not in sheet.columns]
    rows = [row[:width] + [""] * len(missing) for row in sheet.rows]
    return replace(sheet, header=sheet.header + missing, rows=rows)


def _needed(run: Run) -> list[Place]:
    """Held submissions, then written answers by question, to be read in one sitting."""
    held = [(submission.student, TOTAL) for submission, result in run.graded if result.held]
    return held + [
        (submission.student, question.id)
        for question in run.questions
        for submission, result in run.graded
        if result.written.get(question.id)
    ]


def _arranged(
    sheet: Sheet, needed: list[Place], roll: Roll, points: dict[str, float], path: Path
) -> list[tuple[Place | None, list[str]]]:
    """The rows to keep, in the TA's order, then an empty one for each other mark that is needed."""
    placed = []
    typed: dict[Place, int] = {}
    for number, row in enumerate(sheet.rows, sheet.first_row):
        cells = sheet.cells(row)
        students, question = _called(cells["student"], roll), _question(cells["question"], points)
        place = (next(iter(students)), question) if len(students) == 1 else None
        if _is_typed(sheet, row):
            if fault := _fault(cells, students, points.get(question)):
                raise UserError(f"{path}, row {number}: {one_line(fault)}")
            if place and typed.setdefault(place, number) != number:
                raise UserError(
                    f"{path}, rows {typed[place]} and {number}: both are for {question} of "
                    f"{place[0]}. Keep one."
                )
        placed.append((place, row))
    unmarked = dict.fromkeys(place for place in needed if place not in typed)
    kept = []
    for place, row in placed:
        if _is_typed(sheet, row):
            kept.append((place, row))
        elif place and place in unmarked:
            kept.append((place, row))
            del unmarked[place]
    return kept + [(place, [""] * len(sheet.header)) for place in unmarked]


def _is_typed(sheet: Sheet, row: list[str]) -> bool:
    cells = zip(sheet.columns, row, strict=True)
    return any(cell.strip() for column, cell in cells if column not in OURS)


def _fault(cells: dict[str, str], students: set[Student], points: float | None) -> str:
    student, question, mark = cells["student"], cells["question"], cells["mark"]
    if not (student or question or mark):
        return ""  # a note of the TA's
    if len(students) > 1:
        return f'"{student}" could be {" or ".join(sorted(map(str, students)))}. Write which.'
    if not students and not (student and cells["version"]):  # a version shows an earlier run's
        return f'nobody who submitted is called "{student}". Copy the name from the report.'
    if points is None:
        return f'there is no question "{question}". Give its id, or "{TOTAL}".'
    if mark and ((given := read_number(mark)) is None or given > round(points, 2)):
        return f'the mark "{mark}" should be a number from 0 to {figure(points)}.'
    return ""


def _roll(submissions: list[Submission]) -> Roll:
    roll = defaultdict(set)
    for submission in submissions:
        student = submission.student
        number = f"#{student.number}" if student.number else student.name
        for name in (str(student), student.short_name, submission.file, number):
            roll[_plain(name)].add(student)
    return dict(roll)


def _called(cell: str, roll: Roll) -> set[Student]:
    """Who a cell may mean. The site's number is enough, unless the name is someone else's."""
    name, _, number = cell.rpartition("#")
    if students := roll.get(_plain(cell)):
        return students
    if students := roll.get(f"#{number}"):
        return students | roll.get(_plain(name), set())
    return set()


def _plain(name: str) -> str:
    """Some spreadsheets keep the apostrophe that makes a cell text, and some drop it."""
    return unicodedata.normalize("NFC", as_text(name)).casefold()


def _question(cell: str, points: dict[str, float]) -> str:
    alike = (id for id in points if id.casefold() == cell.casefold())
    return cell if cell in points else next(alike, cell)


def _answer(submission: Submission, result: Result, question: str) -> tuple[str, str]:
    """The version of what a mark is given to, and its text for the `answer` column."""
    answers = {outcome.id: outcome.digest for outcome in result.outcomes} | result.written
    if result.held:
        content, text = f"{submission.file} {submission.size}", f"Held: {result.held}"
    elif question == TOTAL:
        content, text = repr(sorted(answers.items())), ""
    else:
        content, text = answers.get(question, ""), result.written.get(question, "")
    digest = hashlib.sha256(repr((submission.student.id, question, content)).encode())
    # The letter keeps Excel from reading 12e34567 as a number.
    return f"v{digest.hexdigest()[:8]}", as_text(text[:EXCERPT])
