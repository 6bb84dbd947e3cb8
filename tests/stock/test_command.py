"""From `stat418 grade` with a master notebook to the grades, on this machine and in Docker."""

import csv
import shutil

import nbformat
import pytest

from graders.docker.image import BASE_VARIABLE, docker
from graders.sandbox.confine import can_confine
from tests.commands import stat418_here
from tests.containers import BASE
from tests.stock.project import changed
from tests.stock.submissions import DICE


@pytest.mark.parametrize("in_docker", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_a_class_is_graded_by_a_master(in_docker, dice, tmp_path, monkeypatch):
    if in_docker and (not shutil.which("docker") or docker("ps").returncode):
        pytest.skip("no Docker engine is running")
    monkeypatch.setenv(BASE_VARIABLE, BASE)
    for name, swaps in [("ann", []), ("bo", DICE["four sides"][0])]:
        (tmp_path / "class" / name).mkdir(parents=True)
        nbformat.write(changed(dice.solved, *swaps), tmp_path / "class" / name / "dice.ipynb")
    how = ["--docker"] if in_docker else [] if can_confine() else ["--unconfined"]
    stat418_here("grade", dice.master, tmp_path / "class", "-o", tmp_path / "grades", *how)
    with (tmp_path / "grades/final_grades.csv").open(encoding="utf-8-sig") as file:
        totals = {row["file"]: float(row["total_points_earned"]) for row in csv.DictReader(file)}
    assert list(totals.values()) == [7, 7, 5]  # the first row has the points possible
