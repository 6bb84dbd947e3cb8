"""Finds the saved copy of the running notebook, and checks it as grading will: from the top."""

import json
import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from . import public
from .calls import Names
from .cells import NOTEBOOK, enter, run_cells
from .supplied import needed

SECONDS = 180


def find(assignment: str, names: Names) -> str:
    """The front end's word for the file, if it still exists; else the closest to what was run."""
    told = Path(names.get("__vsc_ipynb_file__") or os.environ.get("JPY_SESSION_NAME", "")).name
    run = {source.strip() for source in names.get("In", [])}
    code = {path: _code(path).values() for path in public.FOLDER.glob("*.ipynb")}
    ours = [path for path in code if any(f'Grader("{assignment}"' in cell for cell in code[path])]

    def likeness(path: Path) -> tuple[bool, int, float]:
        saved = {source.strip() for source in code[path]}
        return path.name == told, len(saved & run), path.stat().st_mtime

    return max(ours, key=likeness).name if ours else ""


def review(file: str, names: Names) -> str:
    """What is unanswered or failing in the saved file, and where that differs from the screen."""
    command = [sys.executable, "-m", f"{__package__}.saved", file]
    try:
        output = subprocess.run(
            command,
            cwd=public.FOLDER,
            env={**os.environ, "MPLBACKEND": "agg", "PYTHONBREAKPOINT": "0"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=SECONDS,
        ).stdout
        statuses, errors = json.loads(output.splitlines()[-1])
    except (subprocess.TimeoutExpired, IndexError, ValueError):
        return f"{file} did not run to its end. Look for an endless loop or a crash."
    lines = [f"{file}, as last saved and run from the top:"]
    for status in ("passed", "not right yet", "not answered yet"):
        if ids := [id for id in statuses if statuses[id] == status]:
            listed = "" if status == "passed" else f": {', '.join(ids)}"
            lines.append(f"  {len(ids)} of {len(statuses)} {status}{listed}")
    failing = [id for id in statuses if statuses[id] != "passed"]
    if lost := [id for id in failing if public.status(id, names) == "passed"]:
        lines += [f"These pass here but not in the saved file: {', '.join(lost)}.", *errors]
        lines.append("Save, check that the cells work in order from the top, and export again.")
    return "\n".join(lines)


@contextmanager
def inside(folder: Path) -> Iterator[None]:
    before = Path.cwd()
    os.chdir(folder)
    try:
        yield
    finally:
        os.chdir(before)


def _code(path: Path) -> dict[int, str]:
    try:
        cells = enumerate(json.loads(path.read_bytes())["cells"], start=1)
        return {n: "".join(cell["source"]) for n, cell in cells if cell["cell_type"] == "code"}
    except (ValueError, KeyError):
        return {}


def _rehearse(path: Path) -> tuple[dict[str, str], list[str]]:
    handout, names = public.handout(), vars(NOTEBOOK)
    errors: list[str] = []
    answers = run_cells(
        needed(_code(path), handout.supplied),
        {question.id: not question.is_value for question in handout.questions},
        may_run=lambda place: True,
        failed=lambda cell, reply: errors.append(f"  Cell {cell}: {reply}"),
        output_limit=1e7,
    )
    statuses = dict.fromkeys((q.id for q in handout.questions), "not answered yet")
    for id, answer in answers.items():
        for view in answer.views:
            if statuses[id] != "passed":
                enter(view | {id: answer.value})
                statuses[id] = public.status(id, names)
    return statuses, errors


if __name__ == "__main__":
    print("\n" + json.dumps(_rehearse(Path(sys.argv[1]))))
