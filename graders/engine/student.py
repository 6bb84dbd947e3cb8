"""The student's process: it runs their notebook and reports values. It never sees the key.

It talks in lines of JSON, which wire.py checks at the other end. It is sent a job, and then
any number of lists of calls.
"""

import json
import os
import random
import sys
import tempfile
from pathlib import Path
from typing import Any

from graders.checks.calls import ask, set_up
from graders.checks.cells import NOTEBOOK, Place, restore, run_cells
from graders.checks.course_files import reading_from
from graders.checks.plain import BLANK
from graders.checks.question import Reply
from graders.engine.confine import confine
from graders.settings import Limits

SEED = 418


def serve() -> None:
    """Talk on what were standard input and output; from here on those lead nowhere."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb", buffering=0)
    encode = json.JSONEncoder(separators=(",", ":")).encode

    def send(*message: Any) -> None:
        replies.write(encode(message).encode() + b"\n")

    def may_run(place: Place) -> bool:
        if list(place) in job["skip"]:
            return False
        send("at", *place)
        return True

    nowhere = os.open(os.devnull, os.O_RDWR)
    for stream in (0, 1, 2):
        os.dup2(nowhere, stream)
    job = json.loads(requests.readline())
    folder, limits = Path(job["folder"]), Limits(**job["limits"])
    confine(folder, job["means"], limits)
    _move_into(folder)
    given = set_up(job["setup"], folder / "data")
    _seed()
    send("ready")

    output_limit = limits.output_mb * 1e6
    with reading_from(folder / "data"):
        answers = run_cells(
            job["cells"],
            job["wanted"],
            may_run=may_run,
            failed=lambda cell, reply: send("failed", reply.error, reply.detail),
            output_limit=output_limit,
        )
        final = dict(vars(NOTEBOOK))
        send("done")
        for request in requests:
            for id, late, calls in json.loads(request):
                if answer := answers.get(id):
                    restore(answer, final, late)
                for call in calls:
                    reply = Reply(BLANK)
                    if answer:
                        reply = ask(call, given, {id: answer.value}, vars(NOTEBOOK), output_limit)
                    send("reply", reply.value, reply.error, reply.detail, reply.printed)


def _move_into(folder: Path) -> None:
    os.chdir(folder)
    os.environ.pop("XDG_CACHE_HOME", None)
    os.environ["HOME"] = os.environ["TMPDIR"] = tempfile.tempdir = str(folder)
    sys.path.append(str(folder))


def _seed() -> None:
    """The same submission gets the same grade, even if it draws from an unseeded generator."""
    import numpy as np

    random.seed(SEED)
    np.random.seed(SEED)
    vars(np.random.bit_generator)["randbits"] = random.Random(SEED).getrandbits
