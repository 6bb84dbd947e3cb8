"""The check, the card and the grade agree, in a real kernel with an editor that saves."""

import random
import re
import zipfile
from ast import literal_eval

import pytest

from graders.authoring.build import write
from graders.authoring.lesson import filled_in
from graders.checks.values import show
from graders.intake.files import uploads_in
from graders.intake.work import CHECKS_FILE
from tests.messages import mentions
from tests.notebook.editor import Cell, Editor
from tests.notebook.kernel import one_sandbox, start, statuses
from tests.notebooks import cells, grade, lost, mistaken

WRITTEN = "written_two_answers"
MATH = "def prob_above(a, b, threshold):\n    return stats.beta.sf(threshold, a, b) * cmath.e**0"


@pytest.fixture(scope="module")
def key(keys):
    return keys["intervals"]


@pytest.fixture(scope="module")
def running(key, settings, tmp_path_factory):
    built = tmp_path_factory.mktemp("story")
    write(key, settings, built)
    with Editor(built / key.name / "student" / "mine.ipynb") as editor:
        editor.restart()
        assert editor.run(Cell(start(key)), Cell(one_sandbox(key))) == ""
        yield editor


@pytest.fixture
def editor(running, key):
    """With a right notebook that has been run, and no zip made."""
    for record in running.path.parent.glob("stat418_*/last_zip.json"):
        record.unlink()
    running.open(cells(key))
    running.run_all()
    return running


def status(check):
    return check.split("\n")[0].partition(": ")[2]


def first_said(check):
    """The sentence under the heading, with the lines of code that it quotes."""
    return re.match(r".*\n(.*(\n    .*)*)", check)[1]


def zip_of(editor):
    return editor.path.with_name("intervals-submission.zip")


def edit(editor, id, source):
    editor.answer(id).source = source
    editor.run(editor.answer(id))


def test_an_untouched_notebook_runs_to_its_end_and_links_to_a_zip(running, key):
    """It comes first, while the kernel has no answers."""
    running.open(key.cells)
    code = [cell for cell in running.cells if cell.type == "code"]
    running.run(*code)
    shown = "\n".join(text for cell in code for text in cell.text.values())
    assert all(f"{each.id}: not answered yet" in shown for each in key.questions)
    assert "waiting" in shown and "Traceback" not in shown
    assert set(statuses(zip_of(running)).values()) == {"not answered yet"}
    assert f'href="{zip_of(running).name}"' in "".join(code[-1].html.values())


def test_what_is_on_the_screen_is_handed_in_after_a_rename(editor, key, engine, monkeypatch):
    editor.path.write_text(filled_in(key, {}), encoding="utf-8")  # a clean copy has the old name
    monkeypatch.setattr(editor, "path", editor.path.with_name("renamed.ipynb"))
    editor.answer("coin_mean").source = "coin_mean = 0.123"  # it is neither run nor saved
    card = editor.hand_in()
    editor.path.unlink()
    assert "renamed.ipynb" in card
    assert lost(key, engine.grade(key, uploads_in(zip_of(editor)))) == {"coin_mean"}


@pytest.mark.parametrize("broken", ["coin_mean = 15 / 0", "coin_mean = (15 / 22", "coin_mean 15"])
def test_a_cell_that_has_just_failed_is_not_passed(editor, broken):
    edit(editor, "coin_mean", broken)
    said = editor.check("coin_mean")
    assert status(said) == "not checked" and "failed" in first_said(said) and "Error" in said


def test_a_failure_after_the_answer_is_said_and_costs_nothing(editor):
    edit(editor, "coin_mean", "coin_mean = 15 / 22\nprnit(coin_mean)")
    said = editor.check("coin_mean")
    assert status(said) == "passed" and "prnit" in first_said(said)


def test_an_overwritten_name_is_the_cause(editor):
    scratch = editor.insert("estimate = estimate(3, 4)", below=editor.answer("coin_mean"))
    editor.run(scratch)
    assert scratch.source in first_said(editor.check("estimate"))
    editor.run(editor.answer("estimate"))
    assert status(editor.check("estimate")) == "passed"
    scratch.source = "coin_mean = 0.3"
    editor.run(scratch)
    said = first_said(editor.check("coin_mean"))
    assert "overwrit" in said and scratch.source in said


def test_annotations_that_python_3_14_never_reads_are_graded(key, engine):
    source = "def unused(x: Missing) -> Tuple[float]: ...\ncoin_mean = unused and 15 / 22"
    assert not lost(key, grade(engine, key, coin_mean=source))


def test_a_line_further_down_is_the_cause(editor):
    editor.insert("import cmath", below=editor.answer(WRITTEN))
    heads = editor.insert("heads_seen = 15", below=editor.answer(WRITTEN))
    edit(editor, "prob_above", MATH)
    assert mentions(first_said(editor.check("prob_above")), "import cmath", "down")
    edit(editor, "coin_mean", "coin_mean = heads_seen / 22")
    assert mentions(editor.check("coin_mean"), heads.source, "down")  # when its cell fails
    editor.run(heads, editor.answer("coin_mean"))
    said = editor.check("coin_mean")
    assert status(said) == "not checked" and mentions(said, heads.source, "down")  # and once run
    editor.cells.remove(heads)
    said = editor.check("coin_mean")
    assert status(said) == "not checked" and heads.source in said and not mentions(said, "down")


def test_a_cell_that_was_edited_or_is_out_of_date_is_to_be_run(editor, key):
    editor.answer("estimate").source = "def estimate(k, n):\n    return 0, 0"
    assert "def estimate" in first_said(editor.check("estimate"))
    edit(editor, "beta_posterior", mistaken(key, "beta_posterior", "n instead of n - k"))
    assert status(editor.check("coin_posterior")) == "not checked"


def test_a_module_that_was_edited_after_its_import_is_the_cause(editor):
    (module := editor.path.with_name("flips.py")).write_text("HEADS = 14")
    edit(editor, "coin_mean", "from flips import HEADS\ncoin_mean = HEADS / 22")
    module.write_text("HEADS = 15.0")
    editor.run(editor.answer("coin_mean"))
    assert "flips.py" in first_said(editor.check("coin_mean"))
    editor.run(Cell("import flips, importlib\nimportlib.reload(flips)"), editor.answer("coin_mean"))
    assert status(editor.check("coin_mean")) == "passed"
    module.unlink()


def test_the_earlier_answer_leads_in_the_check_and_on_the_card(editor, key):
    editor.answer("beta_posterior").source = mistaken(key, "beta_posterior", "n instead of n - k")
    editor.run_all()
    cause = f"Question {key.question('beta_posterior').number} (beta_posterior)"
    assert cause in first_said(editor.check("coin_mean"))
    card = editor.hand_in()
    assert mentions(card.split("\n")[0], "fix", f"Question {key.question('beta_posterior').number}")
    assert not re.search(r"\d+ of \d+", card)
    assert card.index(cause) < card.index("(coin_posterior)")


def test_an_ungraded_answer_is_recorded_and_never_passed(editor, key):
    for question in (q for q in key.questions if not q.public):
        said = editor.check(question.id)
        assert status(said) == "answer recorded" and "pass" not in said
    edit(editor, WRITTEN, f'{WRITTEN} = r"""\n\n"""')
    editor.insert("Name: Ana Lopez", below=editor.cells[-1], type="markdown")
    assert status(editor.check(WRITTEN)) == "not answered yet"
    editor.insert("It assumes a fair coin.", below=editor.answer(WRITTEN), type="markdown")
    assert editor.check(WRITTEN).endswith("It assumes a fair coin.")


def test_the_zip_records_what_the_check_said_of_code_that_works_only_here(editor):
    edit(editor, "coin_mean", "import pytest\ncoin_mean = pytest and 15 / 22")
    assert status(editor.check("coin_mean")) == "not right yet"
    card = editor.hand_in()
    record = zipfile.Path(zip_of(editor), CHECKS_FILE).read_text("utf-8")
    assert "\ncoin_mean: not right yet\n" in record and card in record


def test_any_change_after_the_zip_is_made_gets_a_reminder(editor):
    def is_reminded():
        return zip_of(editor).name in editor.check("wilson_interval")

    own_file = editor.path.with_name("own.py")
    own_file.write_text("a = 1")
    override = editor.insert("coin_mean = 0.3", below=editor.answer("coin_mean"))
    note = editor.insert("One assumes a fair coin.", below=editor.answer(WRITTEN), type="markdown")
    card = editor.hand_in()
    assert card.split("\n")[0] in editor.path.read_text()  # so it is there after a reload
    editor.insert("", below=editor.insert("grader.check_all()", below=note))
    before = list(editor.cells)
    for change in (
        lambda: editor.cells.remove(override),
        lambda: editor.cells.insert(3, editor.cells.pop(editor.cells.index(override))),
        lambda: editor.insert("And so on.", below=note, type="markdown"),
        lambda: own_file.write_text("a = 2"),
        lambda: zip_of(editor).rename(editor.path.with_name("final.zip")),
    ):
        assert not is_reminded()
        change()
        assert is_reminded()
        editor.cells = list(before)
        own_file.write_text("a = 1")
    own_file.unlink()


def a_step(editor, key, rng):
    """One thing that a careless student does. Every wrong answer fails a public case."""
    question = rng.choice(key.autograded)
    id, stub = question.id, next(c.source for c in key.cells if c.answers == question.id)
    own = [cell for cell in editor.cells if cell.answers or not cell.id.startswith("cell-")]
    cell, place = rng.choice(own), rng.choice(own)
    wrong = f"{id} = 0.123" if question.is_value else f"def {id}(*a, **k):\n    return 0.123"
    changed = None
    match rng.choice(["edit", "edit", "break", "scratch", "delete", "move", "write", "run"]):
        case "edit" | "break" as kind:
            changed = next((c for c in own if c.answers == id), None) or editor.insert("", place)
            broken = [f"{question.solution} +", f"undefined_name\n{question.solution}"]
            right = [question.solution, question.solution, wrong, stub]
            changed.source = rng.choice(broken if kind == "break" else right)
        case "scratch":
            sources = [wrong, question.solution, f"{id} = {question.cases[0].call}", "1 / 0"]
            changed = editor.insert(rng.choice(sources), below=place)
        case "delete":
            editor.cells.remove(cell)
        case "move":
            editor.cells.insert(
                editor.cells.index(place), editor.cells.pop(editor.cells.index(cell))
            )
        case "write":
            editor.insert("It assumes a fair coin.", below=place, type="markdown")
        case "run":
            changed = cell
    if changed and changed.type == "code" and rng.random() < 0.8:
        editor.run(changed)


def walk(editor, key, engine, seed, hand_ins, steps=6):
    """After each zip, the checks agree with the card, and the card with the grade."""
    rng = random.Random(seed)
    for _ in range(hand_ins):
        if rng.random() < 0.3:
            editor.restart()
            editor.run_all()
        for _ in range(steps):
            a_step(editor, key, rng)
        editor.hand_in()
        record = zipfile.Path(zip_of(editor), CHECKS_FILE).read_text("utf-8")
        card = statuses(zip_of(editor))
        result = engine.grade(key, uploads_in(zip_of(editor)))
        assert not result.held and card.keys() == {each.id for each in key.questions}
        for outcome in result.outcomes:
            question, verdict = key.question(outcome.id), outcome.verdict
            about = f"{outcome}\n{record}"
            assert (card[outcome.id] == "not answered yet") == (verdict == "not answered"), about
            if question.public:
                assert (card[outcome.id] == "passed") == (verdict == "right"), about
            elif verdict == "right":
                assert show(question.cases[0].expected) in record.partition(question.id)[2], about
        assert result.written[WRITTEN] or card[WRITTEN] == "not answered yet"
        # A check may differ from the card, but then it has a warning that explains why.
        notes = (
            "{id: (r.note.status, r.note.warning) for id, r in grader.check_all().results.items()}"
        )
        for id, (said, warning) in literal_eval(editor.run(Cell(f"print({notes})"))).items():
            assert said == card[id] or warning, f"{id}: {said}\n{record}"
        assert zip_of(editor).name not in editor.check(WRITTEN)


@pytest.mark.slow
@pytest.mark.parametrize("seed", [0, 1])
def test_a_random_walk(editor, key, engine, seed):
    walk(editor, key, engine, seed, hand_ins=4)
