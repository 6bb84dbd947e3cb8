"""A written answer is whatever the student wrote under its prompt, and blank only if nothing."""

import json
import zipfile
from pathlib import Path

import jupytext
import nbformat
import pytest
from nbconvert import PythonExporter

from graders.intake.files import upload_of
from tests.notebooks import text

ID = "written_two_answers"
SAID = "The p-value assumes that the coin is fair, and it isn't."
MORE = "She asked about the coin."
EQUATION = "The estimate of p = 0.7, and\ncoin_p_value = 0.037 is small."
AGAIN = "coin_mean = 15 / 22"
QUOTES = '"""'


def book(key, stub=None, *, above=(), below=(), prompt="", check=""):
    """An otherwise right notebook. `above` and `below` are cells to put around the stub."""
    whole = json.loads(text(key))
    cells, at = whole["cells"], [cell.answers for cell in key.cells].index(ID)
    cells[at]["source"] = key.cells[at].source if stub is None else stub
    cells[at - 1]["source"].append(prompt)
    cells[at + 1]["source"].append(check)
    make = {"markdown": nbformat.v4.new_markdown_cell, "raw": nbformat.v4.new_raw_cell}
    new = [[make.get(t, nbformat.v4.new_code_cell)(s) for t, s in each] for each in (above, below)]
    cells[at : at + 1] = [*new[0], cells[at], *new[1]]
    return json.dumps(whole)


def read(engine, key, content, file="hw.ipynb"):
    result = engine.grade(key, [upload_of(file, content)])
    assert not result.held and not result.flags
    return result.written[ID]


WAYS = {
    "in the string": (
        {"stub": f"{ID} = r{QUOTES}\n{SAID}\n\n{MORE}\n{QUOTES}"},
        f"{SAID}\n\n{MORE}",
    ),
    "in Markdown below": ({"below": [("markdown", SAID)]}, SAID),
    "in a raw cell above": ({"above": [("raw", SAID)]}, SAID),
    "as prose in a code cell": ({"below": [("code", SAID)]}, SAID),
    "in the prompt's cell": ({"prompt": f"\n\n{SAID}"}, SAID),
    "in the check's cell": ({"check": f"\n# {SAID}"}, f"# {SAID}"),
    "in a comment": ({"stub": f"# {SAID}\n{ID} = r{QUOTES}\n\n{QUOTES}"}, SAID),
    "in a comment after the name": ({"stub": f'{ID} = ""  # {SAID}'}, SAID),
    "with a fourth quote": (
        {"stub": f'{ID} = r{QUOTES}Is it "biased?"{QUOTES}'},
        'Is it "biased?"',
    ),
    "with no closing quotes": ({"stub": f"{ID} = r{QUOTES}\n{SAID}"}, SAID),
    "with no quotes": ({"stub": f"{ID} = {SAID}"}, SAID),
    "after the string": ({"stub": f"{ID} = r{QUOTES}\n\n{QUOTES}\n{SAID}"}, SAID),
    "in curly quotes": ({"stub": f"{ID} = “{SAID}”"}, SAID),
    "under another name": ({"stub": f'answer = "{SAID}"'}, f'answer = "{SAID}"'),
    "in two places": (
        {"stub": f'{ID} = "{SAID}"', "below": [("markdown", MORE)]},
        f"{SAID}\n\n{MORE}",
    ),
    "in a formatted string": (
        {"stub": f'{ID} = (\n    f"It is {{1 / 4:.2f}},\\n"\n    "about $\\\\theta$."\n).strip()'},
        "It is 0.25,\nabout $\\theta$.",
    ),
    "beside scratch code": ({"stub": f'{ID} = "{SAID}"', "below": [("code", "x = 1")]}, SAID),
    "in one word of code": ({"below": [("code", "Bayesian")]}, "Bayesian"),
    "as prose that looks like another answer": ({"below": [("code", EQUATION)]}, EQUATION),
    "in a string that looks like another answer": (
        {"below": [("code", f"{QUOTES}\n{EQUATION}\n{QUOTES}")]},
        EQUATION,
    ),
    "in a comment beside another answer": (
        {"below": [("code", f"{AGAIN}\n# {SAID}")]},
        f"# {SAID}",
    ),
    "in a comment in a stub with another answer": (
        {"stub": f'{AGAIN}\n# {SAID}\n{ID} = ""'},
        SAID,
    ),
    "not in calls of the grader": (
        {"below": [("code", AGAIN), ("code", "grader.check_all()\ngrader.export(pdf=True)")]},
        "",
    ),
    "not at all": ({"below": [("markdown", " "), ("code", "")]}, ""),
}


@pytest.mark.parametrize("way", WAYS)
def test_it_is_found_however_it_was_written(way, keys, engine):
    changes, expected = WAYS[way]
    assert read(engine, keys["intervals"], book(keys["intervals"], **changes)) == expected


@pytest.mark.parametrize("below", [[], [("markdown", SAID)]])
@pytest.mark.parametrize("exporter", ["py:percent", "py:light", "nbconvert"])
def test_it_is_found_in_an_export_to_a_script(exporter, below, keys, engine):
    key = keys["intervals"]
    node = nbformat.reads(book(key, below=below), 4)
    if exporter == "nbconvert":
        script = PythonExporter().from_notebook_node(node)[0]
    else:
        script = jupytext.writes(node, exporter)
    assert read(engine, key, script, "hw.py") == (SAID if below else "")


def test_the_lesson_of_another_build_is_not_taken_for_an_answer(keys, engine):
    key = keys["intervals"]

    def older(**changes):
        reworded = book(key, **changes).replace("## Hand it in", "## Hand it in now")
        return reworded.replace(key.build, "0123456789").replace("sentences", "short sentences")

    assert read(engine, key, older()) == ""
    assert read(engine, key, older(below=[("markdown", SAID)])) == SAID
    assert read(engine, key, older(prompt="\nNo idea, sorry.")) == "No idea, sorry."


@pytest.mark.parametrize("said", ["", SAID])
def test_in_the_released_handout_a_stub_turned_into_markdown_counts(said, keys, engine):
    handout = Path(__file__).parents[1] / "released" / "handout.zip"
    whole = json.loads(zipfile.Path(handout, "likelihood.ipynb").read_bytes())
    (stub,) = (cell for cell in whole["cells"] if cell["source"][0].startswith("written_"))
    stub.update({"cell_type": "markdown", "source": said} if said else {})
    result = engine.grade(keys["likelihood"], [upload_of("hw.ipynb", json.dumps(whole))])
    assert list(result.written.values()) == [said]
