"""Runs the zip's own contents with grading's own runner, and checks each answer."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from ..checks.model.question import Question
from ..checks.reply import Reply
from ..checks.source.barred import barred_call
from ..intake.files import File, read_files, upload_of
from ..intake.work import find_work
from ..notebook.supplied import normal
from ..sandbox.failures import Failures
from ..sandbox.launch import Child
from ..sandbox.public_replies import PublicReplies, public_replies
from ..sandbox.sandbox import Sandbox
from ..sandbox.session import Session
from ..settings import Limits
from . import public
from .grading import grading
from .history import History
from .public import Note

SHORTEST_LIMIT = 2  # CPU seconds


@dataclass(frozen=True)
class Rehearsal:
    notes: dict[str, Note]
    found: PublicReplies
    session: Session  # closed
    failures: Failures


@contextmanager
def stage() -> Iterator[Sandbox]:
    """Where rehearsals run. Open it early: where it can, it loads libraries in the meantime."""
    with closing(Sandbox(protections=[], hidden=[], single=True)) as sandbox:
        sandbox.expect(public.handout().setup)
        yield sandbox


def rehearse(
    submission: bytes, sandbox: Sandbox, history: History, say: Callable[[str], None]
) -> Rehearsal:
    """It raises Held where grading would."""
    key, full = public.handout(), grading().limits
    work = find_work(read_files([upload_of("submission.zip", submission)], full), key, full)
    work = replace(work, beside=[*_course_files(), *work.beside])

    def launch() -> Child:
        if session.skipped or session.stopped:
            say("Some code had to be stopped. Running the notebook again without it…")
        return sandbox.launch()

    for limits in (_short(full, history.slowest), full):
        session = Session(key, work, limits, [], launch, sandbox.scratch)
        with closing(session):
            found = public_replies(key, session)
        # A cell that has ended in the kernel is unlikely to be endless, so it gets its full time.
        stopped = {normal(session.cells.get(place.cell, "")) for place in session.skipped}
        if not stopped & {*history.finished, *key.supplied}:
            break
        say("A cell is slow. Running the notebook again, with all the time that grading allows…")
    failures = Failures(session)
    notes = {q.id: _note(q, found.replies[q.id], session, failures) for q in key.questions}
    return Rehearsal(notes, found, session, failures)


def _short(full: Limits, slowest_cell: float) -> Limits:
    """Enough for the student's cells so far, and little enough to find a loop in seconds."""
    seconds = round(SHORTEST_LIMIT + 2 * slowest_cell)
    return replace(
        full,
        cell_seconds=min(seconds, full.cell_seconds),
        call_seconds=min(seconds, full.call_seconds),
    )


def _note(question: Question, replies: list[Reply], session: Session, failures: Failures) -> Note:
    id = question.id
    if public.is_written(question):
        return public.note_on_writing(id, session.work, replies[0].value)
    if said := barred_call(session.program, question, session.key.setup):
        return Note("not right yet", said)
    note = public.note_on(question, replies)
    if note.status == "not answered yet" and (why := failures.why_undefined(id)):
        return Note("not right yet", why)
    return note


def _course_files() -> Iterator[File]:
    for name in grading().data:
        if (path := public.FOLDER / name).is_file():
            yield File(PurePosixPath(name), path.read_bytes())
