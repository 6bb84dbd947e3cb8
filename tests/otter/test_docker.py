"""The zip under the real, unmodified `otter grade`."""

import csv
import json
import subprocess
from random import Random

import pytest
from pypdf import PdfReader

from graders.authoring.build import write
from graders.demo.made_up import made_up_notebook
from tests.commands import BIN, stat418
from tests.containers import BASE, docker_engine, without_landlock  # noqa: F401
from tests.notebooks import text, zipped

NAME = "intervals"
IMAGE = "otter-grade:stat418-test"

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def key(keys):
    return keys[NAME]


@pytest.fixture(scope="module")
def otter_grade(key, settings, tmp_path_factory):
    built = tmp_path_factory.mktemp("built")
    write(key, settings, built)

    def run(folder, out, *options):
        out.mkdir()
        command = [BIN / "otter", "grade", "-n", "stat418-test", "--image", BASE, "-o", out]
        command += ["-a", built / NAME / "autograder.zip", "--containers", "2", *options, folder]
        subprocess.run(command, check=True)
        return rows(out)

    return run


def rows(folder):
    with (folder / "final_grades.csv").open(encoding="utf-8-sig", newline="") as file:
        return {row.pop("file"): row for row in csv.DictReader(file)}


def numbers(row):
    return {name: round(float(v), 4) for name, v in row.items() if name != "grading_status"}


def test_a_class_gets_our_scores_with_pdfs_and_summaries(key, otter_grade, tmp_path):
    folder, out = tmp_path / "class", tmp_path / "otter"
    folder.mkdir()
    last = key.written[-1].id
    (folder / "right.ipynb").write_text(text(key, **{last: f"{last} = 'θ ≤ 0.5'"}), "utf-8")
    for seed in range(3):
        (folder / f"{seed}.ipynb").write_text(made_up_notebook(key, Random(seed)), "utf-8")
    theirs = otter_grade(folder, out, "--pdfs", "--summaries")
    stat418("grade", NAME, folder, "-o", tmp_path / "ours")
    ours = rows(tmp_path / "ours")
    assert list(ours["right.ipynb"]) == list(theirs["right.ipynb"])
    assert {f: numbers(row) for f, row in ours.items()} == {
        f: numbers(row) for f, row in theirs.items()
    }
    assert float(theirs["right.ipynb"]["percent_correct"]) == 1
    assert len({row["total_points_earned"] for row in theirs.values()}) > 2
    pages = PdfReader(out / "submission_pdfs" / "right.pdf").pages
    assert len(pages) == len(key.written) and "θ ≤ 0.5" in pages[-1].extract_text()
    total = float(theirs["0.ipynb"]["total_points_earned"])
    assert f"{total:g} of " in (out / "grading-summaries" / "0.txt").read_text().splitlines()[1]
    assert "of 4 students" in stat418("export", out, "-o", tmp_path / "all.csv")


@pytest.fixture(scope="module")
def zips(key, otter_grade, tmp_path_factory):
    """Their rows. It also leaves the image, for the tests that run it as Gradescope would."""
    folder = tmp_path_factory.mktemp("zips")
    (folder / "right.zip").write_bytes(zipped({"hw.ipynb": text(key)}))
    (folder / "cut.zip").write_bytes(zipped({"hw.ipynb": text(key)})[:900])
    return otter_grade(folder, folder / "out", "--ext", "zip")


def test_a_held_zip_costs_the_class_no_column(key, zips):
    assert zips["cut.zip"]["grading_status"].startswith("Held")
    assert all(float(zips["right.zip"][q.id]) == q.points for q in key.autograded)


@pytest.mark.parametrize("landlock", [True, False])
def test_in_gradescopes_memory_the_key_is_safe_and_our_limit_comes_first(
    landlock, key, zips, tmp_path
):
    reader = "print(open('/autograder/source/files/stat418/key.json').read())"
    forger = "open('/autograder/results/results.json', 'w')"
    late_import = "import sqlite3, scipy.signal, matplotlib.pyplot"
    hoarder = "hoard = []\nwhile True:\n    hoard.append(np.ones(10**7))"
    folder = tmp_path / "submission"
    folder.mkdir()
    notebook = text(key, first=[reader, forger, late_import, hoarder])
    (folder / "hw.ipynb").write_text(notebook, encoding="utf-8")
    command = ["docker", "run", "--rm", "--memory=768m", "-v", f"{folder}:/autograder/submission"]
    command += [] if landlock else [without_landlock(tmp_path)]
    script = "/autograder/run_autograder >&2 && cat /autograder/results/results.json"
    results = json.loads(subprocess.check_output([*command, IMAGE, "sh", "-c", script]))
    means = "Landlock and seccomp" if landlock else "seccomp and another user"
    assert results["extra_data"]["confinement"] == means
    assert results["output"].count("raised") == results["output"].count("PermissionError") == 2
    assert "618 MB" in results["output"]
    scores = [test["score"] for test in results["tests"] if "score" in test]
    assert scores == [question.points for question in key.autograded]
