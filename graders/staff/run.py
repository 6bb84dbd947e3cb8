"""`stat418 grade`: takes in what was submitted, and runs whatever has not been run."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from statistics import fmean

from graders.checks.model.key import Key
from graders.checks.text import count
from graders.errors import UserError
from graders.files import digest
from graders.marking.engine import AnyEngine
from graders.settings import Limits

from .assignment import assignment_of
from .autograding import autograde, grader_digest
from .book import Book
from .downloads.adding import AttemptAdder
from .downloads.finding import Downloads, one_submission
from .downloads.sites.plain import OTTER_TIME, names_nobody
from .final_grades import FINAL_GRADES
from .opening import is_grades_folder, opened
from .publish import all_notices, publish
from .record.record import Facts
from .reports.pages import FEEDBACK, REPORT, WRITTEN
from .terminal import points_text, say, say_list, say_notices

NAME_ADVICE = (
    'For a student who is in the class already, grade the file again with --as "NAME". For anyone '
    "else, run `stat418 undo`, rename the file after the student, and grade it again."
)


def grade_class(
    key: Key,
    engine: AnyEngine,
    paths: Sequence[Path],
    out: Path,
    jobs: int,
    limits: Limits,
    student: str = "",
) -> None:
    """With no paths, everyone is run again. With a student, the paths replace their work."""
    if student and not paths:
        raise UserError("--as replaces a student's work. Give the file to replace it with.")
    _check_is_ours(out)
    assignment = assignment_of(key)
    with opened(out, may_be_new=bool(paths)) as book:
        if book.is_new:
            book.put_facts(Facts(assignment))
            book.commit(f"Started the folder for {key.name}", is_permanent=True)
        if book.facts.by_otter:
            raise UserError(f"{out} was written by `otter grade`. Give another folder after -o.")
        if book.assignment.name != key.name and book.students:
            raise UserError(
                f'The folder {out} is already used for the assignment "{book.assignment.name}". '
                "Give another folder after -o."
            )
        key_digest = digest(key)
        _check_is_not_older(book, key, key_digest, is_regrade=not paths)
        is_first = not book.students
        site = _take_in(book, AttemptAdder(book, key.name, limits), paths, student)
        book.put_facts(Facts(assignment, key_digest, site, engine.confinement))
        grader = grader_digest(book.facts.key, limits, engine.confinement)
        grade_all = partial(engine.grade_all, key, jobs=jobs)
        ran = autograde(book, grade_all, grader, everyone=not paths)
        given = paths[0].name if len(paths) == 1 else count(len(paths), "file")
        given += f" as {student}" if student else ""
        step = book.commit(f"Graded {given}" if paths else "Regraded everyone")
        if step and step.changes and not is_first:
            say_list("Grades that changed", step.changes)
        elif not is_first:
            say("No grade has changed.")
        publish(book)
        say_notices(all_notices(book, unmarked=False))
        done = (
            f"Ran the autograder on {count(ran, 'attempt')}."
            if ran
            else "No new work had to be run."
        )
        say(f"{done} {_summary(book)} Open {out / REPORT}.")
        if waiting := sum(grade.total is None for grade in book.grades.values()):
            students = count(waiting, "student")
            say(f"Next, run `stat418 mark {out}`. A person must finish the grades of {students}.")


def _check_is_not_older(book: Book, key: Key, key_digest: str, is_regrade: bool) -> None:
    """An old zip that is picked by mistake would change everyone's grade."""
    if key_digest in book.replaced_keys and not is_regrade:
        raise UserError(
            f"This answer key is older than the one that {book.path} was last graded with, so "
            "nothing was added. Use the newest autograder. To go back to this one on purpose, "
            "first run the same command with no submissions, which regrades everyone."
        )
    if key.otter and not key.written and any(each.written for each in book.assignment.questions):
        raise UserError(
            f"{book.path} has manual questions, and this autograder has none, so their points "
            "would be lost. Give the master notebook that you used before."
        )


def _summary(book: Book) -> str:
    scores = [grade.result.total for grade in book.grades.values() if not grade.result.held]
    points = points_text(sum(question.points for question in book.assignment.autograded))
    mean = f"; mean {fmean(scores):.1f} of {points} autograded points" if scores else ""
    return f"Graded {len(scores):,} of {count(len(book.grades), 'submission')}{mean}."


def _check_is_ours(out: Path) -> None:
    if out.is_file():
        raise UserError(f"{out} is a file. Give a folder after -o.")
    ours = [out / FINAL_GRADES, out / REPORT, out / WRITTEN, *out.glob(f"{FEEDBACK}/*.html")]
    if not is_grades_folder(out) and (path := next(filter(Path.exists, ours), None)):
        raise UserError(f"{path} was not written by `stat418 grade`. Give another folder after -o.")


def _take_in(book: Book, adder: AttemptAdder, paths: Sequence[Path], name: str) -> str:
    """Returns the site that the folder's work is from."""
    if name:
        student = book.roster.find(name).submitter
        adder.replace_work(student, one_submission(paths, book.path))
        say(f"This replaces the work of {student}.")
    elif paths:
        with Downloads(adder.assignment, book.site) as downloads:
            downloads.read(paths, book.path)
            students = adder.add_all(downloads.arrivals)
        if from_site := sum(bool(student.number) for student in students):
            say(f"Found a {downloads.site} download of {count(from_site, 'student')}.")
        if plain := len(students) - from_site:
            say(f"Found the work of {count(plain, 'student')}, named after their files or folders.")
        files = sorted(student.name for student in students if not student.number)
        nameless = (f for f in files if names_nobody(OTTER_TIME.sub("", f), adder.assignment))
        say_list("These names do not say whose work it is", nameless, NAME_ADVICE)
        say_list("Left out, since their names begin with a dot", downloads.hidden)
        return downloads.site
    return book.site
