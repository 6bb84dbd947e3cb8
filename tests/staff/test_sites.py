import pytest

from graders.staff.sites import Student, read_receipt, read_receipts


@pytest.mark.parametrize(
    ("when", "time"),
    [
        ("Sep 20, 2024 1035 PM", "2024-09-20 22:35"),
        ("Sep 20, 2024 105 PM", "2024-09-20 13:05"),
        ("Sep 2, 2024 1201 AM", "2024-09-02 00:01"),
        ("Dec 2, 2024 1201 PM", "2024-12-02 12:01"),
        ("20 September, 2024 2235", "2024-09-20 22:35"),
    ],
)
@pytest.mark.parametrize("joint", ["/", " - "])
def test_brightspace(when, time, joint):
    receipt = read_receipt(f"hw/12-34 - alee Ann Lee - Li - {when}{joint}my - hw.ipynb")
    assert receipt.student == Student("alee Ann Lee - Li", "12-34")
    assert (receipt.time, receipt.file) == (time, "my - hw.ipynb")


@pytest.mark.parametrize(
    ("name", "student", "late", "file"),
    [
        ("leeann_12_345_hw.ipynb", "leeann #12", False, "hw.ipynb"),
        ("de_la_cruz_LATE_12_345_hw_1_2024_x.py", "de_la_cruz #12", True, "hw_1_2024_x.py"),
        ("nu\u0301n\u0303ez_12_345_helpers-1.py", "núñez #12", False, "helpers.py"),
        ("leeann_12_text.html", "leeann #12", False, "text.html"),
    ],
)
def test_canvas(name, student, late, file):
    receipt = read_receipt(name)
    assert (str(receipt.student), receipt.late, receipt.file) == (student, late, file)


@pytest.mark.parametrize(
    "name",
    ["hw_2024_10_20T10_35_11_123456.zip", "hw_1_2_final.ipynb", "stat_418_2024_fall/hw.ipynb"],
)
def test_names_that_no_site_gave(name):
    assert read_receipt(name) is None


def test_a_student_cannot_pose_as_another_by_naming_a_file():
    inner = "9-9 - Bo Wu - Sep 21, 2024 105 PM/wubo_12_345_hw.ipynb"
    assert read_receipt(f"1-9 - Ann Lee - Sep 20, 2024 105 PM/{inner}").student.name == "Ann Lee"


def test_an_attachment_id_that_repeats_is_not_from_canvas():
    names = ["stat_418_2024_ann.ipynb", "stat_418_2024_bo.ipynb", "leeann_12_345_hw.ipynb"]
    assert list(read_receipts((name, 1) for name in names)) == names[2:]
