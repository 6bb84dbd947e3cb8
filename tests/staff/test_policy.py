import os
import re
import time
from dataclasses import replace

import pytest

from graders.errors import UserError
from graders.staff.commands import decide, policy
from tests.commands import stat418
from tests.staff.classes import WHY, Believer, Key, brightspace, numbers_for, put, work

ANN = "Ann #1-9"
LATE = ("Lena Latecomer", "Bo Wu")
DUE = {"due": "2024-09-20 23:59", "late_penalty": 10}


def ann(when, file="hw.ipynb"):
    return brightspace(1, "Ann", f"Sep {when.replace(' ', ', 2024 ', 1)}", file)


@pytest.mark.parametrize(
    ("when", "total"),
    [
        ("20 1159 PM", "7"),
        ("21 1200 AM", "6"),
        ("21 1159 PM", "6"),
        ("22 1200 AM", "5"),
        ("30 100 AM", "0"),
    ],
)
def test_each_day_begun_costs_its_share_once_a_penalty_is_asked_for(week, when, total):
    week.grade({ann(when): work()})
    assert week.totals() == {ANN: "7"}
    policy(week.out, **DUE)
    assert week.totals() == {ANN: total}


@pytest.mark.parametrize(("late", "total", "time"), [(3.5, "5", "20 13"), (4.5, "5.5", "21 13")])
def test_the_attempt_that_leaves_the_student_best_off_counts(week, late, total, time):
    week.grade({ann("20 105 PM"): work(bayes=3)})
    policy(week.out, **DUE)
    week.grade({ann("21 105 PM"): work(bayes=late)})
    assert week.totals() == {ANN: total}
    assert f"Submitted 2024-09-{time}:05" in week.page("Ann-1-9")


def test_a_late_written_answer_is_marked_before_the_best_attempt_is_known(week):
    week.grade({ann("20 105 PM"): work(), ann("21 105 PM"): work(why="So.")})
    policy(week.out, **DUE)
    assert week.totals() == {ANN: ""}
    for mark, total in [(0, "7"), (3, "9")]:
        week.mark(ANN, "written_why", mark)
        assert week.totals() == {ANN: total}


def test_an_override_does_not_hand_the_choice_back_and_forth(week):
    week.grade({ann("20 105 PM"): work(bayes=3), ann("20 205 PM"): work(bayes=4)})
    policy(week.out, **DUE)
    week.mark(ANN, "bayes", 0)
    assert week.totals() == week.totals() == {ANN: "2"}


def test_an_unreadable_attempt_that_was_on_time_is_a_doubt(week, capsys):
    week.grade({ann("20 105 PM", "hw.pdf"): "", ann("21 105 PM"): work()})
    policy(week.out, **DUE)
    assert week.totals() == {ANN: ""}
    assert re.search("2024-09-20 13:05 .* 10", capsys.readouterr().out)
    week.mark(ANN, "review", "ok")
    assert week.totals() == {ANN: "6"}


def test_an_extension_waits_for_a_student_who_has_not_submitted(week, capsys):
    week.grade({ann("20 105 PM"): work()})
    policy(week.out, **DUE, extend=[("Bo Wu", "2024-09-25"), ("Cy Fox", "2024-09-25")])
    week.grade({brightspace(2, "bwu Bo Wu", "Sep 24, 2024 105 PM"): work()})
    assert "(1):\n  Cy Fox\n" in capsys.readouterr().out
    assert week.totals()["bwu Bo Wu #2-9"] == "7"


def test_a_first_name_is_enough_where_only_one_student_has_it(week):
    week.grade({brightspace(1, "Ed Park", "Sep 22, 2024 105 PM"): work()})
    policy(week.out, **DUE, extend=[("ed", "2024-09-25")])
    assert week.totals() == {"Ed Park #1-9": "7"}


def test_late_work_with_no_time_is_a_doubt_only_under_a_penalty(week):
    week.grade({"ann_LATE_1_100_hw.ipynb": work(), "bo_2_200_hw.ipynb": work()})
    assert week.totals() == {"ann #1": "7", "bo #2": "7"}
    policy(week.out, **DUE)
    assert week.totals() == {"ann #1": "", "bo #2": "7"}


def test_the_command_sets_each_policy_and_feedback_shows_it(week):
    week.grade({ann("23 105 PM"): work(odds=0), brightspace(2, "Bo"): work(odds=1.5)})
    said = stat418(
        *("policy", week.out, "--due", "2024-09-20", "--late-penalty", "10%"),
        *("--extend", "Ann", "2024-09-22 23:59", "--everyone", "odds", 1),
        *("--adjust", "Ann", -0.5, "--reason", "No name on it"),
    )
    assert "2024-09-20 23:59" in said and numbers_for("Ann", said)[0][:2] == [5, 4.5]
    week.grade({})
    assert week.totals() == {ANN: "4.5", "Bo #2-9": "6.5"}
    for words in ["extension", "1 day late", "No name on it"]:
        assert words in week.page("Ann-1-9") and words not in week.page("Bo-2-9")
    off = {"extend": [("Ann", "none")], "adjust": [("Ann", "0")], "everyone": [("odds", "none")]}
    policy(week.out, due="none", **off)
    assert week.totals()[ANN] == "5"


def test_full_marks_for_everyone_need_no_marking(week):
    week.grade({"ann.ipynb": work(why="So."), "bo.ipynb": work(), "cy.pdf": ""})
    policy(week.out, everyone=[("written_why", "3")])
    assert list(week.totals().values()) == ["10", "10", ""]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"due": "9/10/2024"}, "2025-09-20 23:59"),
        ({"late_penalty": 5}, "--due"),
        ({"due": "2024-09-20", "late_penalty": float("nan")}, "from 0 to 100"),
        ({"adjust": [("Anne", "1")]}, "Anne"),
        ({"adjust": [("Ann", "lots")]}, "lots"),
        ({"everyone": [("odds", "3")]}, "from 0 to 2"),
    ],
)
def test_a_bad_policy_is_refused(week, change, cause):
    week.grade({ann("20 105 PM"): work()})
    with pytest.raises(UserError, match=cause):
        policy(week.out, **change)


GRADESCOPE = """\
submission_11:
  :submitters:
  - :name: Ann Lee
    :email: ann@example.edu
  :created_at: 2024-09-20 22:30:00.000000000 -07:00
"""


@pytest.mark.skipif(os.name == "nt", reason="sets the time zone")
@pytest.mark.parametrize("machine", ["UTC0", "JST-9"])
@pytest.mark.parametrize(
    ("due", "total"),
    [
        ("2024-09-20 23:59", "7"),
        ("2024-09-20 22:29", "6"),
        ("2024-09-20 23:59 -04:00", "6"),
        ("2024-09-21T05:30Z", "7"),
    ],
)
def test_the_machines_zone_changes_no_grade(week, monkeypatch, request, machine, due, total):
    request.addfinalizer(lambda: (monkeypatch.undo(), time.tzset()))
    monkeypatch.setenv("TZ", machine)
    time.tzset()
    files = {"submission_metadata.yml": GRADESCOPE, "submission_11/hw.ipynb": work()}
    week.grade_paths([put(week.folder / "export.zip", files)])
    policy(week.out, due=due, late_penalty=10)
    assert list(week.totals().values()) == [total]


@pytest.mark.parametrize("due", [{"due": "2024-11-03"}, {"extend": [("Ann", "2024-11-03")]}])
def test_a_time_with_no_zone_is_right_after_the_clocks_change(week, capsys, due):
    def submit(number, time):
        metadata = re.sub("2024.*", time, GRADESCOPE).replace("11:", f"{number}:", 1)
        files = {"submission_metadata.yml": metadata, f"submission_{number}/hw.ipynb": work(number)}
        week.grade_paths([put(week.folder / "export.zip", files)])

    submit(1, "2024-11-02 12:00:00 -07:00")
    policy(week.out, **DUE | due)
    assert "UTC-07:00" in capsys.readouterr().out
    submit(2, "2024-11-03 23:30:00 -08:00")
    assert list(week.totals().values()) == ["7"]


@pytest.mark.parametrize(
    ("due", "time", "total"),
    [
        ("2024-03-10 23:59", "2024-03-10 23:30:00 -07:00", "7"),
        ("2024-03-10 23:59", "2024-03-11 00:30:00 -07:00", "6"),
        ("2024-11-02 23:59", "2024-11-03 23:30:00 -08:00", "6"),  # that day has 25 hours
    ],
)
def test_days_late_follow_the_clock_on_the_day_that_it_changes(week, due, time, total):
    metadata = re.sub("2024.*", time, GRADESCOPE)
    week.grade({"submission_metadata.yml": metadata, "submission_11/hw.ipynb": work()})
    policy(week.out, due=due, late_penalty=10)
    assert list(week.totals().values()) == [total]


@pytest.mark.parametrize(
    ("points", "choice", "totals"),
    [(6, "rescale", ["13", "9"]), (6, "keep", ["10", "8"]), (2, "keep", ["9", "8"])],
)
def test_one_decision_settles_all_marks_when_a_questions_points_change(
    week, points, choice, totals
):
    week.grade({"ann.ipynb": work(why="So."), "bo.ipynb": work(why="No."), "cy.ipynb": work()})
    week.mark("ann", "written_why", 3)
    week.mark("bo", "written_why", 1)
    week.grade({}, Key(written=(WHY._replace(points=points),)))
    assert list(week.statuses().values()) == ["decide", "decide", "graded"]
    with pytest.raises(UserError, match=r"rescale.*keep"):
        decide(week.out, "written_why", "full")
    decide(week.out, "written_why", choice)
    assert list(week.totals().values()) == [*totals, "7"]


@pytest.mark.parametrize(
    ("choice", "total"), [("full", "7"), ("excuse", "6.25"), ("as-graded", "5")]
)
def test_one_decision_covers_everyone_who_had_an_earlier_handout(week, choice, total):
    class Earlier(Believer):
        def grade(self, key, uploads):
            return replace(super().grade(key, uploads), asked_differently={"odds": "added"})

    week.grade({"ann.ipynb": work(None), "bo.ipynb": work(None)}, engine=Earlier())
    week.mark("bo", "odds", 1)
    assert week.statuses() == {"ann.ipynb": "decide", "bo.ipynb": "graded"}
    decide(week.out, "odds", choice)
    week.grade({"cy.ipynb": work(None)}, engine=Earlier())
    assert list(week.totals().values()) == [total, "6", total]


def test_a_misspelled_extension_withholds_the_late_grade_that_it_may_be_for(week):
    late = {brightspace(n, name, "Sep 22, 2024 105 PM"): work() for n, name in enumerate(LATE, 1)}
    week.grade(late)
    policy(week.out, **DUE)
    policy(week.out, extend=[("Lena Latcomer", "2024-09-23")])
    assert sorted(week.totals().values()) == ["", "5"]
    policy(week.out, extend=[("Lena Latcomer", "none"), ("Lena Latecomer", "2024-09-23")])
    assert sorted(week.totals().values()) == ["5", "7"]


def test_only_taking_points_off_settles_work_that_canvas_calls_late(week):
    week.grade({"wubo_LATE_12_340_hw.ipynb": work()})
    policy(week.out, **DUE, adjust=[("wubo", "1")])
    assert list(week.totals().values()) == [""]
    policy(week.out, adjust=[("wubo", "-1")])
    assert list(week.totals().values()) == ["6"]


def test_a_new_adjustment_names_the_one_that_it_replaces(week, capsys):
    week.grade({ann("20 100 PM"): work()})
    policy(week.out, adjust=[("Ann", "-2")], reason="No name")
    capsys.readouterr()
    policy(week.out, adjust=[("Ann", "-1")], reason="Late")
    assert "No name" in capsys.readouterr().out


def test_turning_the_due_time_off_and_on_keeps_the_late_penalty(week):
    week.grade({ann("21 100 PM"): work()})
    for change, total in [(DUE, "6"), ({"due": "none"}, "7"), ({"due": DUE["due"]}, "6")]:
        policy(week.out, **change)
        assert week.totals() == {ANN: total}


def test_an_emailed_file_with_no_time_is_named_when_there_is_a_late_penalty(week, capsys):
    week.grade({ann("20 100 PM"): work()})
    policy(week.out, **DUE)
    week.grade({"Noah Noshow.ipynb": work()})
    assert re.search(r"penalty.*\n +Noah Noshow", capsys.readouterr().out)
