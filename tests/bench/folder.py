"""The grades folder with 2,000 students: python -m tests.bench.folder

Only 40 made-up notebooks are really run. The others are given copies of their results, each with
a written answer of its own, so the folder is as large as a real one and takes seconds to make.
"""

import json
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
        start = time.perf_counter()
        assert "Ran 1 attempt." in stat418("grade", ASSIGNMENT, path, "-o", out)
        print(f"One late arrival, {what}: {time.perf_counter() - start:.1f} s")


def marking(address, key):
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

    first, *others = ask(f"piles/{key.written[0].id}")
    label = new_comment(first)
    timed("A comment on one written answer", first, toggle)
    for card in others[: STUDENTS // 4]:
        ask("mark", {"card": card} | toggle(0, shown(card))[1])

    def edit(repeat, seen):
        return "comment", {"seen": seen[1], "label": label, "text": "Why?", "points": f"1.{repeat}"}

    timed(f"Editing a comment that {STUDENTS // 4} have", first, edit)


def main():
    with tempfile.TemporaryDirectory() as scratch:
        download, out = Path(scratch, "download.zip"), Path(scratch, "grades")
        key, text = make(download, out)
        late_arrival(download, out, text)
        command = [BIN / "stat418", "mark", out, "--no-browser"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                marking(server.stdout.readline().split()[-1], key)
            finally:
                server.kill()


if __name__ == "__main__":
    main()
