"""A written answer scores 0 without a person only if the student's prose is all accounted for."""

import json
import random
import zipfile
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import jupytext
import nbformat
import pytest
from nbconvert import PythonExporter

from graders.authoring.handout import handout_files
from graders.checks.model.question import Case
from graders.checks.reply import Reply
from graders.intake.files import read_files, upload_of
from graders.intake.work import find_work
from graders.marking.review import written_answers
from graders.settings import Limits
from tests.notebooks import text, zipped

ID = "written_two_answers"
SAID = "The p-value assumes that the coin is fair, and it isn't."
MORE = "She asked about the coin."
EQUATION = "The estimate of p = 0.7, and\ncoin_p_value = 0.037 is small."
AGAIN = "coin_mean = 15 / 22"
QUOTES = '"""'
RELEASED = Path(__file__).parents[1] / "released"


def new(type, source):
    return getattr(nbformat.v4, f"new_{type}_cell")(source)


def book(key, stub=None, *, prompt="", over="", check="", **more):
    """An otherwise right notebook.

    `prompt` and `check` are added to those cells, and `over` is typed over the prompt. `more` has
    cells at the `top` or `end`, `above` or `below` the stub, or `before` its prompt.
    """
    whole = json.loads(text(key))
    cells, at = whole["cells"], [cell.answers for cell in key.cells].index(ID)
    cells[at]["source"] = key.cells[at].source if stub is None else stub
    cells[at - 1]["source"] = over or [*cells[at - 1]["source"], prompt]
    cells[at + 1]["source"].append(check)
    places = {"end": len(cells), "below": at + 1, "above": at, "before": at - 1, "top": 1}
    for where, place in places.items():
        cells[place:place] = [new(*each) for each in more.get(where, [])]
    return json.dumps(whole)


def read(key, files, id=ID):
    """What the TA is given. Only the cells that name a written answer are run."""
    files = {"hw.ipynb": files} if isinstance(files, str) else files
    work = find_work(read_files([upload_of("hw.zip", zipped(files))], Limits()), key, Limits())
    names = {}
    for source in (source for source in work.cells.values() if "written_" in source):
        with suppress(Exception):
            exec(source, names)
    return written_answers(key, work, {q.id: [Reply(names.get(q.id))] for q in key.written})[0][id]


WAYS = {
    "in the string": (
        {"stub": f"{ID} = r{QUOTES}\n{SAID}\n\n{MORE}\n{QUOTES}"},
        f"{SAID}\n\n{MORE}",
    ),
    "in two capitalized words": ({"below": [("markdown", "The Bayesian")]}, "The Bayesian"),
    "in Markdown below": ({"below": [("markdown", SAID)]}, SAID),
    "in Markdown with a heading": ({"below": [("markdown", f"# Mine\n{SAID}")]}, f"# Mine\n{SAID}"),
    "in a raw cell above": ({"above": [("raw", SAID)]}, SAID),
    "as prose in a code cell": ({"below": [("code", SAID)]}, SAID),
    "in the prompt's cell": ({"prompt": f"\n\n{SAID}"}, SAID),
    "in the check's cell": ({"check": f"\n# {SAID}"}, SAID),
    "in a comment": ({"stub": f"# {SAID}\n{ID} = r{QUOTES}\n\n{QUOTES}"}, SAID),
    "in a comment after the name": ({"stub": f'{ID} = ""  # {SAID}'}, SAID),
    "with a fourth quote": (
        {"stub": f'{ID} = r{QUOTES}Is it "biased?"{QUOTES}'},
        'Is it "biased?"',
    ),
    "with no closing quotes": ({"stub": f"{ID} = r{QUOTES}\n{SAID}"}, SAID),
    "with no quotes": ({"stub": f"{ID} = {SAID}"}, SAID),
    "after the string": ({"stub": f"{ID} = r{QUOTES}\n\n{QUOTES}\n{SAID}"}, SAID),
    "in curly quotes": ({"stub": f"{ID} = “{SAID}”"}, SAID),
    "under another name": ({"stub": f'answer = "{SAID}"'}, SAID),
    "in two places": (
        {"stub": f'{ID} = "{SAID}"', "below": [("markdown", MORE)]},
        f"{SAID}\n\n{MORE}",
    ),
    "in a formatted string": (
        {"stub": f'{ID} = (\n    f"It is {{1 / 4:.2f}},\\n"\n    "about $\\\\theta$."\n).strip()'},
        "It is 0.25,\nabout $\\theta$.",
    ),
    "beside scratch code": ({"stub": f'{ID} = "{SAID}"', "below": [("code", "x = 1")]}, SAID),
    "beside notes elsewhere": ({"stub": f'{ID} = "{SAID}"', "end": [("markdown", MORE)]}, SAID),
    "as prose that looks like another answer": ({"below": [("code", EQUATION)]}, EQUATION),
    "in a string that looks like another answer": (
        {"below": [("code", f"{QUOTES}\n{EQUATION}\n{QUOTES}")]},
        EQUATION,
    ),
    "in a comment beside another answer": ({"below": [("code", f"{AGAIN}\n# {SAID}")]}, SAID),
    "in a comment in a stub with another answer": ({"stub": f'{AGAIN}\n# {SAID}\n{ID} = ""'}, SAID),
    "not in calls of the grader": (
        {"below": [("code", AGAIN), ("code", "grader.check_all()\ngrader.export(pdf=True)")]},
        "",
    ),
    "not in a name at the end": ({"end": [("markdown", "**Name:** ana lópez\nID: 41")]}, ""),
    "not in a name below": ({"below": [("markdown", "Name: Ana López")]}, ""),
    "not in a signature": ({"end": [("markdown", "Ana López, STAT 418")]}, ""),
    "not in a name below the title": ({"top": [("markdown", "submitted by ana, section 2")]}, ""),
    "not in a scratch comment": ({"end": [("code", "# try the other tail first\nx = 1")]}, ""),
    "not in an emptied string": ({"stub": f"{ID} = ''"}, ""),
    "not at all": ({"below": [("markdown", " "), ("code", "")]}, ""),
}


@pytest.mark.parametrize("way", WAYS)
def test_under_its_prompt_it_is_found_however_it_was_written(way, keys):
    changes, expected = WAYS[way]
    assert read(keys["intervals"], book(keys["intervals"], **changes)) == expected


ELSEWHERE = {
    "typed over its prompt": {"over": SAID},
    "just above its prompt": {"before": [("markdown", SAID)]},
    "under a retyped heading": {"over": "## Q14", "above": [("markdown", SAID)]},
    "in a string with another name at the end": {"end": [("code", f'answer = "{SAID}"')]},
    "printed at the end": {"end": [("code", f'print("{SAID}")')]},
    "in a comment beside code": {"before": [("code", f"{AGAIN}\n" + f"# {SAID}\n" * 3)]},
}


@pytest.mark.parametrize("way", ELSEWHERE)
def test_anywhere_else_a_person_sees_it(way, keys):
    assert SAID in read(keys["intervals"], book(keys["intervals"], **ELSEWHERE[way]))


@pytest.mark.parametrize("older", [False, True])
def test_a_sentence_added_anywhere_is_never_lost(older, keys):
    key, rng = keys["intervals"], random.Random(0)
    blank = book(key).replace(key.build, "0123456789" if older else key.build)
    forms = [("markdown", SAID), ("raw", SAID), ("code", SAID), ("code", f"# {SAID}")]
    forms += [("markdown", "p 值假设硬币是公平的。" * 4), ("code", f"{QUOTES}{SAID}{QUOTES}")]
    for _ in range(40):
        whole, (type, source) = json.loads(blank), rng.choice(forms)
        cell = rng.choice(whole["cells"])
        if cell["cell_type"] == type == "markdown" and rng.random() < 0.8:
            cell["source"] = "\n\n".join(rng.sample(["".join(cell["source"]), source], 2))
        else:
            whole["cells"].insert(whole["cells"].index(cell), new(type, source))
        assert source.strip('#" ') in read(key, json.dumps(whole))


def test_a_word_that_reads_as_code_is_seen(keys):
    key = keys["intervals"]
    assert "Bayesian" in read(key, book(key, below=[("code", "Bayesian")]))


def test_an_answer_that_quotes_the_lesson_is_whole(keys):
    key = keys["intervals"]
    answer = "\n".join([*key.prompts["estimate"].split("\n")[:2], SAID, key.prompts[ID]])
    assert read(key, book(key, below=[("markdown", answer)])) == answer


def test_an_answer_just_above_its_prompt_is_not_left_to_the_question_before(keys):
    key = keys["intervals"]
    id, first = "written_next", f'{ID} = "{SAID}"'
    second = replace(key.question(ID), id=id, names=(id,), cases=(Case(id),))
    two = replace(key, questions=(*key.questions, second))
    assert read(two, book(key, first), id) == ""
    assert MORE in read(two, book(key, first, below=[("markdown", MORE)]), id)


def test_only_a_file_that_may_hold_an_answer_is_seen(keys):
    key = keys["intervals"]
    usual = handout_files(key) | {"hw.ipynb": book(key), "copy.ipynb": book(key), "a.csv": "1"}
    assert read(key, usual) == ""
    other = book(key, below=[("markdown", SAID)])
    for name, content in {"photo.jpg": "JFIF", "hw.pdf": "%PDF", "notes.txt": SAID}.items():
        assert name in read(key, usual | {name: content})
    said = read(key, {"a.ipynb": other, "hw.ipynb": book(key)})
    assert "a.ipynb" in said or SAID in said


def test_grading_gives_the_ta_what_belongs_to_no_question(keys, engine):
    key = keys["intervals"]
    notebook = upload_of("hw.zip", zipped({"hw.ipynb": book(key, over=SAID)}))
    result = engine.grade(key, [notebook, upload_of("answer.pdf", "%PDF-1.7")])
    assert (result.unplaced_text, result.unplaced_files) == (SAID, ("answer.pdf",))
    assert SAID in result.written[ID] and "answer.pdf" in result.written[ID]
    assert not result.flags


@pytest.mark.parametrize("below", [[], [("markdown", SAID)]])
@pytest.mark.parametrize("exporter", ["py:percent", "py:light", "nbconvert"])
def test_it_is_found_in_an_export_to_a_script(exporter, below, keys):
    key = keys["intervals"]
    node = nbformat.reads(book(key, below=below), 4)
    if exporter == "nbconvert":
        script = PythonExporter().from_notebook_node(node)[0]
    else:
        script = jupytext.writes(node, exporter)
    assert read(key, {"hw.py": script}) == (SAID if below else "")


def test_the_lesson_of_another_build_is_not_taken_for_an_answer(keys):
    key = keys["intervals"]

    def older(**changes):
        reworded = book(key, **changes).replace("Run this cell. It", "Run this cell now. It")
        return reworded.replace(key.build, "0123456789").replace("sentences", "short sentences")

    assert read(key, older()) == ""
    assert read(key, older(below=[("markdown", SAID)])) == SAID
    assert "No idea, sorry." in read(key, older(prompt="\nNo idea, sorry."))


@pytest.mark.parametrize(
    ("handout", "said"),
    [("handout.zip", SAID), ("format2/handout.zip", SAID), ("format2/handout.zip", "")],
)
def test_in_a_released_handout_a_stub_turned_into_markdown_counts(handout, said, keys):
    key = keys["likelihood"]
    whole = json.loads(zipfile.Path(RELEASED / handout, "likelihood.ipynb").read_bytes())
    (stub,) = (cell for cell in whole["cells"] if cell["source"][0].startswith("written_"))
    stub.update({"cell_type": "markdown", "source": said} if said else {})
    assert read(key, json.dumps(whole), key.written[0].id) == said
