"""The grades folder with 2,000 students: python -m tests.bench.folder

Only 20 made-up notebooks are really run. The others are given copies of their results, each with
a written answer of its own, so the folder is as large as a real one and takes seconds to make.
"""

import gc
import subprocess
import tempfile
import time
import zipfile
from contextlib import closing, suppress
from dataclasses import replace
from itertools import cycle
from pathlib import Path
from random import Random
from statistics import median

import psutil

from graders.cli.engines import CORES, engine_and_key
from graders.demo.made_up import made_up_notebook
from graders.intake.files import upload_of
from graders.settings import load_settings
from graders.staff import actions
from graders.staff.book import Book
from graders.staff.grades.marks import Mark, SavedComment
from graders.staff.opening import refreshed
from graders.staff.publish import publish
from graders.staff.run import grade_class
from tests.commands import BIN

ASSIGNMENT, STUDENTS, SAMPLE, REPEATS = "intervals", 2000, 20, 10


class Copier:
    def __init__(self, results, confinement):
        self.results, self.confinement = results, confinement

    def grade_all(self, key, submissions, jobs):
        for number, (_, result) in enumerate(zip(submissions, cycle(self.results))):
            written = {id: f"{text} ({number})" for id, text in result.written.items()}
            yield replace(result, written=written)


def add(archive, number, text):
    name = f"{number}-418 - Student {number} - Sep 20, 2025 105 PM/hw.ipynb"
    archive.writestr(name, text + " " * number)  # no two files are the same


def make(download, out):
    """Returns the key, and a notebook for the late arrivals."""
    settings = load_settings()
    with engine_and_key(ASSIGNMENT, settings, unconfined=False, docker=False) as (engine, key):
        texts = [made_up_notebook(key, Random(seed)) for seed in range(SAMPLE)]
        results = list(engine.grade_all(key, [[upload_of("hw.ipynb", t)] for t in texts], CORES))
    with zipfile.ZipFile(download, "w", zipfile.ZIP_DEFLATED) as archive:
        for number, text in zip(range(STUDENTS), cycle(texts)):
            add(archive, number, text)
    start = time.process_time()
    grade_class(key, Copier(results, engine.confinement), [download], out, 1, settings.limits)
    each = 1000 * (time.process_time() - start) / STUDENTS
    print(f"\nKeeping a submission and writing its pages: {each:.1f} ms of CPU")
    return key, texts[0]


def late_arrival(download, out, text):
    late = download.with_name("late.zip")
    for number, (path, what) in enumerate([(late, "alone"), (download, "in the whole download")]):
        with zipfile.ZipFile(path, "a") as archive:
            add(archive, STUDENTS + number, text)
        start, command = (
            time.perf_counter(),
            [BIN / "stat418", "grade", ASSIGNMENT, path, "-o", out],
        )
        with psutil.Popen(command, stdout=subprocess.DEVNULL) as run:
            memory = 0
            with suppress(psutil.NoSuchProcess):
                while run.poll() is None:
                    memory, cpu = max(memory, run.memory_info().rss), sum(run.cpu_times()[:2])
                    time.sleep(0.02)
        assert run.returncode == 0
        wall = time.perf_counter() - start
        print(f"One late arrival, {what}: {wall:.1f} s ({cpu:.1f} s of CPU), {memory / 1e6:.0f} MB")


def actions_on(book, subject):
    def timed(what, action):
        times = []
        for repeat in range(REPEATS):
            start = time.perf_counter()
            with refreshed(book):
                assert action(repeat)
            times.append(1000 * (time.perf_counter() - start))
        print(f"{what}: median {median(times):.0f} ms, slowest {max(times):.0f} ms")

    def comment(repeat):
        return SavedComment("c1", subject, -repeat / 10, "Say why.")

    with refreshed(book):
        first = next(iter(book.grades))
        everyone = dict.fromkeys(book.grades, Mark(labels=("c1",)))
        actions.give(book, subject, everyone, [comment(REPEATS)])
    gc.set_threshold(50_000)  # these two are as in `stat418 mark`
    gc.freeze()
    timed("A mark", lambda n: actions.give(book, subject, {first: Mark(n / 10)}))
    timed("Undoing it", lambda n: actions.undo(book, book.version))
    timed("An adjustment", lambda n: actions.set_policy(book, adjust=[(first, str(n + 1))]))
    timed("Editing a comment that all have", lambda n: actions.save_comment(book, comment(n)))


def main():
    with tempfile.TemporaryDirectory() as scratch:
        download, out = Path(scratch, "download.zip"), Path(scratch, "grades")
        key, text = make(download, out)
        with closing(Book(out)) as book:
            actions_on(book, key.written[0].id)
            with refreshed(book):
                publish(book)
        late_arrival(download, out, text)


if __name__ == "__main__":
    main()
