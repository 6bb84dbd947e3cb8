"""The commands in a course of one's own."""

import json
import re
import shutil
import subprocess
import zipfile

import pytest

from graders.authoring.audit import after_solution
from graders.authoring.new import start_assignment
from graders.checks.model.key import load_key
from graders.errors import UserError
from graders.otter.package import KEY
from graders.sandbox.confine import can_confine
from graders.settings import CHAPTER, FILE, PLUGIN, ROOT, find_course
from tests.authoring.courses import EXAMPLE
from tests.commands import BIN, scores, stat418, stat418_here
from tests.messages import about, mentions

HOW = [] if can_confine() else ["--unconfined"]


def key_in(autograder):
    return load_key(zipfile.Path(autograder, KEY).read_text())


def test_a_new_assignment_builds_and_a_ta_needs_only_its_zip(tmp_path):
    (course := tmp_path / "course").mkdir()
    stat418_here("new", "hw-2", cwd=course)
    stat418_here("build", "-o", tmp_path / "ta", cwd=course / "assignments")
    shutil.rmtree(course)
    stat418("grade", "autograder.zip", "solution.ipynb", *HOW, cwd=tmp_path / "ta/hw-2")
    assert scores(tmp_path / "ta/hw-2")["solution.ipynb"]["total_points_earned"] == "3"


def test_the_released_example_needs_no_other_file(tmp_path):
    shutil.unpack_archive(ROOT / "tests/released/waiting.zip", tmp_path)
    assert "waiting.zip" in stat418_here("build", cwd=tmp_path)


def test_the_course_is_the_one_that_we_are_in_or_else_chapter_1(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert find_course() == CHAPTER
    assert find_course(EXAMPLE / FILE) == EXAMPLE
    start_assignment("hw", CHAPTER)
    assert "/dist/" in (tmp_path / ".gitignore").read_text()
    monkeypatch.chdir(tmp_path / "reference")
    assert find_course() == tmp_path
    for name, said in [("hw", "exists"), ("../x", "letter"), ("class", "keyword")]:
        with pytest.raises(UserError, match=about(name, said)):
            start_assignment(name, tmp_path)


@pytest.mark.parametrize(
    ("file", "said"),
    [("autograder.zip", "stat418 build"), ("handout.zip", "master")],
)
def test_a_zip_that_cannot_be_graded_by_gets_the_step_to_take(file, said, tmp_path):
    zip = ROOT / "tests" / "released" / file
    (line,) = stat418_here("grade", zip, zip, *HOW, cwd=tmp_path, fails=True).splitlines()
    assert mentions(line, file, said), line


def test_otter_run_refuses_the_released_zip_with_the_step_to_take(tmp_path):
    released = ROOT / "tests" / "released"
    command = [BIN / "otter", "run", "-a", released / "autograder.zip", released / "submission.zip"]
    said = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stderr
    assert "stat418 build likelihood" in said and "Traceback" not in said


def test_a_library_that_is_missing_stops_grading(tmp_path):
    libraries = ["numpy>=1", "numpy<1", "no-such-library"]
    (tmp_path / FILE).write_text(json.dumps({"plugins": [{PLUGIN: {"libraries": libraries}}]}))
    said = stat418_here("grade", "axioms", ".", cwd=tmp_path, fails=True)
    assert said.endswith('pip install "numpy<1" "no-such-library"\n')


def test_the_tutorial_quotes_the_example_as_it_is():
    files = [*EXAMPLE.glob("*/*.py"), *EXAMPLE.glob("*/*/*.py"), *EXAMPLE.glob("*/*/*.md")]
    example = "\n".join(path.read_text(encoding="utf-8") for path in files)
    page = (ROOT / "docs" / "tutorial.md").read_text(encoding="utf-8")
    blocks = [
        code for _, code in re.findall(r"^(`{3,})(?:python|markdown)\n(.*?)^\1$", page, re.M | re.S)
    ]
    assert len(blocks) > 6 and [block for block in blocks if block not in example] == []


@pytest.mark.slow
def test_the_example_course_builds_grades_and_hides_its_answers(tmp_path):
    course = shutil.copytree(EXAMPLE, tmp_path / "course")
    stat418("build", cwd=course)
    solution = course / "dist/buses/solution.ipynb"
    subprocess.run([BIN / "jupyter-execute", "--inplace", solution], check=True)
    assert all(
        said in solution.read_text("utf-8")
        for said in ("middle: passed", "draw_waits: passed", "model: answer recorded")
    )
    key = key_in(course / "dist/buses/autograder.zip")
    formula = "def bootstrap_se(x, resamples, rng):\n    return np.std(x) / np.sqrt(len(x))"
    reads = f"del middle\nexec(open({str(course / 'reference/buses.py')!r}).read())"
    for name, code in {"right": "", "formula": formula, "reads": reads}.items():
        (course / f"{name}.ipynb").write_text(after_solution(key, code), encoding="utf-8")
    stat418("grade", "buses", *course.glob("*.ipynb"), *HOW, cwd=course)
    found = scores(course)
    assert [found[f"{n}.ipynb"]["bootstrap_se"] for n in ("right", "formula")] == ["3", "0"]
    assert not can_confine() or "PermissionError" in "".join(
        page.read_text(encoding="utf-8") for page in course.glob("grades/*/*reads*.html")
    )
