"""Times a stock Otter assignment: `python -m tests.bench.stock [TUTORIAL]`. Linux only.

TUTORIAL is the folder of Otter's own tutorial. Without it, only the heavy notebook is timed.
"""

import csv
import json
import shutil
import statistics
import sys
import tempfile
from pathlib import Path

import nbformat

from tests.bench.speed import CORES, in_parallel, run
from tests.commands import BIN
from tests.stock.oracle import SAMPLES, otter_run
from tests.stock.project import assign, bikes

CLASS, HEAVY_CLASS, ROWS = 200, 21, 500_000
# The same cells with no grader, each run in a fork of a process that has the libraries loaded.
OWN_CODE = """
import json, os, sys, time
import matplotlib
matplotlib.use("agg")
import matplotlib.pyplot as plt
times = []
for round in range(6):
    began = time.perf_counter()
    if round and os.fork():
        os.wait()
        times.append(time.perf_counter() - began)
        continue
    names = {}
    for cell in json.load(open("cells.json")):
        exec(cell, names)
        plt.close("all")
    names.clear()
    if round:
        os._exit(0)
json.dump(times, open("times.json", "w"))
"""


def class_of(notebooks, size, name):
    """A folder for each student. A comment makes each notebook different."""
    folder = Path(tempfile.mkdtemp(dir=name.parent))
    for number in range(size):
        notebook = nbformat.from_dict(notebooks[number % len(notebooks)])
        notebook.cells.append(nbformat.v4.new_code_cell(f"# student {number}"))
        (folder / f"student{number}").mkdir()
        (folder / f"student{number}" / name.name).write_text(json.dumps(notebook))
    return folder


def grade(assignment, folder, cores=CORES):
    """The seconds that it takes, and a row for each student."""
    out = Path(tempfile.mkdtemp(dir=folder.parent))
    seconds = run(BIN / "stat418", "grade", assignment, folder, "-o", out, cores=cores)
    with (out / "final_grades.csv").open(encoding="utf-8-sig") as file:
        return seconds, list(csv.DictReader(file))[1:]  # the first has the points possible


def tutorial(source, scratch):
    master = shutil.copytree(source, scratch / "tutorial") / "demo.ipynb"
    zip, _, _ = assign(master)
    paths = sorted(master.parent.glob("submissions/*.ipynb"))
    each = in_parallel(lambda path: otter_run(zip, path), paths) / len(paths)
    folder = class_of([nbformat.read(path, 4) for path in paths], CLASS, master)
    print(f"otter run, {CLASS} submissions: {each * CLASS:.0f} s, scaled up from {len(paths)}")
    for assignment in (zip, master):
        seconds, rows = grade(assignment, folder)
        assert len(rows) == CLASS
        print(f"from the {assignment.suffix}: {seconds:.1f} s, {each * CLASS / seconds:.0f} times")


def heavy(scratch):
    """What one more right submission costs on one core, less its own cells. Tests count as ours."""
    master = bikes(scratch / "heavy", ROWS)
    zip, _, solved = assign(master)
    cells = [cell.source for cell in solved.cells if cell.cell_type == "code"]
    own = [cell.replace("%matplotlib inline", "") for cell in cells if "grader" not in cell]
    (master.parent / "cells.json").write_text(json.dumps(own))
    run(sys.executable, "-c", OWN_CODE, cores=CORES[:1], cwd=master.parent)
    alone = statistics.median(json.loads((master.parent / "times.json").read_text()))
    one, many = (grade(zip, class_of([solved], n, master), CORES[:1])[0] for n in (1, HEAVY_CLASS))
    each = (many - one) / (HEAVY_CLASS - 1)
    print(f"heavy notebook: {each:.2f} s each, {each - alone:.2f} s above its own {alone:.2f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        if (source := Path(sys.argv[1]) if sys.argv[1:] else SAMPLES / "tutorial").exists():
            tutorial(source, Path(scratch))
        heavy(Path(scratch))
