"""What users stored with the released version keeps working."""

import csv
import json
import shutil
import zipfile
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

from graders.intake.files import upload_of
from graders.marking.credit import MOST_FOR_A_WRONG_ANSWER
from tests.commands import copy_of_project, scores, stat418

HERE = Path(__file__).parent
SCORES = json.loads((HERE / "scores.json").read_text())


def totals(path):
    rows = csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines())
    return {row["student"]: row["total"] for row in rows}


@pytest.mark.parametrize("name", SCORES)
def test_no_submission_loses_points_but_to_the_cap_on_partial_credit(name, keys, engine):
    for file, before in SCORES[name].items():
        if file.endswith(".zip"):
            content = (HERE / file).read_bytes()
        else:
            content = zipfile.Path(HERE / "classes.zip", f"{name}/{file}").read_bytes()
        result = engine.grade(keys[name], [upload_of(file, content)])
        now = {outcome.id: outcome.score for outcome in result.outcomes}
        # A wrong answer used to be able to keep nearly all of its points.
        points = {question.id: question.points for question in keys[name].questions}
        most = {id: round(points[id] * MOST_FOR_A_WRONG_ANSWER, 2) for id in before}
        least = {id: x if x == points[id] else min(x, most[id]) for id, x in before.items()}
        assert {id: now[id] for id in before if now[id] < least[id]} == {}, file


def test_the_handout_runs_and_what_it_hands_in_is_graded(keys, engine, tmp_path):
    shutil.unpack_archive(HERE / "handout.zip", tmp_path)
    shutil.unpack_archive(HERE / "submission.zip", tmp_path)
    book = nbformat.read(tmp_path / "likelihood.ipynb", 4)
    NotebookClient(book, resources={"metadata": {"path": tmp_path}}).execute()
    assert "grid_mle: passed" in json.dumps(book)
    handed_in = upload_of("hw.zip", (tmp_path / "likelihood-submission.zip").read_bytes())
    released = sum(SCORES["likelihood"]["submission.zip"].values())
    assert engine.grade(keys["likelihood"], [handed_in]).total >= released


def test_a_marked_folder_exports_the_same_totals(tmp_path):
    shutil.unpack_archive(HERE / "grades.zip", tmp_path / "grades")
    stat418("export", tmp_path / "grades", "-o", tmp_path / "totals.csv")
    assert totals(tmp_path / "totals.csv") == totals(HERE / "totals.csv")


def test_the_example_assignment_builds_and_its_solution_earns_every_point(tmp_path):
    tree = copy_of_project(tmp_path)
    shutil.unpack_archive(HERE / "waiting.zip", tree)
    stat418("audit", "waiting", tree=tree)  # which fails if it finds a problem
    stat418("build", "waiting", tree=tree)
    stat418("grade", "waiting", "dist/waiting/solution.ipynb", "--unconfined", tree=tree)
    assert scores(tree)["solution.ipynb"]["total_points_earned"] == "3"
