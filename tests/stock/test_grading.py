"""Scores, follow-through, feedback and manual answers, for assignments written for Otter."""

import base64
import copy
import json

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_output

from graders.intake.files import upload_of
from graders.settings import Limits
from graders.stock.reading import stock_key
from tests.stock import project
from tests.stock.project import changed
from tests.stock.submissions import BIKES, DICE, MINUTES, UNITS

PLACEHOLDER = "_Type your answer here, replacing this text._"
PNG = base64.b64encode(b"\x89PNG\r\n\x1a\n").decode()


def grade(engine, key, notebook, name=None, **beside):
    files = {name or f"{key.name}.ipynb": json.dumps(notebook)} | beside
    result = engine.grade(key, [upload_of(*file) for file in files.items()])
    assert not result.held, result.traceback or result.held
    return result


def lost(key, result):
    short = {each.id: key.question(each.id).points - each.score for each in result.outcomes}
    return {id: points for id, points in short.items() if points}


def one_test(folder, test, output):
    cells = project.question("q1", "Set x.", "x = 1 # SOLUTION", project.case(test, output))
    return stock_key(project.write_master(folder / "hw.ipynb", {}, *cells))


def outcome(result, id):
    return next(each for each in result.outcomes if each.id == id)


@pytest.mark.parametrize(
    ("name", "change"), [*(("bikes", c) for c in BIKES), *(("dice", c) for c in DICE)]
)
def test_a_zip_gives_otters_scores(name, change, engine, request):
    built, (swaps, otters) = (
        request.getfixturevalue(name),
        {"bikes": BIKES, "dice": DICE}[name][change],
    )
    result = grade(engine, built.zip_key, changed(built.solved, *swaps))
    assert lost(built.zip_key, result) == otters


def test_a_blank_notebook_earns_nothing_by_follow_through(engine, bikes):
    for key in (bikes.zip_key, bikes.master_key):
        result = grade(engine, key, bikes.blank)
        assert result.total == 0 and not result.flags
        assert {each.verdict for each in result.outcomes} == {"not answered"}
    assert result.written == {"q2": "", "q3": ""}


def test_a_slip_is_charged_once(engine, bikes):
    slips = [(MINUTES, f"{MINUTES} / 60"), (UNITS, "/ np.var(values)"), ("].mean())", "].sum())")]
    result = grade(engine, bikes.master_key, changed(bikes.solved, *slips))
    assert lost(bikes.master_key, result) == {"q1.2": 1.5, "q4.1": 1, "q6": 1}
    assert [outcome(result, id).verdict for id in ("q1.3", "q4.2")] == ["follow-through"] * 2
    assert outcome(result, "q4.2").causes == ("q4.1",)
    assert outcome(result, "q1.3").causes == ("q1.2",)


def test_follow_through_uses_the_seed_and_leaves_an_own_mistake_charged(engine, dice):
    wrong_rolls = changed(dice.solved, ("1, 7, 5)", "1, 5, 5)"))
    assert lost(dice.master_key, grade(engine, dice.master_key, wrong_rolls)) == {"q1": 2}
    both = changed(wrong_rolls, ("rolls.sum()", "rolls.mean()"))
    assert lost(dice.master_key, grade(engine, dice.master_key, both)) == {"q1": 2, "q2": 4}


def test_feedback_has_the_code_the_failing_test_and_the_hint(engine, bikes):
    result = grade(engine, bikes.zip_key, changed(bikes.solved, (MINUTES, f"{MINUTES} / 60")))
    wrong = outcome(result, "q1.2")
    assert "/ 60 / 60" in wrong.code and "dropna" not in wrong.code
    assert all(part in wrong.message for part in ("limit.txt", "False", "A minute has 60"))


def test_feedback_shows_a_test_up_to_the_step_that_failed(engine, tmp_path):
    key = one_test(tmp_path, "assert x > 0\nassert x > 1\nassert x > 2", "")
    (wrong,) = grade(engine, key, {"cells": [new_code_cell("x = 1")]}).outcomes
    assert "x > 1" in wrong.message and "x > 2" not in wrong.message


def test_a_crash_or_an_endless_loop_costs_only_itself(engine, bikes, monkeypatch):
    swaps = [
        ("long_trips = ", "while True: pass\nimport os; os._exit(1)\nlong_trips = "),
        ("raise ValueError('too few')", "while True: pass"),
        ("    if len(values)", "    if len(values) == 9: os.abort()\n    if len(values)"),
    ]
    monkeypatch.setattr(engine, "limits", Limits(cell_seconds=1, call_seconds=0.5))
    result = grade(engine, bikes.zip_key, changed(bikes.solved, *swaps))
    assert lost(bikes.zip_key, result) == {"q4.1": 2}
    assert len(result.notes) == 2 and "q4.1" in result.flags[0]


@pytest.mark.parametrize(
    ("test", "output", "answer", "passes"),
    [
        ("x > 0", "True", "np.float64(1)", True),
        ("x > 0", "np.True_", "1", True),
        ("x > 0", "True", "np.float64(-1)", False),
        ("x", "[0.5, 'a']", "[np.float64(0.5), np.str_('a')]", True),
        ("x", "2", "np.float64(2)", False),
        ("x", "True", "'True'", False),
    ],
)
def test_a_numpy_scalar_counts_as_the_plain_value(test, output, answer, passes, engine, tmp_path):
    key = one_test(tmp_path, test, output)
    notebook = {"cells": [new_code_cell(f"import numpy as np\nx = {answer}")]}
    assert grade(engine, key, notebook).total == passes


@pytest.mark.parametrize(
    "code",
    [
        "import matplotlib.pyplot as plt\nplt.plot([1]), plt.show(), plt.plot([2])\n"
        "x = len(plt.gca().lines)",
        "import sqlite3\ndb = sqlite3.connect('own.db')\ndb.execute('create table t as select 1')\n"
        "db.commit()\n((x,),) = db.execute('select * from t')",
        "import os\nos.listdir(sys.prefix + '/share')\nx = 1",
    ],
    ids=["show closes the figure", "SQLite", "a library's data"],
)
def test_code_that_works_under_otter_works_here(code, engine, tmp_path):
    assert grade(engine, one_test(tmp_path, "x", "1"), {"cells": [new_code_cell(code)]}).total == 1


def test_what_one_test_case_changes_is_there_for_the_next(engine, tmp_path):
    cases = [project.case("bump()"), project.case("os._exit(1)"), project.case("count", "1")]
    cells = project.question("q1", "Count.", "count = 0 # SOLUTION", *cases, points=3)
    key = stock_key(project.write_master(tmp_path / "hw.ipynb", {}, *cells))
    code = "import os\ncount = 0\ndef bump():\n    global count\n    count += 1"
    assert grade(engine, key, {"cells": [new_code_cell(code)]}).total == 2


def test_a_cell_that_is_tagged_to_be_ignored_does_not_run(engine, dice):
    notebook = copy.deepcopy(dice.solved)
    at = next(n for n, cell in enumerate(notebook.cells) if 'check("q2")' in cell.source)
    notebook.cells.insert(at, new_code_cell("total = 0", metadata={"tags": ["otter_ignore"]}))
    assert lost(dice.zip_key, grade(engine, dice.zip_key, notebook)) == {}


def test_a_renamed_notebook_gets_the_better_of_the_check_and_the_end(engine, bikes):
    late = [("ax = trips", "ax, later = None, trips"), ("answer = None", "ax = later")]
    notebook, key = changed(bikes.solved, *late), bikes.zip_key
    assert lost(key, grade(engine, key, notebook)) == {"q7": 1}
    renamed = grade(engine, key, notebook, "bikes (1).ipynb")
    assert lost(key, renamed) == {} and "q7" in renamed.flags[0]


def test_another_assignments_notebook_is_held(engine, bikes):
    notebook = copy.deepcopy(bikes.solved)
    notebook.metadata.otter.assignment_name = "hw02"
    result = engine.grade(bikes.zip_key, [upload_of("bikes.ipynb", json.dumps(notebook))])
    assert "hw02" in result.held


def test_a_support_file_replaces_the_students_except_inside_a_folder(engine, bikes):
    key = bikes.zip_key
    assert lost(key, grade(engine, key, bikes.solved, **{"tools.py": "", "data/own.csv": ""})) == {}
    assert "q1.1" in lost(key, grade(engine, key, bikes.solved, **{"data/trips.csv": "a\n1"}))


def test_points_lost_to_a_missing_library_or_a_stale_check_are_reviewed(engine, dice):
    lacking = changed(dice.solved, ("total = ", "import no_such_library\ntotal = "))
    assert "no_such_library" in grade(engine, dice.zip_key, lacking).flags[0]
    stale = changed(dice.solved, ("rolls.sum()", "-1"))
    assert not grade(engine, dice.zip_key, stale).flags
    check = next(cell for cell in stale.cells if 'check("q2")' in cell.source)
    check.outputs = [new_output("stream", text="q2 results: All test cases passed!")]
    assert "q2" in grade(engine, dice.zip_key, stale).flags[0]


def test_expected_output_and_solutions_stay_out_of_the_first_run(engine, bikes):
    key = bikes.master_key
    sent = key.setup + "".join(case.call for q in key.autograded for case in q.cases)
    assert "6.3, 5.4" in key.question("q5").cases[1].text and "6.3, 5.4" not in sent
    looks = "import os\nassert not os.path.exists('tests')\nax = "
    assert lost(key, grade(engine, key, changed(bikes.solved, ("ax = ", looks)))) == {}


@pytest.mark.parametrize(
    "how", ["in place", "in the prompt", "in a new cell", "prompt deleted", "at the end"]
)
def test_a_manual_answer_is_found_wherever_it_is_typed(how, engine, bikes):
    notebook = copy.deepcopy(bikes.blank)
    cells = notebook.cells
    at = next(n for n, cell in enumerate(cells) if cell.source == PLACEHOLDER)
    cells[at - 2].source = "plt.hist(trips['hour'])"
    cells[at - 2].outputs = [new_output("display_data", data={"image/png": PNG})]
    if how == "in a new cell":
        cells.insert(at + 1, new_markdown_cell("It is flat."))
    elif how == "at the end":
        cells.append(new_markdown_cell("It is flat."))
    elif how == "in the prompt":
        cells[at - 1].source += "\nIt is flat."
    else:
        cells[at].source = "It is flat."
    if how == "prompt deleted":
        del cells[at - 1]
    result = grade(engine, bikes.master_key, notebook)
    assert "It is flat." in result.written["q3"] and PLACEHOLDER not in result.written["q3"]
    assert "plt.hist" in result.written["q2"] and result.figures["q2"] == PNG
    assert how == "prompt deleted" or "flat" not in result.written["q2"]
    assert "TypeError" in result.written["q2"]  # `trips` is still `...`, so it could not be drawn
