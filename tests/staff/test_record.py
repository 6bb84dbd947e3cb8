"""The accidents that befall a grades folder, and history, undo and merging."""

import re
import shutil

import pytest

from graders.errors import UserError
from graders.staff import actions
from graders.staff.commands import history, merge, policy, remove, undo
from graders.staff.grades.marks import Mark, SavedComment
from graders.staff.opening import opened
from tests.commands import stat418
from tests.messages import about
from tests.staff.classes import (
    ODDS,
    Believer,
    Key,
    Week,
    brightspace,
    numbers_for,
    read_rows,
    work,
    write_rows,
)

ANN, BO, CY = "Ann #1-9", "Bo #2-9", "Cy #3-9"
CLASS = {brightspace(n, name): work(why=name) for n, name in enumerate(["Ann", "Bo", "Cy"], 1)}
WHY = "written_why"


@pytest.fixture(autouse=True)
def graded(week):
    week.grade(CLASS)


def mark_all(week, *marks):
    for student, mark in zip((ANN, BO, CY), marks, strict=True):
        week.mark(student, WHY, mark)
    return week.totals()


def test_an_older_copy_changes_only_the_cell_that_was_edited(week, capsys):
    mark_all(week, 1, 1, 1)
    old = week.marks.read_bytes()
    week.mark(CY, WHY, 1, "Good.")
    mark_all(week, 3, 3, 1)
    week.marks.write_bytes(old)
    week.mark(CY, WHY, 2)
    assert week.totals() == {ANN: "10", BO: "10", CY: "9"}
    assert "older copy" in capsys.readouterr().out


def test_two_changes_to_one_cell_withhold_that_grade_until_someone_chooses(week):
    old = week.marks.read_bytes()
    mark_all(week, 1, 1, 1)
    week.marks.write_bytes(old)
    week.mark(ANN, WHY, 2)
    week.mark(BO, WHY, 1, "The same mark is no conflict.")
    assert week.statuses() == {ANN: "conflict", BO: "graded", CY: "graded"}
    assert "no conflict" in week.page("Bo-2-9")
    week.mark(ANN, WHY, 1)
    assert week.totals()[ANN] == "8"


def test_an_edit_is_taken_once_however_often_its_file_is_saved(week):
    week.mark(ANN, WHY, 1)
    edited = week.marks.read_bytes()
    week.export()
    mark_all(week, 3, 3, 3)
    week.marks.write_bytes(edited)
    assert week.totals()[ANN] == "10"


@pytest.mark.parametrize("column", ["student", "mark", "version"])
def test_sorting_one_column_is_refused_and_loses_nothing(week, column):
    before, rows = mark_all(week, 1, 2, 3), read_rows(week.marks)
    cells = [row[column] for row in rows]
    write_rows(week.marks, [r | {column: c} for r, c in zip(rows, cells[1:] + cells, strict=False)])
    with pytest.raises(UserError, match="sorted"):
        week.export()
    history(week.out)  # reading is still allowed
    week.marks.unlink()
    assert week.totals() == before


def test_a_sorted_column_of_marks_is_noticed_even_with_one_of_them_edited(week):
    week.grade({brightspace(n, f"S{n}"): work(why="So.") for n in range(4, 7)})
    for marks in ([3, 0.5, 1, 1.5, 2, 2.5], [0, 1, 1.5, 2, 2.5, 3]):
        week.export()
        rows = zip(read_rows(week.marks), marks, strict=True)
        write_rows(week.marks, [row | {"mark": mark} for row, mark in rows])
    with pytest.raises(UserError, match=about("sorted", "delete")):
        week.export()


def test_any_command_lists_the_finished_grades_that_an_edit_changed(week, capsys):
    mark_all(week, 1, 2, 3)
    week.mark(ANN, WHY, 0)
    edited = week.marks.read_bytes()
    policy(week.out)
    assert numbers_for("Ann", capsys.readouterr().out) == [[8, 7, 0]]
    assert week.marks.read_bytes() != edited


def test_a_mark_is_removed_by_emptying_its_cell_and_not_by_deleting_its_row(week, capsys):
    before = mark_all(week, 1, 2, 3)
    write_rows(week.marks, read_rows(week.marks)[:1])
    assert week.totals() == before and "deleted" in capsys.readouterr().out
    week.mark(BO, WHY, "")
    assert week.statuses()[BO] == "to mark"


def test_excels_plain_csv_changes_no_comment(week):
    week.mark(ANN, WHY, 1, "θ is not π")
    week.export()
    week.marks.write_bytes(week.marks.read_text("utf-8-sig").encode("cp1252", "replace"))
    assert week.totals()[ANN] == "8" and read_rows(week.marks)[0]["comment"] == "θ is not π"


@pytest.mark.parametrize("settle", ["merge", "delete"])
def test_a_conflicted_copy_with_a_newer_mark_is_named(week, capsys, settle):
    mark_all(week, 1, 1, 1)
    rows, copy = read_rows(week.marks), week.out / "marks (conflicted copy 2025-09-21).csv"
    write_rows(copy, [rows[0] | {"mark": 3}, *rows[1:]])
    assert week.totals() == {ANN: "", BO: "8", CY: "8"} and copy.name in capsys.readouterr().out
    if settle == "merge":
        merge(week.out, copy)
    else:
        copy.unlink()
    assert week.totals()[ANN] == {"merge": "10", "delete": "8"}[settle]


def test_marks_saved_in_another_format_are_named(week, capsys):
    (week.out / "marks.xlsx").write_bytes(b"PK\x03\x04\x00")
    assert len(week.totals()) == 3 and "marks.xlsx" in capsys.readouterr().out


def test_a_conflict_that_was_settled_stays_settled_when_they_merge_again(week):
    other = week.copy("other")
    other.mark(ANN, WHY, 1)
    week.mark(ANN, WHY, 2)
    merge(week.out, other.out)
    week.mark(ANN, WHY, 3)
    other.export()
    for ours, theirs in [(week, other), (other, week)]:
        merge(ours.out, theirs.out)
        assert ours.totals()[ANN] == "10"


def test_a_conflicted_copy_of_the_record_is_merged(week):
    other = week.copy("other")
    policy(other.out, adjust=[("Ann", "1")])
    mark_all(week, 1, 1, 1)
    shutil.copy(other.out / "record/record.sqlite", week.out / "record/record (conflicted).sqlite")
    assert week.totals()[ANN] == "9"


@pytest.mark.parametrize("change", ["remove", "due"])
def test_a_total_stays_with_its_attempt(week, change):
    week.grade(
        {brightspace(4, "Di"): work(), brightspace(4, "Di", "Sep 20, 2024 205 PM"): work(0, 1)}
    )
    week.mark("Di", "total", 2)
    if change == "remove":
        remove(week.out, "Di", latest=True)
    else:
        policy(week.out, due="2024-09-20")
    assert week.totals()["Di #4-9"] == {"remove": "7", "due": ""}[change]
    undo(week.out)
    assert week.totals()["Di #4-9"] == "2"


def test_a_copy_without_hidden_files_is_whole(week):
    policy(week.out, due="2024-09-19", late_penalty=10, adjust=[("Ann", "-1")])
    assert mark_all(week, 1, 2, 3) == week.copy("other").totals() == {ANN: "6", BO: "8", CY: "9"}


def test_merging_takes_work_marks_and_policies_and_leaves_the_other_folder_alone(week):
    other = week.copy("other")
    other.grade({brightspace(4, "Di"): work()})
    policy(other.out, adjust=[("Bo", "-2"), ("Cy", "1")])
    other.mark(BO, WHY, 3)
    before = other.stored()
    policy(week.out, adjust=[("Cy", "2")])
    week.mark(ANN, WHY, 1)
    week.mark(CY, WHY, 1)
    merge(week.out, other.out)
    assert other.stored() == before
    assert week.totals() == {ANN: "8", BO: "8", CY: "", "Di #4-9": "7"}
    undo(week.out)
    assert week.totals() == {ANN: "8", BO: "", CY: "10"}
    merge(week.out, other.out)
    policy(week.out, adjust=[("Cy", "1")])
    assert week.grade({}) == 4 and week.totals() == {ANN: "8", BO: "8", CY: "9", "Di #4-9": "7"}


def test_a_policy_that_was_set_again_survives_an_undo_of_its_first_setting(week):
    policy(week.out, due="2024-09-19")
    other = week.copy("other")
    policy(week.out, due="2024-09-19", late_penalty=10)
    undo(other.out)
    merge(week.out, other.out)
    assert mark_all(week, 1, 1, 1)[ANN] == "7"


def test_two_sections_that_were_graded_apart_are_merged(week):
    other = Week(week.folder / "other")
    other.grade({"Di Ng.ipynb": work()})
    merge(week.out, other.out)
    assert week.totals()["Di Ng.ipynb"] == "7"
    week.export(feedback=week.folder / "back.zip")  # it is still known to be Brightspace's


def test_merged_work_that_another_key_graded_is_withheld_until_a_regrade(week):
    other, key = week.copy("other"), Key(title="Corrected")
    other.grade({brightspace(4, "Di"): work()})
    week.grade({}, key)
    merge(week.out, other.out)
    assert week.statuses()["Di #4-9"] == "regrade"
    week.grade({}, key)
    assert week.totals()["Di #4-9"] == "7"


def test_merging_a_file_does_not_confirm_a_mark_that_is_in_doubt_there(week):
    other, again = (
        week.copy("other"),
        {brightspace(1, "Ann", "Sep 21, 2024 105 PM"): work(why="No")},
    )
    other.mark(ANN, WHY, 3)
    for each in (week, other):
        each.grade(again)
    merge(week.out, other.marks)
    assert week.statuses()[ANN] == "changed"


def test_lost_copies_hold_nobody_and_are_restored_by_the_download(week, capsys):
    before = mark_all(week, 1, 2, 3)
    shutil.rmtree(week.out / "record/handed-in")
    assert week.grade({}) == 0 and re.search(r"no copy.*\(3\)", capsys.readouterr().out)
    week.grade(CLASS)
    assert week.grade({}) == 3 and week.totals() == before


def test_another_assignments_download_is_refused_but_one_wrong_notebook_is_not(week):
    class Strict(Believer):
        def grade(self, key, uploads):
            return super().grade(key, [upload for upload in uploads if upload.size > 20])

    before, later = mark_all(week, 1, 2, 3), "Sep 27, 2024 105 PM"
    other = {brightspace(n, name, later): '{"cells": []}' for n, name in [(1, "Ann"), (2, "Bo")]}
    with pytest.raises(UserError, match="another assignment"):
        week.grade(other, engine=Strict())
    assert week.totals() == before
    week.grade(dict([other.popitem()]), engine=Strict())
    assert week.statuses()[BO] == "held"


def test_undo_takes_back_a_regrade_and_can_itself_be_undone(week):
    before = mark_all(week, 1, 2, 3)
    week.grade({}, Key(autograded=(ODDS._replace(points=1), Key().autograded[1])))
    after = week.totals()
    for expected in (before, after, before):
        undo(week.out)
        assert week.totals() == expected != {}
    assert before != after


def test_undo_keeps_marks_typed_since_and_refuses_a_step_that_was_built_on(week):
    policy(week.out, adjust=[("Ann", "1")])
    policy(week.out, adjust=[("Ann", "2")])
    with pytest.raises(UserError, match="step 4"):
        undo(week.out, 3)
    week.mark(ANN, WHY, 1)
    undo(week.out)
    assert week.totals()[ANN] == "9"


def test_history_says_who_did_what_and_how_each_total_changed(week, monkeypatch):
    monkeypatch.setenv("LOGNAME", "kim")
    mark_all(week, 1, 2, 3)
    policy(week.out, adjust=[("Ann", "-2")], reason="No name")
    stat418("undo", week.out)
    said = stat418("history", week.out, "Ann")
    assert "Bo" not in said and said.count(", kim: ") == 3 and said.count("[undone]") == 1
    assert [line[:2] for line in numbers_for("Ann", said)] == [[7], [7, 8], [8, 6], [6, 8]]


def test_history_gives_the_sites_number_only_for_students_who_share_a_name(week, capsys):
    week.grade({brightspace(4, "Bo"): work()})
    policy(week.out, adjust=[("Ann", "1"), (BO, "1")])
    capsys.readouterr()
    history(week.out)
    said = capsys.readouterr().out
    assert ANN not in said and BO in said and "Bo #4-9" in said


def test_a_saved_comments_points_reach_everyone_who_has_it(week):
    with opened(week.out) as book:
        marks = {"1-9": Mark(labels=("c1",)), "2-9": Mark(2, labels=("c1",))}
        actions.give(book, WHY, marks, [SavedComment("c1", WHY, -0.5, "Say why.")])
    assert week.totals() == {ANN: "9.5", BO: "8.5", CY: ""}
    week.mark("(saved comment)", WHY, -1, "Say why.")
    week.mark(CY, WHY, "", labels="c1")
    assert week.totals() == {ANN: "9", BO: "8", CY: "9"}
