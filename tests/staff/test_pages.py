import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.staff.classes import work

MARKUP = "</pre></td><script>document.title = 'ran'</script><img src=x>"
CLASS = {
    "ann_LATE_1_100_hw.ipynb": work(bayes=1, message="bayes(1) returned 2.", mistake="doubled"),
    "bo_2_200_hw.ipynb": work(why="Bo's\nreason.", flags=["an older handout"]),
    "cy_3_300_hw.pdf": "",
    "zoë_4_400_hw.ipynb": work(),
}


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("there is no chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser, week):
    """Opens one of the folder's pages, which must raise no error and fetch nothing."""
    page, faults = browser.new_page(offline=True), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: faults.append(message.text))
    page.on("request", lambda r: r.is_navigation_request() or faults.append(r.url))

    def visit(name):
        page.goto((week.out / name).as_uri())
        return page

    yield visit
    page.close()
    assert not faults


def students(page):
    return page.locator("#students tbody tr:visible a").all_inner_texts()


def test_held_and_flagged_work_comes_first_and_mistakes_are_counted(week, visit):
    week.grade(CLASS)
    page = visit("report.html")
    first = page.locator("section").first.locator("tr")
    expect(first).to_contain_text(["Heldcy #3no one notebook", "Reviewbo #2an older handout"])
    expect(page.locator("#questions tr", has_text="bayes")).to_contain_text("73%")
    expect(page.locator("#questions tr", has_text="bayes").locator("li")).to_have_text(
        "1\xd7 doubled"
    )


def test_students_sort_filter_and_open_by_keyboard(week, visit):
    week.grade(CLASS)
    week.mark("zoë", "written_why", 3)
    week.export()
    page = visit("report.html")
    page.get_by_role("button", name="Total").press("Enter")
    assert students(page) == ["ann", "zoë", "bo", "cy"]  # 3, 10, and two with no total
    page.keyboard.press("Enter")
    assert students(page) == ["zoë", "ann", "bo", "cy"]
    for wanted, found in {"late": ["ann"], "to mark": ["bo"], "ZOE": ["zoë"]}.items():
        page.get_by_label("Filter").fill(wanted)
        assert students(page) == found
    page.locator("#students").get_by_role("link", name="zoë").press("Enter")
    expect(page.locator(".total")).to_have_text("10 of 10")


def test_feedback_says_what_went_wrong_and_nothing_of_anyone_else(week, visit):
    week.grade(CLASS)
    page = visit("feedback/ann-1.html")
    expect(page.locator("#bayes")).to_contain_text("Partly right 1 of 5 bayes(1) returned 2.")
    alone = page.content()
    week.grade({name: text for name, text in CLASS.items() if name.startswith("ann")})
    assert visit("feedback/ann-1.html").content() == alone


def test_written_answers_are_beside_the_rubric_with_their_rows(week, visit):
    week.grade(CLASS)
    page = visit("written.html")
    expect(page.locator("aside")).to_contain_text("A point for each reason.")
    expect(page.locator("article")).to_have_text("Row 3 bo #2 To mark Bo's reason.")


@pytest.mark.parametrize("name", ["report.html", "written.html", "feedback/a-b.html"])
def test_students_text_stays_text(week, visit, name):
    nasty = work(odds=0, why=MARKUP, message=MARKUP, mistake=MARKUP, flags=[MARKUP])
    week.grade({"a'#%b.ipynb": nasty})
    page = visit(name)
    assert MARKUP in page.inner_text("body")
    assert page.title() != "ran" and not page.locator("img").count()
