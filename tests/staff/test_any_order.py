"""Any order of grading, resubmitting, marking, killing and exporting, against a plain model."""

import os
import signal
import warnings
from itertools import count
from pathlib import Path
from random import Random

import pytest

from tests.staff.classes import Believer, brightspace, read_rows, work, write_rows

NAMES = ["Ann", "Bo", "Cy", "Di"]
FULL = {"total": 10, "bayes": 5, "written_why": 3}


def killed(action, step):
    """Runs it in a process that is killed at its nth step: running one attempt, or one write."""
    with warnings.catch_warnings():
        warnings.simplefilter(
            "ignore", DeprecationWarning
        )  # the child uses no other thread's locks
        child = os.fork()
    if child:
        assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) in (0, -signal.SIGKILL)
        return
    steps, code = count(), 1

    def fatal(function):
        def call(*arguments):
            if next(steps) == step:
                os.kill(os.getpid(), signal.SIGKILL)
            return function(*arguments)

        return call

    try:
        Path.replace, Believer.grade = fatal(Path.replace), fatal(Believer.grade)
        action()
        code = 0
    finally:
        os._exit(code)


class Model:
    def __init__(self, week, random):
        self.week, self.random = week, random
        self.site = {}  # each file that the site has, and what it is
        self.held = {}  # by student: the latest file that the folder has been seen to hold
        self.marks = {}  # by student and subject: the mark, and the work that it was given to
        self.minutes = count(60)

    def submit(self):
        number, choose = self.random.randrange(len(NAMES)), self.random.choice
        when = "Sep 20, 2024 {}{:02} PM".format(*divmod(next(self.minutes), 60))
        answers = (choose([1, 2]), choose([3, 5]), choose(["", "So.", "Since."]))
        self.site[brightspace(number, NAMES[number], when)] = answers

    def grade(self, kill=False):
        files = self.random.sample(sorted(self.site), self.random.randint(1, len(self.site)))
        download = {file: work(*self.site[file]) for file in files}
        if kill:
            killed(lambda: self.week.grade(download), self.random.randrange(10))
        else:
            self.week.grade(download)
            for file in files:
                student = "{1} #{0}".format(*file.split(" - "))
                self.held[student] = max(self.held.get(student, file), file, key=[*self.site].index)

    def kill(self):
        if self.random.random() < 0.3:
            killed(self.week.export, self.random.randrange(6))
        else:
            self.grade(kill=True)
            if self.random.random() < 0.5:
                self.mark_unaware()
            self.export()  # the run may or may not have been taken in, and this finds out which

    def about(self, student, subject):
        answers = self.site[self.held[student]]
        return {"total": answers, "bayes": answers[1], "written_why": answers[2] or answers}[
            subject
        ]

    def mark(self):
        """Having read the work that the folder holds."""
        student, subject = self.random.choice(sorted(self.held)), self.random.choice(sorted(FULL))
        mark = self.random.randint(0, FULL[subject])
        self.week.mark(student, subject, mark, version="")
        self.marks[student, subject] = mark, self.about(student, subject)

    def mark_unaware(self):
        """From the answer in the row, which a killed run may have left out of date."""
        rows = read_rows(self.week.marks)
        for row in (row for row in rows if not row["mark"]):
            row["mark"] = 1
            self.marks[row["student"], row["question"]] = 1, row["answer"]
        if rows:
            write_rows(self.week.marks, rows)

    def export(self):
        rows = {row["student"]: row for row in read_rows(self.week.export())}
        assert self.held.keys() <= rows.keys()
        for student, row in rows.items():
            file, order = f"{row['file']}/hw.ipynb", [*self.site].index
            assert order(file) >= order(self.held.get(student, file))
            self.held[student] = file
            assert row["total"] == self.total(student)
        kept = {(r["student"], r["question"]): r["mark"] for r in read_rows(self.week.marks)}
        assert {(place, str(mark)) for place, (mark, _) in self.marks.items()} <= kept.items()

    def total(self, student):
        odds, bayes, why = self.site[self.held[student]]
        scores = {"bayes": bayes, "written_why": None if why else 0}
        for (whose, subject), (mark, given_to) in self.marks.items():
            if whose == student:
                scores[subject] = mark if given_to == self.about(student, subject) else None
        parts = [scores["total"]] if "total" in scores else [odds, *scores.values()]
        return "" if None in parts else str(sum(parts))


@pytest.mark.skipif(not hasattr(os, "fork"), reason="kills a forked process")
@pytest.mark.parametrize(
    "seed", [*range(6), *(pytest.param(n, marks=pytest.mark.slow) for n in range(6, 40))]
)
def test_no_student_or_mark_is_lost_and_no_mark_counts_for_other_work(week, seed):
    model = Model(week, Random(seed))
    model.submit()
    model.grade()
    steps = [model.submit, model.submit, model.grade, model.mark, model.kill, model.export]
    for step in model.random.choices(steps, k=50):
        step()
    model.export()
