"""What a lesson may hold: starter code, images and magics. And where its errors are."""

import base64
import re

import jupytext
import pytest

from graders.authoring.audit import audit
from graders.authoring.lesson import filled_in
from graders.errors import UserError
from graders.intake.files import upload_of
from graders.settings import Settings
from tests.authoring.courses import course, edited, key_of

LESSON = "assignments/hw/lesson.md"
STARTER = '''\
def centred(x):
    return np.asarray(x) - np.mean(x)


def variance(x):
    """Divide by n - 1."""
    squares = centred(x) ** ...
    return squares.sum() / (len(x) - 1)'''
TEXT = f"""\
# Spread

```python tags=["setup"]
%matplotlib inline
!echo hello
import numpy as np
%time data = [1, 2, 6]
```

```python
%%time
twice = 2 * data
```

![A plot](my%20plot.png "Title") and <img src="my plot.png" width=9>, but not `![a](b.png)`.

### Question: variance - Sample variance

Fill in the blank. ![](<my plot.png>)

```python
{STARTER}
```

### Question: largest

Find the largest deviation.

```python
deviations = []
for x in centred(data):
    deviations.append(...)
largest = max(deviations)
```
"""


@pytest.fixture(scope="module")
def hw(tmp_path_factory):
    return course(
        tmp_path_factory.mktemp("lesson"),
        "def variance(x):\n    return np.var(x, ddof=1)",
        ("variance", "function(variance, points=2, public=['data'], hidden=['[4, 9]', '[0, 1]'])"),
        ("largest", "value('largest', 'max(abs(centred(data)))', points=1)"),
        files={LESSON: TEXT, "assignments/hw/my plot.png": b"a picture"},
    )


@pytest.fixture(scope="module")
def key(hw):
    return key_of(hw)


def test_the_handout_has_the_starter_code_the_images_and_the_magics(hw, key, engine):
    text = "\n".join(cell.source for cell in key.cells)
    assert [cell.source for cell in key.cells if cell.answers == "variance"] == [STARTER]
    assert text.count("def centred") == 1 and "%matplotlib inline" in text
    assert text.count(f"data:image/png;base64,{base64.b64encode(b'a picture').decode()}") == 3
    assert [(q.number, q.title) for q in key.questions] == [(1, "Sample variance"), (2, "Largest")]
    assert audit(key, engine, Settings(course=hw)) == []


@pytest.mark.parametrize(
    ("answers", "verdicts"),
    [
        ({}, ["not answered"] * 2),
        ({"variance": STARTER.replace("Divide by", "Use") + "  # ?"}, ["not answered"] * 2),
        ({"variance": STARTER.replace("...", "2")}, ["right", "not answered"]),
        ({"largest": "largest = abs(centred(data)).max()"}, ["not answered", "right"]),
    ],
)
def test_untouched_starter_code_is_no_answer_but_its_helpers_work(key, engine, answers, verdicts):
    result = engine.grade(key, [upload_of("hw.ipynb", filled_in(key, answers))])
    assert [outcome.verdict for outcome in result.outcomes] == verdicts
    assert not result.notes and not result.flags and not result.asked_differently


def test_a_lesson_saved_from_jupyter_gives_the_same_questions(hw, key):
    book = jupytext.reads(TEXT, "md")
    book.metadata = {"kernelspec": {"name": "python3", "display_name": "3", "language": "python"}}
    book.cells[3].source = f"A cell with\n\n\nblank lines.\n{book.cells[3].source}"
    saved = jupytext.writes(book, "md")
    assert "#region" in saved and saved.startswith("---")
    assert key_of(edited(hw, (LESSON, TEXT, saved))).prompts == key.prompts


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("import numpy as np", "import numpy as"),
        ("import numpy as np", "import nompy as np"),
        ("twice = 2 * data", "twice = 2 *"),
        ("<my plot.png>", "attachment:plot.png"),
        ("Find the", "Find `{python} 1 / 0` the"),
        ("Find the largest deviation.", "### Question: larger"),
        ("def variance(x):", "def variance(values):"),
        ("# Spread", "Spread"),
    ],
)
def test_an_error_in_the_lesson_names_its_line(hw, old, new):
    line = TEXT[: TEXT.index(old)].count("\n") + 1
    with pytest.raises(UserError, match=re.escape(f"{LESSON}, line {line}: ")):
        key_of(edited(hw, (LESSON, old, new)))


def test_a_question_may_update_the_data(tmp_path):
    lesson = """\
# Cleaning

```python tags=["setup"]
data, cut = [1, 2, 99], 50
```

### Question: data

There are `{python} len(data)`. Drop the last.

```python
cut = 0
data.remove(...)
```

Now there are `{python} len(data)`.
"""
    declared = ("data", "value('data', '[x for x in data if x < cut]', points=1)")
    key = key_of(course(tmp_path, "", declared, files={LESSON: lesson}))
    assert "are 3" in key.prompts["data"] and key.questions[0].cases[0].expected == [1, 2]
    assert [cell.source for cell in key.cells if cell.answers] == ["cut = 0\ndata.remove(...)"]
    assert any("Now there are 2" in cell.source for cell in key.cells)


def test_options_are_not_written_in_the_prompt_too(tmp_path):
    declared = ("pick", "concept('pick', ('Yes', None), ('No', 'It is.'), points=1)")
    hw = course(tmp_path, "", declared)
    key_of(edited(hw, (LESSON, "Answer pick.", "Yes or No?")))
    with pytest.raises(UserError, match=r"lesson.md, line \d+: `Question: pick`"):
        key_of(edited(hw, (LESSON, "Answer pick.", "Is it?\n\nA. Yes\nB. No")))
