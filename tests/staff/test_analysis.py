import pytest

from graders.staff.analysis import analyse, distribution
from graders.staff.grades import grades_of
from graders.staff.marks import update_marks
from graders.staff.results import load_run
from tests.staff.classes import work

SCORES = [(2, 5, ""), (2, 4, "swapped"), (2, 3, ""), (0, 1, "swapped"), (0, 0.7, "halved")]


@pytest.fixture
def standing(week):
    files = {f"s{n}.ipynb": work(a, b, mistake=m) for n, (a, b, m) in enumerate(SCORES)}
    week.grade(files | {"s0.ipynb": work(why="Because."), "held.pdf": ""})

    def standing():
        run = load_run(week.out / "results.json")
        return run, grades_of(run, update_marks(week.out, run))

    return standing


def test_each_questions_figures_leave_out_held_work(standing):
    odds, bayes, written = analyse(*standing())
    assert (odds.mean, bayes.mean) == pytest.approx((0.6, 0.548))
    assert odds.discrimination == pytest.approx(7.56 / (4.8 * 13.952) ** 0.5)
    assert (bayes.mistakes, bayes.unnamed) == ([("swapped", 2), ("halved", 1)], 1)
    assert (written.mean, written.discrimination, written.blank) == (None, None, 4)


def test_the_distribution_is_of_autograded_points_until_the_marking_is_done(standing, week):
    before = distribution(*standing())
    assert (before.points, before.counts) == (7, [0, 2, 0, 0, 0, 0, 0, 1, 1, 1])
    week.mark("s0", "written_why", 3)
    after = distribution(*standing())
    assert (after.points, after.median, after.counts) == (10, 5, [1, 1, 0, 0, 0, 1, 1, 0, 0, 1])
