"""The handout's `grader`, in a kernel of its own."""

import shutil
from pathlib import Path

import pytest

from graders.authoring.build import write
from graders.student.grading import newest_releases
from tests.messages import mentions
from tests.notebook.kernel import kernel, start
from tests.notebooks import text

RELEASED = Path(__file__).parents[1] / "released"
# A stand-in for Colab, which has the upload dialog and a pip of its own.
COLAB = """
import sys, types
files = types.SimpleNamespace(upload=lambda: {"../axioms/axioms.zip": b""})
sys.modules["google"], sys.modules["google.colab"] = types.ModuleType(""), types.ModuleType("")
sys.modules["google.colab"].files = files
get_ipython().register_magic_function(lambda line: print("pip", line), magic_name="pip")
"""
GRADING_HAS = """
import pandas as pd
from stat418_axioms.student.grading import grading
grading().libraries.update(numpy={numpy}, pandas={pandas}, python=[3, 15])
"""


@pytest.fixture(scope="module")
def built(keys, settings, tmp_path_factory):
    folder = tmp_path_factory.mktemp("built")
    for name in ("axioms", "likelihood"):
        write(keys[name], settings, folder)
    (folder / "empty").mkdir()
    return folder


@pytest.fixture(scope="module")
def run(keys, built):
    """In a folder where two more handouts have been unzipped, one of them as first released."""
    folder = built / "axioms" / "student"
    shutil.unpack_archive(RELEASED / "handout.zip", folder)
    shutil.unpack_archive(built / "likelihood" / "likelihood.zip", folder)
    with kernel(folder) as run:
        assert run(start(keys["axioms"])) == run(keys["axioms"].setup) == ""
        yield run


def test_on_colab_the_first_cell_takes_the_zip_and_the_last_says_how_to_download(keys, built):
    (worked := built / "empty" / "axioms.ipynb").write_bytes(work := text(keys["axioms"]).encode())
    with kernel(built / "empty") as run:
        assert mentions(run(start(keys["axioms"])), "unzip", "axioms.zip")
        assert run(COLAB, start(keys["axioms"])) == "pip install -q -r requirements.txt"
        assert worked.read_bytes() == work
        last = run("grader.export()")
    assert "odds: not" in last and "File > Download" in last


@pytest.mark.slow
def test_on_colab_nothing_is_asked_for_if_the_zip_is_there(keys, tmp_path, built):
    shutil.copy(built / "axioms" / "axioms.zip", tmp_path)
    with kernel(tmp_path) as run:
        assert run(COLAB, "del files.upload", start(keys["axioms"])).startswith("pip install")


def test_a_missing_library_gets_the_command_to_install_it(keys, built):
    with kernel(built / "likelihood" / "student") as run:
        said = run("import sys; sys.modules['otter'] = None", start(keys["likelihood"]))
    assert said.startswith("otter") and said.endswith("%pip install -r requirements.txt")


def test_handouts_share_a_folder(keys, run):
    right = keys["likelihood"].question("grid_mle").solution
    run("from stat418_likelihood.student.start import Grader as Other", right)
    assert run("Other('likelihood').check('grid_mle')").startswith("grid_mle: passed")
    assert run("grader.check('odds')").startswith("odds: not")


def test_results_are_otters(keys, run):
    key = keys["axioms"]
    odds = key.question("odds")
    run(odds.solution, "right, blank = grader.check('odds'), grader.check('odds', {})")
    assert run("right.passed_all, right.grade, blank.passed_all") == "(True, 1, False)"
    assert "All test cases passed" in run("right.summary()")
    run("every = grader.check_all()")
    assert float(run("every.get_score('odds')")) == odds.points
    assert float(run("every.possible")) == sum(question.points for question in key.questions)
    assert "(odds): passed" in run("every", form="text/html")
    assert mentions(run("grader.check('ods')"), "'ods'", "odds")
    assert "quotes" in run("grader.check(np.ones(2))")


def test_an_untouched_stub_does_not_replace_an_answer_above_it(keys, run):
    key = keys["axioms"]
    for cell in (cell for cell in key.cells if cell.answers):
        assert mentions(run(key.question(cell.answers).solution, cell.source), cell.answers, "kept")
        assert run(f"grader.check({cell.answers!r}).passed_all") == "True", cell.answers


def test_a_check_refuses_what_grading_will(run):
    def check(*cells):
        return run(*cells, "grader.check('p_even')")

    right = "p_even = 0.5"
    run(GRADING_HAS.format(numpy=[99, 0], pandas=[99, 0]))
    old = "import warnings\ndef old(): warnings.warn('old is going', FutureWarning, stacklevel=2)"
    assert "passed" in check(old, "old()", right)  # the answer does not rest on that call
    said = check("warnings.simplefilter('ignore')", f"none = old()\n{right} + bool(none)")
    assert "not right yet" in said and "none = old()" in said and "old is going" in said
    assert "passed" in check(f"none = None\n{right} + bool(none)")
    assert "`pytest`" in check("import pytest as pt", f"{right} + (not pt)")
    assert "passed" in check("import fractions, PIL", f"{right} + (not (fractions and PIL))")
    assert "numpy.trapz" in check("import numpy as n", f"{right} if n else n.trapz")
    newer = f"try: {right}\nexcept* OSError: pass"
    assert "passed" in check(newer)
    run("grading().libraries['python'] = [3, 10]")
    assert mentions(check(newer), "older", "Python")
    assert "passed" in check(f"{right} if hasattr(n, 'trapezoid') else n.trapz")


def test_a_deprecation_that_grading_shares_refuses_nothing(run):
    def check(library):
        warns = "def old(): __import__('warnings').warn('going', FutureWarning, stacklevel=2)"
        run(f"inside = {{'__name__': '{library}.part'}}\nexec({warns!r}, inside)")
        return run("p_even = 0.5 + bool(inside['old']())", "grader.check('p_even')")

    run(GRADING_HAS.format(numpy=[99, 0], pandas="list(map(int, pd.__version__.split('.')[:2]))"))
    assert check("pandas").startswith("p_even: passed")
    assert check("random").startswith("p_even: passed")
    assert check("numpy").startswith("p_even: not right yet")
    run("grading().libraries['python'] = [3, 99]")
    assert check("random").startswith("p_even: not right yet")


def test_grading_s_release_of_a_library_is_its_newest_pin():
    pins = ["NumPy==2.10.1 ; python_version == '3.13'", "numpy==2.9.0", "seaborn>=0.13"]
    assert newest_releases(pins) == {"numpy": [2, 10], "seaborn": []}


def test_checks_read_like_notes(keys, run):
    key = keys["axioms"]
    payoffs = key.question("bet_payoffs").solution
    steps = {
        "def fails(p): return p / (1 - p)\nfails(1)": "ZeroDivisionError",  # IPython's traceback
        "def odds(p): raise TypeError('<b>')\ngrader.check('odds')": "TypeError: &lt;b&gt;",
        "def odds(p): __import__('sys').exit(1)\ngrader.check('odds')": "SystemExit",
        "def posterior_odds(p, f): return odds(p) * f\ngrader.check('posterior_odds')": "(odds)",
        "def odds(p): print(p / (1 - p))\ngrader.check('odds')": "<code>return<",
        f"{payoffs}\n__import__('os').chdir('..')\ngrader.check('bet_payoffs')": "passed",
        "def find_dutch_book(*p): return -1, -1, 1\ngrader.check('find_dutch_book')": "gain",
        "p_even = 0.5\ngrader.check('p_even')": "p_even): passed",
        "p_above_four = 0.33\ngrader.check('p_above_four')": "round",
        "concept_coherence = 'a'\ngrader.check('concept_coherence')": "answer recorded",
        "concept_coherence = 3\ngrader.check('concept_coherence')": "letter",
        "import otter\notter.Notebook(None, 'student/tests').check('p_even')": "passed!",
    }
    shown = [run(step, form="text/html") or run(step) for step in steps]
    for (step, expected), output in zip(steps.items(), shown, strict=True):
        assert expected in output, step
    assert "0.3333" not in "".join(shown)
