"""The grades folder with 2,000 students: python -m tests.bench.folder

Only 40 made-up notebooks are really run. The others are given copies of their results, each with
a written answer of its own, so the folder is as large as a real one and takes seconds to make.
"""

import json
import os
import re
import subprocess
import tempfile
import time
import zipfile
from dataclasses import replace
from itertools import cycle
from pathlib import Path
from random import Random
from statistics import median
from urllib.request import ProxyHandler, build_opener

from graders.cli.engines import CORES, engine_and_key
from graders.demo.made_up import made_up_notebook
from graders.intake.files import upload_of
from graders.settings import load_settings
from graders.staff.run import grade_class
from tests.commands import BIN, stat418
from tests.staff.classes import read_rows, write_rows

ASSIGNMENT, STUDENTS, SAMPLE, REPEATS = "intervals", 2000, 40, 20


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
        start, cpu = time.perf_counter(), sum(os.times()[2:4])
        assert "Ran 1 attempt." in stat418("grade", ASSIGNMENT, path, "-o", out)
        wall, cpu = time.perf_counter() - start, sum(os.times()[2:4]) - cpu
        print(f"One late arrival, {what}: {wall:.1f} s, and {cpu:.1f} s of CPU")


def marking(address, key, marks):
    opener = build_opener(ProxyHandler({}))

    def ask(path, body=None):
        with opener.open(address + path, body and json.dumps(body).encode()) as response:
            return json.load(response)

    def shown(card):
        return re.findall(r'data-seen="(\w+)"', ask("card", {"card": card})["html"])

    def timed(what, card, change):
        """From the key to the card drawn again, as the page does it."""
        times = []
        for repeat in range(REPEATS):
            path, body = change(repeat, shown(card))
            start = time.perf_counter()
            ask(path, {"card": card} | body)
            shown(card)
            times.append(1000 * (time.perf_counter() - start))
            ask("piles")
        print(f"{what}: median {median(times):.0f} ms, slowest {max(times):.0f} ms")

    def toggle(repeat, seen):
        return "mark", {"seen": seen[0], "toggle": label}

    def new_comment(card):
        ask("comment", {"card": card, "seen": shown(card)[0], "text": "Say why.", "points": "0.5"})
        return re.search(r'data-toggle="(\w+)"', ask("card", {"card": card})["html"])[1]

    groups = [
        ask(f"piles/{pile['id']}")[0] for pile in ask("piles")["piles"] if pile["section"] == "code"
    ]
    largest = max(groups, key=lambda card: len(card["students"]))
    label = new_comment(largest)
    timed(f"A comment on a group of {len(largest['students'])}", largest, toggle)

    first = ask(f"piles/{key.written[0].id}")[0]
    label = new_comment(first)
    timed("A comment on one written answer", first, toggle)
    rows = read_rows(marks)
    everyones = {"mark": "2.5", "labels": label}
    write_rows(marks, [row | everyones if row["status"] else row for row in rows])

    def edit(repeat, seen):
        return "comment", {"seen": seen[1], "label": label, "text": "Why?", "points": f"1.{repeat}"}

    timed("Editing a comment that the whole class has", first, edit)


def main():
    with tempfile.TemporaryDirectory() as scratch:
        download, out = Path(scratch, "download.zip"), Path(scratch, "grades")
        key, text = make(download, out)
        late_arrival(download, out, text)
        command = [BIN / "stat418", "mark", out, "--no-browser"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                marking(server.stdout.readline().split()[-1], key, out / "marks.csv")
            finally:
                server.kill()


if __name__ == "__main__":
    main()
