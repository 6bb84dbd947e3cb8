import os
import time

import pytest

from graders.errors import UserError
from graders.staff.downloads.finding import Downloads
from tests.notebooks import zipped
from tests.staff.classes import put, work

ANN = "1-9 - Ann Lee - Sep 20, 2024"
BRIGHTSPACE = {
    f"{ANN} 1035 AM/hw.ipynb": "old",
    f"{ANN} 105 PM/hw.ipynb": "new",
    f"{ANN} 105 PM/lib/helpers.py": "helps",
    "2-9 - Ann Lee- Sep 20, 2024 900 AM - hw.ipynb": "namesake",
    "index.html": "",
    f"__MACOSX/{ANN} 1159 PM/._hw.ipynb": "",
}
ATTEMPTS = {
    ("Ann Lee #1-9", "2024-09-20 10:35"): {"hw.ipynb": "old"},
    ("Ann Lee #1-9", "2024-09-20 13:05"): {"hw.ipynb": "new", "lib/helpers.py": "helps"},
    ("Ann Lee #2-9", "2024-09-20 09:00"): {"hw.ipynb": "namesake"},
}
METADATA = """\
submission_11:
  :submitters:
  - :name: Ann Lee
    :email: ann@example.edu
    :sid: '007'
  - :name: Cy Fox
    :email: cy@example.edu
  :created_at: 2024-09-20 13:05:59.123456000 Z
  :output: !binary |-
    4pyT
submission_12:
  :submitters:
  - :name: Bo Wu
    :email: bo@example.edu
  :created_at: 2024-09-20 09:00:00.000000000 -04:00
"""
BLACKBOARD = "HW_2_{}_attempt_2024-09-20-13-05-59{}".format
LAYOUTS = [
    ("Canvas", ["leeann_1_100_hw.ipynb", "wubo_LATE_2_200_hw.ipynb"], ["leeann #1", "wubo #2"]),
    (
        "Canvas",
        ["anon_x7Kq2_100_hw.ipynb", "LATE_anon_12345_200_hw.ipynb"],
        ["anon #12345", "anon #x7Kq2"],
    ),
    (
        "Canvas",
        ["de_la_cruz_1_100_hw_1_2024_x.ipynb", "nu\u0301n\u0303ez_2_text.html"],
        ["de_la_cruz #1", "núñez #2"],
    ),
    (
        "Moodle",
        ["Ann Lee_1_assignsubmission_file/hw.ipynb", "Bo Wu_2_assignsubmission_file_/hw.ipynb"],
        ["Ann Lee #1", "Bo Wu #2"],
    ),
    (
        "Moodle",
        [f"Participant_{n}_assignsubmission_file_hw.ipynb" for n in (1, 2)],
        ["Participant #1", "Participant #2"],
    ),
    (
        "Blackboard",
        [BLACKBOARD("a_lee", "_hw.ipynb"), BLACKBOARD("bwu", "_hw.ipynb")],
        ["a_lee #a_lee", "bwu #bwu"],
    ),
    ("", ["ann.ipynb", "bo/hw.ipynb", "bo/helpers.py"], ["ann.ipynb", "bo"]),
    *(
        ("", names, names)
        for names in (
            [f"hw_2_3001234{n}_intervals.ipynb" for n in range(3)],
            ["hw_1_30012345_ann.ipynb", "hw_2_30012346_bo.ipynb"],
            ["stat_418_2024_ann.ipynb", "stat_418_2024_bo.ipynb"],
            ["ann_2024_0920_hw.ipynb", "bo_2024_0921_hw.ipynb"],
            ["ann_111_2024_hw.ipynb", "bo_222_2024_hw.ipynb"],
            ["ann_2024_10_20T10_35_11_123456.zip", "bo_2024_10_21T10_35_11_123456.zip"],
        )
    ),
]


def text_of(upload):
    with upload.open() as stream:
        return stream.read().decode(errors="replace")


def found(*paths):
    """The site, and the files of each student's attempts."""
    with Downloads("odds", "") as downloads:
        downloads.read(paths, paths[0] / "grades")
        return downloads.site, {
            (str(a.student or a.attempt.entry), a.attempt.time): {
                upload.name: text_of(upload) for upload in a.uploads
            }
            for a in downloads.arrivals
        }


def students(*paths):
    return sorted(student for student, _ in found(*paths)[1])


@pytest.mark.parametrize("name", ["download.zip", "unpacked"])
@pytest.mark.parametrize("wrapper", ["", "Homework 2/"])
@pytest.mark.parametrize(("site", "files", "expected"), LAYOUTS)
def test_a_layout_is_known_from_the_whole(tmp_path, name, wrapper, site, files, expected):
    download = put(tmp_path / name, {wrapper + file: "" for file in files})
    assert (found(download)[0], students(download)) == (site, expected)


def test_a_download_however_it_is_pointed_at(tmp_path):
    unpacked = put(tmp_path / "unpacked", BRIGHTSPACE)
    (tmp_path / "beside").mkdir()
    zip = put(tmp_path / "beside" / "download.zip", BRIGHTSPACE)
    for paths in ([unpacked], [*unpacked.glob("[!_]*")], [zip], [zip.parent], [zip, zip]):
        assert found(*paths) == ("Brightspace", ATTEMPTS)


@pytest.mark.parametrize(
    ("when", "time"),
    [
        ("Sep 20, 2024 1035 PM", "2024-09-20 22:35"),
        ("Sep 2, 2024 1201 AM", "2024-09-02 00:01"),
        ("Dec 2, 2024 1201 PM", "2024-12-02 12:01"),
        ("20 September, 2024 2235", "2024-09-20 22:35"),
    ],
)
@pytest.mark.parametrize("joint", ["/", " - "])
def test_brightspaces_times(tmp_path, when, time, joint):
    put(tmp_path, {f"12-34 - alee Ann Lee - Li - {when}{joint}my - hw.ipynb": ""})
    assert found(tmp_path)[1] == {("alee Ann Lee - Li #12-34", time): {"my - hw.ipynb": ""}}


def test_blackboards_receipt_names_the_student_and_is_not_their_work(tmp_path):
    put(tmp_path, {BLACKBOARD("a_lee", ".txt"): "Name: Ann Lee (a_lee)\nAssignment: HW_2"})
    put(tmp_path, {BLACKBOARD("a_lee", "_hw.ipynb"): "work"})
    assert found(tmp_path)[1] == {("Ann Lee #a_lee", "2024-09-20 13:05"): {"hw.ipynb": "work"}}


@pytest.mark.skipif(os.name == "nt", reason="sets the time zone")
def test_gradescopes_export_with_a_group(tmp_path, monkeypatch, request):
    request.addfinalizer(lambda: (monkeypatch.undo(), time.tzset()))
    monkeypatch.setenv("TZ", "EST5")
    time.tzset()
    files = {"submission_metadata.yml": METADATA, "submission_11/hw.ipynb": "a"}
    files["submission_12/hw.ipynb"] = "b"
    export = put(
        tmp_path / "e.zip", {f"assignment_7_export/{n}": text for n, text in files.items()}
    )
    assert found(export)[1] == {
        ("Ann Lee #ann@example.edu", "2024-09-20 13:05+00:00"): {"hw.ipynb": "a"},
        ("Cy Fox #cy@example.edu", "2024-09-20 13:05+00:00"): {"hw.ipynb": "a"},
        ("Bo Wu #bo@example.edu", "2024-09-20 09:00-04:00"): {"hw.ipynb": "b"},
    }


def test_canvas_keeps_data_files_whose_names_end_in_a_number(tmp_path):
    sent = {"hw-1.ipynb": "work", "part-1.csv": "1", "part-2.csv": "2", "data-1.csv": "3"}
    put(tmp_path, {f"ann_LATE_1_{100 + n}_{name}": sent[name] for n, name in enumerate(sent)})
    [files] = found(tmp_path)[1].values()
    wanted = {"hw.ipynb": "work", "part-1.csv": "1", "part-2.csv": "2", "data.csv": "3"}
    assert wanted.items() <= files.items() and "hw-1.ipynb" not in files


def test_a_student_cannot_pose_as_another_by_naming_a_file(tmp_path):
    inner = "9-9 - Bo Wu - Sep 21, 2024 105 PM/wubo_12_345_hw.ipynb"
    assert students(put(tmp_path / "a", {f"{ANN} 105 PM/{inner}": ""})) == ["Ann Lee #1-9"]
    assert students(put(tmp_path / "b", {f"ann/{inner}": "", "cy.ipynb": ""})) == [
        "ann",
        "cy.ipynb",
    ]


def test_a_canvas_download_unpacked_over_an_earlier_one(tmp_path):
    files = {"ann_7_999_hw.ipynb": "old", "ann_LATE_7_1000_hw-1.ipynb": "new", "ann_7_998_h.py": ""}
    assert found(put(tmp_path, files))[1] == {("ann #7", ""): {"hw.ipynb": "new", "h.py": ""}}


def test_accents_in_a_zip_that_does_not_declare_its_encoding(tmp_path):
    content = zipped({"josXX_7_999_hw.ipynb": "", "bo_8_998_hw.ipynb": ""})
    (tmp_path / "d.zip").write_bytes(content.replace(b"XX_7", "é_7".encode()))
    assert students(tmp_path / "d.zip") == ["bo #8", "josé #7"]


def test_a_stray_file_in_a_download_is_a_submission(tmp_path):
    download = put(tmp_path / "d.zip", BRIGHTSPACE | {"by email.ipynb": "stray"})
    assert found(download)[1] == ATTEMPTS | {("by email.ipynb", ""): {"by email.ipynb": "stray"}}


@pytest.mark.parametrize("other", ["scratch.ipynb", "odds (1).ipynb", "ideas.ipynb", "helpers.py"])
def test_one_students_zip_is_not_a_class(tmp_path, other):
    assert students(put(tmp_path / "ann.zip", {"odds.ipynb": "", other: ""})) == ["ann.zip"]


def test_each_entry_of_a_folder_is_a_submission(tmp_path):
    files = ["a.ipynb", "b/hw.ipynb", "b/h.py", ".DS_Store", "__MACOSX/._a", "grades/marks.csv"]
    put(tmp_path, dict.fromkeys(files, ""))
    put(tmp_path / "c.zip", {"hw_1_2024_final.ipynb": ""})
    (tmp_path / "damaged.zip").write_text("PK")
    (tmp_path / "empty").mkdir()
    assert {student: sorted(files) for (student, _), files in found(tmp_path)[1].items()} == {
        "a.ipynb": ["a.ipynb"],
        "b": ["h.py", "hw.ipynb"],
        "c.zip": ["c.zip"],
        "damaged.zip": ["damaged.zip"],
        "empty": [],
    }


def test_grade_says_what_it_found_and_what_it_left_out(week, capsys):
    week.grade({f"{ANN} 105 PM/hw.ipynb": work(), "bo.ipynb": work(), ".cy.ipynb": work()})
    site, plain, *left_out = capsys.readouterr().out.splitlines()[:4]
    assert "Brightspace" in site and "1 student" in site and "1 student" in plain
    assert "dot" in left_out[0] and left_out[1].strip() == ".cy.ipynb"
    with pytest.raises(UserError, match=r"Moodle.*Brightspace"):
        week.grade({"Di_1_assignsubmission_file/hw.ipynb": work()})


def test_nothing_to_grade(tmp_path):
    with pytest.raises(UserError, match="no submissions"):
        found(tmp_path)
    with pytest.raises(UserError, match="typo"):
        found(tmp_path / "typo")
