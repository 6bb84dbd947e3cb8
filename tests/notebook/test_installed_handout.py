"""The handout in new environments that have only its own requirements."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pandas
import pytest

import graders
from graders.authoring import catalog
from graders.authoring.build import write
from graders.intake.files import uploads_in
from graders.settings import PYTHON
from graders.student.portable import REMOVED
from tests.messages import mentions
from tests.notebook.kernel import kernel, save, statuses, work
from tests.notebooks import cells, lost
from tests.test_install import environment, run

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    ("python", "versions"),
    [("3.10", ["numpy==1.26.*", "pandas==2.2.*"]), (PYTHON, [])],
    ids=["chapter's", "newest"],
)
def test_the_handout_needs_only_its_own_requirements(python, versions, keys, settings, tmp_path):
    for name in catalog.names():
        write(keys[name], settings, tmp_path)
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
        assert all(re.search(f"{q.id}: (passed|answer recorded)", solved) for q in key.questions)
        assert solved.count('"image/png"') == figures > 0
        untouched = shown(tmp_path / name / "student" / f"{name}.ipynb")
        assert all(f"{question.id}: not answered yet" in untouched for question in key.questions)
        assert untouched.count("is waiting") == figures and f"{name}-submission.zip" in untouched

    alone = shutil.copy(tmp_path / name / "student" / f"{name}.ipynb", tmp_path / "venv")
    said = subprocess.run(
        [programs / "jupyter-execute", alone], capture_output=True, text=True
    ).stderr
    assert mentions(re.sub(r"\x1b\[[\d;]*m", "", said), "SystemExit", "unzip", f"{name}.zip")


FIRST = "pd.Series({'makes': 15})[0]"
ONLY_ON_OLDER_LIBRARIES = {
    "coin_mean": (f"coin_mean = {FIRST} / 22", "Series.__getitem__ treating keys as positions"),
    "prob_above": (
        f"def prob_above(a, b, x):\n    return stats.beta.sf(x, a, b) + 0 * {FIRST}",
        "as positions",
    ),
    "coin_posterior": ("coin_posterior = int(pd.Series([15])), 7", "single element Series"),
    "coin_p_value": ("coin_p_value = np.trapz([0.03681913506] * 2)", "numpy.trapz"),
}


def test_older_libraries_are_refused_at_the_check_as_they_are_in_grading(
    keys, settings, engine, tmp_path
):
    key = keys["intervals"]
    write(key, settings, tmp_path)
    folder = tmp_path / key.name / "student"
    older = ["numpy==1.26.*", "pandas==2.2.*", "scipy==1.11.*"]
    python = environment(tmp_path, "3.10", "-r", folder / "requirements.txt", *older) / "python"
    answers = {id: source for id, (source, _) in ONLY_ON_OLDER_LIBRARIES.items()}
    book = cells(key, first=["import warnings\nwarnings.filterwarnings('ignore')"], **answers)
    save(folder / "intervals.ipynb", book)
    with kernel(folder, python) as shown:
        shown(*work(book))
        for id, (_, cause) in ONLY_ON_OLDER_LIBRARIES.items():
            said = shown(f"grader.check({id!r})")
            assert said.startswith(f"{id}: not right yet") and cause in said
        assert shown("grader.check('wilson_interval').passed_all") == "True"
        card, recorded = shown("grader.export()"), statuses(folder / "intervals-submission.zip")
        assert all(id in card and recorded[id] == "not right yet" for id in answers)
        assert shown(f"{HAS}\nall(has(*each) for each in {REMOVED_NAMES})").endswith("True")

    if int(pandas.__version__.split(".")[0]) >= 3:
        result = engine.grade(key, uploads_in(folder / "intervals-submission.zip"))
        assert lost(key, result) >= set(answers)


HAS = "import importlib\ndef has(m, name): return hasattr(importlib.import_module(m), name)"
REMOVED_NAMES = [(module, name) for module, names in REMOVED.items() for name in names.split()]


def test_the_names_that_a_check_calls_removed_are_gone_from_grading(tmp_path):
    pins = Path(graders.__file__).parent / "otter" / "image" / "requirements.txt"
    python = environment(tmp_path, PYTHON, "-c", pins, "numpy", "scipy") / "python"
    run([python, "-c", f"{HAS}\nassert not any(has(*each) for each in {REMOVED_NAMES})"])
