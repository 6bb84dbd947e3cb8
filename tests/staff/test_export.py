import subprocess
import sys

import pytest

from graders.errors import UserError
from graders.staff.export import export
from tests.staff.classes import put, read_rows, work

CANVAS = """\
Student;ID;Section;Quiz (1);Odds (2)\r
    Points Possible;;;4,00;25,00\r
Graded, Gil;1;007;=1;{}\r
Held, Hal;2;007;;12\r
Unmarked, Una;3;007;;\r
Excused, Ed;4;007;;EX\r
Absent, Abe;5;007;;\r
"""
CLASS = {
    "gil_LATE_1_100_hw.ipynb": work(bayes=1),
    "hal_2_200_hw.pdf": "",
    "una_3_300_hw.ipynb": work(why="Because."),
    "ed_4_400_hw.ipynb": work(),
    "nobody_6_600_hw.ipynb": work(),
}


def test_only_finished_grades_are_filled_in_and_the_rest_are_listed(week, capsys):
    week.grade(CLASS)
    capsys.readouterr()
    assert week.export(CANVAS.format(3)).read_bytes().decode() == CANVAS.format("7,5")
    said = capsys.readouterr().out
    for lines in [
        "marks.csv (1):\n  una #3",
        "held (1):\n  hal #2",
        "nothing taken off (1):\n  gil #1",
        "Did not submit (1):\n  Absent, Abe (5)",
        "nobody in the gradebook (1):\n  nobody #6 (grade: 17,5)",
        "left so (1):\n  ed #4",
        "changes (1):\n  Graded, Gil (1): 3 to 7,5",
        '1 grade in "Odds", out of 25.',
    ]:
        assert lines in said


@pytest.mark.parametrize(("submissions", "rows"), [(1, 2), (2, 1)])
def test_it_does_not_guess_between_namesakes(week, capsys, submissions, rows):
    folders = (f"{n}-9 - Ann Lee - Sep 2, 2024 105 PM" for n in range(submissions))
    week.grade({f"{folder}/hw.ipynb": work() for folder in folders})
    book = "\ufeffUsername,First Name,Last Name,HW Points Grade\n"
    book += "".join(f"#alee{n},Ann,Lee,\n" for n in range(rows))
    assert week.export(book).read_text("utf-8") == book
    said = capsys.readouterr().out
    assert f"enter on the site ({submissions})" in said and "Did not submit" not in said
    assert "NOT SCALED" in said


def test_nothing_is_overwritten_but_an_untouched_export(week, settings):
    week.grade(CLASS)
    new = week.export(CANVAS.format(""))
    for out, gradebook in [(new, new), (week.marks, None), (week.folder / "gradebook.csv", None)]:
        with pytest.raises(UserError, match="name of a new file"):
            export(week.out, out, gradebook, None, settings)
    assert week.totals()["gil #1"] == "3"
    new.write_text("edited")
    with pytest.raises(UserError, match="exists already"):
        week.export()


def test_a_folder_that_is_not_graded(week):
    with pytest.raises(UserError, match="not a folder written by"):
        week.export()


def test_a_folder_from_otter_grade(week, keys):
    key = keys["likelihood"]
    points = {question.id: question.points for question in key.autograded}
    full, [written] = sum(points.values()), key.written
    right, zeros = ",".join(map(str, points.values())), ",".join(["0"] * len(points))
    lines = [
        f"file,{','.join(points)},total_points_earned,percent_correct,grading_status",
        f"points-per-question,{right},{full},1,--",
        f'"1-9 - Ann Lee - Sep 2, 2024 105 PM - hw.ipynb",{right},{full},1,Completed',
        f'"1-9 - Ann Lee - Sep 2, 2024 1105 AM - hw.ipynb",{zeros},0,0,Completed',
        f"bo_2_200_a.ipynb,{right},{full},1,Completed",
        f"bo_2_201_b.ipynb,{zeros},0,0,Completed",
        f"failed.ipynb,{zeros},0,0,timed out",
        f"unmarked.ipynb,{right},{full},1,Completed",
    ]
    marks = f"student,question,mark\nAnn Lee,{written.id},1\n"
    put(week.out, {"final_grades.csv": "\n".join(lines), "marks.csv": marks})
    assert [(row["total"], row["status"]) for row in read_rows(week.export())] == [
        (f"{full + 1:g}", "graded"),
        ("", "held: Otter graded bo_2_200_a.ipynb and bo_2_201_b.ipynb, and only one can count"),
        ("", "held: timed out"),
        ("", "to mark"),
    ]
    week.mark("failed.ipynb", "total", 4)
    assert week.totals()["failed.ipynb"] == "4"
    put(week.out, {"final_grades.csv": "\n".join(lines).replace(right, zeros)})
    with pytest.raises(UserError, match="not those of any assignment"):
        week.export()


def test_export_starts_without_the_heavy_libraries():
    code = "import sys, graders.staff.export; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"pandas", "scipy", "otter"} & set(loaded)
