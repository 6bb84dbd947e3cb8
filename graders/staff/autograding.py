"""Runs the attempts whose results are missing or out of date."""

import sys
from collections.abc import Callable, Iterator, Sequence
from importlib import metadata
from pathlib import Path
from threading import RLock

from msgspec.structs import replace
from tqdm import tqdm

import graders
from graders.checks.text import count
from graders.errors import UserError
from graders.files import digest, digest_of_bytes
from graders.intake.files import Upload
from graders.marking.engine import files_or_held
from graders.marking.result import Result
from graders.settings import Limits

from .book import Book
from .downloads.sites.plain import is_work
from .students import Attempt, KeptFile, StudentWork
from .terminal import say_list

SCORING_PARTS = ("checks", "notebook", "repair", "intake", "sandbox", "marking", "stock")
SCORING_LIBRARIES = ("numpy", "scipy", "pandas", "statsmodels", "matplotlib")
Files = tuple[KeptFile, ...]


def autograde(
    book: Book,
    grade_all: Callable[[Iterator[list[Upload]]], Iterator[Result]],
    grader: str,
    everyone: bool,
) -> int:
    """Puts the results in the book's draft step, and says how many there are."""
    facts, waiting, without = book.facts, [], []
    for work in book.works():
        id, is_run = work.student.id, work.attempts[-1].files is not None
        for attempt, files in files_to_run(book, work):
            name = digest(*(file.copy or file for file in files))
            is_current = (attempt.work, attempt.grader) == (name, grader)
            if everyone or not is_current or book.is_outdated(id, attempt):
                if all(file.fault or book.has_copy(file) for file in files):
                    waiting.append((id, attempt, name, files))
                else:
                    is_run = is_run and attempt.removed
        without += [] if is_run or work.attempts[-1].removed else [str(work.student)]
    _check_can_regrade(book, without)

    results = grade_all([book.upload(file) for file in files] for *_, files in waiting)
    tqdm.set_lock(RLock())  # its usual lock would start a process
    progress = tqdm(results, facts.assignment.name, len(waiting), leave=False, disable=None)
    is_for_other = []  # for each new attempt
    for (id, attempt, name, files), result in zip(waiting, progress, strict=True):
        if not attempt.result:
            is_for_other.append(_is_for_other_assignment(book, files, result))
        # A fault of the grader's is tried again on the next run.
        ran = replace(attempt, work=name, key=facts.key, grader="" if result.traceback else grader)
        ran = replace(ran, borrowed=files != attempt.files)
        if attempt.former_work and not _is_former_work(book, attempt, ran, result):
            ran = replace(ran, former_work="")
        book.put_attempt(id, ran, result)
    # One such notebook is a student's mistake. A download that is mostly so is the TA's.
    if sum(is_for_other) > max(1, len(is_for_other) / 2):
        raise UserError(
            f"{sum(is_for_other)} of these {len(is_for_other)} submissions do not have the "
            f"questions of {facts.assignment.name}. Is this the download of another assignment? "
            f"Nothing was added to {book.path}."
        )
    return len(waiting)


def _is_former_work(book: Book, old: Attempt, new: Attempt, result: Result) -> bool:
    """Format 1 knew a plain file only by its name and size, so its answers must agree as well."""

    def answers_in(result: Result) -> object:
        return {each.id for each in result.outcomes if each.verdict == "right"}, result.written

    if old.work:
        return old.work == new.work
    is_same = new.order or answers_in(book.result(old)) == answers_in(result)
    return bool(is_same and not new.borrowed)


def _check_can_regrade(book: Book, without: Sequence[str]) -> None:
    """Results whose files are not here stand for as long as the questions do."""
    before, now = (
        [(q.id, q.points) for q in a.questions] for a in (book.assignment, book.facts.assignment)
    )
    if without and before != now:
        raise UserError(
            f"The questions have changed, and {book.path} has no copy of the work of "
            f"{count(len(without), 'student')}, such as {without[0]}. Give the whole download."
        )
    advice = "Grade their download again, to restore the copies."
    say_list("Not run again, since the folder has no copy of their files", without, advice)


def _is_for_other_assignment(book: Book, files: Files, result: Result) -> bool:
    if 4 * result.total >= book.facts.assignment.points:
        return False
    notebooks = [text for text in _texts(book, files, ".ipynb") if text.rstrip().endswith("}")]
    return bool(notebooks) and not _names_the_questions(book, notebooks)


def _texts(book: Book, files: Files, suffix: str) -> list[str]:
    """The text of each file of that type, including those in zips."""
    unpacked = files_or_held([book.upload(file) for file in files], Limits())
    found = () if isinstance(unpacked, Result) else unpacked
    return [f.content.decode(errors="replace") for f in found if f.path.suffix.lower() == suffix]


def _names_the_questions(book: Book, texts: list[str]) -> bool:
    ids = [question.id for question in book.facts.assignment.questions]
    return 2 * sum(any(id in text for text in texts) for id in ids) >= len(ids)


def files_to_run(book: Book, work: StudentWork) -> Iterator[tuple[Attempt, Files]]:
    """An attempt with no notebook, such as a forgotten helper or a PDF, adds to the one before."""

    def has_work(files: Files) -> bool:
        is_upload = any(is_work(file.name) or file.fault for file in files)
        return is_upload or _names_the_questions(book, _texts(book, files, ".py"))

    previous: Files = ()
    for attempt in work.attempts:
        if (files := attempt.files) is not None:
            if previous and not has_work(files) and has_work(previous):
                files = tuple({file.name: file for file in (*previous, *files)}.values())
            yield attempt, files
            previous = previous if attempt.removed else files


def grader_digest(key: str, limits: Limits, confinement: str) -> str:
    """A digest of all that a result depends on, other than the student's files."""
    package = Path(graders.__file__).parent
    sources = (path for part in SCORING_PARTS for path in sorted((package / part).rglob("*.py")))
    code = digest_of_bytes(b"".join(path.read_bytes() for path in sources))
    versions = map(metadata.version, SCORING_LIBRARIES)
    return digest(key, limits, confinement, sys.version, *versions, code)
