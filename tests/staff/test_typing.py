"""Nothing that a TA types is lost or put in the wrong place, however slow the server is."""

from random import Random

import pytest
from playwright.sync_api import expect

from graders.staff.opening import opened
from tests.staff.classes import work
from tests.staff.tabs import slow_down, tabs_on

ANSWERS = {"ann.ipynb": "First.", "bo.ipynb": "Second.", "cy.ipynb": "Third."}
SENTENCE = "0.04 is the p-value, not 1 minus 0.96"


@pytest.fixture
def open_tab(browser, week):
    week.grade({name: work(why=why) for name, why in ANSWERS.items()})
    with tabs_on(browser, week.out) as open_tab:
        yield open_tab


def recorded(week):
    """Each written answer's score, comment and saved comments, by its text."""
    with opened(week.out) as book:
        answers = [grade.answers[-1] for grade in book.grades.values()]
    return {
        a.text: (a.score, a.mark.comment if a.mark else "", {c.text for c in a.comments})
        for a in answers
    }


def shown(tab):
    return tab.page.locator("#answer > .answer").inner_text()


def test_from_the_score_to_the_comment_by_tab_and_by_click(week, open_tab, monkeypatch):
    tab, expected = open_tab(), dict.fromkeys(ANSWERS.values(), (None, "", set()))
    slow_down(monkeypatch, lambda: 0.1)
    for move in (lambda: tab.page.keyboard.press("Tab"), tab.comment.click):
        expected[shown(tab)] = 2, SENTENCE, set()
        tab.type(tab.score, "2")
        move()
        tab.page.keyboard.type(SENTENCE, delay=15)  # the save comes back in the middle of this
        tab.press("Enter")
        expect(tab.comment).to_be_focused()
        expect(tab.page.locator("#status")).to_have_text("Saved")
        tab.follow("Next to do")
    assert recorded(week) == expected

    tab.open_student("ann")
    for question, score in [("odds", "1"), ("bayes", "4.5")]:
        tab.type(tab.page.locator(f"[id^=score-{question}]"), score, delay=80)
    tab.follow("Students")
    with opened(week.out) as book:
        assert [answer.score for answer in book.grades["ann.ipynb"].answers[:2]] == [1, 4.5]


def test_a_score_that_changes_under_the_cursor_is_still_typed_over(week, open_tab, monkeypatch):
    tab = open_tab()
    slow_down(monkeypatch, lambda: 0.2)
    tab.page.get_by_role("button", name="Full credit").click()
    tab.score.click()
    expect(tab.score).to_have_value("3")
    tab.press("1", "Enter")
    assert recorded(week)[shown(tab)][0] == 1


def test_a_refused_score_stays_beside_its_error_until_it_is_fixed(week, open_tab):
    tab = open_tab()
    first, error = shown(tab), tab.page.locator(".score .error")
    for typed, about in [("40", "0 to 3"), ("1/3", "1/3")]:
        tab.type(tab.score, typed)
        tab.next()
        tab.type(tab.comment, "Fine.")
        tab.follow("Next to do")
        expect(error).to_contain_text(about)
        assert (shown(tab), tab.score.input_value()) == (first, typed)
    tab.type(tab.score, "1,5")
    tab.next()
    assert shown(tab) != first and recorded(week)[first] == (1.5, "Fine.", set())


@pytest.mark.slow
def test_text_outlasts_a_click_a_move_a_reload_and_a_busy_folder(week, open_tab):
    tab = open_tab()
    tab.page.on("dialog", lambda dialog: dialog.accept())
    first, new = shown(tab), tab.page.get_by_label("New saved comment")
    tab.add_comment("Say why.", "-1")
    tab.type(tab.comment, "Mine.")
    tab.click("Say why.")
    assert recorded(week)[first] == (None, "Mine.", set())
    tab.type(new, "Half typed")
    tab.page.reload()
    expect(new).to_have_value("Half typed")
    with opened(week.out):
        tab.next()
        expect(tab.page.locator(".error:visible")).to_contain_text("command")
        tab.page.reload()
        expect(tab.page.get_by_role("heading")).to_have_text("Please wait")
    expect(new).to_have_value("Half typed")
    tab.next()
    assert shown(tab) != first and recorded(week)[first] == (3, "Mine.", {"Half typed"})


def test_words_typed_outside_a_box_are_not_shortcuts(week, open_tab):
    tab = open_tab()
    tab.page.keyboard.type("p = 0.04\n0")
    tab.settle()
    expect(tab.page.locator("#notice")).to_be_visible()
    assert {score for score, _, _ in recorded(week).values()} == {None}


@pytest.mark.parametrize("seed", [0, 1])
@pytest.mark.slow
def test_a_random_walk_leaves_what_was_typed_in_the_record(week, open_tab, monkeypatch, seed):
    """The TA never waits for a save, and often not for the next card either."""
    tab, rng, delays = open_tab(), Random(seed), Random(seed)
    tab.add_comment("Say why.", "1")
    tab.click("Say why.")
    slow_down(monkeypatch, lambda: delays.choice([0, 0.03, 0.12]))
    # For each answer: the score before the saved comment, the comment, and the saved comment.
    model = {text: {"base": None, "comment": "", "saved": False} for text in ANSWERS.values()}

    def click_at(control):
        """Where it is on the screen. Returns the model of the answer that was showing."""
        box = control.bounding_box()
        tab.page.mouse.move(box["x"] + 20, box["y"] + 10)
        tab.page.mouse.down()
        mark = model[shown(tab)]
        tab.page.mouse.up()
        return mark

    def type_over(text):
        tab.page.keyboard.press("ControlOrMeta+a")
        tab.page.keyboard.type(text, delay=rng.choice([0, 20]))

    for step in range(25):
        action = rng.choice(["score", "score and Tab", "comment", "saved", "move"])
        if action == "move":
            # Past the last card is another page, so the walk turns round there.
            tab.settle()
            is_last = "3 of 3" in tab.page.locator("#progress .wide-only").inner_text()
            tab.page.locator("#previous" if is_last or rng.random() < 0.3 else "#next").click()
            tab.page.wait_for_timeout(rng.choice([0, 400]))
            tab.score.click()  # if the next card has not come, this keeps the TA on this one
        elif action == "saved":
            mark = click_at(tab.page.locator("[data-key='1']"))
            mark["saved"] = not mark["saved"]
        else:
            mark = click_at(tab.comment if action == "comment" else tab.score)
            if action != "comment":
                type_over(str(score := 1 + step / 25))
                mark["base"] = score + mark["saved"]
            if action == "score and Tab":
                tab.page.keyboard.press("Tab")
            if action != "score":
                type_over(text := f"{step} of 0.04")
                mark["comment"] = text
    tab.follow("Students")
    expect(tab.page.get_by_label("Search")).to_be_visible()

    for text, (score, comment, saved) in recorded(week).items():
        mark = model[text]
        base = 3 if mark["base"] is None and mark["saved"] else mark["base"]
        assert score == (base and pytest.approx(base - mark["saved"]))
        assert (comment, bool(saved)) == (mark["comment"], mark["saved"])
