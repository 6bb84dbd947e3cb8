"""`stat418 grade`: takes in what was handed in, and runs whatever has not been run."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from functools import partial
from pathlib import Path

from graders.checks.model.key import Key
from graders.errors import UserError
from graders.marking.engine import AnyEngine
from graders.settings import Limits

from .assignment import Assignment, assignment_of
from .downloads import Downloads, one_submission
from .enrolment import Enrolment
from .final_grades import FINAL_GRADES
from .folder import Facts, Folder, Run
from .marks_copies import open_marks, save_marks
from .opening import is_grades_folder, opened
from .outstanding import grader_digest, run_outstanding
from .publish import describe_rows, publish, say_doubts
from .reckoning import Reckoner
from .reports.pages import FEEDBACK, REPORT, WRITTEN
from .roll import Roll
from .terminal import count, say, say_list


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
    with opened(out, may_be_new=bool(paths)) as folder:
        if folder.is_new:
            folder.facts = Facts(assignment)
        if (earlier := folder.facts.assignment).name != key.name:
            raise UserError(f"{out} holds the grades of {earlier.name}. Give another -o.")
        is_first = not any(True for _ in folder.records())
        _take_in(folder, Enrolment(folder, assignment, limits), paths, student)
        _grant_awaited_extensions(folder)
        _check_can_regrade(folder, earlier, assignment)
        _tie_new_marks(folder)

        folder.facts = replace(folder.facts, assignment=assignment, confinement=engine.confinement)
        grader = grader_digest(key, limits, engine.confinement)
        grade_all = partial(engine.grade_all, key, jobs=jobs)
        ran, changes, replaced = run_outstanding(folder, grade_all, grader, everyone=not paths)
        folder.facts = replace(folder.facts, unseen=folder.facts.unseen | replaced)
        summary = f"Ran {count(ran, 'attempt')}"
        changes = [] if is_first else changes
        folder.put_run(Run(f"{datetime.now():%Y-%m-%d %H:%M}", summary, tuple(changes)))
        folder.commit()

        say_list("Changed since the last run", (f"{c.student}: {c.text}" for c in changes))
        if not (is_first or changes):
            say("No score has changed since the last run.")
        tally = publish(folder)
        say_doubts(folder, tally, unmarked=False)
        say(f"{summary}. {tally.sentence()} Open {out / REPORT}.")
        if waiting := sum(row.total is None for row in tally.rows):
            say(f"Run `stat418 mark {out}` for {count(waiting, 'student')}, then `stat418 export`.")


def _check_is_ours(out: Path) -> None:
    if out.is_file():
        raise UserError(f"{out} is a file. Give -o a folder.")
    if not is_grades_folder(out):
        for path in (
            out / FINAL_GRADES,
            out / REPORT,
            out / WRITTEN,
            *out.glob(f"{FEEDBACK}/*.html"),
        ):
            if path.exists():
                raise UserError(f"{path} was not written by `stat418 grade`. Give another -o.")


def _take_in(folder: Folder, enrolment: Enrolment, paths: Sequence[Path], name: str) -> None:
    if name:
        student = Roll(folder).find(name)
        enrolment.replace_work(student, one_submission(paths, folder.path))
        say(f"This replaces the work of {student}.")
    elif paths:
        with Downloads(enrolment.assignment.name, folder.facts.site) as downloads:
            downloads.read(paths, folder.path)
            students = enrolment.add_all(downloads.arrivals)
        folder.facts = replace(folder.facts, site=downloads.site)
        from_site = sum(bool(student.number) for student in students)
        if from_site:
            say(f"Found a {downloads.site} download of {count(from_site, 'student')}.")
        if plain := len(students) - from_site:
            say(f"Found plain files or folders of {count(plain, 'student')}, one each.")
        say_list("Left out, since their names begin with a dot", downloads.hidden)


def _grant_awaited_extensions(folder: Folder) -> None:
    roll, policy = Roll(folder), folder.facts.policy
    times = policy.extensions.items()
    granted = {id if folder.has(id) else roll.id_or_name(id): time for id, time in times}
    folder.facts = replace(folder.facts, policy=replace(policy, extensions=granted))


def _check_can_regrade(folder: Folder, earlier: Assignment, now: Assignment) -> None:
    """Format 1 kept no files. Its results stand for as long as the questions do."""
    without = [
        str(record.student)
        for record in folder.records()
        if any(attempt.files is None for attempt in record.standing_attempts)
        and record.attempts[-1].files is None
    ]
    if without and [(q.id, q.points) for q in earlier.questions] != [
        (q.id, q.points) for q in now.questions
    ]:
        raise UserError(
            f"The questions have changed, and {folder.path} has no copy of the work of "
            f"{count(len(without), 'student')}, such as {without[0]}. Give the whole download."
        )
    say_list("Not run again, since the folder has no copy: give their download", without)


def _tie_new_marks(folder: Folder) -> None:
    """Refuses bad marks before the wait, and ties new ones to the work that they were given to."""
    marks, warning = open_marks(folder)
    say_list("Warning", filter(None, [warning]))
    reckoner = Reckoner(folder, marks)
    for record in folder.records():
        if record.standing_attempts and marks.marks_of(record.student):
            describe_rows(marks, reckoner.grade(record), folder)
    if marks.on_disk:
        save_marks(folder, marks)
