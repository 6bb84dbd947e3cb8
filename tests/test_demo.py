import json

import pytest

from graders.demo.week import LEFT_TO_MARK, NOTICE, demo
from graders.errors import UserError
from tests.staff.classes import put, read_rows


def test_the_demo_goes_from_download_to_gradebook_over_an_earlier_demo(tmp_path, settings, capsys):
    put(tmp_path, {NOTICE: "", "grades/results.json": "stale", "mine.txt": "kept"})
    demo(tmp_path, settings)

    graded = json.loads((tmp_path / "grades" / "results.json").read_bytes())["graded"]
    outcomes = {sent["student"]["name"]: result["outcomes"] for sent, result in graded}
    assert "follow-through" in {outcome["verdict"] for outcome in outcomes["Finn Followthrough"]}
    assert sum(outcome["score"] for outcome in outcomes["Remy Resubmits"]) > 0
    page = next(tmp_path.glob("grades/feedback/Sky-*")).read_text("utf-8")
    assert page.count("<mark>") == 2
    rows = [list(row.values()) for row in read_rows(tmp_path / "gradebook-to-upload.csv")]
    grades = {first_name: grade for _, first_name, _, grade, _ in rows}
    assert grades["Rita"] == "100" and 90 < float(grades["Sam"]) < 100
    waiting = {name for name, grade in grades.items() if not grade}
    assert waiting == {"Pat", "Tru", "Uma", "Noah", *LEFT_TO_MARK}
    assert capsys.readouterr().out.endswith(f"stat418 mark {tmp_path / 'grades'}\n")
    assert (tmp_path / "mine.txt").read_text() == "kept"


def test_a_folder_that_is_not_the_demos_is_left_alone(tmp_path, settings):
    put(tmp_path, {"grades/marks.csv": "mine"})
    with pytest.raises(UserError, match="not the demo's"):
        demo(tmp_path, settings)
    assert (tmp_path / "grades" / "marks.csv").read_text() == "mine"
