"""The last cell, where nothing saves the notebook for the student."""

import base64
import json
import random
import zipfile
from types import SimpleNamespace

import pytest

from graders.authoring.build import write
from graders.intake.files import uploads_in
from tests.messages import mentions
from tests.notebook.kernel import kernel, one_sandbox, save, start, statuses, work
from tests.notebooks import cells, lost, zipped

ID = "wilson_interval"  # no other answer builds on it


@pytest.fixture(scope="module")
def running(keys, settings, tmp_path_factory):
    built = tmp_path_factory.mktemp("hand-in")
    write(keys["intervals"], settings, built)
    folder = built / "intervals" / "student"
    with kernel(folder) as run:
        assert run(start(keys["intervals"]), one_sandbox(keys["intervals"])) == ""
        yield folder, run


@pytest.fixture
def student(running, keys):
    """`does` runs and saves a right notebook with those changes."""
    (folder, run), key = running, keys["intervals"]
    file, zip = folder / "mine.ipynb", folder / "intervals-submission.zip"

    def does(**changes):
        save(file, cells(key, **changes))
        run(*work(cells(key, **changes)))

    return SimpleNamespace(key=key, folder=folder, file=file, zip=zip, run=run, does=does)


def test_no_zip_is_left_while_the_file_differs_from_what_was_run(student):
    student.does()
    student.zip.write_text("an earlier one")
    said = student.run("coin_mean = 0.5", "grader.export()")
    assert "mine.ipynb" in said and "coin_mean" in said
    assert "\n" not in said and not student.zip.exists()


def test_a_check_says_when_the_zip_lacks_code_that_was_run_and_not_saved(student):
    def is_stale(*cells):
        return ".zip" in student.run(*cells, "grader.check('coin_mean')")

    right = "coin_mean = heads / 22"
    student.does(first=["heads = 1"], coin_mean=right)
    student.run("grader.export()")
    assert statuses(student.zip)["coin_mean"] == "not right yet"
    assert is_stale("heads = 15", right)
    student.does(first=["heads = 15"], coin_mean=right)
    student.run("grader.export(export_path='fixed.zip')")
    assert not student.zip.exists()
    assert not is_stale() and not is_stale("heads = 15", right)


def test_a_card_that_grading_disagrees_with_is_flagged_though_no_check_was_saved(student, engine):
    here = f"__import__('os').access({str(student.file)!r}, 4)"
    student.does(coin_mean=f"coin_mean = 15 / 22 if {here} else 0.123")
    student.run("grader.export()")
    assert statuses(student.zip)["coin_mean"] == "passed"
    student.file.unlink()
    (flag,) = engine.grade(student.key, uploads_in(student.zip)).flags
    assert mentions(flag, "coin_mean", "check")


def test_the_zip_never_replaces_a_file_of_theirs(student):
    student.does()
    (student.folder / "photos.zip").write_bytes(zipped({"a.jpg": "a"}))
    for name in ("mine.ipynb", "photos.zip"):
        before = (student.folder / name).read_bytes()
        assert mentions(student.run(f"grader.export(export_path={name!r})"), "replace", name)
        assert (student.folder / name).read_bytes() == before


def test_the_zip_has_their_own_files_and_the_card_says_what_was_checked(student, engine, tmp_path):
    key, folder = student.key, student.folder
    (folder / "utils").mkdir()
    (folder / "utils" / "helpers.py").write_text(
        f"import math\nimport numpy as np\nfrom scipy import stats\n{key.question(ID).solution}"
    )
    (folder / "lib").mkdir()
    (folder / "mine.py").write_text("def share(a, b):\n    return a / b")
    (folder / "lib" / "flips.py").write_text("N = 20")
    (folder / "heads.txt").write_text("15")
    (far := tmp_path / "tails.csv").write_text("tails\n7")
    (folder / "notes.md").write_text("for the TA")
    (folder / "diary.txt").write_text("not for the TA")
    student.does(
        **{ID: f"from utils.helpers import {ID}"},
        first=["import sys\nsys.path.append('lib')\nimport flips, mine"],
        coin_mean="coin_mean = mine.share(int(open('heads.txt').read()), flips.N + 2)",
        coin_posterior=f"coin_posterior = 15, pd.read_csv({str(far)!r}).tails[0]",
        written_two_answers="# It assumes a fair coin.\nwritten_two_answers = ''",
    )
    said = student.run("grader.export(files='notes.md')")
    far.unlink()
    assert student.zip.name in said.split("\n")[0]
    assert all(q.id in said.partition("Recorded")[2] for q in key.questions if not q.public)
    assert "It assumes a fair coin." in said
    packed = {"mine.ipynb", "utils/helpers.py", "lib/flips.py", "heads.txt", "notes.md"}
    packed |= {"mine.py", "tails.csv", "stat418-checks.txt"}
    assert set(zipfile.ZipFile(student.zip).namelist()) == packed
    assert lost(key, engine.grade(key, uploads_in(student.zip))) == set()


def test_what_the_zip_would_lose_is_said_with_its_cause(student, engine, tmp_path):
    (tmp_path / "far.py").write_text(f"def {ID}(k, n, level=0.95): return 0, 1")
    student.run("heads = 15", f"import sys; sys.path.append({str(tmp_path)!r})")
    changes = {ID: f"from far import {ID}", "coin_mean": "coin_mean = heads / 22"}
    student.does(**changes)
    save(student.file, cells(student.key, first=["# Oops\nimport os\nos._exit(1)"], **changes))
    said = student.run("grader.export()")
    assert {statuses(student.zip)[id] for id in changes} == {"not right yet"}
    for cause in [
        ("ModuleNotFoundError", "'far'"),
        ("`coin_mean = heads / 22`", "NameError"),
        ("`# Oops`", "crash"),
    ]:
        assert any(mentions(line, cause) for line in said.split("\n")), said
    assert "cell 1" not in said.lower()
    assert lost(student.key, engine.grade(student.key, uploads_in(student.zip))) == set(changes)


@pytest.mark.slow
def test_a_cell_that_is_slow_only_from_the_top_is_given_grading_s_time(student):
    slow = "import time\nwhile 'warm' not in dir() and time.process_time() < 9: pass"
    student.run("warm = True")
    student.does(first=[slow])
    said = student.run("grader.export()")
    assert student.zip.exists() and "import time" not in said  # a failed cell is named by its start


@pytest.mark.slow
def test_with_no_latex_there_is_a_sentence_and_a_good_zip(student):
    student.does()
    student.run("import os; path, os.environ['PATH'] = os.environ['PATH'], ''")
    said = student.run("grader.export(pdf=True, export_path='hw.zip')")
    student.run("os.environ['PATH'] = path")
    assert "hw.zip" in said.split("\n")[0] and "PDF" in said
    assert zipfile.ZipFile(student.folder / "hw.zip").testzip() is None
    assert "no_such.txt" in student.run("grader.export(files=['no_such.txt'])")


@pytest.mark.slow
def test_30_mb_of_images_are_graded_and_more_is_warned_of_before_it_is_handed_in(student, engine):
    def with_images(megabytes):
        book = json.loads(student.file.read_bytes())
        image = base64.b64encode(random.Random(0).randbytes(megabytes * 10**6)).decode()
        book["cells"][-2]["outputs"] = [{"data": {"image/png": image}}]
        student.file.write_text(json.dumps(book))
        return student.run("grader.export()")

    student.does()
    assert student.zip.name in with_images(30).split("\n")[0]
    result = engine.grade(student.key, uploads_in(student.zip))
    assert not result.held and lost(student.key, result) == set()
    assert "50 MB" in with_images(40)
