"""What an instructor can declare, and how each slip in declaring is met."""

import base64
import io
import re

import numpy as np
import pytest

from graders.authoring.audit import after_solution, audit
from graders.authoring.derive import public_part
from graders.authoring.handout import handout_files
from graders.authoring.libraries import unnamed_libraries
from graders.checks.kinds import FIGURE
from graders.checks.model.key import dump_key, load_key
from graders.checks.reply import Reply
from graders.errors import UserError
from graders.intake.files import upload_of
from graders.settings import Settings
from graders.student.public import note_on
from tests.authoring.courses import course, key_of, marked
from tests.messages import about, mentions

SD = "def sd(x):\n    return np.sqrt(np.sum((x - np.mean(x)) ** 2) / (len(x) - 1))\n"
CASES = 'points=1, public=["[1, 2, 6]"], hidden=["[3, 9]", "[1, 1, 8, 2]"]'
OWN_KIND = """
    from dataclasses import dataclass
    from graders.checks.values import entries

    @dataclass(frozen=True)
    class Above(OpenKind):
        by: float = 0

        def judge(self, got, against):
            return None if min(entries(got)) >= against + self.by else "It is too small."
"""


def sd_course(parent, options="", *more, reference=SD, **rest):
    return course(parent, reference, ("sd", f"function(sd, {CASES}, {options})"), *more, **rest)


@pytest.fixture(scope="module")
def key(tmp_path_factory):
    options = 'also=["np.std(x)"], barred=["std", "scipy.stats.tstd", "statistics"]'
    letters = 'concept("why", ("a", None), ("b", "No."), ("c", None), points=1)'
    spread = ("spread", 'value("spread", "sd([2, 7, 1828])", points=1)')
    shown = ("shown", 'value("shown", "31415 + 1", points=1, public=True)')
    return key_of(
        sd_course(tmp_path_factory.mktemp("sd"), options, spread, shown, ("why", letters))
    )


def test_a_second_convention_is_right_and_so_is_what_builds_on_it(key, engine):
    code = "def sd(x):\n    return np.var(x) ** 0.5\nspread = sd([2, 7, 1828])\nwhy = 'C'"
    assert {outcome.verdict for outcome in marked(engine, key, code).values()} == {"right"}
    found = marked(engine, key, "def sd(x):\n    return np.var(x)\nwhy = 'B'")
    assert found["sd"].verdict == found["why"].verdict == "wrong"


@pytest.mark.parametrize(
    ("code", "barred"),
    [
        ("def sd(x):\n    return np.array(x).std(ddof=1)", "std"),
        (
            "from numpy import std as s\ndef h(x):\n    return s(x)\ndef sd(x):\n    return h(x)",
            "std",
        ),
        (
            "def sd(x):\n    from scipy import stats as st\n    return st.tstd(x)",
            "scipy.stats.tstd",
        ),
        ("from scipy.stats import *\ndef sd(x):\n    return tstd(x)", "scipy.stats.tstd"),
        ("from statistics import stdev as sd", "statistics"),
        ("def std(x):\n    return np.var(x) ** 0.5\ndef sd(x):\n    return std(x)", ""),
        ("def sd(x):\n    std = np.var(x) ** 0.5  # np.std\n    return std\nnp.std([1])", ""),
    ],
)
def test_a_barred_call_costs_its_own_question_alone(key, engine, code, barred):
    found = marked(engine, key, f"{code}\nspread = sd([2, 7, 1828])")
    assert (found["sd"].score, found["spread"].score) == (not barred, 1)
    assert re.findall("`(.+?)`", found["sd"].public_message) == [barred] * bool(barred)


def test_a_barred_call_is_found_in_the_students_own_module(key, engine):
    helpers = "import numpy\nstd = lambda x: numpy.var(x) ** 0.5\ns = lambda x: numpy.std(x)"
    for helper, score in [("std", 1), ("s", 0)]:
        notebook = after_solution(key, f"import mine\ndef sd(x):\n    return mine.{helper}(x)")
        files = [upload_of("hw.ipynb", notebook), upload_of("mine.py", helpers)]
        assert engine.grade(key, files).outcomes[0].score == score


def test_a_library_must_be_named_before_it_is_used(tmp_path):
    key = key_of(sd_course(tmp_path, lesson='```python tags=["setup"]\nimport os, yaml\n```'))
    assert [*unnamed_libraries(key, ["pyyaml>=6"])] == []
    (problem,) = unnamed_libraries(key, [])
    assert mentions(problem, '"pyyaml"', '"libraries"')


def test_a_named_value_is_private_unless_declared_public(key):
    public = public_part(key)
    assert "31416" in public and "1052.80" not in public and "859.608" not in public
    assert "1052.80" in dump_key(key) and "859.608" in dump_key(key)
    spread = load_key(public).question("spread")
    statuses = [note_on(spread, [Reply(x)]).status for x in (5.0, [5.0], [1, 2], "5", None)]
    assert statuses == ["answer recorded"] * 2 + ["not right yet"] * 3


def test_a_kind_of_ones_own_travels_in_the_key(tmp_path, engine):
    folder = sd_course(tmp_path, 'kind=Above(by=0.5), against="np.std(x) - 1"', before=OWN_KIND)
    key = load_key(dump_key(key_of(folder)))
    assert audit(key, engine, Settings(course=folder)) == []
    for returns, said in [("max(x)", ""), ("-max(x)", "too small"), ("str(x)", "TypeError")]:
        outcome = marked(engine, key, f"def sd(x):\n    return {returns}")["sd"]
        assert said in outcome.message and (outcome.verdict == "wrong") == bool(said)


def test_any_data_file_reaches_the_handout_and_grading(tmp_path, engine):
    np.save(content := io.BytesIO(), [4.0, 9.5])
    files = {
        "assignments/hw/data/raw/x.npy": content.getvalue(),
        "assignments/hw/data/.DS_Store": "",
    }
    loaded = ("loaded", """value("loaded", "np.load('data/raw/x.npy')", points=1)""")
    setup = '```python tags=["setup"]\nx = np.load("data/raw/x.npy")\n```'
    folder = course(tmp_path, "", loaded, lesson=setup, files=files)
    key = key_of(folder)
    assert audit(key, engine, Settings(course=folder)) == []
    assert key.files == {"raw/x.npy": content.getvalue()}
    assert handout_files(key)["data/raw/x.npy"] == content.getvalue()


def test_a_lesson_quotes_computed_numbers(tmp_path):
    lesson = "It is `{python} sd([1, 2, 6]):.2f`, of `{python} np.arange(4)[1:3]`, or `x:.2f`."
    cells = key_of(sd_course(tmp_path, lesson=lesson)).cells
    assert "It is 2.65, of (1, 2), or `x:.2f`." in [cell.source for cell in cells]


def test_a_case_may_be_any_expression_and_a_decorator_is_kept(tmp_path, engine):
    reference = """
        import functools
        from reference.hw2 import TWO as two

        def doubled(function):
            return functools.wraps(function)(lambda x: two * function(x))

        @doubled
        def sd(x):
            return np.array(x)
    """
    declared = 'function(sd, points=1, public=["np.mean(sd([1, 2]))"], hidden=["[1]", "sd(1)[()]"])'
    folder = course(tmp_path, reference, ("sd", declared), files={"reference/hw2.py": "TWO = 2"})
    key = key_of(folder)
    assert [case.expected for case in key.questions[0].cases] == [3, [2], 2]
    assert audit(key, engine, Settings(course=folder)) == []


@pytest.mark.parametrize(
    ("options", "rest", "said"),
    [
        (
            "",
            {"reference": f"def own(f):\n    return lambda x: f(x)\n@own\n{SD}"},
            "functools.wraps",
        ),
        ('barred="std"', {}, ("barred", "list")),
        ("kind=OpenKind", {}, ("kind=", "()")),
        ('refused=["[1"]', {}, ("'[1'", "Python")),
        ("kind=Table()", {"before": "class Table(Kind): pass"}, ("line 3", "class Table")),
        ("", {"lesson": "`{python} sd(y)`"}, ("sd(y)", "NameError")),
        ("", {"lesson": '```python tags=["setup"]\n1 / 0\n```'}, ("1 / 0", "ZeroDivisionError")),
        (
            'kind=Own(), against="x"',
            {"before": "from reference.hw import sd\nclass Own(OpenKind):\n    judge = sd"},
            ("line 4", "class Own", "sd"),
        ),
    ],
)
def test_a_slip_in_declaring_is_refused_with_its_cause(tmp_path, options, rest, said):
    with pytest.raises(UserError, match=about(said)):
        key_of(sd_course(tmp_path, options, **rest))


def test_a_figure_reaches_the_result_with_its_code(tmp_path, engine):
    reference = "import matplotlib.pyplot as plt\ndef draw(x):\n    plt.plot(x)\n"
    key = key_of(course(tmp_path, reference, ("draw", 'figure(draw, "[1]", points=1, rubric="?")')))

    def result(body):
        code = f"plt.plot([9])\ndef draw(x):\n    {body}"
        return engine.grade(key, [upload_of("hw.ipynb", after_solution(key, code))])

    drawn, blank = result("plt.hist(x); plt.show(); plt.close()"), result("return ...")
    assert base64.b64decode(drawn.figures["draw"]).startswith(b"\x89PNG")
    assert "plt.hist(x)" in drawn.written["draw"] and not drawn.flags
    assert (blank.figures, blank.written, blank.flags) == ({}, {"draw": ""}, ())
    assert not any(
        map(FIGURE.png, ['"><script>', base64.b64encode(b"<svg>" * 9).decode(), 3, None])
    )
