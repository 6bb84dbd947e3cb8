import pytest
from playwright.sync_api import expect

from tests.staff.classes import work

MARKUP = "</pre></td><script>document.title = 'ran'</script><img src=x>"
CLASS = {
    "ann_LATE_1_100_hw.ipynb": work(bayes=1, message="bayes(1) returned 2.", mistake="doubled"),
    "bo_2_200_hw.ipynb": work(1, why="Bo's\nreason.", flags=["It lacked a library"]),
    "cy_3_300_hw.pdf": "",
    "zoë_4_400_hw.ipynb": work(),
}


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


def test_all_that_needs_a_look_comes_first_and_in_full(week, visit):
    week.grade(CLASS | {f"x{n}_{n}_{n}00_hw.pdf": "" for n in range(10, 22)})
    page = visit("report.html")
    entries = page.locator("#attention li")
    expect(entries.first).to_contain_text("Heldcy #3no one notebook")
    expect(entries.last).to_contain_text("Reviewbo #2It lacked a library")
    last, next_section = entries.last.bounding_box(), page.locator("#changes").bounding_box()
    assert entries.count() == 14 and last["y"] + last["height"] < next_section["y"]


def test_a_mistake_leads_to_the_students_who_made_it(week, visit):
    week.grade(CLASS)
    page = visit("report.html")
    row = page.locator("#questions tr", has_text="bayes")
    expect(row).to_contain_text("73%")
    row.get_by_text("1\xd7 doubled").press("Enter")
    row.get_by_role("link", name="ann").press("Enter")
    expect(page.locator(":target")).to_contain_text("bayes(1) returned 2.")


def test_the_report_keeps_what_each_run_changed(week, visit):
    week.grade(CLASS)
    week.grade({"ann_1_101_hw.ipynb": work()})
    week.grade({"di_5_500_hw.ipynb": work()})
    changes = visit("report.html").locator("#changes")
    expect(changes.locator("li:visible")).to_have_text("di #5new, 7")
    expect(changes.locator("details li")).to_have_text("ann #13 to 7 (bayes +4)")


def test_students_sort_filter_and_open_by_keyboard(week, visit):
    week.grade(CLASS | {"slaterben_5_500_hw.ipynb": work()})
    week.mark("zoë", "written_why", 3)
    week.export()
    page = visit("report.html")
    page.get_by_role("button", name="Total").press("Enter")
    assert students(page) == ["ann", "slaterben", "zoë", "bo", "cy"]  # 3, 7, 10, and no totals
    page.keyboard.press("Enter")
    assert students(page) == ["zoë", "slaterben", "ann", "bo", "cy"]
    filters = {"late": "ann", "to mark": "bo", "Ben Slater": "slaterben", "ZOE": "zoë"}
    for wanted, found in filters.items():
        page.get_by_label("Filter").fill(wanted)
        assert students(page) == [found]
    page.locator("#students").get_by_role("link", name="zoë").press("Enter")
    expect(page.locator(".total")).to_have_text("10 of 10")
    page.go_back()
    expect(page.get_by_label("Filter")).to_have_value("ZOE")
    expect(page.locator("#students tbody tr:visible a")).to_have_text(["zoë"])


def test_feedback_shows_the_question_the_line_and_what_staff_said(week, visit):
    week.grade(CLASS)
    week.mark("ann", "bayes", 2, "Nearly.")
    week.export()
    lost = visit("feedback/ann-1.html").locator("#bayes")
    for words in ["What is bayes at θ≤1?", "def bayes(p):", "bayes(1) returned 2.", "Nearly."]:
        expect(lost).to_contain_text(words)
    expect(lost.locator("mark")).to_have_text("return 1")
    expect(lost.locator("mark .k")).to_have_text("return")
    assert "the reference" not in week.page("ann-1") and "Bo" not in lost.page.inner_text("body")


def test_feedback_does_not_speak_as_if_more_were_to_come_once_there_is_a_grade(week):
    week.grade({"ann.ipynb": work(odds=None, why="So.")})
    week.mark("ann.ipynb", "total", 6)
    week.export()
    assert "No answer to this was found" in week.page("ann") and " yet" not in week.page("ann")


def test_written_answers_keep_their_lines_beside_the_rubric(week, visit):
    week.grade(CLASS)
    page = visit("written.html")
    expect(page.locator("aside")).to_contain_text("A point for each reason.")
    expect(page.locator("article h3")).to_have_text("Row 4 bo #2 To mark")
    assert page.inner_text("blockquote") == "Bo's\nreason."
    assert visit("feedback/bo-2.html").inner_text("blockquote") == "Bo's\nreason."


@pytest.mark.parametrize("name", ["report.html", "written.html", "feedback/a-b.html"])
def test_students_text_stays_text_and_fits_a_phone_in_the_dark(week, visit, name):
    nasty = work(0, why=MARKUP, message=MARKUP, mistake=MARKUP, flags=[MARKUP], remark=MARKUP)
    week.grade({"a'#%b.ipynb": nasty})
    page = visit(name)
    assert MARKUP in page.inner_text("body")
    assert page.title() != "ran" and not page.locator("img").count()
    page.set_viewport_size({"width": 360, "height": 700})
    page.emulate_media(color_scheme="dark")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    expect(page.locator("body")).to_have_css("background-color", "rgb(20, 24, 30)")
    page.emulate_media(media="print")
    expect(page.locator("body")).to_have_css("background-color", "rgb(255, 255, 255)")
