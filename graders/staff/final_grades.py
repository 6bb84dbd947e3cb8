"""`final_grades.csv` in the layout of `otter grade`: writing ours, and reading Otter's."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from graders.checks.model.key import Key
from graders.errors import UserError
from graders.intake.files import upload_of
from graders.marking.result import Outcome, Result, Verdict

from .assignment import Assignment, assignment_of
from .book import Book
from .downloads.sites import SITES
from .names import free_name
from .record.record import Facts
from .record.upgrade import Submission
from .spreadsheet import Sheet, as_text, column_name, read_number, read_sheet
from .students import Student
from .terminal import one_line, points_text

FINAL_GRADES = "final_grades.csv"
SUMMARY = ["total_points_earned", "percent_correct", "grading_status"]
POINTS_ROW = "points-per-question"
COMPLETED = "Completed"
UNSEEN = "(Otter does not keep written answers: read it in the notebook.)"


def final_grades(book: Book) -> bytes:
    """The autograder's own scores, without marks. A held row has its cause and no scores."""
    points = dict(sorted((question.id, question.points) for question in book.assignment.autograded))
    possible = sum(points.values())
    rows = [[POINTS_ROW, *map(points_text, points.values()), points_text(possible), "1", "--"]]
    for grade in book.grades.values():
        if (result := grade.result).held:
            cells = [*[""] * (len(points) + 2), as_text(f"Held: {result.held}")]
        else:
            scores = {outcome.id: points_text(outcome.score) for outcome in result.outcomes}
            share = f"{round(result.total / possible, 4):g}" if possible else "0"
            cells = [scores.get(id, "") for id in points]
            cells += [points_text(result.total), share, COMPLETED]
        rows.append([as_text(grade.attempt.entry), *cells])
    # Without a byte-order mark, as Otter's is, for the scripts that read that.
    return Sheet(["file", *points, *SUMMARY], rows, newline="\n", encoding="utf-8").content()


def read_otters(path: Path, keys: Iterable[Key]) -> tuple[Facts, list[tuple[Submission, Result]]]:
    """The assignment is the first of `keys` with the file's questions and points."""
    fixed = {"file", *map(column_name, SUMMARY)}
    sheet = read_sheet(path, fixed.issubset, f"file and {', '.join(SUMMARY)}")
    rows = [cells for cells in map(sheet.cells, sheet.rows) if any(cells.values())]
    if not (possible := next((cells for cells in rows if cells["file"] == POINTS_ROW), None)):
        raise UserError(f"{path} has no {POINTS_ROW} row, as when Otter could grade nothing.")
    rows.remove(possible)
    points = {id: read_number(possible[id]) for id in possible.keys() - fixed - {""}}
    fits = (k for k in keys if {column_name(q.id): q.points for q in k.autograded} == points)
    if not (key := next(fits, None)):
        raise UserError(
            f"The questions and points in {path} are not those of any assignment here. "
            "Build the autograder again, and grade with that."
        )
    assignment = assignment_of(key)
    uploads = [upload_of(cells["file"], "") for cells in rows]
    # The other sites' downloads cannot be read from their names alone.
    sites = (SITES[name] for name in ("Brightspace", "Canvas", "Moodle"))
    readings = ((site.name, site.read_download(uploads, False)) for site in sites)
    site, found = max(readings, key=lambda reading: len(reading[1]))
    site_files = {site_file.upload.name: site_file for site_file in found}
    attempts, files = defaultdict(list), set[str]()
    for cells in rows:
        files.add(file := free_name(one_line(cells["file"]), files.__contains__))
        submission = Submission(Student(file), file)
        if sent := site_files.get(cells["file"]):
            submission = Submission(sent.student, file, time=sent.time, late=sent.late)
        attempts[submission.student.id].append((submission, _result(assignment, cells)))
    facts = Facts(assignment, site=site if found else "", by_otter=True)
    return facts, list(map(_latest, attempts.values()))


def _result(assignment: Assignment, cells: dict[str, str]) -> Result:
    status = cells["grading status"]
    if status != COMPLETED:  # Otter writes a failure as zeros
        return Result(held=status.removeprefix("Held: ") or "Otter gave it no status")
    outcomes = []
    for question in assignment.autograded:
        cell = cells[column_name(question.id)]
        if (score := read_number(cell)) is None or not 0 <= score <= question.points + 0.005:
            return Result(held=f'its {question.id} is "{cell}", out of {question.points:g}')
        verdict: Verdict = "right" if score >= question.points else "wrong"
        outcomes.append(Outcome(question.id, score, verdict, digest=points_text(score)))
    return Result("", tuple(outcomes), {q.id: UNSEEN for q in assignment.questions if q.written})


def _latest(attempts: list[tuple[Submission, Result]]) -> tuple[Submission, Result]:
    """Otter grades every file on its own, so one student may have several rows."""
    time = max(submission.time for submission, _ in attempts)
    latest = [attempt for attempt in attempts if attempt[0].time == time]
    graded = [attempt for attempt in latest if not attempt[1].held]
    if len(graded) > 1:
        files = " and ".join(submission.file for submission, _ in graded)
        return graded[0][0], Result(held=f"Otter graded {files}, and only one can count")
    return (graded or latest)[0]
