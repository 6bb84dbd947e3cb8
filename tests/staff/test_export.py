import base64
import io
import re
import subprocess
import sys
import zipfile
from dataclasses import replace

import nbformat
import pytest

from graders.errors import UserError
from graders.staff.commands import policy, remove
from graders.staff.export import export
from tests.messages import about, mentions
from tests.staff.classes import Believer, brightspace, put, read_rows, work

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
    assert week.export(CANVAS.format(3)).read_bytes().decode() == (
        "Student;ID;Section;Odds (2)\r\n    Points Possible;;;25,00\r\nGraded, Gil;1;007;7,5\r\n"
    )
    said = capsys.readouterr().out
    for heading, item in [
        ("marked", "una #3"),
        ("graded", "hal #2"),
        ("Withheld", "Hal Held (2): 12"),
        ("Late", "gil #1"),
        ("submit", "Abe Absent (5)"),
        ("found", "nobody #6 (grade: 17,5)"),
        ("Excused", "ed #4"),
        ("change", "Gil Graded (1)"),
    ]:
        assert re.search(rf"{heading}.*\(1\):\n  {re.escape(item)}", said)
    assert re.search(r"Gil Graded.* 3\b.* 7,5", said)
    assert re.search('1 grade .*"Odds".* 25 .* 10', said) and "Import" in said.splitlines()[-2]


@pytest.mark.parametrize(("submissions", "rows"), [(1, 2), (2, 1)])
def test_it_does_not_guess_between_namesakes(week, capsys, submissions, rows):
    folders = (f"{n}-9 - Ann Lee - Sep 2, 2024 105 PM" for n in range(submissions))
    week.grade({f"{folder}/hw.ipynb": work() for folder in folders})
    book = "\ufeffUsername,First Name,Last Name,Odds Points Grade\n"
    book += "".join(f"#alee{n},Ann,Lee,\n" for n in range(rows))
    assert read_rows(week.export(book, out_of=10)) == []
    said = capsys.readouterr().out
    assert f"yourself ({submissions})" in said and not mentions(said, "submit")


def test_nothing_is_overwritten_but_an_untouched_export(week):
    week.grade(CLASS)
    new = week.export(CANVAS.format(""))
    for out, gradebook in [(new, new), (week.marks, None), (week.folder / "gradebook.csv", None)]:
        with pytest.raises(UserError, match="new file"):
            export(week.out, out, gradebook)
    assert week.totals()["gil #1"] == "3"
    new.write_text("edited")
    with pytest.raises(UserError, match=about("new.csv", "exists")):
        week.export()


ANN = {brightspace(1, "Ann Lee"): work(bayes=4.71), brightspace(2, "Zoë Wu"): work(bayes=1)}


@pytest.mark.parametrize("title", ["Midterm", "HW1 axioms", "Midterm on odds"])
def test_another_items_grades_are_not_written_over(week, title):
    week.grade(ANN)
    heading = f"{title} Points Grade <Numeric MaxPoints:10>"
    book = f"Username,First Name,Last Name,{heading}\na,Ann,Lee,{{}}\nz,Zoë,Wu,{{}}\n"
    with pytest.raises(UserError, match=f'--column .*"{title}"'):
        week.export(book.format(88, 91))
    assert not (week.folder / "new.csv").exists()
    filled = f"Username,{heading}\na,6.71\nz,3\n"
    assert week.export(book.format(88, 91), title).read_text("utf-8") == filled
    assert week.export(book.format(1, 2)).read_text("utf-8") == filled  # the column is remembered


def test_a_heading_without_points_is_asked_about_once(week):
    week.grade(ANN)
    book = "Username,First Name,Last Name,Odds Points Grade\nz,Zoë,Wu,\n"
    with pytest.raises(UserError, match="--out-of"):
        week.export(book)
    for options in ({"out_of": 50}, {}):
        assert read_rows(week.export(book, **options))[0]["Odds Points Grade"] == "15"
    with pytest.raises(UserError, match=about("gradebook.csv", "names")):
        week.export(week.export(book).read_bytes())


WORKSHEET = """\
Identifier,Full name,Status,Grade,Maximum Grade,Last modified (grade),Feedback comments
Participant 1,Ann Lee,Submitted,,10.00,-,An old comment
Participant 2,Bo Wu,Submitted,,10.00,-,
Participant 3,Cy Wu,Submitted,,10.00,-,
"""


def test_moodle_gets_its_steps_in_order_its_zeros_listed_and_no_strangers_grade(week, capsys):
    names = {"Ann Lee_1": work(), "Bo Wu_2": work(0, 0), "Cy Fox_3": work()}
    week.grade({f"{name}_assignsubmission_file/hw.ipynb": text for name, text in names.items()})
    assert week.export(WORKSHEET, feedback=week.folder / "back.zip").read_text().splitlines() == [
        "Identifier,Full name,Grade,Maximum Grade,Last modified (grade)",
        "Participant 1,Ann Lee,7,10.00,-",
        "Participant 2,Bo Wu,0,10.00,-",
    ]
    said = capsys.readouterr().out
    assert re.search(r" 0\b.*\n  Bo Wu", said) and re.search(r"found.*\n  Cy Fox", said)
    assert re.search(r"\n  1\. .*new.csv.*\n.*\n  3\. .*back.zip.*\n$", said)


def test_a_late_student_who_was_adjusted_is_not_said_to_have_lost_nothing(week, capsys):
    week.grade(CLASS)
    policy(week.out, due="2024-09-20", late_penalty=10, adjust=[("gil", "-1")])
    capsys.readouterr()
    assert week.totals()["gil #1"] == "2" and not mentions(capsys.readouterr().out, "late")


@pytest.mark.parametrize(
    ("points", "other", "grade"),
    [
        ('"1,000"', "4", "300"),
        ('"1,000.00"', "4", "300"),
        ("25", '"4,50"', '"7,5"'),
        ('"1.000,00"', "4", "300"),
    ],
)
def test_numbers_are_read_and_written_the_files_own_way(week, points, other, grade):
    week.grade(CLASS)
    book = f"Student,ID,Section,Quiz (1),Odds (2)\nPoints Possible,,,5,{points}\nGil,1,A,{other},"
    assert week.export(book + "\n").read_text().endswith(f"\nGil,1,A,{grade}\n")


def test_points_that_cannot_be_read_are_not_guessed(week):
    week.grade(CLASS)
    with pytest.raises(UserError, match="--out-of"):
        week.export(CANVAS.format("").replace("25,00", "#REF!"))


def test_a_gradebook_as_excel_or_blackboard_saves_it(week):
    week.grade(ANN)
    book = "Last Name,First Name,Username,Odds [Total Pts: 10] |7\nWu,Zoë,z,{}\n"
    assert week.export(book.format("").encode("cp1252")).read_text("utf-8-sig") == book.format(3)
    book = "Last Name\tFirst Name\tUsername\tOdds [Total Pts: 20] |7\nWu\tZoë\tz\t{}\n"
    assert week.export(book.format("").encode("utf-16")).read_text("utf-16") == book.format(6)


def test_names_in_any_script_are_matched_and_head_the_pages(week):
    names = {
        "शर्माप्रिया": "शर्मा, प्रिया",
        "ใจดีน้ำ": "ใจดี, น้ำ",
        "i\u0307nan": "İnan",
        "obrienivan": "O'Brien, Ivan",
    }
    week.grade({f"{name}_{n}_10{n}_hw.ipynb": work() for n, name in enumerate(names, 1)})
    book = "Student,ID,Section,Odds (2)\nPoints Possible,,,10\n"
    book += "".join(f'"{name}",{n},A,\n' for n, name in enumerate(names.values(), 1))
    assert [row["Odds (2)"] for row in read_rows(week.export(book))][1:] == ["7"] * 4
    assert "<h1>Ivan O&#39;Brien</h1>" in week.page("obrienivan-4")


def test_anonymous_marks_reach_the_gradebook_once_canvas_shows_the_names(week):
    week.grade({"anon_x7Kq2_100_hw.ipynb": work(why="So."), "LATE_anon_12345_200_hw.ipynb": work()})
    week.mark("anon #x7Kq2", "written_why", 2)
    assert (
        week.grade({"gil_1_100_hw.ipynb": work(why="So."), "hal_LATE_2_200_hw.ipynb": work()}) == 0
    )
    book = "Student,ID,Section,Odds (2)\nPoints Possible,,,10\nGil,1,A,{}\nHal,2,A,{}\n"
    assert week.export(book.format("", "")).read_text() == book.format(9, 7)


def returned(week):
    export(week.out, None, feedback=week.folder / "back.zip")
    with zipfile.ZipFile(week.folder / "back.zip") as archive:
        return {name: archive.read(name) for name in archive.namelist()}


@pytest.mark.parametrize(
    ("entry", "member"),
    [
        ("{0}-9 - {1} - Sep 2, 2024 105 PM/", "1-9 - Zoe\u0308 - Sep 2, 2024 105 PM/feedback.html"),
        ("{1}_{0}_assignsubmission_file_", "Zoë_1_assignsubmission_file/feedback.html"),
    ],
)
def test_the_feedback_zip_has_a_page_for_each_student_with_a_grade(week, entry, member):
    graded, unmarked = entry.format(1, "Zoe\u0308"), entry.format(2, "Bo")
    week.grade({f"{graded}hw.ipynb": work(), f"{unmarked}hw.ipynb": work(why="So.")})
    assert returned(week) == {member: week.page("Zoë-1-9" if "-9" in entry else "Zoë-1").encode()}


def test_canvas_gets_feedback_of_the_type_that_was_handed_in(week, capsys):
    week.grade({"a_1_100_hw.ipynb": work(odds=1), "b_2_200_hw.zip": "", "c_3_300_hw.pdf": ""})
    week.mark("b #2", "total", 4)
    week.mark("c #3", "total", 5)
    members = returned(week)
    assert list(members) == ["a_1_100_hw.ipynb", "b_2_200_hw.zip"]
    nbformat.validate(notebook := nbformat.reads(members["a_1_100_hw.ipynb"].decode(), 4))
    assert "<b>6</b>" in notebook.cells[0].outputs[0].data["text/html"]
    assert b"<b>4</b>" in zipfile.ZipFile(io.BytesIO(members["b_2_200_hw.zip"])).read(
        "feedback.html"
    )
    assert "yourself (1):\n  c #3" in capsys.readouterr().out


def test_canvas_feedback_keeps_its_lines_and_pictures_without_a_style_sheet(week):
    class Drawing(Believer):
        def outcome(self, question, said):
            return replace(super().outcome(question, said), picture="<svg><g/></svg>")

    nasty = work(odds=1, message="One.\n<svg>Two.</svg>")
    week.grade({"a_LATE_1_100_hw.ipynb": nasty}, engine=Drawing())
    notebook = nbformat.reads(returned(week)["a_LATE_1_100_hw.ipynb"].decode(), 4)
    html = notebook.cells[0].outputs[0].data["text/html"]
    assert "One.<br>&lt;svg&gt;Two.&lt;/svg&gt;" in html and "<svg" not in html
    image = base64.b64decode(re.search(r'svg\+xml;base64,(.*?)"', html)[1])
    assert image == b'<svg xmlns="http://www.w3.org/2000/svg"><g/></svg>'


def test_feedback_waits_for_an_open_extension(week):
    week.grade(ANN)
    policy(week.out, extend=[("Cy Fox", "2999-01-01")])
    with pytest.raises(UserError, match=r"Cy Fox.*2999-01-01 23:59"):
        returned(week)
    assert not (week.folder / "back.zip").exists()
    policy(week.out, extend=[("Cy Fox", "2024-10-01")])
    assert len(returned(week)) == 2


def test_a_folder_that_is_not_graded(week):
    with pytest.raises(UserError, match="stat418 grade"):
        week.export()


def test_a_folder_from_otter_grade(week, keys):
    week.keys = [key := keys["likelihood"]]
    points = {question.id: question.points for question in key.autograded}
    full, [written] = sum(points.values()), key.written
    right, zeros = ",".join(map(str, points.values())), ",".join(["0"] * len(points))
    lines = [
        f"file,{','.join(points)},total_points_earned,percent_correct,grading_status",
        f"points-per-question,{right},{full},1,--",
        f'"1-9 - Ann Lee - Sep 2, 2024 105 PM - hw.ipynb",{right},{full},1,Completed',
        f'"1-9 - Ann Lee - Sep 2, 2024 1105 AM - hw.ipynb",{zeros},0,0,Completed',
        f'"2-9 - Bo - Sep 2, 2024 105 PM - a.ipynb",{right},{full},1,Completed',
        f'"2-9 - Bo - Sep 2, 2024 105 PM - b.ipynb",{zeros},0,0,Completed',
        f"failed.ipynb,{zeros},0,0,timed out",
        f"unmarked.ipynb,{right},{full},1,Completed",
    ]
    marks = f"student,question,mark\nAnn Lee,{written.id},1\n"
    put(week.out, {"final_grades.csv": "\n".join(lines), "marks.csv": marks})
    assert [(row["total"], row["status"][:22]) for row in read_rows(week.export())] == [
        (f"{full + 1:g}", "graded"),
        ("", "held: Otter graded 2-9"),
        ("", "held: timed out"),
        ("", "to mark"),
    ]
    week.mark("failed.ipynb", "total", 4)
    assert week.totals()["failed.ipynb"] == "4"
    put(week.out, {"final_grades.csv": "\n".join(lines).replace(right, zeros)})
    with pytest.raises(UserError, match="any assignment"):
        week.export()


def test_export_starts_without_the_heavy_libraries():
    code = "import sys, graders.staff.export; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"pandas", "scipy", "otter"} & set(loaded)


def test_a_removed_student_is_not_listed_among_those_who_did_not_submit(week, capsys):
    week.grade(CLASS)
    remove(week.out, "gil")
    capsys.readouterr()
    week.export(CANVAS.format(""))
    said = capsys.readouterr().out
    assert re.search(r"remove.*\(1\):\n  Gil Graded", said) and said.count("Gil Graded") == 1


def test_another_courses_gradebook_is_refused(week):
    week.grade({"zed_9_900_hw.ipynb": work()})
    with pytest.raises(UserError, match="Nobody"):
        week.export(CANVAS.format(""))
