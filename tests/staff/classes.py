"""A small made-up assignment, and an engine that believes whatever a submission says."""

import csv
import json
import re
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from graders.checks.model.key import Cell
from graders.checks.model.key import Key as RealKey
from graders.marking.result import Outcome, Result
from graders.settings import Limits
from graders.staff.export import export
from graders.staff.run import grade_class
from tests.notebooks import zipped


class Question(NamedTuple):
    id: str
    points: float
    solution: str
    rubric: str = ""
    number: int = 0
    title: str = ""


ODDS = Question("odds", 2, "def odds(p):\n    return p / (1 - p)")
BAYES = Question("bayes", 5, "def bayes(prior):\n    return 'the reference'")
WHY = Question("written_why", 3, "written_why = 'The model answer.'", "A point for each reason.")


@dataclass
class Key:
    name: str = "odds"
    autograded: tuple = (ODDS, BAYES)
    written: tuple = (WHY,)
    title: str = "Made-up odds"

    prompts = RealKey.prompts
    otter = False

    @property
    def questions(self):
        return self.autograded + self.written

    @property
    def cells(self):
        return [
            cell
            for question in self.questions
            for cell in (
                Cell("markdown", f"### Heading\n\nWhat is **{question.id}** at $\\theta \\le 1$?"),
                Cell("code", "...", question.id),
            )
        ]


class Believer:
    confinement = "none"

    def __init__(self):
        self.ran = 0

    def grade_all(self, key, submissions, jobs):
        return (self.grade(key, uploads) for uploads in submissions)

    def grade(self, key, uploads):
        self.ran += 1
        notebooks = [upload for upload in uploads if upload.name.endswith(".ipynb")]
        if len(notebooks) != 1:
            return Result(held=f"no one notebook in {[upload.name for upload in uploads]}")
        with notebooks[0].open() as stream:
            said = json.load(stream)
        outcomes = tuple(self.outcome(question, said) for question in key.autograded)
        return Result("", outcomes, {"written_why": said["why"]}, (), tuple(said["flags"]))

    def outcome(self, question, said):
        if (score := said[question.id]) is None:
            return Outcome(question.id, 0, "not answered", "Not answered yet.")
        code = f"def {question.id}(p):\n    return {score}{said['remark']}"
        if score >= question.points:
            return Outcome(question.id, question.points, "right", digest=code, code=code)
        shown = {"digest": code, "code": code, "line": 2, "group": f"{question.id} {score}"}
        return Outcome(question.id, score, "wrong", *said["diagnosis"], **shown)


def work(odds=2, bayes=5, why="", message="", mistake="", flags=(), remark=""):
    """A score of None is a blank. The remark ends each answer's code."""
    answers = {"odds": odds, "bayes": bayes, "why": why, "remark": remark}
    cells = [{"cell_type": "markdown", "source": f"My notes. {why}"}]
    return json.dumps(answers | {"diagnosis": [message, mistake], "flags": flags, "cells": cells})


def brightspace(number, name, when="Sep 20, 2024 105 PM", file="hw.ipynb"):
    return f"{number}-9 - {name} - {when}/{file}"


def put(path, files):
    """As a zip or as a folder, whichever the path's name says."""
    if path.suffix == ".zip":
        path.write_bytes(zipped(files))
        return path
    for name, text in files.items():
        (path / name).parent.mkdir(parents=True, exist_ok=True)
        (path / name).write_text(text, encoding="utf-8")
    return path


def read_rows(path):
    with path.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


def write_rows(path, rows, **dialect):
    with path.open("w", encoding="utf-8-sig", newline="") as stream:
        writer = csv.DictWriter(stream, {name: 0 for row in rows for name in row}, **dialect)
        writer.writeheader()
        writer.writerows(rows)


def numbers_for(name, said):
    """The numbers in each line of a list that is about that student."""
    lines = re.findall(rf"^ +{re.escape(name)}: (.*)", said, re.MULTILINE)
    return [[float(each) for each in re.findall(r"-?\d+\.?\d*", line)] for line in lines]


class Week:
    """What a TA does, in one folder."""

    def __init__(self, folder: Path):
        self.folder, self.out = folder, folder / "grades"
        self.marks = self.out / "marks.csv"
        self.keys = []  # among which the assignment of a folder of Otter's is looked for

    def grade(self, files, key=None, engine=None, student=""):
        """From one folder, which is emptied each time. Returns how many attempts were run."""
        shutil.rmtree(self.folder / "download", ignore_errors=True)
        paths = [put(self.folder / "download", files)] if files else []
        return self.grade_paths(paths, key, engine, student)

    def grade_paths(self, paths, key=None, engine=None, student=""):
        engine = engine or Believer()
        grade_class(key or Key(), engine, paths, self.out, 2, Limits(), student)
        return getattr(engine, "ran", None)

    def mark(self, student, question, mark, comment="", **cells):
        """In the row that is there for it, or else in a new one."""
        rows = read_rows(self.marks)
        place = {"student": student, "question": question}
        row = next((row for row in rows if place.items() <= row.items()), None)
        if row is None:
            rows.append(row := place)
        row |= {"mark": mark, "comment": comment} | cells
        write_rows(self.marks, rows)

    def export(self, gradebook=None, column=None, **options):
        book, new = self.folder / "gradebook.csv", self.folder / "new.csv"
        if gradebook:
            book.write_bytes(gradebook if isinstance(gradebook, bytes) else gradebook.encode())
        export(self.out, new, book if gradebook else None, column, self.keys, **options)
        return new

    def totals(self):
        return {row["student"]: row["total"] for row in read_rows(self.export())}

    def statuses(self):
        return {row["student"]: row["status"].partition(":")[0] for row in read_rows(self.export())}

    def copy(self, name):
        """Another TA's copy of the folder, made by a program that leaves out hidden files."""
        other = Week(self.folder / name)
        shutil.copytree(self.out, other.out, ignore=shutil.ignore_patterns(".*"))
        return other

    def page(self, name):
        return (self.out / "feedback" / f"{name}.html").read_text("utf-8")

    def stored(self):
        """All but the copies of handed-in files, to which a failed run may have added."""
        files = (path for path in self.out.rglob("*") if path.is_file())
        return {path: path.read_bytes() for path in files if path.parent.name != "handed-in"}
