"""`final_grades.csv` in the layout of `otter grade`: writing ours, and reading Otter's."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from graders.checks.key import Key
from graders.errors import UserError
from graders.marking.result import Outcome, Result, Verdict

from .files import told_apart
from .results import Run, Submission, empty_run
from .sites import Student, read_receipts
from .spreadsheet import Sheet, as_text, column_name, read_number, read_sheet
from .terminal import figure, one_line

FINAL_GRADES = "final_grades.csv"
SUMMARY = ["total_points_earned", "percent_correct", "grading_status"]
POINTS_ROW = "points-per-question"
COMPLETED = "Completed"
UNSEEN = "(Otter does not keep written answers: read it in the notebook.)"


def final_grades(run: Run) -> str:
    """The autograder's own scores, without marks. A held row has its cause and no scores."""
    points = {q.id: q.points for q in sorted(run.autograded, key=lambda question: question.id)}
    possible = sum(points.values())
    rows = [[POINTS_ROW, *map(figure, points.values()), figure(possible), "1", "--"]]
    for submission, result in run.graded:
        if result.held:
            cells = [*[""] * (len(points) + 2), as_text(f"Held: {result.held}")]
        else:
            scores = {outcome.id: figure(outcome.score) for outcome in result.outcomes}
            share = f"{round(result.total / possible, 4):g}" if possible else "0"
            cells = [*(scores[id] for id in points), figure(result.total), share, COMPLETED]
        rows.append([as_text(submission.file), *cells])
    # Without a byte-order mark, as Otter's is, for the scripts that read that.
    return Sheet(["file", *points, *SUMMARY], rows, newline="\n", bom="").text()


def read_otter_run(path: Path, keys: Iterable[Key]) -> Run:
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
    run = empty_run(key)
    receipts = read_receipts((cells["file"], 0) for cells in rows)
    attempts = defaultdict(list)
    for cells, file in zip(rows, told_apart(one_line(c["file"]) for c in rows), strict=True):
        submission = Submission(Student(file), file)
        if receipt := receipts.get(cells["file"]):
            submission = Submission(receipt.student, file, time=receipt.time, late=receipt.late)
        attempts[submission.student].append((submission, _result(run, cells)))
    return replace(run, graded=tuple(map(_latest, attempts.values())))


def _result(run: Run, cells: dict[str, str]) -> Result:
    status = cells["grading status"]
    if status != COMPLETED:  # Otter writes a failure as zeros
        return Result(held=status.removeprefix("Held: ") or "Otter gave it no status")
    outcomes = []
    for question in run.autograded:
        cell = cells[column_name(question.id)]
        if (score := read_number(cell)) is None or score > question.points + 0.005:
            return Result(held=f'its {question.id} is "{cell}", out of {figure(question.points)}')
        verdict: Verdict = "right" if score >= question.points else "wrong"
        outcomes.append(Outcome(question.id, score, verdict, digest=figure(score)))
    return Result("", tuple(outcomes), {q.id: UNSEEN for q in run.questions if q.written})


def _latest(attempts: list[tuple[Submission, Result]]) -> tuple[Submission, Result]:
    """Otter grades every file on its own, so one student may have several rows."""
    time = max(submission.time for submission, _ in attempts)
    latest = [attempt for attempt in attempts if attempt[0].time == time]
    graded = [attempt for attempt in latest if not attempt[1].held]
    if len(graded) > 1:
        files = " and ".join(submission.file for submission, _ in graded)
        return graded[0][0], Result(held=f"Otter graded {files}, and only one can count")
    return (graded or latest)[0]
