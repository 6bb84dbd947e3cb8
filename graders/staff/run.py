"""`stat418 grade`: takes in what was handed in, and runs whatever has not been run."""

import hashlib
import re
import sys
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from datetime import datetime
from functools import partial
from importlib import metadata
from pathlib import Path

from tqdm import tqdm

import graders
from graders.checks.key import Key
from graders.errors import UserError
from graders.intake.files import Upload
from graders.marking.engine import AnyEngine
from graders.marking.result import Result
from graders.settings import Limits

from .assignment import Assignment, assignment_of
from .downloads import Downloads, one_submission
from .enrolment import Enrolment
from .files import digest
from .final_grades import FINAL_GRADES
from .folder import Change, Facts, Folder, Run
from .marks_copies import open_marks, save_marks
from .marks_file import MarksFile
from .opening import is_grades_folder, opened
from .pages import FEEDBACK, REPORT, WRITTEN
from .publish import describe_rows, publish, say_doubts
from .reckoning import Reckoner
from .roll import Roll
from .sites.plain import is_work
from .students import Attempt, File, Record
from .terminal import count, figure, say, say_list

SCORING_PARTS = ("checks", "notebook", "intake", "sandbox", "marking")
SCORING_LIBRARIES = ("numpy", "scipy", "pandas", "statsmodels", "matplotlib")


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
        grader = _grader(key, limits, engine.confinement)
        grade_all = partial(engine.grade_all, key, jobs=jobs)
        ran, changes, replaced = _run(folder, grade_all, grader, everyone=not paths)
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
    granted = {
        id if folder.has(id) else roll.id_or_name(id): time for id, time in policy.extensions.items()
    }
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


def _run(
    folder: Folder,
    grade_all: Callable[[Iterator[list[Upload]]], Iterator[Result]],
    grader: str,
    everyone: bool,
) -> tuple[int, list[Change], set[str]]:
    """How many attempts were run, the scores that changed, and whose work has been replaced."""
    assignment = folder.facts.assignment

    def outstanding(record: Record) -> Iterator[tuple[Attempt, tuple[File, ...]]]:
        for attempt, files in _files_to_run(folder, record, assignment):
            work = digest(*(file.copy or file for file in files))
            if everyone or (attempt.work, attempt.grader) != (work, grader):
                borrowed = files != attempt.files
                yield replace(attempt, work=work, grader=grader, borrowed=borrowed), files

    counts = {r.student.id: n for r in folder.records() if (n := len(list(outstanding(r))))}
    started: deque[tuple[str, Attempt]] = deque()

    def submissions() -> Iterator[list[Upload]]:
        for id in counts:
            for attempt, files in outstanding(folder.record(id)):
                started.append((id, attempt))
                yield [folder.upload(file) for file in files]

    # Changes are of the autograder's scores, so they are reckoned without any marks.
    reckoner = Reckoner(folder, MarksFile(folder.path / "no marks", assignment, Roll(folder)))
    results = grade_all(submissions())
    progress = iter(tqdm(results, assignment.name, sum(counts.values()), leave=False, disable=None))
    changes, replaced = [], set()
    for id, attempts in counts.items():
        record = folder.record(id)
        before = reckoner.grade(record) if record.standing_attempts else None
        for _ in range(attempts):
            result = next(progress)
            record = _stored(folder, record, started.popleft()[1], result)
        folder.put(record)
        if record.standing_attempts:
            after = reckoner.grade(record)
            if before and before.attempt.serial != after.attempt.serial:
                replaced.add(id)
            if text := describe_change(before.result if before else None, after.result):
                changes.append(Change(record.student, text))
    next(progress, None)  # lets the engine finish
    return sum(counts.values()), changes, replaced


def _stored(folder: Folder, record: Record, attempt: Attempt, result: Result) -> Record:
    student = record.student
    old = next(each for each in record.attempts if each.serial == attempt.serial)
    if attempt.former_work and not old.work:
        # Format 1 knew a plain file only by its name and size, so its answers must agree as well.
        is_same = attempt.order or _gist(folder.result(student, old)) == _gist(result)
        attempt = attempt if is_same and not attempt.borrowed else replace(attempt, former_work="")
    elif attempt.work != old.work:
        attempt = replace(attempt, former_work="")
    if result.traceback:  # a fault of the grader's is tried again on the next run
        attempt = replace(attempt, grader="")
    folder.put_result(student, attempt, result)
    attempts = (attempt if each is old else each for each in record.attempts)
    return replace(record, attempts=tuple(attempts))


def _gist(result: Result) -> object:
    return {outcome.id for outcome in result.outcomes if outcome.verdict == "right"}, result.written


def _files_to_run(
    folder: Folder, record: Record, assignment: Assignment
) -> Iterator[tuple[Attempt, tuple[File, ...]]]:
    """An attempt with no notebook, such as a forgotten helper or a PDF, adds to the one before."""

    def has_work(files: tuple[File, ...]) -> bool:
        return any(is_work(file.name) or file.fault or is_solution(file) for file in files)

    def is_solution(file: File) -> bool:
        if not file.name.lower().endswith(".py"):
            return False
        with folder.upload(file).open() as script:
            words = set(re.findall(r"\w+", script.read().decode(errors="replace")))
        return 2 * sum(q.id in words for q in assignment.questions) >= len(assignment.questions)

    previous: tuple[File, ...] = ()
    for attempt in record.attempts:
        if (files := attempt.files) is not None:
            if previous and not has_work(files) and has_work(previous):
                files = tuple({file.name: file for file in (*previous, *files)}.values())
            yield attempt, files
            previous = previous if attempt.removed else files


def _grader(key: Key, limits: Limits, confinement: str) -> str:
    """A digest of all that a result depends on, other than the student's files."""
    sources = hashlib.sha256()
    for part in SCORING_PARTS:
        for path in sorted(Path(graders.__file__).with_name(part).rglob("*.py")):
            sources.update(path.read_bytes())
    versions = [sys.version, *map(metadata.version, SCORING_LIBRARIES)]
    return digest(key, limits, confinement, versions, sources.hexdigest())


def describe_change(before: Result | None, after: Result) -> str:
    def standing(result: Result) -> str:
        return "held" if result.held else figure(result.total)

    if before is None:
        return f"new, {standing(after)}"
    summary = f"{standing(before)} to {standing(after)}"
    if before.held or after.held:
        return "" if before.held and after.held else summary
    old, new = ({o.id: o.score for o in result.outcomes} for result in (before, after))
    gains = {id: round(new.get(id, 0) - old.get(id, 0), 2) for id in new | old}
    detail = [f"{id} {gain:+g}" for id, gain in gains.items() if gain]
    detail += [
        f"{id} rewritten"
        for id, text in after.written.items()
        if text != before.written.get(id, "")
    ]
    return f"{summary} ({', '.join(detail)})" if detail else ""
