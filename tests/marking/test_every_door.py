"""The unforeseen mistakes get the same scores and the same words through each way in."""

import json
import subprocess

import pytest

from graders.authoring.build import write
from tests.commands import BIN, stat418
from tests.containers import BASE, docker_engine  # noqa: F401
from tests.notebooks import grade, text
from tests.otter.test_docker import rows
from tests.otter.test_doors import gradescope, otter_run
from tests.unforeseen import SLIPS, answers

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("name", sorted({slip.assignment for slip in SLIPS.values()}))
def test_each_door_marks_them_alike(name, keys, settings, engine, tmp_path):
    key, folder, autograder = keys[name], tmp_path / "class", tmp_path / name / "autograder.zip"
    slips = [answers(slip) for slip in SLIPS.values() if slip.assignment == name]
    ours = {f"{n}.ipynb": grade(engine, key, **slip).outcomes for n, slip in enumerate(slips)}
    write(key, settings, tmp_path)
    folder.mkdir()
    for file, slip in zip(ours, slips, strict=True):
        (folder / file).write_text(text(key, **slip), encoding="utf-8")

    stat418("grade", name, folder, "--docker", "-o", tmp_path / "docker")
    command = [BIN / "otter", "grade", "-n", "stat418-doors", "--image", BASE, "-a", autograder]
    subprocess.run([*command, "--containers", "2", "-o", tmp_path, folder], check=True)
    for graded in (rows(tmp_path / "docker"), rows(tmp_path)):
        for file, outcomes in ours.items():
            assert [float(graded[file][o.id]) for o in outcomes] == [o.score for o in outcomes]

    def assert_alike(results, outcomes):
        tests = {test["name"]: test for test in results["tests"]}
        assert [tests[o.id]["score"] for o in outcomes] == [o.score for o in outcomes]
        for each in outcomes:
            assert " ".join(each.message.split()) in " ".join(tests[each.id]["output"].split())

    for file, outcomes in ours.items():
        notebook = (folder / file).read_text(encoding="utf-8")
        assert_alike(gradescope(autograder, tmp_path / file, {file: notebook}), outcomes)
    assert otter_run(autograder, folder / "0.ipynb").returncode == 0
    assert_alike(json.loads((folder / "results.json").read_text()), ours["0.ipynb"])
