"""A homework that cleans a table, fits a model to it, and asks about that model."""

import pytest

from graders.authoring.audit import audit, notes
from graders.authoring.build import build, write
from graders.authoring.lesson import filled_in
from graders.authoring.probes import loose_tolerance
from graders.errors import UserError
from graders.intake.files import upload_of
from graders.settings import Settings
from tests.authoring.courses import course, key_of, marked
from tests.notebook.editor import Editor

SET_UP = """```python tags=["setup"]
import pandas as pd
import statsmodels.api as sm
import statsmodels.formula.api as smf

people = pd.DataFrame({"cm": [150, 162, 171, None, 180, 193], "kg": [52, 60, 72, 70, 79, 95]})
heights = np.array([150.0, 162.0, 171.0])
```"""
REFERENCE = """
    def mean_square(fit, power):
        return np.mean(np.abs(fit.resid) ** power)
"""
QUESTIONS = {
    "heights": """value("heights", "heights / 100", points=1, public=True,
        mistakes=[Mistake("mm", "heights / 1000", "?"), Mistake("+", "right + heights", "?")])""",
    "tallest": 'value("tallest", "heights.max()", points=1)',
    "clean": 'value("clean", "people.dropna()", names=["people"], points=1)',
    "meters": """value("meters", "people['m'] = people['cm'] / 100", names=["people"], points=1)""",
    "model": """value("model", "smf.ols('kg ~ np.log(m)', people).fit()", points=2)""",
    "line": 'value("line", "model.params", names=["intercept", "slope"], points=2)',
    "mean_square": """function(mean_square, points=2, public=["model, 2"],
        hidden=["model, 1", "model, 3"])""",
}
RIGHT = {
    "heights": "heights /= 100",
    "tallest": "tallest = max(heights)",
    "clean": "people.dropna(inplace=True)",
    "meters": "people = people.assign(m=people.cm * 0.01)",
    "model": "model = sm.OLS(people.kg, sm.add_constant(np.log(people.m))).fit()",
    "line": "slope = model.params.iloc[1]\nintercept = model.params.iloc[0]",
    "mean_square": "def mean_square(fit, power):\n    return (abs(fit.resid) ** power).mean()",
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    files = {"assignments/hw/alternatives/other.py": "\n".join(RIGHT.values())}
    parent = tmp_path_factory.mktemp("data")
    return course(parent, REFERENCE, *QUESTIONS.items(), lesson=SET_UP, files=files)


@pytest.fixture(scope="module")
def key(folder):
    return key_of(folder)


def test_each_solution_runs_once_on_what_the_earlier_ones_left(key):
    assert key.question("tallest").cases[0].expected == 1.71
    assert key.question("model").cases[0].expected.rows == 5
    mm, plus = (each.symptoms[0].value[0] for each in key.question("heights").mistakes)
    assert (mm, plus) == (0.15, 151.5)


def graded(engine, key, **changes):
    answers = {id: code for id, code in (RIGHT | changes).items() if code}
    result = engine.grade(key, [upload_of("hw.ipynb", filled_in(key, answers))])
    assert not result.held, result.traceback or result.held
    return {outcome.id: outcome for outcome in result.outcomes}


@pytest.mark.slow
def test_the_audit_is_clean(folder, key, engine):
    assert audit(key, engine, Settings(course=folder)) == []


@pytest.mark.parametrize(
    ("changes", "wrong", "follow"),
    [
        ({"clean": "people = people.dropna().reset_index(drop=True)"}, [], []),
        (
            {"heights": "", "line": "slope, intercept = model.params"},
            ["heights", "line"],
            ["tallest"],
        ),
        (
            {"clean": "people = people.fillna(170)"},
            ["clean"],
            ["meters", "model", "line", "mean_square"],
        ),
    ],
)
def test_only_the_answer_with_the_mistake_loses_points(engine, key, changes, wrong, follow):
    found = graded(engine, key, **changes)
    assert [id for id in found if found[id].score < key.question(id).points] == wrong
    assert [id for id in found if found[id].verdict == "follow-through"] == follow


@pytest.mark.slow
def test_code_for_a_model_from_arrays_follows_through(engine, key):
    model = "model = sm.OLS(people.kg.values, sm.add_constant(people.m.values)).fit()"
    found = graded(
        engine, key, model=model, line="intercept = model.params[0]\nslope = model.params[1]"
    )
    verdicts = [found[id].verdict for id in ("model", "line", "mean_square")]
    assert verdicts == ["wrong", "follow-through", "follow-through"]


@pytest.mark.slow
def test_the_checks_in_the_notebook_agree_with_grading(folder, key, tmp_path):
    def statuses():
        """Of each check, as the notebook runs from the top."""
        code = [cell for cell in editor.cells[:-1] if cell.type == "code"]
        editor.run(*code)
        checks = ["".join(c.text.values()) for c in code if c.source.startswith("grader.check(")]
        assert not any("overwrit" in check for check in checks)
        return [check.split("\n")[0].partition(": ")[2] for check in checks]

    write(key, Settings(course=folder), tmp_path)
    with Editor(tmp_path / "hw" / "student" / "mine.ipynb") as editor:
        editor.open(key.cells)
        editor.restart()
        assert set(statuses()) == {"not answered yet"}
        for id, code in RIGHT.items():
            editor.answer(id).source = code
        assert statuses() == ["passed", *["answer recorded"] * 5, "passed"]


@pytest.mark.slow
def test_entries_that_needed_no_update_earn_nothing(engine, key):
    found = graded(engine, key, meters="people['m'] = np.log(people.kg + 1)")
    assert found["meters"].score == 0


@pytest.mark.slow
def test_each_of_several_names_has_its_share(engine, key):
    assert graded(engine, key, line="intercept = model.params.iloc[0]")["line"].score == 1


@pytest.mark.parametrize(
    ("solution", "options", "problem"),
    [
        ("3.2e-5", "", ""),
        ("3e-15", "", "RATIO"),
        ("(3e-15, 0)", "", "RATIO"),
        ("(3e-15, 0.5)", "", ""),
        ("3e-15", "kind=RATIO", ""),
        ("3e-15", "kind=COUNTS", ""),
        ("3e-11", "", ""),
        ("round(0.1 + 0.2 - 0.3, 9)", "", ""),
        ("3.2e-5", "kind=Kind(tolerance=Tolerance(1e-4))", "zero"),
        ("8.0", "kind=Kind(tolerance=Tolerance(relative=0.5))", "half"),
        (
            "__import__('pandas').DataFrame({'t': [5.2], 'p': [0.004]})",
            "kind=Kind(parts={'p': Tolerance(0.01)})",
            "`p`",
        ),
    ],
)
def test_the_audit_tries_zero_half_and_double(tmp_path, solution, options, problem):
    folder = course(tmp_path, "", ("p", f'value("p", "{solution}", points=1, {options})'))
    problems = loose_tolerance(key_of(folder).question("p"))
    assert [problem in each for each in problems] == [True] * bool(problem)


def test_an_answer_that_may_be_rounding_noise_is_pointed_out(tmp_path):
    folder = course(tmp_path, "", ("gap", 'value("gap", "1e6 + 0.1 - 1e6 - 0.1", points=1)'))
    assert ["RATIO" in note for note in notes(key_of(folder))] == [True]


def test_build_refuses_a_function_whose_answers_are_all_too_small_to_tell_from_zero(
    tmp_path, engine
):
    def built(*hidden):
        declared = f'function(chance, points=1, public=["50"], hidden={[*hidden]})'
        folder = course(tmp_path, "def chance(n):\n    return 0.5**n", ("chance", declared))
        return build("hw", Settings(course=folder), tmp_path / "dist", engine)

    with pytest.raises(UserError, match=r"questions.py, line \d+: chance.*RATIO"):
        built("60", "70")
    assert built("60", "3") == []


@pytest.mark.parametrize(
    ("declared", "about"),
    [
        ('value("a, b", "1, 2", points=1)', "names="),
        ('value("a", "b = 1", names=["b", "c"], points=1)', "`c`"),
    ],
)
def test_a_declaration_of_several_names_that_cannot_work_is_refused(tmp_path, declared, about):
    with pytest.raises(UserError, match=about):
        key_of(course(tmp_path, "", ("a", declared)))


@pytest.mark.slow
def test_build_refuses_a_tolerance_that_passes_zero(tmp_path, engine):
    folder = course(
        tmp_path,
        "",
        ("p", 'value("p", "3e-5", points=1, kind=Kind(tolerance=LOOSE))'),
        before="LOOSE = Tolerance(0.01)",
    )
    assert len(audit(key_of(folder), engine, Settings(course=folder))) == 1


@pytest.mark.slow
def test_a_nested_result_gets_the_credit_and_the_line_that_a_flat_one_does(tmp_path, engine):
    def outcome(result):
        code = f"def spread(x):\n    m = x.mean()\n    s = x.std(ddof=1)\n    return {result}"
        cases = 'public=["np.arange(5)"], hidden=["np.arange(7)", "np.arange(4) ** 2"]'
        key = key_of(course(tmp_path, code, ("spread", f"function(spread, points=2, {cases})")))
        return marked(engine, key, code.replace("ddof=1", ""))["spread"]

    flat, nested = outcome("m, m - s, m + s"), outcome("m, np.array([m - s, m + s])")
    assert (nested.score, nested.line) == (flat.score, flat.line) == (1, 3)
