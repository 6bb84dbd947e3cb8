import pytest

from graders.errors import UserError
from graders.staff.spreadsheet import as_text, read_number, read_sheet


def sheet(tmp_path, content):
    (tmp_path / "a.csv").write_bytes(content)
    return read_sheet(tmp_path / "a.csv", {"id", "first name"}.issubset, "id")


@pytest.mark.parametrize(
    "text",
    [
        "id,first name\n007,Zoë\n",
        "\ufeffID;First Name\r\n007;Zoë\r\n",
        "A title\n\n id \tfirst_name\n007\tZoë\n",
    ],
)
def test_a_sheet_is_read_alike_and_written_back_as_it_came(tmp_path, text):
    read = sheet(tmp_path, text.encode())
    assert read.cells(read.rows[0]) == {"id": "007", "first name": "Zoë"}
    assert read.content() == text.encode()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'id,first name\n1,A\n2,"B\n3,C\n', "row 3"),
        (b"1,Ann\n", "headings id"),
    ],
)
def test_an_unreadable_sheet_is_refused_with_the_cause(tmp_path, content, cause):
    with pytest.raises(UserError, match=cause):
        sheet(tmp_path, content)


@pytest.mark.parametrize(("saved", "written"), [("cp1252", "utf-8-sig"), ("utf-16", "utf-16")])
def test_excels_other_encodings(tmp_path, saved, written):
    text = "id,first name\r\n1,Zoë O\u2019Neil\r\n"
    assert sheet(tmp_path, text.encode(saved)).content() == text.encode(written)


def test_numbers():
    assert read_number("2.00E+01") == 20
    assert [read_number(cell) for cell in ["1,000", "1,000.50", "1.000", "-2"]] == [
        1e3,
        1000.5,
        1,
        -2,
    ]
    assert [read_number(cell, ",") for cell in ["1,000", "1.000,50", "0.125"]] == [1, 1000.5, 0.125]
    assert [read_number(cell) for cell in ["2", " 1,5", ".5", "0"]] == [2, 1.5, 0.5, 0]
    assert {read_number(cell) for cell in ["", "nan", "1e1", "1/2", "2-Jan"]} == {None}


def test_no_text_becomes_a_formula():
    texts = ["=1+1", "\t@SUM(A1)", "-2\r\n+3", "a; =1", "p = 0.5"]
    assert [*map(as_text, texts)] == ["'=1+1", "'@SUM(A1)", "'-2 +3", "a;' =1", "p = 0.5"]
