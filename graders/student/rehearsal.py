"""Runs the zip's own contents with grading's own runner, and says how each answer fares."""

from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from ..checks.barred import barred_call
from ..checks.question import Question
from ..checks.reply import Reply
from ..intake.files import File, read_files, upload_of
from ..intake.work import find_work
from ..intake.written import written_answer
from ..notebook import public
from ..notebook.public import Note
from ..sandbox.failures import Failures, without_cell_number
from ..sandbox.launch import Child
from ..sandbox.public_replies import public_replies
from ..sandbox.sandbox import Sandbox
from ..sandbox.session import Session
from ..settings import Limits
from .grading import grading

SHORTEST_LIMIT = 2  # CPU seconds


@dataclass(frozen=True)
class Rehearsal:
    notes: dict[str, Note]
    replies: dict[str, list[Reply]]
    session: Session  # closed
    failures: Failures


def short_limits(slowest_cell: float) -> Limits:
    """Enough for any cell that has run to its end here, so that a loop is found in seconds."""
    full, seconds = grading().limits, round(SHORTEST_LIMIT + 2 * slowest_cell)
    return replace(
        full,
        cell_seconds=min(seconds, full.cell_seconds),
        call_seconds=min(seconds, full.call_seconds),
    )


def rehearse(submission: bytes, limits: Limits, say: Callable[[str], None]) -> Rehearsal:
    """It raises Held where grading would."""
    key = public.handout()
    work = find_work(read_files([upload_of("submission.zip", submission)], limits), key, limits)
    work = replace(work, beside=[*_course_files(), *work.beside])

    def launch() -> Child:
        if session.skipped or session.stopped:
            say("Some code had to be stopped. Running the notebook again without it…")
        return sandbox.launch()

    with closing(Sandbox(means=[], hidden=[], single=True)) as sandbox:
        session = Session(key, work, limits, [], launch, sandbox.scratch)
        with closing(session):
            replies, _ = public_replies(key, session)
    failures = Failures(session)
    notes = {q.id: _note(q, replies[q.id], session, failures) for q in key.questions}
    return Rehearsal(notes, replies, session, failures)


def _note(question: Question, replies: list[Reply], session: Session, failures: Failures) -> Note:
    id, value = question.id, replies[0].value
    if question.kind.marked_by_hand and question.is_value:
        text = written_answer(session.key, session.work, id, value)
        return Note("passed" if text else "not answered yet")
    if said := barred_call(session.program, question, session.key.setup):
        return Note("not right yet", said)
    unnumbered = [replace(r, failure=r.failure and without_cell_number(r.failure)) for r in replies]
    note = public.note_on(question, unnumbered)
    if note.status == "not answered yet" and (why := failures.why_undefined(id, numbered=False)):
        return Note("not right yet", why)
    return note


def _course_files() -> Iterator[File]:
    for name in grading().data:
        if (path := public.FOLDER / name).is_file():
            yield File(PurePosixPath(name), path.read_bytes())
