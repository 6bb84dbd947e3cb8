"""The handout's `grader`, in a kernel of its own."""

import json

import nbformat
import pytest
from nbclient import NotebookClient

from graders.authoring.build import build
from tests.notebooks import question

# A stand-in for Colab, which has the upload dialog and a pip of its own.
COLAB = """
import sys, types
files = types.SimpleNamespace(upload=lambda: {"../axioms/axioms.zip": b""})
sys.modules["google"], sys.modules["google.colab"] = types.ModuleType(""), types.ModuleType("")
sys.modules["google.colab"].files = files
get_ipython().register_magic_function(lambda line: print("pip", line), magic_name="pip")
"""


@pytest.fixture
def run(keys, settings, engine, tmp_path):
    build(keys["axioms"], settings, tmp_path, engine)
    (tmp_path / "empty").mkdir()

    def run(folder, sources):
        book = nbformat.v4.new_notebook(cells=[*map(nbformat.v4.new_code_cell, sources)])
        NotebookClient(book, resources={"metadata": {"path": tmp_path / folder}}).execute()
        return [json.dumps(cell.outputs) for cell in book.cells]

    return run


def start(key):
    return next(cell.source for cell in key.cells if "Grader(" in cell.source)


def test_on_colab_the_first_cell_takes_the_zip_and_the_last_says_how_to_download(keys, run):
    _, first, last = run("empty", [COLAB, start(keys["axioms"]), "grader.export()"])
    assert "pip install -q -r requirements.txt" in first
    assert "odds: not answered yet" in last and "File > Download" in last


def test_checks_read_like_notes(keys, run):
    key = keys["axioms"]
    payoffs = question(key, "bet_payoffs").solution
    steps = {
        "def odds(p): raise TypeError('<b>')\ngrader.check('odds')": "TypeError: &lt;b&gt;",
        "def odds(p): __import__('sys').exit(1)\ngrader.check('odds')": "SystemExit",
        "def posterior_odds(p, f): return odds(p) * f\ngrader.check('posterior_odds')": "your odds",
        "def odds(p): print(p / (1 - p))\ngrader.check('odds')": "prints, but returns nothing",
        f"{payoffs}\n__import__('os').chdir('..')\ngrader.check('bet_payoffs')": "passed",
        "def find_dutch_book(*p): return -1, -1, 1\ngrader.check('find_dutch_book')": "your net",
        "p_even = 0.5\ngrader.check('p_even')": "value was checked",
        "p_above_four = 0.33\ngrader.check('p_above_four')": "rounded too far",
        "concept_coherence = 'a'\ngrader.check('concept_coherence')": "Only the form",
        "concept_coherence = 3\ngrader.check('concept_coherence')": "one letter",
        "import otter\notter.Notebook(None, 'student/tests').check('p_even')": "cases passed",
    }
    _, _, *shown = run("axioms/student", [start(key), key.setup, *steps])
    for (step, expected), output in zip(steps.items(), shown, strict=True):
        assert expected in output, step
    assert "0.3333" not in "".join(shown)
