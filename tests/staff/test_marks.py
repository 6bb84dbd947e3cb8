from dataclasses import replace

import pytest

from graders.errors import UserError
from graders.staff.commands import merge
from tests.staff.classes import Believer, Week, read_rows, work, write_rows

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
        (f"{BO},odds,2.5", "row 5 .*0 to 2"),
        (f"{BO},odds,-1", "row 5 .*-1"),
        (f"{BO},odds,2-Jan", "row 5 .*0 to 2"),
        (f"{BO},review,1", 'row 5 .*"ok"'),
        (f"{BO},odz,1", 'row 5 .*question "odz"'),
        ("bob,odds,1", 'row 5 .*"bob"'),
        ("ann,odds,1", f"row 5 .*{ANN}.*{NAMESAKE}"),
        ("cy #3,odds,1", f"row 5 .*{BO}.*{CY}"),
        (f"{BO},odds,1\nbo,odds,2", "rows 5 and 6"),
        (f"{BO},odds,1,5,2,,,,,text", "row 5.* more cells"),
    ],
)
def test_a_bad_mark_is_refused_with_its_row(week, row, cause):
    week.marks.write_bytes(saved := week.marks.read_bytes() + row.encode())
    with pytest.raises(UserError, match=cause):
        week.export()
    assert week.marks.read_bytes() == saved


def test_a_mark_for_other_work_is_withheld_until_it_is_confirmed(week, capsys):
    week.mark(ANN, "written_why", 3)
    week.mark(NAMESAKE, "written_why", 2)
    week.mark(BO, "bayes", 4)
    week.mark(CY, "total", 0)
    changed = {"ann_2_201_hw.ipynb": work(odds=0), "bo_3_301_hw.ipynb": work()}
    week.grade(changed | {ANNS.replace("100", "101"): work(why="No."), "cy_4_401_hw.ipynb": work()})
    capsys.readouterr()
    assert week.totals() == {ANN: "", NAMESAKE: "", BO: "", CY: ""}
    said = capsys.readouterr().out
    assert f"(4):\n  {ANN}: written_why" in said and "version cell" in said
    assert [row["answer"] for row in read_rows(week.marks)] == ["", "No.", "", ""]
    write_rows(week.marks, [row | {"version": ""} for row in read_rows(week.marks)])
    assert week.totals() == {ANN: "10", NAMESAKE: "7", BO: "6", CY: "0"}


def test_a_mark_outlasts_a_resubmission_that_left_its_answer_alone(week):
    week.mark(NAMESAKE, "written_why", 2)
    week.mark(BO, "bayes", 4)
    week.grade({"ann_2_201_hw.ipynb": work(why="Since."), "bo_3_301_hw.ipynb": work(1, 1)})
    assert week.totals() == {ANN: "", NAMESAKE: "9", BO: "5", CY: ""}


def test_a_mark_is_in_doubt_if_the_same_code_scores_otherwise_in_new_work(week):
    class SameCode(Believer):  # as when a helper in another cell is mended
        def outcome(self, question, said):
            return replace(super().outcome(question, said), digest="same")

    week.grade({}, engine=SameCode())
    week.mark(BO, "bayes", 2)
    week.grade({"bo_3_301_hw.ipynb": work()}, engine=SameCode())
    assert week.totals()[BO] == ""


def test_a_row_typed_during_a_run_is_not_taken_for_the_new_work(week):
    class Slow(Believer):
        def grade(self, key, uploads):
            week.mark(BO, "bayes", 2)
            return super().grade(key, uploads)

    week.grade({"bo_3_301_hw.ipynb": work()}, engine=Slow())
    assert week.totals()[BO] == ""


def test_nor_is_one_typed_after_a_run_that_could_not_show_the_new_work(week, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("graders.staff.run.publish", lambda book: None)
        week.grade({"bo_3_301_hw.ipynb": work()})
    week.mark(BO, "bayes", 2)
    assert week.totals()[BO] == ""


def test_marks_saved_as_excels_plain_csv(week):
    week.mark(BO, "bayes", 4, "Très bien")
    week.marks.write_bytes(week.marks.read_text("utf-8-sig").encode("cp1252"))
    assert week.totals()[BO] == "6" and "Très bien" in week.page("bo-3")


def test_a_copied_row_is_not_taken_for_a_changed_answer(week):
    rows = read_rows(week.marks)
    write_rows(week.marks, [*rows, rows[2] | {"question": "odds", "mark": 1}])
    week.mark(NAMESAKE, "written_why", 3)
    assert week.totals()[NAMESAKE] == "9"


def test_marks_follow_a_student_who_is_renamed(week):
    week.mark(BO, "bayes", 4)
    week.grade({"beau_3_300_hw.ipynb": CLASS["bo_3_300_hw.ipynb"]})
    assert week.totals()["beau #3"] == "6"


def test_merge_lists_the_marks_of_students_whom_only_the_other_copy_has(week, tmp_path, capsys):
    (tmp_path / "other").mkdir()
    other = Week(tmp_path / "other")
    other.grade({"ann.ipynb": work(why="So."), "bo.ipynb": work(why="Since.")})
    other.mark("bo.ipynb", "written_why", 2)
    week.grade({"ann.ipynb": work(why="So.")})
    merge(week.out, other.marks)
    assert "(1):\n  bo.ipynb: written_why" in capsys.readouterr().out
