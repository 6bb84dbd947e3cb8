import pytest

from graders.errors import UserError
from tests.staff.classes import read_rows, work, write_rows

ANN, NAMESAKE, BO, CY = "ann #123456789012345678", "ann #2", "bo #3", "cy #4"
ANNS = "ann_123456789012345678_100_hw.ipynb"
CLASS = {
    ANNS: work(why="Because; so."),
    "ann_2_200_hw.ipynb": work(odds=0, why="Since."),
    "bo_3_300_hw.ipynb": work(bayes=1),
    "cy_4_400_hw.pdf": "",
}


@pytest.fixture(autouse=True)
def graded(week):
    week.grade(CLASS)


def test_rows_are_made_for_held_work_and_written_answers_but_not_blanks(week):
    rows = [(row["student"], row["question"], row["out_of"]) for row in read_rows(week.marks)]
    assert rows == [(CY, "total", "10"), (ANN, "written_why", "3"), (NAMESAKE, "written_why", "3")]
    assert week.totals() == {ANN: "", NAMESAKE: "", BO: "3", CY: ""}


def test_marks_overrides_and_comments_reach_the_totals_and_the_feedback(week):
    week.mark(ANN, "written_why", 0)
    week.mark(NAMESAKE, "written_why", "", "See me.")
    week.mark("Bo", "Bayes", 4.5, "Fair enough.")
    week.mark(CY, "total", 6)
    assert week.totals() == {ANN: "7", NAMESAKE: "", BO: "6.5", CY: "6"}
    page = (week.out / "feedback" / "bo-3.html").read_text("utf-8")
    assert "Fair enough." in page and "<b>6.5</b>" in page and "See me." not in page


def test_a_round_trip_through_excel(week):
    rows = [row | {"mark": "1,5", "mine": "é"} for row in reversed(read_rows(week.marks))]
    write_rows(week.marks, [*rows, dict.fromkeys(rows[0], "")], delimiter=";")
    week.grade(CLASS | {"di_5_500_hw.ipynb": work(why="New.")})
    assert week.totals() == {ANN: "8.5", NAMESAKE: "6.5", BO: "3", CY: "1.5", "di #5": ""}
    lines = week.marks.read_text("utf-8").splitlines()
    assert [line.split(";")[0] for line in lines[1:]] == [NAMESAKE, ANN, CY, "di #5"]
    assert all(line.endswith(";é") for line in lines[1:4])


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        (f"{BO},odds,2.5", "row 5: the mark .* from 0 to 2"),
        (f"{BO},odds,-1", "row 5: the mark"),
        (f"{BO},odds,2-Jan", "row 5: the mark"),
        (f"{BO},odz,1", 'row 5: there is no question "odz"'),
        ("bob,odds,1", 'row 5: nobody .* "bob"'),
        ("ann,odds,1", f"row 5: .* could be {ANN} or {NAMESAKE}"),
        ("cy #3,odds,1", f"row 5: .* could be {BO} or {CY}"),
        (f"{BO},odds,1\nbo,odds,2", "rows 5 and 6"),
        (f"{BO},odds,1,5,2,,,text", "row 5: there are more cells"),
    ],
)
def test_a_bad_mark_is_refused_with_its_row(week, row, cause):
    week.marks.write_bytes(saved := week.marks.read_bytes() + row.encode())
    with pytest.raises(UserError, match=cause):
        week.export()
    assert week.marks.read_bytes() == saved


def test_a_mark_whose_answer_changed_is_kept_and_flagged_until_confirmed(week, capsys):
    week.mark(ANN, "written_why", 3)
    week.mark(NAMESAKE, "written_why", 2)
    week.mark(BO, "bayes", 4)
    week.mark(CY, "total", 6)
    changed = {ANNS: work(why="No."), "bo_3_300_hw.ipynb": work(), "cy_4_401_hw.ipynb": work()}
    week.grade(CLASS | changed)
    capsys.readouterr()
    assert week.totals() == {ANN: "10", NAMESAKE: "7", BO: "6", CY: "6"}
    assert capsys.readouterr().out.splitlines()[:4] == [
        "Marks to check (3):",
        f"  {ANN}: written_why has changed since it was marked (row 3 of marks.csv)",
        f"  {BO}: bayes has changed since it was marked (row 5 of marks.csv)",
        f"  {CY}: total has changed since it was marked (row 2 of marks.csv)",
    ]
    write_rows(week.marks, [row | {"version": ""} for row in read_rows(week.marks)])
    week.export()
    assert "to check" not in capsys.readouterr().out
    assert read_rows(week.marks)[1]["answer"] == "No."


def test_a_copied_row_is_not_taken_for_a_changed_answer(week, capsys):
    rows = read_rows(week.marks)
    write_rows(week.marks, [*rows, rows[2] | {"question": "odds", "mark": 1}])
    week.mark(NAMESAKE, "written_why", 3)
    assert week.totals()[NAMESAKE] == "9"
    assert "to check" not in capsys.readouterr().out


def test_marks_wait_for_a_student_who_is_missing_and_follow_one_who_is_renamed(week, capsys):
    week.mark(BO, "bayes", 4)
    week.grade({"ann_2_200_hw.ipynb": CLASS["ann_2_200_hw.ipynb"]})
    assert week.totals() == {NAMESAKE: ""}
    assert f"were not graded (1):\n  {BO}\n" in capsys.readouterr().out
    week.grade({"beau_3_300_hw.ipynb": CLASS["bo_3_300_hw.ipynb"]})
    assert week.totals() == {"beau #3": "6"}
    assert "changed since it was marked" not in capsys.readouterr().out
