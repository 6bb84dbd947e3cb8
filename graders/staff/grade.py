"""`stat418 grade`: a class's submissions, into a folder of scores, pages and marks to give."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from statistics import fmean

from tqdm import tqdm

from graders.checks.key import Key
from graders.errors import UserError
from graders.marking.engine import Engine
from graders.marking.result import Result

from .files import write_together
from .final_grades import FINAL_GRADES, final_grades
from .grades import Grade, grades_of
from .marks import MARKS, update_marks
from .pages import FEEDBACK, REPORT, WRITTEN, feedback_paths, pages
from .results import RESULTS, Run, dump_run, empty_run, load_run
from .submissions import gather
from .terminal import count, figure, say, say_list


def grade_class(key: Key, engine: Engine, paths: Sequence[Path], out: Path, jobs: int) -> None:
    earlier = _earlier_run(out, key)
    run = replace(empty_run(key), confinement=engine.confinement)
    with gather(paths, out) as found:
        submissions, uploads = zip(*found, strict=True)
        # Refuses bad marks before the wait, and ties new ones to the answers they were given to.
        update_marks(out, replace(earlier, questions=run.questions), submissions)
        results = engine.grade_all(key, uploads, jobs)
        progress = tqdm(results, key.name, len(found), leave=False, disable=None)
        run = replace(run, graded=tuple(zip(submissions, progress, strict=True)))

    marks = update_marks(out, run)
    grades = grades_of(run, marks)
    records = [(out / RESULTS, dump_run(run)), (out / FINAL_GRADES, final_grades(run))]
    write_together(chain(records, pages(out, run, grades, marks)))
    current = {page.casefold() for page in feedback_paths(run)}  # as macOS and Windows compare
    for page in feedback_paths(earlier):
        if page.casefold() not in current:
            (out / page).unlink(missing_ok=True)

    _say_changes(earlier, run)
    say_list("Held", (f"{grade.student}: {grade.held}" for grade in grades if grade.held))
    say_list("To review", (f"{grade.student}: {flag}" for grade in grades for flag in grade.flags))
    _say_summary(run, grades, out)


def _earlier_run(out: Path, key: Key) -> Run:
    """What the folder holds, once it is known that nothing of anyone else's would be replaced."""
    if (out / RESULTS).exists():
        earlier = load_run(out / RESULTS)
        if earlier.assignment != key.name:
            raise UserError(f"{out} holds the grades of {earlier.assignment}. Give another -o.")
        return earlier
    if out.is_file():
        raise UserError(f"{out} is a file. Give -o a folder.")
    for path in (out / FINAL_GRADES, out / REPORT, out / WRITTEN, *out.glob(f"{FEEDBACK}/*.html")):
        if path.exists():
            raise UserError(f"{path} was not written by `stat418 grade`. Give another -o.")
    return empty_run(key)


def _say_changes(earlier: Run, run: Run) -> None:
    if not earlier.graded:
        return
    before = {submission.student.id: result for submission, result in earlier.graded}
    now = {submission.student.id for submission, _ in run.graded}
    changes = [
        f"{submission.student}: {change}"
        for submission, result in run.graded
        if (change := _change(before.get(submission.student.id), result))
    ]
    say_list("Changed since the last run", changes)
    if not changes:
        say("No score has changed since the last run.")
    gone = (str(s.student) for s, _ in earlier.graded if s.student.id not in now)
    say_list("In the last run but not in this one; their marks are kept", gone)


def _change(before: Result | None, after: Result) -> str:
    def standing(result: Result) -> str:
        return "held" if result.held else figure(result.total)

    if before is None:
        return f"new, {standing(after)}"
    summary = f"{standing(before)} to {standing(after)}"
    if before.held or after.held:
        return "" if before.held and after.held else summary
    old, new = ({o.id: o.score for o in result.outcomes} for result in (before, after))
    gains = {id: round(new.get(id, 0) - old.get(id, 0), 2) for id in new | old}
    detail = ", ".join(f"{id} {gain:+g}" for id, gain in gains.items() if gain)
    return f"{summary} ({detail})" if detail else ""


def _say_summary(run: Run, grades: list[Grade], out: Path) -> None:
    totals = [result.total for _, result in run.graded if not result.held]
    summary = f"Graded {len(totals)} of {count(len(grades), 'submission')}"
    if totals:
        possible = figure(sum(question.points for question in run.autograded))
        summary += f"; mean {fmean(totals):.1f} of {possible} autograded points"
    say(f"{summary}. Open {out / REPORT}.")
    if waiting := sum(grade.total is None for grade in grades):
        say(f"Fill in {out / MARKS} for {count(waiting, 'student')}, then run `stat418 export`.")
