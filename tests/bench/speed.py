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
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from pathlib import Path
from random import Random

import psutil

from graders.authoring import catalog
from graders.demo.made_up import made_up_notebook
from graders.notebook.calls import evaluate, set_up, silenced
from graders.notebook.data_paths import reading_from
from tests.bench import peers
from tests.commands import BIN
from tests.conftest import Keys
from tests.notebooks import text

CORES = sorted(os.sched_getaffinity(0))
SAMPLE = 8 * len(CORES)  # submissions that a peer is timed on
KEYS = Keys()
CHECK_TIMER = """
import json, sys, time
from stat418_checks import calls, public
from stat418_checks.notebook import Grader
grader = Grader("bench")
def timed(work):
    began = time.perf_counter(); work(); return time.perf_counter() - began
above = []
exec(sys.argv[1])
for id, source in json.loads(sys.argv[2]).items():
    exec(source)
    cases, answer = public.handout().questions[id].cases, {id: globals()[id]}
    whole = timed(lambda: grader.check(id)._repr_html_())
    own = timed(lambda: [calls.ask(c.call, public.handout().given, answer, {}) for c in cases])
    above.append(whole - own)
print(max(above))
"""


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


def peak_memory(*command):
    """In MB: of the command with its children, shared pages counted once, and of it alone."""
    whole = own = 0
    with psutil.Popen(
        list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as main:
        while main.poll() is None:
            with suppress(psutil.Error):
                sizes = [p.memory_full_info().pss for p in [main, *main.children(recursive=True)]]
                whole, own = max(whole, sum(sizes)), max(own, main.memory_info().rss)
            time.sleep(0.02)
    assert main.returncode == 0
    return round(whole / 1e6), round(own / 1e6)


def notebooks(name, size):
    return [made_up_notebook(KEYS[name], Random(f"{name} {seed}")) for seed in range(size)]


def folder_of(texts):
    folder = Path(tempfile.mkdtemp(dir="."))
    for number, notebook in enumerate(texts):
        (folder / f"{number}.ipynb").write_text(notebook, encoding="utf-8")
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
    for name in catalog.names():
        key, texts = KEYS[name], notebooks(name, 200)
        ours = 200 / grade(name, folder_of(texts))
        stock = peers.stock_zip(key, Path("stock.zip"))
        sample = folder_of(peers.lean_notebook(key, notebook) for notebook in texts[:SAMPLE])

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
        assert 0.7 * full_marks(key) < sum(t.get("score", 0) > 0 for t in tests) == by_nbgrader
        row(name, ours, otter, ours / otter, nbgrader, ours / nbgrader)


def own_seconds(key, notebook):
    """The student's own code: their cells, and their answers on every case, in a warm process."""
    data, names = built() / key.name / "student/data", {}
    given, cells = set_up(key.setup, data), peers.code(key, notebook)
    began = time.perf_counter()
    with reading_from(data), silenced(1e9):
        for cell in cells:
            with suppress(Exception):
                exec(cell, names)
        for question in key.autograded:
            for case in question.cases if question.id in names else ():
                with suppress(Exception):
                    evaluate(case.call, given, {question.id: names[question.id]})
    return time.perf_counter() - began


def overhead():
    header(
        "Milliseconds, one core",
        "A further submission",
        "Its own code",
        "The engine",
        "Slowest grader.check, above its own code",
    )
    for name in catalog.names():
        key, texts = KEYS[name], notebooks(name, 210)
        few, many = (grade(name, folder_of(texts[:size]), CORES[:1]) for size in (10, 210))
        each = 1000 * (many - few) / 200
        own = 1000 * statistics.mean(own_seconds(key, notebook) for notebook in texts[10:])
        answers = json.dumps({q.id: q.solution for q in key.questions})
        command = [sys.executable, "-c", CHECK_TIMER, key.setup, answers]
        check = float(subprocess.check_output(command, cwd=built() / name / "student"))
        row(name, each, own, each - own, 1000 * check)


def scale():
    header("intervals", "Seconds", "All processes, MB", "The judge, MB", "Export, seconds")
    for size in (200, 2000):
        folder = folder_of(notebooks("intervals", size))
        seconds = grade("intervals", folder)
        export = run("stat418", "export", "grades", "-o", f"{size}.csv")
        row(
            f"{size} submissions",
            seconds,
            *peak_memory(BIN / "stat418", "grade", "intervals", folder),
            export,
        )
    row("2000 submissions, one core", grade("intervals", folder, CORES[:1]), "", "", "")


def commands():
    header("Command", "Seconds, median of 5")
    for command in (["--help"], ["build"], ["audit"]):
        row(f"stat418 {command[0]}", statistics.median(run("stat418", *command) for _ in range(5)))


def gradescope():
    header("Gradescope's layout", "Seconds", "MB in all")
    for name in catalog.names():
        folder = folder_of([])
        zipfile.ZipFile(built() / name / "autograder.zip").extractall(folder / "source")
        (folder / "results").mkdir()
        folder_of([text(KEYS[name])]).rename(folder / "submission")
        command = [sys.executable, "-I", folder / "source/run_otter.py"]
        row(name, run(*command), peak_memory(*command)[0])


def docker():
    if subprocess.run("docker info", shell=True, capture_output=True).returncode:
        return print("\notter grade was not timed: no Docker engine is running.")
    header("otter grade, submissions a second", "Our zip", "A stock zip", "times")
    for name in catalog.names():
        key, texts, rates = KEYS[name], notebooks(name, SAMPLE + len(CORES)), []
        stock = (
            peers.stock_zip(key, Path("stock.zip")),
            [peers.lean_notebook(key, t) for t in texts],
        )
        for archive, work in [(built() / name / "autograder.zip", texts), stock]:
            command = [
                "otter",
                "grade",
                "-n",
                "stat418-bench",
                "-a",
                archive,
                "--containers",
                len(CORES),
            ]
            command += ["--image", os.environ.get("OTTER_BASE_IMAGE", "ubuntu:22.04")]
            # The first run builds the image. The difference leaves out what a run costs once.
            _, few, many = (
                run(*command, folder_of(part)) for part in (work[:1], work[: len(CORES)], work)
            )
            assert Path("final_grades.csv").read_text().count("Completed") == len(work)
            rates.append(SAMPLE / (many - few))
        row(name, *rates, rates[0] / rates[1])
    return None


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    sections = {f.__name__: f for f in (throughput, overhead, scale, commands, gradescope, docker)}
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        for section in sys.argv[1:] or sections:
            sections[section]()
