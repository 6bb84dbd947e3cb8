"""However the libraries were installed, student code can use them and cannot read the answers."""

import json
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

import graders
from graders.checks.model.key import dump_key
from graders.sandbox.confine import can_confine
from graders.settings import ROOT
from tests.commands import BIN
from tests.notebooks import text

pytestmark = pytest.mark.skipif(not can_confine(), reason="this machine cannot confine")

GRADE = """
import json, sys
from pathlib import Path
from graders.checks.model.key import load_key
from graders.intake.files import upload_of
from graders.marking.engine import Engine
from graders.settings import Limits

key, notebook, hide = json.load(sys.stdin)
with Engine(Limits(), hide=list(map(Path, hide)), single=True) as engine:
    result = engine.grade(load_key(key), [upload_of("hw.ipynb", notebook)])
print(json.dumps([result.held, result.total, result.notes]))
"""


def notes(python, key, cells, hide=(), cwd=None):
    """What went wrong in those cells of a right notebook, when that Python grades it."""
    job = json.dumps([dump_key(key), text(key, first=cells), list(map(str, hide))])
    said = subprocess.check_output([python, "-c", GRADE], input=job, text=True, cwd=cwd)
    held, total, notes = json.loads(said)
    assert (held, total) == ("", sum(question.points for question in key.autograded))
    return notes


def write(path, content=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(content)
    return path


def test_libraries_behind_a_pth_file_load_and_no_course_does(keys, tmp_path):
    venv.create(tmp_path / "venv")
    (site,) = tmp_path.glob("venv/lib/*/site-packages")
    project, courses = tmp_path / "project", [tmp_path / "course", site / "course"]
    write(project / "late" / "__init__.py")
    folders = [sysconfig.get_path("purelib"), ROOT, project, *courses]
    write(site / "more.pth", "\n".join(map(str, folders)))
    write(site / "own-1.dist-info" / "METADATA")
    secrets = [write(course / "answers.py") for course in courses]
    secrets += [write(project / "grades" / "marks.csv"), ROOT / "pyproject.toml"]
    secrets += [write(site / "graders" / "chapter1" / "answers.py")]  # an unused copy of ours
    cells = [f"open({str(path)!r})" for path in secrets]
    cells += ["import late, scipy.signal, sqlite3"]
    found = notes(tmp_path / "venv/bin/python", keys["likelihood"], cells, courses)
    assert ["PermissionError" in note for note in found] == [True] * len(secrets)


def test_the_students_process_runs_the_judges_own_copy(keys, tmp_path):
    copy = shutil.copytree(Path(graders.__file__).parent, tmp_path / "graders")
    cell = "import sys\nraise ValueError(sys._getframe(1).f_code.co_filename)"
    (note,) = notes(sys.executable, keys["likelihood"], [cell], cwd=tmp_path)
    assert str(copy) in note


@pytest.mark.slow
def test_linked_libraries_load_and_pyarrow_leaves_room_for_a_large_array(keys, tmp_path):
    subprocess.run([BIN / "uv", "venv", "-q", "-p", sys.executable, tmp_path], check=True)
    install = [BIN / "uv", "pip", "install", "-q", "-p", tmp_path, "--link-mode", "symlink"]
    subprocess.run([*install, "-c", ROOT / "constraints.txt", ROOT, "pyarrow"], check=True)
    (ours,) = tmp_path.glob("lib/*/site-packages/graders/settings.py")
    assert ours.is_symlink()
    large = "import pandas, pyarrow\npandas.Series(['a']).str.upper()\nlarge = np.ones(10**8)"
    cells = ["import scipy.signal", large, f"open({str(ours)!r})"]
    (note,) = notes(tmp_path / "bin/python", keys["likelihood"], cells, cwd=tmp_path)
    assert "PermissionError" in note
