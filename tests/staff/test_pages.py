"""The report and the feedback pages, in Chromium with no network."""

import re
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from graders.staff import actions
from graders.staff.opening import opened
from graders.staff.reports.markup import from_markdown, with_maths
from graders.staff.reports.page_as_notebook import page_as_notebook
from tests.staff.classes import Believer, brightspace, work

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
    browser.set_offline(True)
    page, faults = browser.new_page(), []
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


def set_policy(week, **policies):
    with opened(week.out) as book:
        actions.set_policy(book, **policies)
    week.export()


def test_the_report_leads_from_what_needs_attention_and_from_a_mistake_to_students(week, visit):
    week.grade(CLASS)
    page = visit("report.html")
    expect(page.locator("#attention li")).to_contain_text(
        ["It lacked a library", "no one notebook"]
    )
    expect(page.locator("#questions tr", has_text="bayes")).to_contain_text("73%")
    row = page.locator("#reteach tr", has_text="doubled")
    row.locator("summary").press("Enter")
    row.get_by_role("link", name="ann").press("Enter")
    expect(page.locator(":target")).to_contain_text("bayes(1) returned 2.")


def test_students_sort_filter_and_open_by_keyboard(week, visit):
    week.grade(CLASS | {"slaterben_5_500_hw.ipynb": work()})
    week.mark("zoë", "written_why", 3)
    week.export()
    page = visit("report.html")
    page.get_by_role("button", name="Total").press("Enter")
    assert students(page) == ["ann", "slaterben", "zoë", "bo", "cy"]  # 3, 7, 10, and no totals
    page.keyboard.press("Enter")
    assert students(page) == ["zoë", "slaterben", "ann", "bo", "cy"]
    filters = {"late": "ann", "held": "cy", "Ben Slater": "slaterben", "ZOE": "zoë"}
    for wanted, found in filters.items():
        page.get_by_label("Search").fill(wanted)
        assert students(page) == [found]
    page.keyboard.press("Enter")
    expect(page.locator(".total")).to_have_text("10 / 10")
    page.go_back()
    expect(page.locator("#students tbody tr:visible a")).to_have_text(["zoë"])


def test_a_penalty_is_explained_in_the_report_and_in_a_sum_that_adds_up(week, visit):
    late, later = "Sep 22, 2024 105 PM", "Sep 29, 2024 105 PM"
    week.grade({brightspace(1, "Ann", late): work(bayes=4), brightspace(1, "Ann", later): work()})
    set_policy(week, due="2024-09-20", late_penalty=10, adjust=[("Ann", "0.5")], reason="Bonus")
    page = visit("report.html")
    expect(page.locator("#policies")).to_contain_text("10%")
    latest = page.locator("#history li").first.inner_text()
    assert re.search(r"Ann\s\D*7\D+4\.5", latest)

    page = visit("feedback/Ann-1-9.html")
    scores = [
        float(text.split("/")[0]) for text in page.locator(".scores .number").all_inner_texts()
    ]
    terms = page.locator(".sum .number").all_inner_texts()
    assert sum(scores) == 6 and terms == ["6", "\N{MINUS SIGN}2", "+0.5", "4.5"]
    for words in ["2 days", "10%", "Bonus"]:
        expect(page.locator(".sum")).to_contain_text(words)
    expect(page.locator(".steps li", has_text="Does not count")).to_contain_text("9 days late")


def test_feedback_shows_the_question_the_line_the_right_value_and_one_score(week, visit):
    class Explains(Believer):
        def outcome(self, question, said):
            return replace(super().outcome(question, said), expected="0.125", credit="Half right.")

    message = "`bayes(1)` returned 2.\nIt earns 1.36 of 5 points, as version 0.2 would say."
    week.grade({"ann.ipynb": work(1, 1.36, message=message)}, engine=Explains())
    week.mark("ann.ipynb", "bayes", 2, "Nearly.")
    set_policy(week, everyone=[("odds", "2")])
    page = visit("feedback/ann.html")
    marked, lifted = page.locator("#bayes"), page.locator("#odds")
    for words in ["2 / 5", "def bayes(p):", "bayes(1) returned 2.", "0.125", "Nearly.", "staff"]:
        expect(marked).to_contain_text(words)
    expect(marked.locator("math")).to_have_text("θ≤1")
    expect(marked.locator("mark")).to_have_text("return 1.36")
    expect(lifted.locator("h3")).to_contain_text("Full credit 2 / 2")
    expect(lifted.locator(".why")).to_contain_text("everyone")
    for words in ["earns", "Half right.", "the reference", "`"]:
        assert words not in page.inner_text("body")


def test_feedback_does_not_speak_as_if_more_were_to_come_once_there_is_a_grade(week):
    week.grade({"ann.ipynb": work(odds=None, why="So."), "bo.ipynb": work(None, None)})
    week.mark("ann.ipynb", "total", 6)
    week.mark("bo.ipynb", "review", "ok")
    week.export()
    assert "No answer" in week.page("ann") and " yet" not in week.page("ann")
    assert "None of the questions" in week.page("bo")


@pytest.mark.parametrize(
    ("text", "has", "lacks"),
    [
        (r"$$\frac{k}{n}$$", "<mfrac>", "$"),
        ("from $5 to $8, and 2*3*4", "from $5 to $8, and 2*3*4", "<math"),
        (r"$\text{<b>x</b>} \href{x.html}{y} \style{color:red}{z}$", "&lt;b&gt;", 'href="'),
        (r"$\left( x$", r"<code>\left( x</code>", "<math"),
        (r"$\newcommand{\a}{\a\a}\a$", "<code>", "<math"),
    ],
)
def test_formulas_are_typeset_and_nothing_else_is(text, has, lacks):
    assert has in with_maths(text) and lacks not in with_maths(text)


def test_a_page_as_a_notebook_keeps_its_formulas_as_tex():
    notebook = page_as_notebook(f"<body>{from_markdown('$a<b$')}</body>").decode()
    assert "$a&lt;b$" in notebook and "<math" not in notebook


def test_students_text_stays_text_and_nothing_is_cut_off_on_a_phone_or_in_print(week, visit):
    class Draws(Believer):
        def outcome(self, question, said):
            picture = '<svg viewBox="0 0 600 60" width="600"><rect width="600" height="9"/></svg>'
            return replace(super().outcome(question, said), picture=picture)

    nasty = work(0, why=MARKUP, message=MARKUP, mistake=MARKUP, flags=[MARKUP], remark=MARKUP)
    week.grade({"a'#%b.ipynb": nasty}, engine=Draws())
    overflowing = """() => [...document.querySelectorAll("html, main *")].filter(
        (each) => each.clientWidth && each.scrollWidth > each.clientWidth + 1)
        .map((each) => each.cloneNode().outerHTML)"""
    for name in ["report.html", "written.html", "feedback/a-b.html"]:
        page = visit(name)
        assert MARKUP in page.inner_text("body")
        assert page.title() != "ran" and not page.locator("img").count()
        for media, width, colour in [
            ("screen", 360, "20, 24, 30"),
            ("print", 700, "255, 255, 255"),
        ]:
            page.set_viewport_size({"width": width, "height": 700})
            page.emulate_media(media=media, color_scheme="dark")
            assert not page.evaluate(overflowing), (name, media)
            expect(page.locator("body")).to_have_css("background-color", f"rgb({colour})")
