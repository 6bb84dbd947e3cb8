"""An instructor's edits, made to a copy of the project."""

import csv
import re
import zipfile

import pytest

from graders.checks.key import load_key
from graders.settings import ROOT
from tests.commands import copy_of_project, edit, stat418
from tests.notebooks import question


@pytest.fixture
def tree(tmp_path):
    return copy_of_project(tmp_path)


@pytest.fixture
def fifth(tree):
    """The example on the instructor's page, copied out of it."""
    page = (ROOT / "docs" / "instructor.md").read_text(encoding="utf-8")
    for path, text in re.findall(r"^`([\w/]+\.\w+)`\n\n```\w+\n(.*?)```", page, re.M | re.S):
        (tree / path).parent.mkdir(exist_ok=True)
        (tree / path).write_text(text)
    return tree


def test_a_new_assignment_needs_no_change_to_the_graders(fifth):
    assert "no problems in 2 questions" in stat418("audit", "waiting", tree=fifth)
    stat418("build", "waiting", tree=fifth)
    right, wrong = fifth / "dist/waiting/solution.ipynb", fifth / "wrong.ipynb"
    wrong.write_text(right.read_text().replace("(1 - p) ** n", "p ** n"))
    stat418("grade", "waiting", right, wrong, "--unconfined", tree=fifth)
    with (fifth / "grades" / "final_grades.csv").open(encoding="utf-8-sig") as file:
        scores = [(float(r["still_waiting"]), float(r["no_six"])) for r in csv.DictReader(file)]
    assert scores == [(2, 1), (2, 1), (1, 1)]
    assert any("keeps you waiting" in page.read_text() for page in fifth.glob("grades/*/*.html"))


def test_one_edit_changes_the_public_checks_the_hidden_ones_and_the_solution(tree):
    def built():
        stat418("build", "axioms", tree=tree)
        folder = tree / "dist" / "axioms"
        with zipfile.ZipFile(folder / "autograder.zip") as archive:
            key = load_key(archive.read("files/stat418/key.json").decode())
        hidden = [
            case.expected for case in question(key, "standard_error").cases if not case.public
        ]
        files = [folder / "student/stat418_checks/public.json", folder / "solution.ipynb"]
        return [hidden, *(path.read_text(encoding="utf-8") for path in files)]

    before = built()
    edit(tree / "reference/axioms.py", "p * (1 - p) / n", "p * (1 - p) / (n + 3)")
    said = stat418("audit", "axioms", fails=True, tree=tree)
    assert re.search(r"standard_error.* but the chapter prints", said)
    assert "axioms.zip is stale" in said and "autograder.zip is stale" in said
    assert all(old != new for old, new in zip(before, built(), strict=True))


@pytest.mark.parametrize(
    ("file", "old", "new", "said"),
    [
        ("reference/waiting.py", "** n", "** m", "waiting.py, line 7: still_waiting(0.2, 3)"),
        ("reference/waiting.py", "** n", "** ", "reference/waiting.py, line 7: SyntaxError"),
        (
            "assignments/waiting/questions.py",
            '"0.1, 10"',
            '"10, 0.1"',
            "still_waiting(10, 0.1) raised ValueError",
        ),
        ("assignments/waiting/questions.py", '"p**n"', '"right(p, n) + 1e-6"', "within tolerance"),
        ("assignments/waiting/questions.py", '"p**n"', '"q**n"', "does not run"),
        ("assignments/waiting/questions.py", '"0.2, 3", ', "", "passes the public cases"),
        (
            "assignments/waiting/questions.py",
            "mistakes=[",
            'mistakes=[Mistake("twin", "p**n", "?"), ',
            'taken for "twin"',
        ),
        ("assignments/waiting/lesson.md", ": no_six", ": no_sixes", "`### Question: no_six`"),
    ],
)
def test_the_audit_says_what_to_change(fifth, file, old, new, said):
    edit(fifth / file, old, new)
    output = stat418("audit", "waiting", fails=True, tree=fifth)
    assert said in output and "Traceback" not in output


def test_a_broken_reference_is_named_before_the_answers_that_call_it(tree):
    edit(tree / "reference/intervals.py", "stats.beta.sf(", "stats.beta.tail(")
    assert re.search(
        r"reference/intervals.py, line \d+: prob_above",
        stat418("audit", "intervals", fails=True, tree=tree),
    )


def test_the_audit_runs_the_alternative_solutions(fifth):
    (fifth / "assignments/waiting/alternatives").mkdir()
    (fifth / "assignments/waiting/alternatives/typed.py").write_text("no_six = 0.48")
    assert "no_six: alternatives/typed.py loses" in stat418(
        "audit", "waiting", fails=True, tree=fifth
    )


def test_build_refuses_a_solution_that_loses_points(fifth):
    edit(
        fifth / "assignments/waiting/questions.py",
        '"still_waiting(1 / 6, 4)"',
        "\"__import__('os').getpid()\"",
    )
    assert "was not built" in stat418("build", "waiting", fails=True, tree=fifth)
    assert not (fifth / "dist").exists()
