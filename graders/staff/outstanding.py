"""Runs the attempts whose results are missing or out of date, and notes what that changes."""

import hashlib
import re
import sys
from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import replace
from importlib import metadata
from pathlib import Path

from tqdm import tqdm

import graders
from graders.checks.model.key import Key
from graders.intake.files import Upload
from graders.marking.result import Result
from graders.settings import Limits

from .assignment import Assignment
from .files import digest
from .folder import Change, Folder
from .marks_file import MarksFile
from .reckoning import Reckoner
from .roll import Roll
from .sites.plain import is_work
from .students import Attempt, File, Record
from .terminal import figure

SCORING_PARTS = ("checks", "notebook", "repair", "intake", "sandbox", "marking")
SCORING_LIBRARIES = ("numpy", "scipy", "pandas", "statsmodels", "matplotlib")


def run_outstanding(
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
            if text := _change(before.result if before else None, after.result):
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


def grader_digest(key: Key, limits: Limits, confinement: str) -> str:
    """A digest of all that a result depends on, other than the student's files."""
    sources = hashlib.sha256()
    for part in SCORING_PARTS:
        for path in sorted(Path(graders.__file__).with_name(part).rglob("*.py")):
            sources.update(path.read_bytes())
    versions = [sys.version, *map(metadata.version, SCORING_LIBRARIES)]
    return digest(key, limits, confinement, versions, sources.hexdigest())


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
    detail = [f"{id} {gain:+g}" for id, gain in gains.items() if gain]
    detail += [
        f"{id} rewritten"
        for id, text in after.written.items()
        if text != before.written.get(id, "")
    ]
    return f"{summary} ({', '.join(detail)})" if detail else ""
