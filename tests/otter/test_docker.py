"""The zip under the real, unmodified `otter grade`."""

import csv
import json
import os
import shutil
import subprocess
from dataclasses import replace
from random import Random

import pytest

from graders.authoring import catalog
from graders.authoring.build import build
from graders.demo.made_up import made_up_notebook
from tests import messy
from tests.commands import BIN, stat418
from tests.notebooks import text

IMAGE = os.environ.get("OTTER_BASE_IMAGE", "ubuntu:22.04")

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module", autouse=True)
def docker():
    if (
        not shutil.which("docker")
        or subprocess.run(["docker", "info"], capture_output=True).returncode
    ):
        pytest.skip("no Docker engine is running")


def rows(folder):
    with (folder / "final_grades.csv").open(encoding="utf-8-sig", newline="") as file:
        return {row.pop("file"): row for row in csv.DictReader(file)}


def otter_grade(name, built, paths, out, *options):
    out.mkdir()
    command = [BIN / "otter", "grade", "-n", f"stat418-test-{name}", "--image", IMAGE, "-o", out]
    command += ["-a", built / name / "autograder.zip", "--containers", "2", *options, *paths]
    subprocess.run(command, check=True)
    return rows(out)


def numbers(row):
    return {name: round(float(v), 4) for name, v in row.items() if name != "grading_status"}


@pytest.mark.parametrize("name", catalog.names())
def test_a_class_gets_the_scores_of_stat418_grade(name, keys, settings, engine, tmp_path):
    key, folder = keys[name], tmp_path / "class"
    build(key, settings, tmp_path, engine)
    folder.mkdir()
    (folder / "right.ipynb").write_text(text(key), encoding="utf-8")
    for seed in range(5):
        (folder / f"{seed}.ipynb").write_text(made_up_notebook(key, Random(seed)), encoding="utf-8")
    theirs = otter_grade(name, tmp_path, [folder], tmp_path / "otter")
    stat418("grade", name, folder, "-o", tmp_path / "ours")
    ours = rows(tmp_path / "ours")
    assert list(ours["right.ipynb"]) == list(theirs["right.ipynb"])
    assert {f: numbers(row) for f, row in ours.items()} == {
        f: numbers(row) for f, row in theirs.items()
    }
    assert float(theirs["right.ipynb"]["percent_correct"]) == 1
    assert "for 6 submissions" in stat418("export", tmp_path / "otter", "-o", tmp_path / "all.csv")
    assert len({row["total_points_earned"] for row in theirs.values()}) > 2


@pytest.mark.parametrize("zips", [False, True])
def test_messy_submissions(zips, keys, settings, engine, tmp_path):
    key = keys["intervals"]
    build(key, replace(settings, limits=messy.QUICK), tmp_path, engine)
    table = {
        f"{number} {row.file}": (name, row)
        for number, (name, row) in enumerate(messy.table(key, keys["likelihood"]).items())
        if row.file.endswith(".zip") == zips
    }
    for file, (_, row) in table.items():
        content = row.content if isinstance(row.content, bytes) else row.content.encode()
        (tmp_path / file).write_bytes(content)
    paths, options = [tmp_path / file for file in table], ["--ext", "zip"] * zips
    graded = otter_grade(key.name, tmp_path, paths, tmp_path / "out", *options)
    for file, (name, row) in table.items():
        status = graded[file]["grading_status"]
        assert row.held in status and status.startswith("Held" if row.held else "Completed"), name
        for question in key.autograded:
            expected = 0 if row.held or question.id in row.lost else question.points
            assert float(graded[file][question.id]) == expected, (name, question.id)


@pytest.mark.parametrize("landlock", [True, False])
def test_the_key_is_out_of_reach_in_the_container(landlock, keys, settings, engine, tmp_path):
    key = keys["intervals"]
    build(key, settings, tmp_path, engine)
    reader = "print(open('/autograder/source/files/stat418/key.json').read())"
    forger = "open('/autograder/results/results.json', 'w')"
    late_import = "import sqlite3, scipy.signal, matplotlib.pyplot"
    folder = tmp_path / "submission"
    folder.mkdir()
    (folder / "hw.ipynb").write_text(
        text(key, first=[reader, forger, late_import]), encoding="utf-8"
    )
    otter_grade(key.name, tmp_path, [folder], tmp_path / "out")
    old_kernel = tmp_path / "seccomp.json"
    missing = {"names": ["landlock_create_ruleset"], "action": "SCMP_ACT_ERRNO", "errnoRet": 38}
    old_kernel.write_text(json.dumps({"defaultAction": "SCMP_ACT_ALLOW", "syscalls": [missing]}))
    command = ["docker", "run", "--rm", "-v", f"{folder}:/autograder/submission"]
    command += [] if landlock else ["--security-opt", f"seccomp={old_kernel}"]
    script = "/autograder/run_autograder >&2 && cat /autograder/results/results.json"
    command += [f"otter-grade:stat418-test-{key.name}", "sh", "-c", script]
    results = json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)
    means = "Landlock and seccomp" if landlock else "seccomp and another user"
    assert results["extra_data"]["confinement"] == means
    assert results["output"].count("raised") == results["output"].count("PermissionError") == 2
    assert all(test["score"] == test["max_score"] for test in results["tests"][1:])
