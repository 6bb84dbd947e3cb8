"""Runs the files that are to be submitted, with grading's own runner."""

from collections.abc import Callable, Mapping
from contextlib import closing
from dataclasses import replace
from pathlib import PurePosixPath

from ..intake.files import File, read_files, upload_of
from ..intake.work import find_work
from ..notebook.supplied import normal
from ..sandbox.launch import Child
from ..sandbox.public_replies import PublicReplies, public_replies
from ..sandbox.sandbox import Sandbox
from ..sandbox.session import Session
from .grading import grading
from .history import history
from .public import FOLDER, handout

SHORTEST_LIMIT = 2  # CPU seconds


def trial_run(
    files: Mapping[str, bytes], sandbox: Sandbox, say: Callable[[str], None]
) -> tuple[Session, PublicReplies]:
    """The closed session, and what the answers gave. It raises Held where grading would."""
    key, full = handout(), grading().limits
    work = find_work(read_files([upload_of(*file) for file in files.items()], full), key, full)
    data = (name for name in grading().data if (FOLDER / name).is_file())
    given = (File(PurePosixPath(name), (FOLDER / name).read_bytes()) for name in data)
    work = replace(work, beside=[*given, *work.beside])

    def launch() -> Child:
        if session.skipped or session.stopped:
            say("Some code had to be stopped. Running the notebook again without it…")
        return sandbox.launch()

    # Enough time for the student's cells so far, and little enough to find a loop in seconds.
    seconds = round(SHORTEST_LIMIT + 2 * history().slowest)
    short = {name: min(seconds, getattr(full, name)) for name in ("cell_seconds", "call_seconds")}
    for limits in (replace(full, **short), full):
        with closing(session := Session(key, work, limits, [], launch, sandbox.scratch)):
            found = public_replies(key, session)
        # A cell that has ended in the kernel is unlikely to be endless, so it gets its full time.
        stopped = {normal(session.cells.get(place.cell, "")) for place in session.skipped}
        if not stopped & {*history().finished, *key.supplied}:
            break
        say("A cell is slow. Running the notebook again, with all the time that grading allows…")
    return session, found
