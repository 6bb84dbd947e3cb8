"""The assignment is edited after its handout went out. Each student is graded by their own."""

import json
import re
from itertools import permutations

import pytest

from graders.authoring import accepted
from graders.authoring.build import write
from graders.authoring.lesson import filled_in
from graders.intake.files import upload_of
from graders.marking.handouts import decided_by_setting
from graders.sandbox.confine import can_confine
from graders.settings import ROOT, Settings
from tests.authoring.courses import course, edited, key_of
from tests.commands import copy_of_project, edit
from tests.messages import mentions
from tests.otter.test_doors import gradescope

REFERENCE, QUESTIONS = "reference/hw.py", "assignments/hw/questions.py"
LESSON = "assignments/hw/lesson.md"
OPTIONS = ["('The mean.', 'Not robust.')", "('The median.', None)", "('The range.', 'A spread.')"]
DECIDE, REGRADE = "stat418 decide", "stat418 grade"

FIXED = (REFERENCE, "2 * x", "x * x * x")
REWORDED = (LESSON, "Answer scale.", "Cube x.")
SWAPPED = (QUESTIONS, ", ".join(OPTIONS[:2]), ", ".join(OPTIONS[1::-1]))
OPPOSITE = [
    (LESSON, "Answer pick.", "Which is not robust?"),
    (QUESTIONS, "None", "'Robust.'"),
    (QUESTIONS, "'Not robust.'", "None"),
]
ADDED = [
    (
        QUESTIONS,
        "Assignment([",
        "Assignment([written('why', points=2, rubric='Any.', model='So.'), ",
    ),
    (LESSON, "### Question: pick", "### Question: why\n\nWhy?\n\n### Question: pick"),
]


@pytest.fixture
def hw(tmp_path):
    return course(
        tmp_path,
        "def scale(x):\n    return 2 * x",
        ("total", "value('total', 'sum(counts)', points=1)"),
        ("scale", "function(scale, points=2, public=['1'], hidden=['2', '5'])"),
        ("pick", f"concept('pick', {', '.join(OPTIONS)}, points=1)"),
        lesson='```python tags=["setup"]\ncounts = [1, 2]\n```\n\nWe saw 40 buses.',
    )


def hand_out(folder):
    """Records a build. Returns its key, what it says has changed, and a right notebook."""
    key, home = key_of(folder), folder / "assignments/hw"
    changes = [*accepted.changes(key, home)]
    accepted.accept(key, home)
    return key, changes, filled_in(key, {q.id: q.solution for q in key.questions})


def graded(engine, key, text, name="hw.ipynb"):
    result = engine.grade(key, [upload_of(name, text)])
    assert not result.held, result.traceback or result.held
    return result


@pytest.mark.parametrize(
    ("builds", "said", "differences", "total"),
    [
        ([[FIXED]], ("scale", REGRADE), {}, 2),
        ([[REWORDED]], ("scale", "wording"), {}, 4),
        ([[FIXED, REWORDED]], ("scale", DECIDE), {"scale": "changed"}, 2),
        ([[REWORDED], [FIXED]], ("scale", DECIDE), {"scale": "changed"}, 2),
        ([[FIXED], [REWORDED]], ("scale", "wording"), {}, 2),
        ([[FIXED, REWORDED], [(REFERENCE, *FIXED[:0:-1]), (LESSON, *REWORDED[:0:-1])]], "", {}, 4),
        ([ADDED], ("why", "added", DECIDE), {"why": "added"}, 4),
        ([[(LESSON, "[1, 2]", "[1, 3]")]], ("total", DECIDE), {"total": "changed"}, 3),
        (
            [[(LESSON, "40", "41"), (QUESTIONS, "sum(c", "41 + sum(c")]],
            ("total", DECIDE),
            {"total": "changed"},
            3,
        ),
        ([[SWAPPED]], ("pick", "options"), {}, 4),
        ([[SWAPPED, (QUESTIONS, "The range", "The whole range")]], "", {}, 4),
        ([[SWAPPED, (LESSON, "Answer pick.", "Which is robust?")]], ("pick", "options"), {}, 4),
        ([[(QUESTIONS, "The median", "The sample median")]], ("pick", "wording"), {}, 4),
        (
            [[SWAPPED, (QUESTIONS, "The median", "The mode")]],
            ("pick", DECIDE),
            {"pick": "changed"},
            3,
        ),
        ([OPPOSITE], ("pick", DECIDE), {"pick": "changed"}, 3),
        ([[SWAPPED, *OPPOSITE]], ("pick", "wording"), {}, 4),
    ],
)
def test_only_a_new_question_needs_a_decision(hw, engine, builds, said, differences, total):
    first, _, notebook = hand_out(hw)
    for edits in builds:
        key, changes, latest = hand_out(hw := edited(hw, *edits))
    assert any(mentions(change, said) for change in changes) or not said, changes
    result = graded(engine, key, notebook)
    assert (result.asked_differently, result.total) == (differences, total)
    assert result.handout == (first.handouts[-1].id if differences else "")
    if differences:
        assert graded(engine, key, latest).asked_differently == {}


def test_an_answer_that_builds_on_a_changed_question_has_changed_too(hw):
    declared = (QUESTIONS, "Assignment([", "Assignment([value('use', 'scale(4)', points=1), ")
    asked = (LESSON, "Answer pick.", "Answer pick.\n\n### Question: use\n\nScale four.")
    hand_out(hw := edited(hw, declared, asked))
    key, _, _ = hand_out(edited(hw, FIXED, REWORDED))
    assert key.handouts[-2].changes == {"scale": "changed", "use": "changed"}


def test_each_letter_means_what_it_does_in_the_students_own_copy(hw, engine):
    key, _, _ = hand_out(hw)
    blank = filled_in(key, {"pick": "pick = 'A'"})
    texts = ["The mean.", "The median.", "The range."]
    for order in permutations(texts):
        theirs = re.sub("|".join(texts), lambda found, to=order: to[texts.index(found[0])], blank)
        outcome = graded(engine, key, theirs).outcomes[-1]
        assert outcome.score == (order[0] == "The median.")
        assert outcome.score or order[0] in outcome.mistake
    all_under_one_letter = blank.replace("**B.**", "**A.**").replace("**C.**", "**A.**")
    assert graded(engine, key, all_under_one_letter).outcomes[-1].score == 0


def test_the_handout_is_recognised_from_whatever_is_left_of_it(hw, engine):
    first, _, notebook = hand_out(hw)
    key, _, latest = hand_out(edited(hw, FIXED, REWORDED, *ADDED))
    both = {"scale": "changed", "why": "added"}
    cells = json.loads(notebook)["cells"]
    script = "\n\n".join("".join(c["source"]) for c in cells if c["cell_type"] == "code")
    assert graded(engine, key, script, "hw.py").asked_differently == both
    for stamp in (key.build, "0123456789", ""):
        assert graded(engine, key, notebook.replace(first.build, stamp)).asked_differently == both
    assert graded(engine, key, "total = 3", "hw.py").asked_differently == {}
    # Nor does a student gain by deleting a question.
    assert graded(engine, key, latest.replace("why", "x")).asked_differently == {}


@pytest.mark.parametrize("lost", [[accepted.HANDOUTS], [accepted.HANDOUTS, accepted.FILE]])
def test_a_course_from_before_handouts_were_recorded(hw, engine, lost):
    first, _, notebook = hand_out(hw)
    for file in lost:
        (hw / "assignments/hw" / file).unlink()
    key, _, _ = hand_out(edited(hw, FIXED, REWORDED, SWAPPED, *ADDED))
    result = graded(engine, key, notebook.replace(first.build, "0123456789"))
    assert result.asked_differently == {"scale": "changed", "why": "added"}
    assert result.outcomes[-1].score == 1


def test_otter_and_gradescope_give_no_score_until_the_instructor_decides(hw, engine):
    _, _, notebook = hand_out(hw)
    key, _, latest = hand_out(edited(hw, FIXED, REWORDED))
    old, new = graded(engine, key, notebook), graded(engine, key, latest)
    assert "scale" in decided_by_setting(key, old, "hold").held
    assert [decided_by_setting(key, old, s).total for s in ("full points", "grade")] == [4, 2]
    assert decided_by_setting(key, new, "hold") == new
    made_up = latest.replace(key.build, "0123456789").replace("Cube x.", "Something else.")
    assert decided_by_setting(key, graded(engine, key, made_up), "full points").held


@pytest.mark.slow
@pytest.mark.skipif(not can_confine(), reason="this machine cannot confine")
@pytest.mark.parametrize(("setting", "score"), [("hold", 0), ("full points", 4)])
def test_the_autograder_zip_knows_the_earlier_handouts(hw, tmp_path, setting, score):
    _, _, notebook = hand_out(hw)
    key, _, _ = hand_out(edited(hw, FIXED, REWORDED, SWAPPED))
    write(key, Settings(earlier_handouts=setting), tmp_path)
    results = gradescope(tmp_path / "hw/autograder.zip", tmp_path, {"hw.ipynb": notebook})
    shown = [test["output"] for test in results["tests"] if test["visibility"] == "visible"]
    assert results["score"] == score and "`scale`" in f"{results.get('output')} {shown}"


@pytest.mark.slow
def test_the_released_handouts_are_graded_by_what_they_asked(tmp_path, engine, keys):
    folder = copy_of_project(tmp_path)
    options = keys["likelihood"].question("concept_stopping_rule").options
    path = folder / "assignments/likelihood/questions.py"
    text = path.read_text("utf-8")
    start = text.rindex("(", 0, text.index(f'"{options["A"]}"'))
    end = text.rindex("(", 0, text.index(f'"{options["D"]}"'))
    last = text.index("points=", end)
    path.write_text(text[:start] + text[end:last] + text[start:end] + text[last:], "utf-8")
    edit(path, "=QUESTIONS", "=[*QUESTIONS, value('extra', '1.5', points=1)]")
    with (folder / "assignments/likelihood/lesson.md").open("a") as lesson:
        lesson.write("\n\n### Question: extra\n\nSet `extra`.\n")
    key = key_of(folder, "likelihood")
    for released in ("submission.zip", "format2/submission.zip"):
        content = (ROOT / "tests/released" / released).read_bytes()
        before, now = (graded(engine, k, content, "hw.zip") for k in (keys["likelihood"], key))
        assert before.asked_differently == {} and now.asked_differently == {"extra": "added"}
        assert now.total == before.total
