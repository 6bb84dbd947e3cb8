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
from .book import Book
from .downloads.enrolment import Enrolment
from .downloads.finding import Downloads, one_submission
from .downloads.sites.plain import names_nobody
from .final_grades import FINAL_GRADES
from .opening import is_grades_folder, opened
from .outstanding import grader_digest, run_outstanding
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
        is_first = not book.students
        site = _take_in(book, Enrolment(book, key.name, limits), paths, student)
        book.put_facts(Facts(assignment, digest(key), site, engine.confinement))
        grader = grader_digest(book.facts.key, limits, engine.confinement)
        grade_all = partial(engine.grade_all, key, jobs=jobs)
        ran = run_outstanding(book, grade_all, grader, everyone=not paths)
        given = paths[0].name if len(paths) == 1 else count(len(paths), "file")
        text = (
            f"Graded {given}" + f" as {student}" * bool(student) if paths else "Regraded everyone"
        )
        step = book.commit(text)
        if step and step.changes and not is_first:
            say_list("Grades that changed", step.changes)
        elif not is_first:
            say("No grade has changed.")
        publish(book)
        say_notices(all_notices(book, unmarked=False))
        done = f"Ran the autograder {count(ran, 'time')}." if ran else "No new work had to be run."
        say(f"{done} {_summary(book)} Open {out / REPORT}.")
        if waiting := sum(grade.total is None for grade in book.grades.values()):
            say(f"Next, run `stat418 mark {out}` to finish grading {count(waiting, 'submission')}.")


def _summary(book: Book) -> str:
    scores = [grade.result.total for grade in book.grades.values() if not grade.result.held]
    said = f"Graded {len(scores)} of {count(len(book.grades), 'submission')}"
    points = points_text(sum(question.points for question in book.assignment.autograded))
    return (
        f"{said}; mean {fmean(scores):.1f} of {points} autograded points." if scores else f"{said}."
    )


def _check_is_ours(out: Path) -> None:
    if out.is_file():
        raise UserError(f"{out} is a file. Give a folder after -o.")
    ours = [out / FINAL_GRADES, out / REPORT, out / WRITTEN, *out.glob(f"{FEEDBACK}/*.html")]
    if not is_grades_folder(out) and (path := next(filter(Path.exists, ours), None)):
        raise UserError(f"{path} was not written by `stat418 grade`. Give another folder after -o.")


def _take_in(book: Book, enrolment: Enrolment, paths: Sequence[Path], name: str) -> str:
    """Returns the site that the folder's work is from."""
    if name:
        student = book.roll.find(name).submitter
        enrolment.replace_work(student, one_submission(paths, book.path))
        say(f"This replaces the work of {student}.")
    elif paths:
        with Downloads(enrolment.assignment, book.site) as downloads:
            downloads.read(paths, book.path)
            students = enrolment.add_all(downloads.arrivals)
        if from_site := sum(bool(student.number) for student in students):
            say(f"Found a {downloads.site} download of {count(from_site, 'student')}.")
        if plain := len(students) - from_site:
            say(f"Found the work of {count(plain, 'student')}, named after their files or folders.")
        nameless = (
            s for s in students if not s.number and names_nobody(s.name, enrolment.assignment)
        )
        say_list("These names do not say whose work it is", sorted(map(str, nameless)), NAME_ADVICE)
        say_list("Left out, since their names begin with a dot", downloads.hidden)
        return downloads.site
    return book.site
