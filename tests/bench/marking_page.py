"""The marking page with 2,000 students: python -m tests.bench.marking_page

An action is timed as the browser does it: from sending the change to having the page again.
Only the demo's class is really run. The others get copies of its results, each with its own
written answer and its own comments in the code.
"""

import gc
import re
import tempfile
import time
from dataclasses import replace
from html import unescape
from itertools import cycle
from pathlib import Path
from statistics import median
from urllib.parse import urlencode, urljoin
from urllib.request import ProxyHandler, build_opener

from graders.demo.students import made_up_class
from graders.intake.files import upload_of
from graders.marking.engine import Engine
from graders.settings import Limits
from graders.staff import actions
from graders.staff.desk.server import serving
from graders.staff.grades.marks import Mark, SavedComment
from graders.staff.opening import opened
from graders.staff.run import grade_class
from tests.conftest import Keys
from tests.staff.classes import brightspace, put

STUDENTS, SAMPLE, REPEATS = 2000, 16, 20


class Copier:
    confinement = "none"

    def __init__(self, results):
        self.results = results

    def grade_all(self, key, submissions, jobs):
        for n, (_, result) in enumerate(zip(submissions, cycle(self.results))):
            written = {id: f"{text} ({n})" for id, text in result.written.items()}
            outcomes = tuple(replace(o, code=f"{o.code}  # {n}") for o in result.outcomes)
            yield replace(result, written=written, outcomes=outcomes)


def make(key, out):
    """Everyone's written answer has one saved comment."""
    uploads = [[upload_of(each.file, each.content)] for each in made_up_class(key)[:SAMPLE]]
    with Engine(Limits(), confined=False) as engine:
        results = list(engine.grade_all(key, uploads, 2))
    files = {brightspace(n, f"Student {n}"): f"{n}" for n in range(STUDENTS)}
    grade_class(key, Copier(results), [put(out.with_suffix(".zip"), files)], out, 1, Limits())
    with opened(out) as book:
        id, marks = key.written[0].id, dict.fromkeys(book.grades, Mark(labels=("all",)))
        actions.give(book, id, marks, [SavedComment("all", id, -1, "Say why.")])


class Browser:
    def __init__(self, address):
        self.address, self.opener = address, build_opener(ProxyHandler({}))

    def get(self, address=""):
        with self.opener.open(urljoin(self.address, address) if address else self.address) as reply:
            self.address, self.page = reply.url, reply.read().decode()

    def find(self, pattern):
        return unescape(re.search(pattern, self.page)[1])

    def post(self, pattern, **fields):
        address = urljoin(self.address, self.find(pattern))
        self.opener.open(address, urlencode(fields).encode()).close()
        self.get()


def timed(what, action):
    times, cpu = [], time.process_time()
    for repeat in range(REPEATS):
        start = time.perf_counter()
        action(repeat)
        times.append(1000 * (time.perf_counter() - start))
    cpu = 1000 * (time.process_time() - cpu) / REPEATS
    print(f"{what}: median {median(times):.0f} ms, slowest {max(times):.0f}; mean CPU {cpu:.0f}")


def measure(key, out):
    start = time.process_time()
    with serving(out) as address:
        print(f"Starting, with the search for copied work: {time.process_time() - start:.1f} s CPU")
        gc.set_threshold(50_000)  # these two are as in `stat418 mark`
        gc.freeze()
        tab, score = Browser(address), r'class="score large" action="([^"]+)"'
        tab.get(f"card?pile={key.written[0].id}")
        timed("A score for one written answer", lambda n: tab.post(score, score=n / 10))
        timed("The next answer", lambda n: tab.get(tab.find(r'id="next" [^>]*href="([^"]+)"')))
        edit = r'id="edit-all" [^>]*action="([^"]+)"'
        timed("Editing a comment that all have", lambda n: tab.post(edit, text="?", points=n / 10))
        tab.get("card?pile=wald_interval")
        size = tab.find(r"<b>(\d+) students")
        timed(f"A score for a group of {size}", lambda n: tab.post(score, score=n / 10))
        timed("The list of students", lambda n: tab.get("students"))
        tab.get(tab.find(r'href="(student\?[^"]+)"'))
        timed("A total on a student's page", lambda n: tab.post(score, score=n))


def main():
    with tempfile.TemporaryDirectory() as scratch:
        key, out = Keys()["intervals"], Path(scratch, "grades")
        make(key, out)
        measure(key, out)


if __name__ == "__main__":
    main()
