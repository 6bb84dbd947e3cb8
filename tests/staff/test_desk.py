"""The marking page in Chromium, by keyboard alone."""

import json
from contextlib import ExitStack

import pytest
from playwright.sync_api import expect

from graders.marking.result import Result
from graders.staff.desk.server import serving
from tests.staff.classes import Believer, brightspace, read_rows, work

MARKUP = "</pre><script>document.title = 'ran'</script><img src=x> ![a](x.png) [b](x.html)"
PNG = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJ"
PNG += "AAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="


class Tab:
    def __init__(self, page):
        self.page = page
        self.card, self.notice = page.locator("#card"), page.locator("#notice")
        self.settle()

    def settle(self):
        expect(self.page.locator("body")).to_have_attribute("aria-busy", "false")

    def press(self, *keys):
        """As fast as the keyboard goes, without waiting for the server in between."""
        for key in keys:
            self.page.keyboard.press(key)
        self.settle()

    def fill(self, key, *texts):
        self.press(key)
        for at, text in enumerate(texts):
            self.page.keyboard.type(text)
            self.press("Tab" if at + 1 < len(texts) else "Enter")

    def go_to(self, text):
        self.press(*["ArrowLeft"] * 5)
        for _ in range(5):
            if text in self.card.inner_text():
                return
            self.press("ArrowRight")
        pytest.fail(f"no card has {text}")


@pytest.fixture
def open_tab(browser, week):
    """Starts the server when first called. No tab may raise an error or fetch from elsewhere."""
    faults, addresses = [], []
    with ExitStack() as stack:

        def open_tab():
            if not addresses:
                addresses.append(stack.enter_context(serving(week.out)))
            page = stack.enter_context(browser.new_page())
            page.on("pageerror", lambda error: faults.append(error))
            page.on("request", lambda r: r.url.startswith(addresses[0]) or faults.append(r.url))
            page.goto(addresses[0])
            return Tab(page)

        yield open_tab
    assert not faults


def test_from_the_download_to_the_gradebook(week, open_tab):
    answers = {"Ann": "First\nreason.", "Bo": "Second.", "Cy": "Third."}
    files = {brightspace(n, name): work(why=why) for n, (name, why) in enumerate(answers.items())}
    week.grade(files | {brightspace(4, "Di", file="hw.pdf"): ""})
    tab = open_tab()
    expect(tab.card).to_contain_text("Held: no one notebook")
    tab.fill("m", "6")
    tab.press("Enter")

    for words in ["What is written_why", "A point for each reason.", "The model answer."]:
        expect(tab.card).to_contain_text(words)
    tab.go_to("First\nreason.")
    assert "Ann" not in tab.page.content()
    tab.press("n")
    expect(tab.page.locator("#names")).to_have_text("Ann")
    tab.fill("c", "Name the prior.", "1")
    tab.press("Enter", "1", "Enter", "1", "Enter")  # two keys an answer
    expect(tab.page.locator("#progress")).to_contain_text("3 done")
    expect(tab.notice).to_contain_text("Nothing more needs a mark")
    assert list(week.totals().values()) == ["9", "9", "9", "6"]

    tab.go_to("Second.")
    tab.press("0")
    tab.go_to("Third.")
    tab.fill("c", "-Far too short.", "2.5")
    tab.fill("t", "See me.")
    tab.fill("Shift+Digit1", "Say which prior.", "0,25")
    book = "Username,First Name,Odds Points Grade <Numeric MaxPoints:20>\n"
    book += "a,Ann,{}\nb,Bo,{}\nc,Cy,{}\nd,Di,{}\n"
    assert week.export(book.format(*[""] * 4)).read_text() == book.format(19.5, 20, 14.5, 12)
    for words in ["Say which prior.", "</b> -Far too short.", "See me."]:
        assert words in week.page("Cy-2-9")

    tab.press("u")
    assert list(week.totals().values()) == ["9", "10", "7", "6"]
    tab.press(*"uuuuuu")
    assert list(week.totals().values()) == ["", "", "", "6"]


def test_deleting_a_comment_leaves_its_answers_to_be_marked_again(week, open_tab):
    week.grade({"ann.ipynb": work(why="First."), "bo.ipynb": work(why="Second.")})
    tab = open_tab()
    tab.fill("c", "Say more.", "1")
    tab.press("Enter", "1", "Shift+Digit1")
    tab.press("Tab", "Tab", "Tab", "Enter")
    expect(tab.page.locator("#progress")).to_contain_text("0 done")
    assert list(week.totals().values()) == ["", ""]
    tab.press("u")
    assert list(week.totals().values()) == ["9", "9"]


def test_wrong_code_is_marked_in_groups_that_outlast_a_regrade(week, open_tab):
    files = {f"s{n}.ipynb": work(bayes=1, remark=f"  # way {n}") for n in range(4)}
    week.grade(files | {"other.ipynb": work(bayes=2), "right.ipynb": work()})
    tab = open_tab()
    expect(tab.page.locator("#who")).to_have_text("4 students with the same replies")
    expect(tab.card.locator("article .code")).to_have_count(3)
    expect(tab.card.locator("aside")).to_contain_text("the reference")
    tab.fill("c", "Only a sign.", "2")
    tab.press("Enter")
    tab.fill("c", "A comment alone.", "")
    assert list(week.totals().values()) == ["4", "7", "5", "5", "5", "5"]
    week.grade({})
    week.grade({"s0.ipynb": work(1, bayes=1, remark="  # way 0"), "s1.ipynb": work()})
    assert list(week.totals().values()) == ["4", "7", "4", "", "5", "5"]
    assert "A comment alone." in week.page("other") and "Only a sign." in week.page("s0")


def test_the_queue_shows_each_notebook_and_settles_each_doubt(week, open_tab):
    twins = {f"{name}.ipynb": work(why="The very same.") for name in ("di", "ed")}
    week.grade(twins | {"ann.ipynb": work(why="Old."), "bo.ipynb": work(0, flags=["It lacked X"])})
    for name in ("ann", "di", "ed"):
        week.mark(f"{name}.ipynb", "written_why", 2)
    week.grade({"ann.ipynb": work(why="New.")})
    assert list(week.totals().values()) == ["", "", "9", "9"]
    tab = open_tab()
    for reason, notes in [("It lacked X", ""), ("Changed since", "New."), ("The same", "The very")]:
        expect(tab.card.locator("article")).to_contain_text(reason)
        expect(tab.card.locator(".notebook").first).to_contain_text(f"My notes. {notes}".strip())
        tab.press("o", "Enter")
    expect(tab.page.locator("nav button").first).to_have_text("Needs a decision✓")
    assert list(week.totals().values()) == ["9", "5", "9", "9"]
    assert "same" not in week.page("di").replace("The very same.", "")


def test_a_review_can_be_settled_by_marking_one_question(week, open_tab):
    week.grade({"bo.ipynb": work(flags=["The answer may be in a comment"])})
    tab = open_tab()
    tab.press("m", "Tab", "Tab")
    tab.page.keyboard.type("2")
    tab.press("Tab")  # leaving the box saves it
    assert week.totals() == {"bo.ipynb": "9"}


def test_a_mark_that_a_regrade_rose_above_is_cleared_from_the_queue(week, open_tab):
    class Mended(Believer):
        def outcome(self, question, said):
            return super().outcome(question, said | {"bayes": 5})

    week.grade({"ann.ipynb": work(bayes=1)})
    week.mark("ann.ipynb", "bayes", 2)
    week.grade({}, engine=Mended())
    tab = open_tab()
    expect(tab.card).to_contain_text("The autograder gave 5 of 5")
    tab.press("m")
    tab.press("Backspace", "Enter")
    assert week.totals() == {"ann.ipynb": "7"}


def test_no_change_from_elsewhere_is_overwritten(week, open_tab):
    week.grade({"ann.ipynb": work(why="First.")})
    first, second = open_tab(), open_tab()
    first.fill("m", "1")
    for elsewhere, shown in [
        (lambda: None, "1"),
        (lambda: week.mark("ann.ipynb", "written_why", 2), "2"),
        (lambda: week.grade({"ann.ipynb": work(why="Rewritten.")}), "2"),
    ]:
        elsewhere()
        second.press("0", "0")
        expect(second.notice).to_contain_text("changed elsewhere")
        expect(second.page.get_by_label("Mark", exact=True)).to_have_value(shown)
        assert read_rows(week.marks)[0]["mark"] == shown
        second.press("Escape")
    first.press("u")
    expect(first.notice).to_contain_text("changed elsewhere")
    second.fill("m", "9")
    expect(second.notice).to_contain_text("a number from 0 to 3.")
    assert week.totals() == {"ann.ipynb": ""}


def test_a_figure_is_an_answer_to_mark(week, open_tab):
    class Draws(Believer):
        def grade(self, key, uploads):
            outcomes = super().grade(key, uploads).outcomes
            return Result(outcomes=outcomes, figures={"written_why": PNG})

    week.grade({"ann.ipynb": work()}, engine=Draws())
    assert week.totals() == {"ann.ipynb": ""}
    tab = open_tab()
    expect(tab.card.locator("img")).to_have_js_property("naturalWidth", 1)
    tab.press("0")
    assert week.totals() == {"ann.ipynb": "10"} and PNG in week.page("ann")


def test_students_text_markdown_and_outputs_stay_inert(week, open_tab):
    notebook = json.loads(work(0, why=MARKUP, message=MARKUP, flags=[MARKUP], remark=MARKUP))
    shown = {"output_type": "display_data", "data": {"text/html": MARKUP, "text/plain": MARKUP}}
    notebook["cells"].append({"cell_type": "code", "source": MARKUP, "outputs": [shown]})
    week.grade({"<img src=x>/a.ipynb": json.dumps(notebook), "<img src=x>/a.html": MARKUP})
    tab = open_tab()
    tab.page.set_viewport_size({"width": 360, "height": 700})
    tab.press("n", "b")
    for _ in range(3):
        assert MARKUP in tab.card.inner_text() and tab.page.title() != "ran"
        assert not tab.card.locator("img, script, .notebook a").count()
        assert tab.page.evaluate("document.documentElement.scrollWidth") == 360
        tab.press("]")
    with tab.page.expect_download() as download:
        tab.page.get_by_role("link", name="a.html").press("Enter")
    assert download.value.path().read_text() == MARKUP
