import pytest

from graders.staff.opening import opened
from graders.staff.publish import publish
from tests.staff.classes import work

SCORES = [(2, 5, ""), (2, 4, "swapped"), (2, 3, ""), (0, 1, "swapped"), (0, 0.7, "halved")]


@pytest.fixture
def standing(week):
    files = {f"s{n}.ipynb": work(a, b, mistake=m) for n, (a, b, m) in enumerate(SCORES)}
    week.grade(files | {"s0.ipynb": work(why="Because."), "held.pdf": ""})

    def standing():
        with opened(week.out) as folder:
            return publish(folder)

    return standing


def test_each_questions_figures_leave_out_held_work(standing):
    odds, bayes, written = standing().questions
    assert (odds.mean, bayes.mean) == pytest.approx((0.6, 0.548))
    assert odds.discrimination == pytest.approx(7.56 / (4.8 * 13.952) ** 0.5)
    made = [(name, [row.name for row in rows]) for name, rows in bayes.mistakes]
    assert made == [("swapped", ["s1", "s3"]), ("halved", ["s4"]), ("", ["s2"])]
    assert (written.mean, written.discrimination, written.blank) == (None, None, 4)


def test_the_distribution_is_of_autograded_points_until_the_marking_is_done(standing, week):
    before = standing().distribution()
    assert (before.points, before.counts) == (7, [0, 2, 0, 0, 0, 0, 0, 1, 1, 1])
    week.mark("s0", "written_why", 3)
    after = standing().distribution()
    assert (after.points, after.median, after.counts) == (10, 5, [1, 1, 0, 0, 0, 1, 1, 0, 0, 1])
