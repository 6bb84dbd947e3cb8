"""Times us and our peers in one run: `python -m tests.bench.speed [SECTION ...]`. Linux only."""

import csv
import json
import os
import shutil
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
import warnings
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from pathlib import Path
from random import Random

import psutil

from graders.authoring import catalog, solutions
from graders.authoring.derive import public_part
from graders.checks.feedback.messages import examine
from graders.checks.model.key import load_key
from graders.intake.files import upload_of
from graders.marking.engine import Engine
from graders.notebook.calls import ask, silenced
from graders.settings import Limits
from graders.student.second_look import second_look
from tests.bench import peers
from tests.bench.classes import labelled, notebook, notebooks
from tests.bench.slips import KEYS
from tests.commands import BIN

CORES = sorted(os.sched_getaffinity(0))
SAMPLE = 8 * len(CORES)  # submissions that a peer is timed on


def run(*command, cores=CORES, **options):
    """The seconds that a command takes."""
    began = time.perf_counter()
    command = ["taskset", "-c", ",".join(map(str, cores)), *map(str, command)]
    environment = os.environ | {"PATH": f"{BIN}:{os.environ['PATH']}", "OMP_NUM_THREADS": "1"}
    done = subprocess.run(command, capture_output=True, text=True, env=environment, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return time.perf_counter() - began


def in_parallel(work, items):
    began = time.perf_counter()
    with ThreadPoolExecutor(len(CORES)) as pool:
        list(pool.map(work, items))
    return time.perf_counter() - began


def peak_memory(*command, every=0.02):
    """In MB: of the command with its children, shared pages counted once, and of it alone."""
    whole = own = 0
    with psutil.Popen(
        list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as main:
        while main.poll() is None:
            with suppress(psutil.Error):
                sizes = [p.memory_full_info().pss for p in [main, *main.children(recursive=True)]]
                whole, own = max(whole, sum(sizes)), max(own, main.memory_info().rss)
            time.sleep(every)
    assert main.returncode == 0
    return round(whole / 1e6), round(own / 1e6)


def folder_of(texts):
    folder = Path(tempfile.mkdtemp(dir="."))
    for number, text in enumerate(texts):
        (folder / f"{number}.ipynb").write_text(text, encoding="utf-8")
    return folder.resolve()


@cache
def built():
    run("stat418", "build")
    return Path("dist").resolve()


def grade(name, folder, cores=CORES):
    shutil.rmtree("grades", ignore_errors=True)
    return run("stat418", "grade", name, folder, cores=cores)


def row(*cells):
    print(
        "|",
        " | ".join(f"{c:.3g}" if isinstance(c, float) else str(c) for c in cells),
        "|",
        flush=True,
    )


def header(*cells):
    print()
    row(*cells)
    print("|---" * len(cells) + "|")


def full_marks(key):
    """How many answers in the sample our last run found wholly right: the peers must agree."""
    with Path("grades/final_grades.csv").open(encoding="utf-8-sig") as file:
        rows = [
            r for r in csv.DictReader(file) if r["file"] in {f"{n}.ipynb" for n in range(SAMPLE)}
        ]
    return sum(float(r[q.id]) == q.points for r in rows for q in key.autograded)


def throughput():
    header("Submissions a second", "stat418 grade", "otter run", "times", "nbgrader", "times")
    built()  # as an instructor does first. `grade` then has no key to audit
    for name in catalog.names():
        key, texts = KEYS[name], notebooks(name, 200)
        ours = 200 / grade(name, folder_of(texts))
        stock = peers.stock_zip(key, Path("stock.zip"))
        sample = folder_of(peers.lean_notebook(key, text) for text in texts[:SAMPLE])

        def otter_run(path, stock=stock):
            path.with_suffix("").mkdir()
            run("otter", "run", "-a", stock, "-o", path.with_suffix(""), path)

        otter = SAMPLE / in_parallel(otter_run, list(sample.iterdir()))
        shares = [texts[job : SAMPLE : len(CORES)] for job in range(len(CORES))]
        courses = [peers.nbgrader_course(key, folder_of([]), share) for share in shares]
        for course in courses:
            run("nbgrader", "generate_assignment", "hw", cwd=course)
        nbgrader = SAMPLE / in_parallel(
            lambda c: run("nbgrader", "autograde", "hw", cwd=c), courses
        )

        tests = [
            t
            for path in sample.glob("*/results.json")
            for t in json.loads(path.read_text())["tests"]
        ]
        query = "select count(*) from grade where auto_score > 0"
        by_nbgrader = sum(
            sqlite3.connect(c / "gradebook.db").execute(query).fetchone()[0] for c in courses
        )
        # The peers did the same work. We give more, by follow-through.
        assert 0.6 * full_marks(key) < sum(t.get("score", 0) > 0 for t in tests) == by_nbgrader
        row(name, ours, otter, ours / otter, nbgrader, ours / nbgrader)


def half_wrong():
    header("Ms of grading for one notebook", "All right", "Half wrong", "times")
    with Engine(Limits()) as engine:
        for name in catalog.names():
            key, ms = KEYS[name], []
            for skill in (1, 0.5):
                texts = [notebook(key, Random(seed), skill) for seed in range(21)]
                uploads = [[upload_of("hw.ipynb", text)] for text in texts]
                engine.grade(key, uploads.pop())  # which waits for the libraries to load
                began = time.perf_counter()
                assert not any(engine.grade(key, each).held for each in uploads)
                ms.append(1000 * (time.perf_counter() - began) / len(uploads))
            row(name, *ms, ms[1] / ms[0])


def checks():
    header("`grader.check` on a labelled slip, ms above its own code", "Median", "Slowest")
    for name in catalog.names():
        key, given, above = KEYS[name], solutions.given(KEYS[name]), []
        public = load_key(public_part(key))
        for slip in (slip for slip in labelled()["slips"] if slip["assignment"] == name):
            cells = [*labelled()["base"][name].values(), slip["source"]]
            if "while" not in slip["source"]:  # it may never end, which would be its own code
                above += seconds_above(public, slip["question"], cells, given)
        row(name, 1000 * statistics.median(above), 1000 * max(above))


def seconds_above(key, id, cells, given):
    names, question = {**given, "_ih": cells}, key.question(id)
    for cell in cells:
        with silenced(1e9), suppress(Exception):
            exec(cell, names)
    replies = [ask(case.call, given, {id: names.get(id)}, names) for case in question.cases]
    began = time.perf_counter()
    if question.public and not (finding := examine(question, replies)).right:
        second_look(key, question, finding, replies, names, given)
        return [time.perf_counter() - began]
    return []


def scale():
    header("intervals", "Seconds", "All processes, MB", "The judge, MB", "Export, seconds")
    for size in (200, 2000):
        folder, out = folder_of(notebooks("intervals", size)), f"grades{size}"
        began = time.perf_counter()
        memory = peak_memory(BIN / "stat418", "grade", "intervals", folder, "-o", out, every=0.3)
        seconds = time.perf_counter() - began
        row(
            f"{size} submissions",
            seconds,
            *memory,
            run("stat418", "export", out, "-o", f"{size}.csv"),
        )


def commands():
    header("Command", "Seconds, median of 3")
    for command in (["--help"], ["build"], ["audit"]):
        row(f"stat418 {command[0]}", statistics.median(run("stat418", *command) for _ in range(3)))


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    sections = {f.__name__: f for f in (throughput, half_wrong, checks, scale, commands)}
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        for section in sys.argv[1:] or sections:
            sections[section]()
