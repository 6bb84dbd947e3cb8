"""What is kept of a notebook besides its code."""

import base64
import json
import random
import zipfile
from pathlib import Path

import pytest

from graders.errors import Held
from graders.intake.files import read_files, upload_of
from graders.intake.notebooks import read_notebook
from graders.intake.work import CHECKS_FILE, find_work
from graders.settings import Limits
from tests.messages import about
from tests.notebooks import edited, text, zipped


def read(*cells):
    return read_notebook(json.dumps({"cells": cells}).encode())


def showing(*outputs):
    return {"cell_type": "code", "source": "x", "outputs": outputs, "execution_count": 1}


def work_in(key, files):
    return find_work(read_files([upload_of("hw.zip", zipped(files))], Limits()), key, Limits())


def test_outputs_are_kept_as_text():
    fine, failed, odd = read(
        showing({"text": ["a\n", "b\n"]}, {"data": {"image/png": "AAAA", "text/plain": "<Fig>"}}),
        showing({"ename": "KeyError", "evalue": "\x1b[31m0\x1b[0m", "traceback": ["long"]}),
        showing(3, {"data": []}, {"text": {"a": 1}}),
    ).cells
    assert (fine.output, fine.ran) == ("a\nb\n[image]", True)
    assert (failed.output, failed.ran) == ("KeyError: 0", False)
    assert odd.output == ""


def test_long_outputs_are_cut_and_hide_no_later_check():
    check = showing({"data": {"text/plain": "odds: passed\nIt is right."}})
    form = showing({"data": {"text/plain": "concept: answer recorded\nIt is graded later."}})
    saved = read(*[showing({"text": "y" * 9000})] * 500, check, form)
    assert sum(len(cell.output) for cell in saved.cells) < 310_000
    assert saved.cells[-2].output.endswith("It is right.")
    assert saved.accepted == {"odds", "concept"}


def test_the_card_in_a_zip_overrides_the_saved_checks(keys):
    key, shown = keys["intervals"], {"text": "estimate: passed\ncoin_mean: passed"}
    book = edited(key, lambda b: b["cells"].append(showing(shown)))
    card = "coin_mean: not right yet\nz_test: passed\n"
    work = work_in(key, {"hw.ipynb": book, CHECKS_FILE: card})
    assert work.saved.accepted == {"estimate", "z_test"}


def test_what_a_zip_from_0_2_recorded_still_counts(keys, engine):
    """Its card said "passed" of a letter too, which must not send a wrong letter to a TA."""
    key, released = keys["likelihood"], Path(__file__).parents[1] / "released/format2"
    record = zipfile.Path(released / "submission.zip", CHECKS_FILE).read_bytes()
    letter = key.question("concept_stopping_rule")
    wrong = {letter.id: letter.mistakes[0].source, "design_posterior": "design_posterior = 1, 2"}
    files = {"hw.ipynb": text(key, **wrong), CHECKS_FILE: record}
    (flag,) = engine.grade(key, [upload_of("hw.zip", zipped(files))]).flags
    assert "design_posterior" in flag and letter.id not in flag


def test_a_zip_and_its_contents_are_not_counted_twice(keys):
    key = keys["intervals"]
    image = base64.b64encode(random.Random(0).randbytes(3_000_000)).decode()
    book = edited(key, lambda b: b["cells"].append(showing({"data": {"image/png": image}})))
    upload = upload_of("hw.zip", zipped({"hw.ipynb": book}))
    (file,) = read_files([upload], Limits(submission_mb=5))
    assert upload.size + len(file.content) > 5e6
    with pytest.raises(Held, match=about("3.5 MB")):
        read_files([upload], Limits(submission_mb=3.5))


def test_only_a_notebook_that_might_be_the_work_is_a_cause_for_doubt(keys):
    key, ours = keys["intervals"], {"a.ipynb": text(keys["intervals"])}
    assert work_in(key, ours | {"b.ipynb": text(keys["axioms"])}).flags == []
    assert "damaged" in work_in(key, ours | {"b.ipynb": ours["a.ipynb"][:900]}).flags[0]
