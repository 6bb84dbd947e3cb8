"""A folder that the released version wrote, with its marks."""

import json
import shutil
import zipfile
from pathlib import Path

import pytest

from graders.errors import UserError
from tests.staff.classes import Key, put, read_rows

RELEASED = Path(__file__).parent.parent / "released"
BO = "Bo Madeup #1002-418"


@pytest.fixture(autouse=True)
def released(week):
    shutil.unpack_archive(RELEASED / "grades.zip", week.out)


def test_it_opens_whole(week):
    pages, marks = sorted(week.out.glob("feedback/*")), read_rows(week.marks)
    assert read_rows(week.export()) == read_rows(RELEASED / "totals.csv")
    assert sorted(week.out.glob("feedback/*")) == pages
    for before, after in zip(marks, read_rows(week.marks), strict=True):
        assert (before["mark"], before["comment"]) == (after["mark"], after["comment"])
    assert read_rows(week.export()) == read_rows(RELEASED / "totals.csv")


def test_its_marks_count_after_the_download_is_graded_again(week, keys, engine):
    for paths in ([RELEASED / "download.zip"], []):
        week.grade_paths(paths, keys["likelihood"], engine)
        assert {row["status"] for row in read_rows(week.export())} == {"graded"}
        assert "0.5 of 1" in week.page("Bo-Madeup-1002-418").partition('id="grid_mle"')[2][:200]
        assert week.totals()["Pat Printout #1005-418"] == "12"


def test_a_resubmission_puts_its_override_in_doubt_and_the_others_stay(week, keys, engine, capsys):
    before = week.totals()
    with zipfile.ZipFile(RELEASED / "download.zip") as download:
        others = download.read(download.namelist()[0]).decode()
    late = put(week.folder / "late", {"1002-418 - Bo Madeup - Sep 21, 2025 205 PM/a.ipynb": others})
    week.grade_paths([late], keys["likelihood"], engine)
    assert "has no copy: give their download (4)" in capsys.readouterr().out
    assert week.totals() == before | {BO: ""}


def test_a_mark_that_was_stale_then_is_withheld_now(week):
    stored = json.loads((week.out / "results.json").read_bytes())
    stored["graded"][1][1]["written"]["written_likelihood_principle"] = "Something else."
    (week.out / "results.json").write_text(json.dumps(stored))
    assert [name for name, total in week.totals().items() if not total] == [BO]


def test_new_questions_need_the_whole_download(week):
    with pytest.raises(UserError, match="Give the whole download"):
        week.grade({"late.pdf": ""}, Key("likelihood"))
    assert read_rows(week.export()) == read_rows(RELEASED / "totals.csv")
