import pytest

from graders.staff import actions
from graders.staff.grades.marks import Mark, SavedComment
from graders.staff.opening import opened
from graders.staff.reports.analysis import distribution, rank_mistakes, summarise_questions
from tests.staff.classes import work

SCORES = [(2, 5, ""), (2, 4, "swapped"), (2, 3, ""), (0, 1, "swapped"), (0, 0.7, "halved")]


@pytest.fixture
def standing(week):
    files = {f"s{n}.ipynb": work(a, b, mistake=m) for n, (a, b, m) in enumerate(SCORES)}
    week.grade(files | {"s0.ipynb": work(why="Because."), "held.pdf": ""})

    def standing():
        with opened(week.out) as book:
            return book.assignment, list(book.grades.values())

    return standing


def test_each_questions_figures_leave_out_held_work(standing):
    odds, bayes, written = summarise_questions(*standing())
    assert (odds.mean, bayes.mean) == pytest.approx((0.6, 0.548))
    assert odds.discrimination == pytest.approx(7.56 / (4.8 * 13.952) ** 0.5)
    made = [(name, [grade.work.name for grade in grades]) for name, grades in bayes.mistakes]
    assert made == [("swapped", ["s1", "s3"]), ("halved", ["s4"]), ("", ["s2"])]
    assert (written.mean, written.discrimination, written.blank) == (None, None, 4)


def test_the_distribution_is_of_autograded_points_until_the_marking_is_done(standing, week):
    before = distribution(*standing())
    assert (before.points, before.counts) == (7, [0, 2, 0, 0, 0, 0, 0, 1, 1, 1])
    week.mark("s0", "written_why", 3)
    after = distribution(*standing())
    assert (after.points, after.median, after.counts) == (10, 5, [1, 1, 0, 0, 0, 1, 1, 0, 0, 1])


def test_a_mistake_is_ranked_once_however_many_questions_it_is_made_in(standing, week):
    week.grade({"both.ipynb": work(bayes=3, mistake="halved, and swapped")})
    ranked = [
        (each.name, len(each.students), each.points_lost, [q.id for q in each.questions])
        for each in rank_mistakes(summarise_questions(*standing()))
    ]
    assert ranked == [
        ("swapped", 3, 2 + 1 + 4 + 1, ["odds", "bayes"]),
        ("halved", 2, pytest.approx(2 + 4.3 + 1), ["odds", "bayes"]),
    ]


def test_a_written_answers_mistakes_are_its_saved_comments(standing, week):
    texts = {"a": "No prior, and no reason.", "b": "Too short."}
    comments = [SavedComment(label, "written_why", -1, text) for label, text in texts.items()]
    with opened(week.out) as book:
        actions.give(book, "written_why", {"s0.ipynb": Mark(labels=("a", "b"))}, comments)
    ranked = rank_mistakes(summarise_questions(*standing()))
    assert {each.name: each.points_lost for each in ranked[-2:]} == dict.fromkeys(texts.values(), 1)
