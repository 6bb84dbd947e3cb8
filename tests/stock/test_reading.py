"""From an Otter zip or master to a key and settings, or to a refusal that names the cause."""

import json
import zipfile

import nbformat
import pytest

from graders.checks.model.key import dump_key, load_key
from graders.cli.keys import key_for, settings_for
from graders.errors import UserError
from graders.otter.package import recipe
from graders.settings import FILE, Limits, Settings, load_settings
from graders.staff.assignment import assignment_of
from tests.stock import project

OLD_TEST = """test = {"name": "q1", "points": 3, "suites": [{"type": "doctest", "cases": [
    {"code": ">>> x\\n1", "hidden": False}, {"code": ">>> y\\n2"}]}]}"""


def key_of(assignment):
    return key_for(assignment, Settings(), None)


def zip_of(folder, config=None, **members):
    """As Otter 3 wrote it, with no OK_FORMAT in the test."""
    members = {FILE: json.dumps(config or {}), "tests/q1.py": OLD_TEST} | members
    with zipfile.ZipFile(folder / "autograder.zip", "w") as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return str(folder / "autograder.zip")


def master_of(folder, config, **question):
    cells = project.question("q1", "Set x.", "x = 1 # SOLUTION", project.case("x", "1"), **question)
    return str(project.write_master(folder / "hw.ipynb", config, *cells))


def test_the_master_gives_the_tests_and_files_of_its_zip(bikes):
    ours, theirs = bikes.master_key, bikes.zip_key
    assert [(q.id, q.points, q.cases) for q in ours.autograded] == [
        (q.id, q.points, q.cases) for q in theirs.questions
    ]
    assert (ours.name, ours.setup, ours.data) == (theirs.name, theirs.setup, theirs.data)
    assert sorted(ours.files) == ["data/trips.csv", "limit.txt", "tools.py"]


def test_manual_questions_have_their_points_prompt_and_solution(bikes):
    plot, prose = (each for each in assignment_of(bikes.master_key).questions if each.written)
    assert (plot.id, plot.points, prose.id, prose.points) == ("q2", 3, "q3", 2)
    assert (
        "histogram" in plot.prompt
        and "plt.hist" not in plot.prompt
        and "plt.hist" in plot.reference
    )
    assert prose.model == "No: it is **flat**."


def test_a_manual_question_with_tests_is_graded_both_ways(tmp_path):
    key = key_of(master_of(tmp_path, {}, manual=True, points=2))
    assert [(q.id, q.points) for q in key.autograded] == [("q1", 2)]
    assert [q.points for q in key.written] == [2]


def test_reading_a_master_writes_nothing_and_logs_in_nowhere(tmp_path):
    master = master_of(
        tmp_path, {"generate": {"course_id": 1, "assignment_id": 2, "token": "abc1"}}
    )
    before = {path: path.read_bytes() for path in tmp_path.rglob("*")}
    assert "abc1" not in dump_key(key_of(master))
    assert {path: path.read_bytes() for path in tmp_path.rglob("*")} == before


def test_a_master_saved_by_notepad_is_the_same(dice):
    copy = dice.master.with_name("copy.ipynb")
    copy.write_text(dice.master.read_text(), encoding="utf-8-sig", newline="\r\n")
    assert key_of(str(copy)).questions == dice.master_key.questions


def test_the_key_survives_the_trip_to_a_container(bikes):
    assert vars(load_key(dump_key(bikes.master_key))) == vars(bikes.master_key)


def test_a_zip_from_otter_3(tmp_path):
    needs = {
        "requirements.txt": "datascience\njupyter_client\nsklearn\notter-grader==3.3.0\n\nx==1 # y",
        "environment.yml": "dependencies: [python=3.7, pip, conda-forge::numpy=1.26=py37_0, "
        "{pip: [-r requirements.txt, 'old; python_version < \"3\"']}]",
    }
    zip = zip_of(tmp_path, **needs)
    (question,) = key_of(zip).questions
    assert [(case.points, case.public) for case in question.cases] == [(1.5, True), (1.5, False)]
    settings = settings_for(zip, Settings())
    assert settings.libraries == ("datascience", "scikit-learn", "x==1", "numpy==1.26.*")
    image = recipe(settings.libraries, settings.python)
    assert "python 3.10." in image["setup.sh"]
    assert image["requirements.txt"].count("numpy==") == 1


def test_the_tas_own_settings_come_first(tmp_path):
    zip = zip_of(tmp_path, **{"requirements.txt": "git+https://example.org/tools"})
    with pytest.raises(UserError, match=r"git\+https"):
        settings_for(zip, Settings())
    settings = settings_for(zip, Settings(limits=Limits(cell_seconds=5), libraries=("numpy",)))
    assert (settings.libraries, settings.limits.cell_seconds) == (("numpy",), 5)
    assert settings.limits.call_seconds > Limits.call_seconds


def test_otters_own_settings_file_is_not_read_as_ours(bikes, monkeypatch):
    monkeypatch.chdir(bikes.zip.parent)
    assert "seed" in json.loads((bikes.zip.parent / FILE).read_text())
    assert load_settings() == Settings()


@pytest.mark.parametrize(
    "setting",
    [
        {"lang": "r"},
        {"plugins": ["otter.plugins.builtin.RateLimiting"]},
        {"grade_from_log": True},
        {"points_possible": 10},
        {"score_threshold": 0.5},
    ],
    ids=lambda setting: next(iter(setting)),
)
def test_a_setting_that_would_change_a_score_is_refused_by_name(setting, tmp_path):
    for assignment in zip_of(tmp_path, setting), master_of(tmp_path, {"generate": setting}):
        with pytest.raises(UserError, match=next(iter(setting))):
            key_of(assignment)


def test_a_file_that_cannot_be_graded_by_gets_its_cause(tmp_path, bikes):
    nbformat.write(bikes.blank, tmp_path / "student.ipynb")
    (tmp_path / "cut.ipynb").write_text("{")
    (tmp_path / "r").mkdir()
    r = nbformat.read(bikes.master, 4)
    r.metadata.kernelspec.language = "R"
    nbformat.write(r, tmp_path / "r.ipynb")
    causes = {
        tmp_path / "student.ipynb": "otter assign",
        tmp_path / "cut.ipynb": "JSON",
        tmp_path / "absent.ipynb": "No such file",
        tmp_path / "hw.Rmd": "lang: r",
        tmp_path / "r.ipynb": "lang: r",
        master_of(tmp_path, {"files": ["lost.csv"]}): "lost.csv",
        master_of(tmp_path / "r", {"plugins": ["mine.Plugin"]}): "mine.Plugin",
        zip_of(tmp_path, **{"tests/q2.py": "test = 3"}): "q2.py",
    }
    for path, cause in causes.items():
        with pytest.raises(UserError, match=cause):
            key_of(str(path))
