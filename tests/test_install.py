"""The package in new environments, outside the checkout."""

import csv
import subprocess
from functools import partial

import pytest

from graders.sandbox.confine import can_confine
from graders.settings import PYTHON, ROOT
from tests.commands import BIN
from tests.notebooks import text

pytestmark = pytest.mark.slow

run = partial(subprocess.run, check=True)


def environment(folder, python, *requirements):
    found = subprocess.run(
        [BIN / "uv", "python", "find", "--system", python], capture_output=True, text=True
    )
    if found.returncode:
        pytest.skip(f"Python {python} is not on the PATH")
    run([BIN / "uv", "venv", "-q", "-p", found.stdout.strip(), folder / "venv"])
    run([BIN / "uv", "pip", "install", "-q", "-p", folder / "venv", *requirements])
    return folder / "venv" / "bin"


@pytest.mark.skipif(not can_confine(), reason="this machine cannot confine")
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_builds_grades_and_hides_itself(source, keys, tmp_path):
    package = f"git+{ROOT.as_uri()}"
    if source == "wheel":
        run([BIN / "uv", "build", "-q", "--wheel", "-o", tmp_path, ROOT])
        (package,) = tmp_path.glob("*.whl")
    command = environment(tmp_path, PYTHON, package) / "stat418"
    (reference,) = tmp_path.glob("venv/lib/*/site-packages/graders/chapter1/reference/intervals.py")
    installed = {path.name for path in reference.parents[3].iterdir()}
    assert installed.isdisjoint({"assignments", "reference"})
    reads = f"exec(open({str(reference)!r}).read())"
    imports = "from reference.intervals import wilson_interval"
    cheat = text(keys["intervals"], wilson_interval=f"{imports}\n{reads}")
    (tmp_path / "cheat.ipynb").write_text(cheat, encoding="utf-8")
    run([command, "demo"], cwd=tmp_path)
    run([command, "build", "intervals"], cwd=tmp_path)
    run(
        [command, "grade", "intervals", "cheat.ipynb", "dist/intervals/solution.ipynb"],
        cwd=tmp_path,
    )
    _, cheated, solved = csv.DictReader(
        (tmp_path / "grades/final_grades.csv").read_text().splitlines()
    )
    assert (cheated["wilson_interval"], cheated["wald_interval"]) == ("0", solved["wald_interval"])
    assert solved["percent_correct"] == "1"
    # The handout is the same whichever copy built it.
    assert keys["intervals"].build in (tmp_path / "dist/intervals/solution.ipynb").read_text(
        "utf-8"
    )
