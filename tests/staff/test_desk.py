"""What a TA can see and decide on the marking page, in Chromium."""

import json
import zipfile

import pytest
from playwright.sync_api import expect

from graders.marking.result import Result
from graders.staff import actions
from graders.staff.merging import merge_file
from graders.staff.opening import opened
from tests.staff.classes import BAYES, ODDS, WHY, Believer, Key, brightspace, work
from tests.staff.tabs import tabs_on

MARKUP = "</pre><script>document.title = 'ran'</script><img src=x> ![a](x.png) [b](x.html)"
FORMULA = r"$\text{<img src=x>} \href{x.html}{b}$"
PNG = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJ"
PNG += "AAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="


@pytest.fixture
def open_tab(browser, week):
    with tabs_on(browser, week.out) as open_tab:
        yield open_tab


def totals(week):
    return list(week.totals().values())


def test_from_the_download_to_the_gradebook(week, open_tab):
    answers = {"Ann": "First\nreason.", "Bo": "Second.", "Cy": "Third."}
    files = {brightspace(n, name): work(why=why) for n, (name, why) in enumerate(answers.items())}
    week.grade(files | {brightspace(4, "Di", file="hw.pdf"): "%PDF-1.7"})
    tab = open_tab()
    address = tab.page.locator("iframe").evaluate("frame => frame.src")
    assert tab.page.request.get(address).headers["content-type"] == "application/pdf"
    tab.press("m", "9", "Enter", "Enter")
    tab.follow("Needs a decision")  # the total was mistyped
    tab.type(tab.score, "6")
    tab.follow("Next to do")

    for words in ["What is written_why", "A point for each reason.", "The model answer."]:
        expect(tab.content).to_contain_text(words)
    tab.go_to("First\nreason.")
    assert "Ann" not in tab.page.inner_text("body")
    tab.press("n")
    expect(tab.page.locator("#who a")).to_have_text("Ann", use_inner_text=True)
    tab.add_comment("Name the prior.", "-1")
    tab.press("Escape", "Enter", "1", "Enter", "1")  # two keys an answer
    expect(tab.page.locator("[data-key='1']")).to_contain_text("3 students")
    assert totals(week) == ["9", "9", "9", "6"]

    week.grade({brightspace(5, "Ed"): work(why="Late.")})
    tab.press("Enter")
    expect(tab.content).to_contain_text("Late.")
    tab.press("0", "Enter")
    expect(tab.content).to_contain_text("All done")
    book = "Username,First Name,HW 1 Points Grade <Numeric MaxPoints:20>\n"
    book += "a,Ann,\nb,Bo,\nc,Cy,\nd,Di,\ne,Ed,\n"
    upload = {"name": "b.csv", "mimeType": "text/csv", "buffer": book.encode()}
    tab.page.get_by_label("Gradebook").set_input_files(upload)
    tab.click("Export")
    expect(tab.page.locator("#exported .error")).to_contain_text("HW 1")
    tab.page.get_by_label("Column").select_option(index=1)
    tab.click("Export")
    downloads = []
    for link in tab.page.locator("#exported a").all():
        with tab.page.expect_download() as download:
            link.click()
        downloads.append(download.value.path())
    assert downloads[0].read_text().splitlines()[1:] == ["a,18", "b,18", "c,18", "d,12", "e,20"]
    assert len(zipfile.ZipFile(downloads[1]).namelist()) == 5
    assert "12 out of 20" in week.page("Di-4-9")
    tab.open_student("di")
    tab.type(tab.score, "7")
    tab.follow("Finish and export")
    expect(tab.page.locator("#since a")).to_have_text("Di")


def test_saved_comments_are_edited_deleted_and_brought_back(week, open_tab):
    week.grade({"ann.ipynb": work(why="First."), "bo.ipynb": work(why="Second.")})
    tab = open_tab()
    tab.go_to("First.")
    tab.add_comment("Say more.", "1")
    tab.follow("Next to do")
    tab.type(tab.score, "0.5")
    tab.click("Say more.")
    assert totals(week) == ["9", "7"]
    expect(tab.page.locator("#source b")).to_have_text(["\N{MINUS SIGN}1", "\N{MINUS SIGN}2.5"])
    tab.click("Say more.")
    assert totals(week) == ["9", "7.5"]
    tab.click("Full credit")
    tab.click("Say more.")
    tab.page.get_by_label("Edit comment 1").click()
    tab.type(tab.page.locator(".editor [name=points]"), "0,25")
    tab.next()  # leaving does not save a change for everyone
    assert totals(week) == ["9", "9"]
    tab.click("Save for everyone")
    assert totals(week) == ["9.75", "9.75"]
    asked = []
    tab.page.on("dialog", lambda dialog: (asked.append(dialog.message), dialog.accept()))
    tab.page.get_by_label("Edit comment 1").click()
    tab.click("Delete")
    assert "2 students" in asked[0] and totals(week) == ["", "10"]
    tab.click("Undo")
    tab.click("Undo")
    assert totals(week) == ["9", "9"]


def test_wrong_code_is_graded_in_groups_and_one_member_separately(week, open_tab):
    files = {f"s{n}.ipynb": work(odds=0, remark=f"  # way {n}") for n in range(4)}
    others = {"t.ipynb": work(bayes=0), "u.ipynb": work(bayes=1), "v.ipynb": work(odds=None)}
    week.grade(files | others)
    tab = open_tab()
    expect(tab.content).to_contain_text("All done")
    tab.follow("Wrong answers that got 0")
    expect(tab.page.locator("#progress")).to_contain_text("0 of 5")
    expect(tab.page.locator("#who summary")).to_contain_text("4 students")  # 8 points, before 5
    expect(tab.page.locator("#answer > .code")).to_have_count(3)
    tab.add_comment("Only a sign.", "-1")
    expect(tab.page.locator(".error:visible")).to_contain_text("0")
    tab.add_comment("Only a sign.", "1")
    tab.press("Escape", "n")
    tab.page.locator("#who summary").click()
    tab.follow("Grade s2 separately")
    tab.press("m", "2", "Enter")
    tab.follow("Wrong answers that got 0")
    tab.click("Keep the autograder's score")
    expect(tab.page.locator("#progress")).to_contain_text("5 of 5")
    assert totals(week) == ["6", "6", "7", "6", "2", "3", "5"]
    assert "Only a sign." in week.page("s0") and "<b>+1</b>" in week.page("s2")


@pytest.mark.slow
def test_a_regrade_request_is_answered_from_the_students_page(week, open_tab):
    week.grade({brightspace(1, "Zoë Ray"): work(bayes=1), brightspace(2, "Bo"): work()})
    with opened(week.out) as book:
        actions.set_policy(book, due="2024-09-19", late_penalty=10)
    tab = open_tab()
    tab.open_student("ray zoe")
    total = tab.page.locator(".total b")
    expect(total).to_have_text("2")
    tab.type(tab.page.locator("[id^=score-bayes]"), "4")
    tab.type(tab.page.get_by_label("Extension"), "2024-09-21")
    tab.type(tab.page.get_by_label("Adjustment", exact=True), "-0.5")
    tab.press("Tab", *"Oops", "Enter")
    expect(total).to_have_text("5.5")
    expect(tab.page.locator("#history li")).to_have_count(5)
    tab.press("Escape", "b")
    expect(tab.page.locator(".notebook")).to_contain_text("My notes.")
    with tab.page.expect_popup() as feedback:
        tab.follow("Feedback page")
    expect(feedback.value.locator(".sum")).to_contain_text("Oops")
    assert totals(week) == ["6", "5.5"]


@pytest.mark.slow
def test_one_member_of_a_group_submission_is_graded_differently(week, open_tab):
    week.grade({"Team A_12_assignsubmission_file/hw.ipynb": work(why="Ours.")})
    (groups := week.folder / "groups.csv").write_text("name,group\nAnn Lee,Team A\nBo Wu,Team A\n")
    with opened(week.out) as book:
        actions.set_policy(book, groups=groups)
    tab = open_tab()
    tab.press("0")
    tab.open_student("bo wu")
    tab.follow("Bo Wu")
    tab.type(tab.page.locator("[id^=score-written_why]"), "1")
    tab.press("Enter")
    assert totals(week) == ["10", "8"]


@pytest.mark.slow
def test_each_kind_of_decision_is_settled(week, open_tab):
    week.grade({"ann.ipynb": work(why="Old."), "bo.ipynb": work(0, flags=["It lacked X"])})
    week.grade({"cy.ipynb": work(why="Cy's."), "di.ipynb": work(why="Di's.")})
    week.mark("ann.ipynb", "written_why", 2)
    week.mark("di.ipynb", "written_why", 3)
    week.grade({"ann.ipynb": work(why="New.")})
    other = week.copy("other")
    week.mark("cy.ipynb", "written_why", 1)
    other.mark("cy.ipynb", "written_why", 2.5)
    with opened(week.out) as book:
        merge_file(book, other.marks)
    tab = open_tab()
    tab.go_to("It lacked X")
    tab.type(tab.page.get_by_label("Tell the student why"), "Install X next time.")
    tab.click("keep this score")
    tab.follow("Needs a decision")
    for _ in range(2):
        tab.click("score 2.5" if "disagree" in tab.content.inner_text() else "Keep the earlier")
        tab.press("Enter")
    assert totals(week) == ["9", "5", "9.5", "10"] and "Install X next time." in week.page("bo")

    week.grade({}, Key(autograded=(ODDS, BAYES), written=(WHY._replace(points=6),)))
    tab.page.reload()
    tab.follow("Needs a decision")
    tab.click("6/3")
    assert totals(week) == ["11", "5", "12", "13"]


def test_no_change_from_elsewhere_is_overwritten_and_a_warning_stays(week, open_tab):
    week.grade({"ann.ipynb": work(why="First.")})
    old = week.marks.read_bytes()
    first, second = open_tab(), open_tab()
    first.press("m", "1", "Enter", "Escape")
    second.press("0")
    expect(second.page.locator("#notice")).to_contain_text("changed")
    expect(second.score).to_have_value("1")
    assert totals(week) == ["8"]
    week.mark("ann.ipynb", "written_why", 2)
    second.type(second.score, "0.5")
    second.follow("Students")
    expect(second.page.locator(".score .error")).to_contain_text("changed")
    first.click("Undo")
    assert totals(week) == ["9"] and second.score.input_value() == "0.5"
    week.marks.write_bytes(old)
    second.click("Save now")
    assert totals(week) == ["7.5"]
    second.follow("Students")
    expect(second.page.locator("#warnings")).to_contain_text("marks.csv")
    second.click("Dismiss")
    expect(second.page.locator("#warnings .note")).to_have_count(0)


@pytest.mark.slow
def test_a_figure_and_files_that_belong_to_no_question_are_shown(week, open_tab):
    class Draws(Believer):
        def grade(self, key, uploads):
            outcomes, other = super().grade(key, uploads).outcomes, ("why.pdf",)
            return Result(outcomes=outcomes, figures={"written_why": PNG}, unplaced_files=other)

    files = {brightspace(1, "Ann"): work(), brightspace(1, "Ann", file="why.pdf"): "%PDF-1.7"}
    week.grade(files, engine=Draws())
    tab = open_tab()
    expect(tab.content.locator("img")).to_have_js_property("naturalWidth", 1)
    address = tab.page.get_by_role("link", name="other file").evaluate("link => link.href")
    assert tab.page.request.get(address).text() == "%PDF-1.7"
    tab.press("0")
    assert totals(week) == ["10"] and PNG in week.page("Ann-1-9")


@pytest.mark.slow
def test_a_copied_pair_is_shown_side_by_side_and_changes_no_grade(week, open_tab):
    essay = " ".join(f"word{n}" for n in range(60))
    files = {f"s{n}.ipynb": work(why=f"Answer {n}.") for n in range(8)}
    week.grade(files | {"ann.ipynb": work(why=essay), "bo.ipynb": work(why=f"So, {essay}")})
    tab, before = open_tab(), week.totals()
    tab.follow("Possibly copied")
    expect(tab.page.locator(".side-by-side .answer")).to_contain_text(["word59", "word59"])
    tab.type(tab.comment, "They copied.")
    tab.click("I have looked")
    expect(tab.page.locator("#progress")).to_contain_text("1 of 1")
    assert week.totals() == before and "copied" not in week.page("ann")


def test_students_text_stays_text_on_a_phone(week, open_tab):
    text = f"{MARKUP} {FORMULA}"
    notebook = json.loads(work(0, why=text, message=text, flags=[text], remark=text))
    shown = {"output_type": "display_data", "data": {"text/html": MARKUP, "text/plain": MARKUP}}
    notebook["cells"].append({"cell_type": "code", "source": MARKUP, "outputs": [shown]})
    files = {"a.ipynb": json.dumps(notebook), "a.html": MARKUP}
    week.grade({brightspace(1, "<img src=x>", file=name): text for name, text in files.items()})
    tab = open_tab()
    tab.page.set_viewport_size({"width": 360, "height": 700})
    with tab.page.expect_download() as download:
        tab.page.get_by_role("link", name="a.html").click()
    assert download.value.path().read_text() == MARKUP
    for _ in range(3):
        assert MARKUP in tab.content.inner_text() and tab.page.title() != "ran"
        assert not tab.content.locator("img, script, .notebook a, math [href]").count()
        assert tab.page.evaluate("document.documentElement.scrollWidth") == 360
        tab.press("]")
