"""A small made-up assignment, and an engine that believes whatever a submission says."""

import csv
import json
import tempfile
from pathlib import Path

from graders.checks.kinds import NUMBERS, WRITTEN
from graders.checks.question import Question
from graders.cli.keys import course_keys
from graders.marking.result import Outcome, Result
from graders.settings import Settings
from graders.staff.export import export
from graders.staff.grade import grade_class
from tests.notebooks import zipped


class Key:
    title = "Made-up odds"
    autograded = (Question("odds", 2, NUMBERS, ()), Question("bayes", 5, NUMBERS, ()))
    written = (Question("written_why", 3, WRITTEN, (), rubric="A point for each reason."),)
    questions = autograded + written

    def __init__(self, name="odds"):
        self.name = name


class Believer:
    confinement = "none"

    def grade_all(self, key, submissions, jobs):
        return (self.grade(key, uploads) for uploads in submissions)

    def grade(self, key, uploads):
        notebooks = [upload for upload in uploads if upload.name.endswith(".ipynb")]
        if len(notebooks) != 1:
            return Result(held=f"no one notebook in {[upload.name for upload in uploads]}")
        with notebooks[0].open() as stream:
            said = json.load(stream)
        outcomes = []
        for question in key.autograded:
            score = said[question.id]
            found = ("right",) if score == question.points else ("wrong", *said["diagnosis"])
            outcomes.append(Outcome(question.id, score, *found, digest=str(score)))
        return Result("", tuple(outcomes), {"written_why": said["why"]}, (), tuple(said["flags"]))


def work(odds=2, bayes=5, why="", message="", mistake="", flags=()):
    answers = {"odds": odds, "bayes": bayes, "why": why}
    return json.dumps(answers | {"diagnosis": [message, mistake], "flags": flags})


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


class Week:
    """What a TA does, in one folder."""

    def __init__(self, folder: Path):
        self.folder, self.out = folder, folder / "grades"
        self.marks = self.out / "marks.csv"

    def grade(self, files, key=None, engine=None):
        handed_in = put(Path(tempfile.mkdtemp(dir=self.folder)), files)
        grade_class(key or Key(), engine or Believer(), [handed_in], self.out, 2)

    def mark(self, student, question, mark, comment=""):
        """In the row that is there for it, or else in a new one."""
        rows = read_rows(self.marks)
        place = {"student": student, "question": question}
        row = next((row for row in rows if place.items() <= row.items()), None)
        if row is None:
            rows.append(row := place)
        row |= {"mark": mark, "comment": comment}
        write_rows(self.marks, rows)

    def export(self, gradebook=None, column=None):
        book, new = self.folder / "gradebook.csv", self.folder / "new.csv"
        if gradebook:
            book.write_bytes(gradebook.encode())
        export(self.out, new, book if gradebook else None, column, course_keys(Settings()))
        return new

    def totals(self):
        return {row["student"]: row["total"] for row in read_rows(self.export())}

    def stored(self):
        return {path: path.read_bytes() for path in self.out.rglob("*") if path.is_file()}
