"""One submission, one set of marks, and a grade for each member."""

import pytest

from graders.staff.commands import policy
from tests.staff.classes import put, read_rows, work

WORKSHEET = """\
Identifier,Full name,Group,Grade,Maximum Grade,Last modified (grade)
Participant 11,Ann Lee,Team A,,10,-
Participant 12,Bo Wu,Team B,,10,-
Participant 13,Cy Fox,Team A,,10,-
"""
GRADEBOOK = """\
Student,ID,Section,Odds (2)
Points Possible,,,10
"Lee, Ann",11,A,
"Wu, Bo",12,A,
"Fox, Cy",13,A,
"""
GROUP_SET = """\
name,canvas_user_id,user_id,login_id,sections,group_name,canvas_group_id,group_id
"Lee, Ann",11,,alee,A,Team A,5,
"Wu, Bo",12,,bwu,A,Team B,6,
"Fox, Cy",13,,cfox,A,Team A,5,
"""


def grades(path):
    rows = (list(row.values()) for row in read_rows(path))
    return {row[0]: row[3] for row in rows if row[0] != "Points Possible"}


def test_a_moodle_groups_number_is_not_a_participants(week, capsys):
    week.grade({"Team A_12_assignsubmission_file/hw.ipynb": work()})
    without_groups = WORKSHEET.replace(",Group,", ",Status,")
    assert grades(week.export(without_groups)) == {} and "--groups" in capsys.readouterr().out
    assert grades(week.export(WORKSHEET)) == {"Participant 11": "7", "Participant 13": "7"}


@pytest.mark.parametrize("groups", [GROUP_SET, "name,group\nAnn Lee,Team A\nCy Fox,Team A\n"])
@pytest.mark.parametrize("sender", ["teama", "leeann"])
def test_each_member_of_a_canvas_group_gets_the_grade(week, capsys, sender, groups):
    week.grade({f"{sender}_11_100_hw.ipynb": work(why="So."), "wubo_12_200_hw.ipynb": work(0)})
    week.mark(f"{sender} #11", "written_why", 3)
    assert "Fox, Cy" not in grades(week.export(GRADEBOOK)) and "--groups" in capsys.readouterr().out
    policy(week.out, groups=put(week.folder, {"groups.csv": groups}) / "groups.csv")
    assert grades(week.export(GRADEBOOK)) == {"Lee, Ann": "10", "Wu, Bo": "5", "Fox, Cy": "10"}

    week.mark("Cy Fox", "written_why", 1)
    policy(week.out, adjust=[("Ann Lee", "-0.5"), ("Bo Wu", "1"), (f"{sender} #11", "-1")])
    assert grades(week.export(GRADEBOOK)) == {"Lee, Ann": "8.5", "Wu, Bo": "6", "Fox, Cy": "7"}


def test_a_member_of_a_group_with_two_submissions_is_not_guessed(week):
    week.grade({"leeann_11_100_hw.ipynb": work(), "wubo_12_200_hw.ipynb": work(0)})
    groups = put(week.folder, {"groups.csv": GROUP_SET.replace("Team B", "Team A")})
    policy(week.out, groups=groups / "groups.csv")
    assert grades(week.export(GRADEBOOK)) == {"Lee, Ann": "7", "Wu, Bo": "5"}
