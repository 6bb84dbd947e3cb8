import pytest

from graders.errors import UserError
from graders.staff.gradebook.reading import read_gradebook
from graders.staff.students import Student, StudentWork

BRIGHTSPACE = """\
OrgDefinedId,Username,Last Name,First Name,HW 1 Points Grade <Numeric MaxPoints:20 Weight:5>,\
HW 2: Odds Points Grade,Notes Text Grade <Text>,End-of-Line Indicator
#001,#alee,Lee,Ann,,,,#
#002,#alee2,Lee,Ann,,,,#
#003,#lee,O'Neil,Zoë,,,,#
"""
CANVAS = """\
Student,ID,SIS Login ID,Section,HW (11),HW (12),Current Score
,,,,Manual Posting,,
    Points Possible,,,,10.00,5.00,(read only)
"Lee, Ann",7,alee,A,,,
"""


def book(tmp_path, text):
    (tmp_path / "book.csv").write_text(text, encoding="utf-8")
    return read_gradebook(tmp_path / "book.csv")


@pytest.mark.parametrize(
    ("text", "student", "logins"),
    [
        (BRIGHTSPACE, Student("alee2 Ann Lee", "1-9"), ["alee2"]),
        (BRIGHTSPACE, Student("Ann Lee 001", "1-9"), ["alee"]),
        (BRIGHTSPACE, Student("alee Annie Lee", "1-9"), ["alee"]),
        (BRIGHTSPACE, Student("Ann Lee", "1-9"), ["alee", "alee2"]),
        (BRIGHTSPACE, Student("ONeil, ZOE\u0308", "1-9"), ["lee"]),
        (BRIGHTSPACE, Student("lee chen", "1-9"), []),
        (BRIGHTSPACE, Student("alee.ipynb"), ["alee"]),
        ("Username\n#alee\n#bo\n", Student("alee Ann Lee", "1-9"), ["alee"]),
        (CANVAS, Student("leeann", "7"), ["alee"]),
        (CANVAS.replace(",7,", ",7.0,"), Student("leeann", "7"), ["alee"]),
        (CANVAS, Student("anon", "7"), ["alee"]),
        (CANVAS, Student("wuann", "7"), []),
        (CANVAS, Student("alee", "8"), []),
    ],
)
def test_who_a_student_could_be(tmp_path, text, student, logins):
    gradebook = book(tmp_path, text)
    people = gradebook.candidates(gradebook.site, [StudentWork(student)])[student]
    assert [person.logins[0] for person in people] == logins


@pytest.mark.parametrize(
    ("text", "asked", "at", "points"),
    [(BRIGHTSPACE, None, 5, None), (BRIGHTSPACE, "hw 1", 4, 20), (CANVAS, "HW (12)", 5, 5)],
)
def test_the_item(tmp_path, text, asked, at, points):
    item = book(tmp_path, text).choose_column("odds", "", "", asked)
    assert (item.at, float(item.points or 0) or None) == (at, points)


@pytest.mark.parametrize("asked", [None, "HW", "Current Score"])
def test_it_does_not_guess_between_items(tmp_path, asked):
    with pytest.raises(UserError, match=r'--column .*"HW \(11\)", "HW \(12\)"\.'):
        book(tmp_path, CANVAS).choose_column("odds", "", "", asked)


def test_canvas_points_are_never_assumed(tmp_path):
    with pytest.raises(UserError, match="Points Possible"):
        book(tmp_path, CANVAS.replace("Points Possible", ""))
