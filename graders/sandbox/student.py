"""The student's process: it runs their notebook and reports values. It never sees the key.

It talks in lines of JSON, which wire.py checks at the other end. It is sent a job, and then
any number of lists of calls.
"""

import gc
import json
import math
import os
import random
import sys
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ..checks.plain import BLANK
from ..checks.question import Reply
from ..notebook.calls import ask, set_up
from ..notebook.cells import NOTEBOOK, Place, enter, run_cells
from ..notebook.data_paths import reading_from
from ..settings import Limits
from .confine import confine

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
    try:
        confine(folder, job["means"], limits)
        _move_into(folder)
        with uncollected():
            given = set_up(job["setup"], folder / "data")
        _make_repeatable()
    except Exception as error:
        send("failed", type(error).__name__, str(error))
        return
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
        send("done", {id: len(answer.views) for id, answer in answers.items()})
        for request in requests:
            for id, view, calls in json.loads(request):
                if answer := answers.get(id):
                    enter(answer.views[view % len(answer.views)])
                for call in calls:
                    reply = Reply(BLANK)
                    if answer:
                        reply = ask(call, given, {id: answer.value}, vars(NOTEBOOK), output_limit)
                    send("reply", reply.value, reply.error, reply.detail, reply.printed)


@contextmanager
def uncollected() -> Iterator[None]:
    """For libraries, which last. Looking for garbage in them is slow, and copies a fork's pages."""
    gc.disable()
    yield
    gc.freeze()
    gc.enable()


def _move_into(folder: Path) -> None:
    os.chdir(folder)
    os.environ.pop("XDG_CACHE_HOME", None)
    os.environ["HOME"] = os.environ["TMPDIR"] = tempfile.tempdir = str(folder)
    sys.path.append(str(folder))


def _make_repeatable() -> None:
    """The same submission gets the same grade, whatever it draws and whichever Python runs it."""
    import numpy as np

    entropy, seed = random.Random(SEED).getrandbits, random.Random.seed

    def seeded(generator: random.Random, a: Any = None, version: int = 2) -> None:
        seed(generator, entropy(64) if a is None else a, version)

    random.Random.seed = seeded  # type: ignore[method-assign, assignment]
    random.seed = vars(random)["_inst"].seed
    vars(np.random.bit_generator)["randbits"] = entropy
    random.seed()
    np.random.seed()
    if sys.version_info < (3, 12):
        vars(NOTEBOOK)["sum"] = _compensated_sum


def _compensated_sum(items: Iterable[Any], /, start: Any = 0) -> Any:
    """`sum` as of Python 3.12 (Neumaier's method), where six sixths make exactly 1."""
    total, lost = start, 0.0
    for item in items:
        before, total = total, total + item
        if type(total) is float and math.isfinite(total):
            small, large = (item, before) if abs(item) <= abs(before) else (before, item)
            lost += (large - total) + small
    return total + lost if lost else total
