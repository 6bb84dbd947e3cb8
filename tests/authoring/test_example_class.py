"""The example course, built by an installed wheel, marks a class alike through every door."""

import json
import shutil
import subprocess
import zipfile

import pytest

from graders.settings import PYTHON, ROOT
from tests.authoring.courses import EXAMPLE
from tests.authoring.test_course import HOW
from tests.commands import BIN, scores
from tests.containers import BASE, docker_engine  # noqa: F401
from tests.test_install import environment

pytestmark = pytest.mark.slow

SE, DRAW = "def bootstrap_se(x, resamples, rng):\n    ", "def draw_waits(n, longest, rng):\n    "
# For each made-up student: their bootstrap, their sampler, and the points that those earn.
CLASS = {
    "loop": (
        "return np.std([np.mean(rng.choice(x, len(x))) for _ in range(resamples)])",
        "u = rng.random((9 * n, 2)); return list(longest * u[u.sum(axis=1) < 1, 0][:n])",
        (3, 3),
    ),
    "legacy": (
        "return np.random.choice(x, (len(x), resamples)).mean(axis=0).std(ddof=1)",
        "w = np.random.uniform(0, longest, (2, 5 * n)); return w[0, w[1] > w[0]][:n]",
        (3, 3),
    ),
    "weights": (
        "return (rng.multinomial(len(x), [1 / len(x)] * len(x), resamples) @ x).std() / len(x)",
        "w = pd.Series(rng.random(5 * n)); return w[rng.random(5 * n) > w].head(n) * longest",
        (3, 3),
    ),
    "formula": (
        "return np.std(x) / np.sqrt(len(x))",
        "return longest * (1 - np.sqrt(np.linspace(0, 1, n)))",
        (0, 0),
    ),
    "foreseen": (
        "return rng.choice(x, (resamples, len(x))).mean(axis=1).std() / len(x) ** 0.5",
        "return longest * rng.random(n)",
        (1.5, 0.6),
    ),
    "shortcut": (
        "import scipy.stats as s; return s.bootstrap([x], np.mean).standard_error",
        "w = rng.random(5 * n); return longest * w[rng.random(5 * n) < w][:n]",
        (0, 1.5),  # the sampler is one comparison from right
    ),
}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    """Built, with the class's notebooks in `class`, and the folder of its installed commands."""
    top = tmp_path_factory.mktemp("example")
    subprocess.run([BIN / "uv", "build", "-q", "--wheel", "-o", top, ROOT], check=True)
    commands = environment(top, PYTHON, *top.glob("*.whl"))
    folder = shutil.copytree(EXAMPLE, top / "course")
    subprocess.run([commands / "stat418", "build"], cwd=folder, check=True)
    (folder / "class").mkdir()
    for student, (bootstrap, sampler, _) in CLASS.items():
        book = json.loads(zipfile.Path(folder / "dist/buses/buses.zip", "buses.ipynb").read_bytes())
        for cell in book["cells"]:
            for header, body in [(SE, bootstrap), (DRAW, sampler)]:
                cell["source"] = "".join(cell["source"]).replace(
                    f"{header}return ...", header + body
                )
        (folder / "class" / f"{student}.ipynb").write_text(json.dumps(book))
    return folder, commands


def assert_marked_rightly(folder):
    found = {
        student: (float(row["bootstrap_se"]), float(row["draw_waits"]))
        for student in CLASS
        for row in [scores(folder)[f"{student}.ipynb"]]
    }
    assert found == {student: points for student, (*_, points) in CLASS.items()}


def test_stat418_grade_marks_them_from_the_zip(course, tmp_path):
    folder, commands = course
    grade = [commands / "stat418", "grade", folder / "dist/buses/autograder.zip", folder / "class"]
    subprocess.run([*grade, *HOW], cwd=tmp_path, check=True)
    assert_marked_rightly(tmp_path)


def test_otter_grade_marks_them(course, tmp_path):
    folder, commands = course
    (tmp_path / "grades").mkdir()
    grade = [commands / "otter", "grade", "-n", "stat418-test", "--image", BASE, "-o", "grades"]
    grade += ["-a", folder / "dist/buses/autograder.zip", "--containers", "2", folder / "class"]
    subprocess.run(grade, cwd=tmp_path, check=True)
    assert_marked_rightly(tmp_path)
