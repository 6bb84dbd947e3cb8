"""The script that the container runs. It is sent as text, and our package comes after it."""

import json
import os
import pickle
import select
import sys
import tempfile
from dataclasses import asdict
from functools import partial
from pathlib import Path
from threading import Thread
from typing import Any

OPEN_TO_ALL = ("/tmp", "/dev/mqueue")  # the only places where one student could write to another


def receive() -> Any:
    return pickle.load(sys.stdin.buffer)


def end_with_input() -> None:
    """If the TA's command is killed, our input is closed. The container ends when we do."""
    waiting = select.poll()
    waiting.register(sys.stdin, select.POLLHUP)
    waiting.poll()
    os._exit(1)


def main() -> None:
    Thread(target=end_with_input, daemon=True).start()
    # Results get standard output to themselves: whatever else is printed goes with the errors.
    output = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)

    def send(message: object) -> None:
        print(json.dumps(message), file=output, flush=True)

    for shared in filter(Path.exists, map(Path, OPEN_TO_ALL)):
        shared.chmod(0o711)
    folder = tempfile.mkdtemp()
    for name, text in receive().items():
        (path := Path(folder, "graders", name)).parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
    sys.path.insert(0, folder)
    import graders.stock  # noqa: F401  (the key may be of an Otter assignment)
    from graders.checks.model.key import load_key
    from graders.marking.engine import Engine

    with Engine(receive(), container=True) as engine:
        send(engine.confinement)
        while True:
            key, jobs = receive()
            grade = partial(engine.grade_files, load_key(key))
            for result in engine.map(grade, iter(receive, None), jobs):
                send(asdict(result))
            send(None)


if __name__ == "__main__":
    main()
