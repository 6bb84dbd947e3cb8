"""The handout in new environments that have only its own requirements."""

import json
import os
import re
import shutil
import subprocess

import pytest

from graders.authoring import catalog
from graders.authoring.build import build
from tests.test_install import environment, run

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    ("python", "versions"),
    [("3.10", ["numpy==1.26.*", "pandas==2.*"]), ("3.13", [])],
    ids=["chapter's", "newest"],
)
def test_the_handout_needs_only_its_own_requirements(
    python, versions, keys, settings, engine, tmp_path
):
    for name in catalog.names():
        build(keys[name], settings, tmp_path, engine)
    requirements = tmp_path / name / "student" / "requirements.txt"
    programs = environment(tmp_path, python, "-r", requirements, *versions)

    def shown(notebook):
        path = {"PATH": f"{programs}{os.pathsep}{os.defpath}"}
        run([programs / "jupyter-execute", "--inplace", notebook], env=os.environ | path)
        outputs = [
            o
            for cell in json.loads(notebook.read_bytes())["cells"]
            for o in cell.get("outputs", [])
        ]
        assert not [output for output in outputs if output.get("name") == "stderr"]
        return json.dumps(outputs)

    for name in catalog.names():
        key = keys[name]
        figures = sum(cell.source.startswith("@grader.figure") for cell in key.cells)
        solved = shown(tmp_path / name / "solution.ipynb")
        assert all(f"{question.id}: passed" in solved for question in key.questions)
        assert solved.count('"image/png"') == figures > 0
        untouched = shown(tmp_path / name / "student" / f"{name}.ipynb")
        assert all(f"{question.id}: not answered yet" in untouched for question in key.questions)
        assert untouched.count("This figure is waiting") == figures and "Hand in" in untouched

    alone = shutil.copy(tmp_path / name / "student" / f"{name}.ipynb", tmp_path / "venv")
    said = subprocess.run(
        [programs / "jupyter-execute", alone], capture_output=True, text=True
    ).stderr
    assert f"SystemExit: This notebook needs its folder. Unzip all of {name}.zip" in re.sub(
        r"\x1b\[[\d;]*m", "", said
    )
