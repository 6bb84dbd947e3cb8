import json

import pytest

from graders.demo import students
from graders.demo.students import LATE
from graders.demo.week import LEFT_TO_MARK, NOTICE, demo
from graders.errors import UserError
from graders.staff.desk.copying import copied_pairs
from graders.staff.opening import opened
from tests.staff.classes import put, read_rows


@pytest.mark.parametrize("whole_class", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_the_demo_goes_from_download_to_gradebook_over_an_earlier_demo(
    whole_class, tmp_path, settings, capsys, monkeypatch
):
    if not whole_class:  # every special student, and two of the sixteen ordinary ones
        monkeypatch.setattr(students, "FIRST_NAMES", students.FIRST_NAMES[:2])
        monkeypatch.setattr(students, "LAST_NAMES", students.LAST_NAMES[:1])
    put(tmp_path, {NOTICE: "", "grades/results.json": "stale", "mine.txt": "kept"})
    demo(tmp_path, settings)

    graded = json.loads((tmp_path / "grades" / "results.json").read_bytes())["graded"]
    outcomes = {sent["student"]["name"]: result["outcomes"] for sent, result in graded}
    assert "follow-through" in {outcome["verdict"] for outcome in outcomes["Finn Followthrough"]}
    assert sum(outcome["score"] for outcome in outcomes["Remy Resubmits"]) > 0
    with opened(tmp_path / "grades") as book:
        by_name = {grade.work.name: grade for grade in book.grades.values()}
        results = {name: grade.result for name, grade in by_name.items()}
        pairs = copied_pairs(results, book.assignment.questions)
    assert ("Cam Copier", "Olly Original") in [pair.students for pair in pairs]
    assert len(pairs) == 1 or not whole_class  # in a small class, even usual code is rare
    assert [name for name, grade in by_name.items() if grade.penalty] == [LATE]
    assert not any("right(" in each["code"] for own in outcomes.values() for each in own)
    waiting = {name.split()[0] for name, grade in by_name.items() if grade.total is None}
    assert {"Pat", "Tru", "Uma"} < waiting <= {"Pat", "Tru", "Uma", *LEFT_TO_MARK}
    uploaded = read_rows(tmp_path / "gradebook-to-upload.csv")
    assert len(uploaded) == sum(grade.total is not None for grade in by_name.values())
    assert capsys.readouterr().out.endswith(f"stat418 mark {tmp_path / 'grades'}\n")
    assert (tmp_path / "mine.txt").read_text() == "kept"


def test_a_folder_that_is_not_the_demos_is_left_alone(tmp_path, settings):
    put(tmp_path, {"grades/marks.csv": "mine"})
    with pytest.raises(UserError, match="-o"):
        demo(tmp_path, settings)
    assert (tmp_path / "grades" / "marks.csv").read_text() == "mine"
