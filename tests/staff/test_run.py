import errno
import json
import os
import re
import sys
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest

from graders.errors import UserError
from graders.staff.commands import remove
from graders.staff.opening import opened
from tests.commands import stat418
from tests.messages import mentions
from tests.notebooks import text
from tests.staff.classes import (
    BAYES,
    ODDS,
    Believer,
    Key,
    brightspace,
    numbers_for,
    put,
    read_rows,
    work,
)

CLASS = {"ann.ipynb": work(why="Because."), "bo.ipynb": work(bayes=1.5), "cy.pdf": ""}
BLANK = work(None, None)


class Interrupted(Believer):
    def grade_all(self, key, submissions, jobs):
        yield self.grade(key, next(submissions))
        raise KeyboardInterrupt


def test_the_files_that_scripts_read(week):
    week.grade(CLASS)
    assert (week.out / "final_grades.csv").read_text().splitlines() == [
        "file,bayes,odds,total_points_earned,percent_correct,grading_status",
        "points-per-question,5,2,7,1,--",
        "ann.ipynb,5,2,7,1,Completed",
        "bo.ipynb,1.5,2,3.5,0.5,Completed",
        "cy.pdf,,,,,Held: no one notebook in ['cy.pdf']",
    ]
    stored = json.loads((week.out / "results.json").read_bytes())
    assert (stored["format"], stored["assignment"], len(stored["questions"])) == (3, "odds", 3)
    sent, result = stored["graded"][1]
    assert (sent["file"], result["outcomes"][1]["verdict"]) == ("bo.ipynb", "wrong")


def test_late_work_is_added_and_only_what_is_new_is_run(week):
    assert week.grade(CLASS) == 3
    assert week.grade({"di.ipynb": work()}) == 1
    assert week.totals() == {"ann.ipynb": "", "bo.ipynb": "3.5", "cy.pdf": "", "di.ipynb": "7"}
    assert len(list(week.out.glob("feedback/*"))) == 4
    assert week.grade(CLASS) == 0
    assert week.grade({}) == 4
    assert week.grade({"ed.ipynb": work()}, Key(autograded=(ODDS._replace(points=1), BAYES))) == 5
    assert week.totals()["bo.ipynb"] == "2.5"


def test_a_fault_of_the_graders_is_tried_again(week):
    class Faulty(Believer):
        def grade(self, key, uploads):
            return replace(super().grade(key, []), traceback="Traceback")

    week.grade({"bo.ipynb": work()}, engine=Faulty())
    week.grade({"di.ipynb": work()})
    assert week.totals() == {"bo.ipynb": "7", "di.ipynb": "7"}


def test_a_run_says_who_gained_or_lost_what(week, capsys):
    week.grade(CLASS | {"di/hw.pdf": "", "ed.ipynb": work()})
    capsys.readouterr()
    now = {"ann.ipynb": work(odds=0), "bo.ipynb": work(odds=1), "di/hw.ipynb": work()}
    week.grade(now | {"ed.ipynb": work(), "fay.ipynb": work()})
    said = capsys.readouterr().out
    expected = {"ann.ipynb": [7, 5, 2], "bo.ipynb": [3.5, 6, 1, 3.5], "di": [7], "fay.ipynb": [7]}
    assert {name: numbers_for(name, said)[0] for name in expected} == expected
    assert re.search("ann.*odds lost.*written_why", said) and re.search("di: .*no score", said)
    assert "ed.ipynb" not in said


@pytest.mark.parametrize("name", ["odds-submission.zip", "odds_2024_10_20T10_35_00_123456.zip"])
def test_a_file_whose_name_is_nobodys_is_listed_with_what_to_do(week, capsys, name):
    week.grade({name: "", "ann.ipynb": work()})
    assert re.search(rf"\(1\):\n  {name}\n.*--as", capsys.readouterr().out)


def test_files_with_a_name_that_anyone_might_use_stay_apart(week, tmp_path):
    put(tmp_path, {"mon/odds.ipynb": work(0), "tue/odds.ipynb": work(1), "wed/odds.ipynb": work()})
    for days in (["mon"], ["tue"], ["mon", "tue", "wed"], ["wed"]):
        week.grade_paths([tmp_path / day for day in days])
    assert week.totals() == {"odds.ipynb": "5", "tue/odds.ipynb": "6", "wed/odds.ipynb": "7"}


@pytest.mark.parametrize(
    ("first", "second"),
    [("mon/Ann Lee.ipynb", "tue/Ann Lee.ipynb"), ("mail/hw.ipynb", "mail/hw.ipynb")],
)
def test_a_file_that_may_be_another_students_replaces_no_grade(week, capsys, first, second):
    name = Path(first).name
    for path, odds in ((first, 2), (second, 0)):
        week.grade_paths([put(week.folder, {path: work(odds)}) / path])
    assert week.totals() == {name: ""}
    assert "--latest" in capsys.readouterr().out
    week.mark(name, "review", "ok")
    assert week.totals() == {name: "5"}
    # Or else, as the message says:
    remove(week.out, name, latest=True)
    week.grade_paths([(week.folder / second).rename(week.folder / "Ann B Lee.ipynb")])
    assert week.totals() == {name: "7", "Ann B Lee.ipynb": "5"}


def test_a_class_that_is_moved_or_a_file_that_is_mended_in_place_raises_no_doubt(week):
    week.grade_paths([put(week.folder / "old", {"ann.ipynb": work(0)})])
    week.grade_paths([put(week.folder / "old", {"ann.ipynb": work(1)})])
    week.grade_paths([(week.folder / "old").rename(week.folder / "new")])
    assert week.totals() == {"ann.ipynb": "6"}


@pytest.mark.parametrize("file", ["ann.ipynb", "Ann_1_assignsubmission_file/hw.ipynb"])
def test_an_older_download_with_no_times_is_not_taken_for_a_resubmission(week, capsys, file):
    for odds in (0, 2, 0):
        week.grade({file: work(odds)})
    assert list(week.totals().values()) == [""]
    assert "--latest" in capsys.readouterr().out
    remove(week.out, "ann", latest=True)
    for odds in (0, 2, 0):
        week.grade({file: work(odds)})
        assert list(week.totals().values()) == ["7"]


@pytest.mark.parametrize(
    ("day", "odds", "total"), [(21, 2, "7"), (21, 0, ""), (20, 2, ""), (19, 2, ""), (19, 1, "6")]
)
def test_a_moodle_download_replaces_work_only_if_it_is_clearly_newer(week, day, odds, total):
    for date, sent in [(20, work(1)), (day, work(odds, remark=" "))]:
        with zipfile.ZipFile(path := week.folder / "moodle.zip", "w") as archive:
            name = "Ann_1_assignsubmission_file/hw.ipynb"
            archive.writestr(zipfile.ZipInfo(name, (2024, 9, date, 0, 0, 0)), sent)
        week.grade_paths([path])
    assert week.totals() == {"Ann #1": total}


@pytest.mark.parametrize(
    ("first", "second", "total"),
    [
        ("Cy Fox", "Cy Fox (1)", ""),
        ("Cy Fox", "Cy Fox-2", ""),
        ("Cy Fox", "fox_cy_odds_v2", ""),
        ("José García", "Jose Garcia", ""),
        ("alee", "alee2", "7"),
        ("student 1", "student 2", "7"),
    ],
)
def test_two_files_whose_names_may_be_one_students_go_to_review(week, first, second, total):
    for name in (first, second):
        week.grade({f"{name}.ipynb": work()})
    assert list(week.totals().values()) == [total, total]


def test_a_student_whose_file_is_given_as_anothers_is_not_set_aside_in_silence(week, capsys):
    week.grade(CLASS)
    week.grade({"bo.ipynb": CLASS["bo.ipynb"]}, student="cy")
    assert re.search("bo.ipynb .*--undo", capsys.readouterr().out)
    remove(week.out, "bo", undo=True)
    assert week.totals()["bo.ipynb"] == "3.5"


@pytest.mark.parametrize(
    ("subject", "mark", "score", "total"),
    [
        ("bayes", 2, 5, ""),
        ("total", 4, 5, ""),
        ("bayes", 2, 2, "4"),  # the key now agrees
        ("bayes", 0, 1, "2"),  # the TA meant to give less than the autograder
        ("bayes", 0, 0.5, "2"),
    ],
)
def test_a_mark_is_in_doubt_once_a_regrade_rises_above_it(week, subject, mark, score, total):
    class Mended(Believer):
        def outcome(self, question, said):
            return super().outcome(question, said | {"bayes": score})

    week.grade({"ann.ipynb": work(bayes=1)})
    week.mark("ann.ipynb", subject, mark)
    week.grade({}, engine=Mended())
    assert week.totals() == week.totals() == {"ann.ipynb": total}
    week.mark("ann.ipynb", subject, mark, version="")
    week.grade({}, engine=Mended())
    assert week.totals() == {"ann.ipynb": total or "4"}


def test_an_older_download_does_not_undo_a_resubmission(week):
    old = {"ann_1_100_hw.ipynb": work(0), "bo_2_200_hw.ipynb": work()}
    week.grade(old | {"ann_1_101_hw-1.ipynb": work(1)})
    week.grade(old)
    assert week.totals()["ann #1"] == "6"


@pytest.mark.parametrize("file", ["helpers.py", "hw.pdf"])
@pytest.mark.parametrize("together", [True, False])
def test_a_later_upload_without_a_notebook_adds_to_the_one_before(week, capsys, file, together):
    first = {brightspace(1, "Ann"): work()}
    week.grade(first)
    week.grade(
        (first if together else {}) | {brightspace(1, "Ann", "Sep 20, 2024 109 PM", file): ""}
    )
    assert re.search(f"Ann #1-9: .*notebook.*{file}", capsys.readouterr().out)
    assert week.totals() == {"Ann #1-9": "7"}
    assert "no notebook" in week.page("Ann-1-9")


def test_a_mended_file_replaces_a_students_work_by_one_step(week, tmp_path, capsys):
    download = {brightspace(1, "Tru Truncated", file="hw.pdf"): ""}
    mended = {"Tru Truncated.ipynb": work()}
    week.grade(download | mended)
    assert week.totals() == {"Tru Truncated #1-9": "", "Tru Truncated.ipynb": ""}
    assert '--as "Tru Truncated #1-9"' in capsys.readouterr().out
    week.grade(mended, student="Tru Truncated #1-9")
    assert week.totals() == {"Tru Truncated #1-9": "7"}
    week.grade(download | mended)
    assert week.totals() == {"Tru Truncated #1-9": "7"}
    week.grade({brightspace(1, "Tru Truncated", "Sep 21, 2024 105 PM"): work(0)})
    assert week.totals() == {"Tru Truncated #1-9": "5"}
    with pytest.raises(UserError, match="Tru Truncated"):
        week.grade(mended, student="Tru Trunkated")


def test_files_that_may_be_one_students_are_withheld_and_no_others(week):
    week.grade({"leeann_1_100_hw.ipynb": work(), "wubo_2_200_hw.ipynb": work(), "cy.pdf": ""})
    week.mark("cy.pdf", "total", 0)
    week.grade(dict.fromkeys(["Ann Lee.ipynb", "cy.ipynb", "1_2.ipynb", "2_1.ipynb"], work()))
    graded = [name for name, total in week.totals().items() if total]
    assert graded == ["1_2.ipynb", "2_1.ipynb", "wubo #2"]


def test_a_stray_is_removed_stays_removed_and_can_be_put_back(week):
    week.grade(CLASS)
    week.mark("bo", "odds", 1)
    remove(week.out, "bo")
    week.grade(CLASS)
    assert list(week.totals()) == ["ann.ipynb", "cy.pdf"]
    assert not (week.out / "feedback/bo.html").exists()
    remove(week.out, "bo", undo=True)
    assert week.totals()["bo.ipynb"] == "2.5"


def test_a_likely_wrong_upload_is_withheld_until_it_is_settled(week, capsys):
    week.grade({"ann.ipynb": BLANK, "bo.ipynb": work(why="So."), "cy.ipynb": work(0, 0)})
    week.grade({"bo.ipynb": work(2, None)})
    assert week.totals() == {"ann.ipynb": "", "bo.ipynb": "", "cy.ipynb": "0"}
    assert re.search("ann.ipynb: .*wrong upload", capsys.readouterr().out)
    week.mark("ann.ipynb", "review", "OK")
    remove(week.out, "bo", latest=True)
    week.mark("bo.ipynb", "written_why", 3)
    assert week.totals() == {"ann.ipynb": "0", "bo.ipynb": "10", "cy.ipynb": "0"}


def test_a_flag_withholds_only_a_grade_that_it_could_change(week):
    flagged = {"why": "So.", "flags": ["It lacked a library"]}
    names = ["ann.ipynb", "bo.ipynb", "cy.ipynb"]
    week.grade(dict(zip(names, [work(n, **flagged) for n in (2, 1, 0)], strict=True)))
    for name in names:
        week.mark(name, "written_why", 1)
    assert list(week.totals().values()) == ["8", "", ""]
    week.mark("bo.ipynb", "review", "ok")
    week.mark("cy.ipynb", "odds", 2)
    assert list(week.totals().values()) == ["8", "7", "8"]
    week.grade({"bo.ipynb": work(0, **flagged)})  # the review was of other work
    assert week.totals()["bo.ipynb"] == ""


def test_an_untouched_handout_is_not_exported_as_a_zero(week, keys, engine):
    key = keys["likelihood"]
    stubs = {cell.answers: cell.source for cell in key.cells if cell.answers}
    put(week.folder, {"ann.ipynb": text(key, **stubs)})
    week.grade_paths([week.folder / "ann.ipynb"], key, engine)
    [row] = read_rows(week.export())
    assert row["total"] == "" and "wrong upload" in row["status"]


def test_an_interrupted_run_leaves_the_earlier_one_whole(week):
    week.grade(CLASS)
    before = week.stored()
    with pytest.raises(KeyboardInterrupt):
        week.grade({"ann.ipynb": work(odds=0), "bo.ipynb": work()}, engine=Interrupted())
    assert week.stored() == before


def test_a_second_command_is_refused_while_one_is_writing(week):
    week.grade(CLASS)
    with opened(week.out), pytest.raises(UserError, match=r"Another .*command"):
        week.grade({"di.ipynb": work()})
    assert "di.ipynb" not in week.totals()


def test_a_full_disk_is_named_and_the_next_command_repairs_the_folder(week, capsys, monkeypatch):
    def full(draft, path):
        if path.name == "marks.csv":
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        os.replace(draft, path)  # noqa: PTH105

    with monkeypatch.context() as patch:
        patch.setattr(Path, "replace", full)
        week.grade(CLASS)
    assert capsys.readouterr().out.count("marks.csv: No space left on device") == 1
    assert week.totals()["bo.ipynb"] == "3.5" and len(read_rows(week.marks)) == 2


@pytest.mark.skipif(sys.platform != "linux", reason="only there can names be ASCII")
def test_the_command_in_an_ascii_locale_and_again(week, keys, monkeypatch):
    put(week.folder, {"in/Zoë.ipynb": text(keys["likelihood"])})
    for name, value in {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}.items():
        monkeypatch.setenv(name, value)
    command = ("grade", "likelihood", week.folder / "in", "-o", week.out, "--unconfined")
    assert mentions(stat418(*command), "autograder", "1 attempt")
    assert "<h1>Zoë</h1>" in week.page("Zoë")
    assert not mentions(stat418(*command), "1 attempt")  # another process sees the same key


@pytest.mark.parametrize(
    ("file", "text", "cause"),
    [
        ("results.json", '{"format": 4}', "format 4"),
        ("results.json", '{"format": 3}', "record is missing"),
        ("results.json", '{"format": 2}', r"\.record is missing"),
        ("results.json", "[1", "damaged"),
        ("record/record.sqlite", "junk" * 99, "not a database"),
        ("final_grades.csv", "Otter's", "not written by"),
    ],
)
def test_refusals_come_before_grading_and_lose_nothing(week, file, text, cause):
    put(week.out, {file: text})
    with pytest.raises(UserError, match=cause):
        week.grade(CLASS, engine=Interrupted())
    assert (week.out / file).read_text() == text


def test_another_assignments_folder_is_refused(week):
    week.grade(CLASS)
    with pytest.raises(UserError, match=r"used for .*odds"):
        week.grade(CLASS, Key("evens"), Interrupted())


def test_students_text_stays_text_in_every_csv_and_the_terminal(week, capsys):
    nasty = work(0, why='=HYPERLINK("x")\n\ud800', flags=["\x1b[2Jcleared\nHeld (0):"])
    week.grade({"=1+1.ipynb": nasty})
    assert "  =1+1.ipynb: [2Jcleared Held (0):.\n" in capsys.readouterr().out
    assert read_rows(week.out / "final_grades.csv")[1]["file"] == "'=1+1.ipynb"
    assert read_rows(week.marks)[1]["answer"] == '\'=HYPERLINK("x") ?'
    week.mark("'=1+1.ipynb", "written_why", 1)
    week.mark("'=1+1.ipynb", "review", "ok")
    assert week.totals() == {"'=1+1.ipynb": "6"}


def test_work_is_not_added_with_a_key_that_the_folder_has_replaced(week):
    old, new = Key(), Key(autograded=(ODDS._replace(points=1), BAYES))
    week.grade({"ann.ipynb": work()}, old)
    week.grade({}, new)
    with pytest.raises(UserError, match="older"):
        week.grade({"bo.ipynb": work()}, old)
    assert week.totals() == {"ann.ipynb": "6"}
    week.grade({}, old)  # on purpose
    week.grade({"bo.ipynb": work()}, old)
    assert week.totals() == {"ann.ipynb": "7", "bo.ipynb": "7"}


@pytest.mark.parametrize("files", [{}, {"bo.ipynb": work()}])
def test_an_otter_zip_does_not_drop_the_manual_questions_of_its_master(week, files):
    week.grade({"ann.ipynb": work(why="Because.")})
    week.mark("ann.ipynb", "written_why", 3)
    from_zip = Key(written=())
    from_zip.otter = True
    with pytest.raises(UserError, match="master"):
        week.grade(files, from_zip)
    assert week.totals() == {"ann.ipynb": "10"}
