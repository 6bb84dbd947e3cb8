import pytest

from graders.errors import UserError
from graders.staff.submissions import gather
from tests.notebooks import zipped
from tests.staff.classes import put

ANN = "1-9 - Ann Lee - Sep 20, 2024"
BRIGHTSPACE = {
    f"{ANN} 1035 AM/hw.ipynb": "old",
    f"{ANN} 1035 AM/old.py": "old",
    f"{ANN} 105 PM/hw.ipynb": "new",
    f"{ANN} 105 PM/lib/helpers.py": "helps",
    "2-9 - Ann Lee - Sep 20, 2024 900 AM - hw.ipynb": "namesake",
    "index.html": "",
    f"__MACOSX/{ANN} 1159 PM/._hw.ipynb": "",
}
LATEST = {
    "Ann Lee #1-9": {"hw.ipynb": "new", "lib/helpers.py": "helps"},
    "Ann Lee #2-9": {"hw.ipynb": "namesake"},
}


def text_of(upload):
    with upload.open() as stream:
        return stream.read().decode(errors="replace")


def gathered(*paths):
    with gather(paths, paths[0] / "grades") as found:
        return {str(s.student): {u.name: text_of(u) for u in uploads} for s, uploads in found}


@pytest.mark.parametrize("name", ["download.zip", "unpacked"])
@pytest.mark.parametrize("wrapper", ["", "Homework 2/"])
def test_the_latest_attempt_of_each_student(tmp_path, name, wrapper):
    download = put(tmp_path / name, {wrapper + file: text for file, text in BRIGHTSPACE.items()})
    assert gathered(download) == LATEST


def test_a_download_however_it_is_pointed_at(tmp_path):
    unpacked = put(tmp_path / "unpacked", BRIGHTSPACE)
    assert gathered(*unpacked.glob("[!_]*")) == LATEST
    put(tmp_path / "download.zip", BRIGHTSPACE)
    assert gathered(tmp_path) == LATEST


def test_a_canvas_download_unpacked_over_an_earlier_one(tmp_path):
    files = {"ann_7_999_hw.ipynb": "old", "ann_LATE_7_1000_hw-1.ipynb": "new", "ann_7_998_h.py": ""}
    with gather([put(tmp_path, files)], tmp_path / "grades") as [(submission, uploads)]:
        assert (submission.late, submission.attempts) == (True, 2)
        assert {u.name: text_of(u) for u in uploads} == {"hw.ipynb": "new", "h.py": ""}


def test_accents_in_a_zip_that_does_not_declare_its_encoding(tmp_path):
    download = tmp_path / "submissions.zip"
    download.write_bytes(zipped({"josXX_7_999_hw.ipynb": ""}).replace(b"XX_7", "é_7".encode()))
    assert list(gathered(download)) == ["josé #7"]


def test_a_stray_file_in_a_download_gets_a_row(tmp_path):
    download = put(tmp_path / "d.zip", BRIGHTSPACE | {"by email.ipynb": "stray"})
    assert gathered(download) == LATEST | {"by email.ipynb": {"by email.ipynb": "stray"}}


def test_each_entry_of_a_folder_is_a_submission(tmp_path):
    files = ["a.ipynb", "b/hw.ipynb", "b/h.py", ".DS_Store", "__MACOSX/._a", "grades/marks.csv"]
    put(tmp_path, dict.fromkeys(files, ""))
    put(tmp_path / "c.zip", {"hw_1_2024_final.ipynb": ""})
    (tmp_path / "damaged.zip").write_text("PK")
    (tmp_path / "empty").mkdir()
    assert {student: sorted(files) for student, files in gathered(tmp_path).items()} == {
        "a.ipynb": ["a.ipynb"],
        "b": ["h.py", "hw.ipynb"],
        "c.zip": ["c.zip"],
        "damaged.zip": ["damaged.zip"],
        "empty": [],
    }


def test_two_files_with_one_name_stay_two_and_one_given_twice_is_one(tmp_path):
    put(tmp_path, {"mon/hw.ipynb": "1", "tue/hw.ipynb": "2", "tue/bo.ipynb": "3"})
    found = gathered(tmp_path / "mon", tmp_path / "tue", tmp_path / "mon" / "hw.ipynb")
    assert list(found) == ["bo.ipynb", "mon/hw.ipynb", "tue/hw.ipynb"]


def test_nothing_to_grade(tmp_path):
    with pytest.raises(UserError, match="no submissions"):
        gathered(tmp_path)
    with pytest.raises(UserError, match=r"There is no .*typo"):
        gathered(tmp_path / "typo")
