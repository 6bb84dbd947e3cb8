"""Folders that the released versions wrote, with their marks."""

import json
import re
import shutil
import zipfile
from pathlib import Path

import pytest

from graders.errors import UserError
from graders.staff.commands import history, merge, policy, undo
from graders.staff.opening import opened
from tests.messages import about, mentions
from tests.staff.classes import Key, Week, put, read_rows

RELEASED = Path(__file__).parent.parent / "released"
FORMAT2 = RELEASED / "format2"
BO = "Bo Madeup #1002-418"


@pytest.fixture(autouse=True)
def released(week, request):
    source = FORMAT2 if "format_2" in request.node.name else RELEASED
    shutil.unpack_archive(source / "grades.zip", week.out)


def test_it_opens_whole(week):
    pages, marks = sorted(week.out.glob("feedback/*")), read_rows(week.marks)
    assert read_rows(week.export()) == read_rows(RELEASED / "totals.csv")
    assert sorted(week.out.glob("feedback/*")) == pages
    for before, after in zip(marks, read_rows(week.marks), strict=True):
        assert (float(before["mark"]), before["comment"]) == (
            float(after["mark"]),
            after["comment"],
        )
    assert read_rows(week.export()) == read_rows(RELEASED / "totals.csv")


def test_its_marks_count_after_the_download_is_graded_again(week, keys, engine):
    for paths in ([RELEASED / "download.zip"], []):
        week.grade_paths(paths, keys["likelihood"], engine)
        assert {row["status"] for row in read_rows(week.export())} == {"graded"}
        assert [r["mark"] for r in read_rows(week.marks) if r["question"] == "grid_mle"] == ["0.5"]
        assert week.totals()["Pat Printout #1005-418"] == "12"


def test_a_resubmission_puts_its_override_in_doubt_and_the_others_stay(week, keys, engine, capsys):
    before = week.totals()
    with zipfile.ZipFile(RELEASED / "download.zip") as download:
        others = download.read(download.namelist()[0]).decode()
    late = put(week.folder / "late", {"1002-418 - Bo Madeup - Sep 21, 2025 205 PM/a.ipynb": others})
    week.grade_paths([late], keys["likelihood"], engine)
    assert re.search(r"no copy.*\(4\)", capsys.readouterr().out)
    assert week.totals() == before | {BO: ""}


def test_a_mark_that_was_stale_then_is_withheld_now(week):
    stored = json.loads((week.out / "results.json").read_bytes())
    stored["graded"][1][1]["written"]["written_likelihood_principle"] = "Something else."
    (week.out / "results.json").write_text(json.dumps(stored))
    assert [name for name, total in week.totals().items() if not total] == [BO]


def test_new_questions_need_the_whole_download(week):
    with pytest.raises(UserError, match="whole download"):
        week.grade({"late.pdf": ""}, Key("likelihood"))
    assert read_rows(week.export()) == read_rows(RELEASED / "totals.csv")


def exported(path):
    return [row | {"status": row["status"].partition(":")[0]} for row in read_rows(path)]


def test_format_2_opens_whole(week, capsys):
    def marks():
        rows = read_rows(week.marks)
        return [[row[cell] for cell in ("mark", "comment", "labels", "checked_by")] for row in rows]

    before, pages = marks(), sorted(week.out.glob("feedback/*"))
    for _ in range(2):
        assert exported(week.export()) == exported(FORMAT2 / "totals.csv")
        assert marks() == before and sorted(week.out.glob("feedback/*")) == pages
    assert not (week.out / ".record").exists()
    assert "Name the principle." in week.page("Bo-Madeup-1002-418")
    capsys.readouterr()
    policy(week.out)
    history(week.out, "Tru Truncated")
    said = capsys.readouterr().out
    assert mentions(said, "(6)", "Nova Notyet") and re.search("Tru Truncated.*held.* 16", said)
    with pytest.raises(UserError, match=about("cannot", "undo")):
        undo(week.out)


def test_format_2_keeps_its_marks_through_a_regrade(week, keys, engine):
    week.grade_paths([FORMAT2 / "download.zip", FORMAT2 / "late.zip"], keys["likelihood"], engine)
    with opened(week.out) as book:
        assert sum(len(work.attempts) for work in book.students.values()) == 14
    statuses = {row["student"]: row["status"] for row in exported(FORMAT2 / "totals.csv")}
    assert week.statuses() == statuses


def test_format_2_copies_are_merged_and_left_as_they_are(week):
    other = Week(week.folder / "other")
    shutil.copytree(week.out, other.out)
    old = week.marks.read_bytes()
    other.mark("Uma Unmarked #1009-418", "written_likelihood_principle", 2)
    week.export()
    week.mark("Tru Truncated #1007-418", "written_likelihood_principle", 3)
    expected = week.totals() | {"Uma Unmarked #1009-418": "18"}
    week.marks.write_bytes(old)
    merge(week.out, other.marks)
    assert week.totals() == expected
    merge(week.out, other.out)
    assert (other.out / ".record").exists()
    # The two were upgraded apart, so neither knows which of Tru's marks is the later one.
    assert week.totals() == expected | {"Tru Truncated #1007-418": ""}
