"""Compares every score with that of stock `otter run`, which takes seconds for each notebook."""

import shutil
import zipfile

import nbformat
import pytest

from graders.intake.files import uploads_in
from graders.stock.reading import stock_key
from tests.stock.oracle import SAMPLES, otter_run
from tests.stock.project import assign, changed
from tests.stock.submissions import BIKES, DICE

pytestmark = pytest.mark.slow
MASTERS = {
    "formats/example.ipynb": ("x * x", "x + x"),
    "formats/exception-example.ipynb": ("x = 2", "x = 3"),
    "env-validation/env-validation.ipynb": ("range(1000)", "range(999)"),
}


def compare(engine, zip, submission):
    result = engine.grade(stock_key(zip), uploads_in(submission))
    assert {each.id: each.score for each in result.outcomes} == otter_run(zip, submission) != {}


def exported(notebook, name, folder, *beside):
    with zipfile.ZipFile(folder / "work.zip", "w") as archive:
        archive.writestr(name, nbformat.writes(notebook))
        archive.writestr("__zip_filename__", "work.zip")
        for file in beside:
            archive.write(file, file.name)
    return folder / "work.zip"


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        ("bikes", ["an error ends its cell", "variance", "own seed", "reused after the check"]),
        ("dice", ["four sides"]),
    ],
)
def test_our_own_assignments(name, changes, engine, tmp_path, request):
    built, table = request.getfixturevalue(name), {"bikes": BIKES, "dice": DICE}[name]
    notebook = changed(built.solved, *(swap for change in changes for swap in table[change][0]))
    compare(engine, built.zip, exported(notebook, built.master.name, tmp_path))


@pytest.mark.skipif(not SAMPLES.exists(), reason="Otter's samples are not here")
@pytest.mark.parametrize("sample", MASTERS)
def test_otters_samples(sample, engine, tmp_path):
    master = shutil.copytree(SAMPLES, tmp_path / "samples") / sample
    zip, _, solved = assign(master)
    own = master.parent.glob("student_file.py")
    compare(engine, zip, exported(changed(solved, MASTERS[sample]), master.name, tmp_path, *own))


@pytest.mark.skipif(not SAMPLES.exists(), reason="Otter's samples are not here")
def test_the_tutorial_differs_only_by_what_numpy_2_prints(engine, tmp_path):
    folder = shutil.copytree(SAMPLES / "tutorial", tmp_path / "tutorial")
    zip, _, _ = assign(folder / "demo.ipynb")
    for path in sorted(folder.glob("submissions/*3Hidden.ipynb")):
        ours = engine.grade(stock_key(zip), uploads_in(path)).outcomes
        as_numpy_1 = ("import otter", "np.set_printoptions(legacy='1.25')\nimport otter")
        nbformat.write(changed(nbformat.read(path, 4), as_numpy_1), path)
        assert {each.id: each.score for each in ours} == otter_run(zip, path)
