import pytest

from graders.errors import UserError
from tests.staff.classes import Believer, Key, put, read_rows, work

CLASS = {"ann.ipynb": work(why="Because."), "bo.ipynb": work(bayes=1.5), "cy.pdf": ""}


class Interrupted(Believer):
    def grade_all(self, key, submissions, jobs):
        yield self.grade(key, submissions[0])
        raise KeyboardInterrupt


def test_final_grades_has_otters_layout_and_no_scores_for_held_work(week):
    week.grade(CLASS)
    assert (week.out / "final_grades.csv").read_text().splitlines() == [
        "file,bayes,odds,total_points_earned,percent_correct,grading_status",
        "points-per-question,5,2,7,1,--",
        "ann.ipynb,5,2,7,1,Completed",
        "bo.ipynb,1.5,2,3.5,0.5,Completed",
        "cy.pdf,,,,,Held: no one notebook in ['cy.pdf']",
    ]


def test_a_regrade_says_who_gained_or_lost_what(week, capsys):
    week.grade(CLASS | {"di/hw.pdf": "", "ed.ipynb": work()})
    capsys.readouterr()
    now = {"ann.ipynb": work(odds=0), "bo.ipynb": work(odds=1), "di/hw.ipynb": work()}
    week.grade(now | {"ed.ipynb": work(), "fay.ipynb": work()})
    assert capsys.readouterr().out.splitlines()[:7] == [
        "Changed since the last run (4):",
        "  ann.ipynb: 7 to 5 (odds -2)",
        "  bo.ipynb: 3.5 to 6 (odds -1, bayes +3.5)",
        "  di: held to 7",
        "  fay.ipynb: new, 7",
        "In the last run but not in this one; their marks are kept (1):",
        "  cy.pdf",
    ]


def test_a_regrade_removes_only_its_own_stale_pages(week):
    week.grade(CLASS)
    put(week.out, {"feedback/mine.html": ""})
    week.grade({"ann.ipynb": work(), "Ann.pdf": ""})
    pages = sorted(page.name for page in week.out.glob("feedback/*"))
    assert pages == ["Ann (2).html", "ann.html", "mine.html"]


def test_an_interrupted_run_leaves_the_earlier_one_whole(week):
    week.grade(CLASS)
    before = week.stored()
    with pytest.raises(KeyboardInterrupt):
        week.grade({"ann.ipynb": work(odds=0), "bo.ipynb": work()}, engine=Interrupted())
    assert week.stored() == before


def test_a_run_that_cannot_write_one_file_replaces_none(week):
    week.grade(CLASS)
    before = week.stored()
    (week.out / ".report.html.part").mkdir()
    with pytest.raises(UserError, match=r"Cannot write .*report\.html"):
        week.grade(CLASS | {"bo.ipynb": work()})
    assert week.stored() == before


@pytest.mark.parametrize(
    ("file", "text", "cause"),
    [
        ("results.json", '{"format": 2}', "format 2"),
        ("results.json", "[1", "damaged"),
        ("final_grades.csv", "Otter's", "not written by"),
        ("marks.csv", "student,question,mark\nann,odds,9", "row 2"),
    ],
)
def test_refusals_come_before_grading_and_change_nothing(week, file, text, cause):
    put(week.out, {file: text})
    with pytest.raises(UserError, match=cause):
        week.grade(CLASS, engine=Interrupted())
    assert week.stored() == {week.out / file: text.encode()}


def test_another_assignments_folder_is_refused(week):
    week.grade(CLASS)
    with pytest.raises(UserError, match="holds the grades of odds"):
        week.grade(CLASS, Key("evens"), Interrupted())


def test_students_text_stays_text_in_every_csv_and_the_terminal(week, capsys):
    nasty = work(why='=HYPERLINK("x")\n\ud800', flags=["\x1b[2Jcleared\nHeld (0):"])
    week.grade({"=1+1.ipynb": nasty})
    assert "  =1+1.ipynb: [2Jcleared Held (0):\n" in capsys.readouterr().out
    assert read_rows(week.out / "final_grades.csv")[1]["file"] == "'=1+1.ipynb"
    assert read_rows(week.marks)[0]["answer"] == '\'=HYPERLINK("x")'
    week.mark("'=1+1.ipynb", "written_why", 1)
    assert week.totals() == {"'=1+1.ipynb": "8"}
