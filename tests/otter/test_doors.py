"""`otter run` and Gradescope's layout, which need no Docker."""

import base64
import io
import json
import pickle
import pickletools
import re
import shutil
import subprocess
import sys
import zipfile
from contextlib import suppress
from dataclasses import replace

import otter.run
import psutil
import pytest
from PIL import Image
from pypdf import PdfReader

from graders.authoring.build import write
from graders.intake.files import upload_of
from graders.marking.result import Result
from graders.otter.adapter import to_gradescope, to_pickle
from graders.otter.package import recipe
from graders.otter.pdf import written_answers
from graders.sandbox.confine import can_confine
from tests.commands import BIN, eventually
from tests.messages import mentions
from tests.notebooks import grade, mistaken, outcome, text, zipped

NAME, ID = "likelihood", "negative_binomial_likelihood"

pytestmark = pytest.mark.skipif(not can_confine(), reason="this machine cannot confine")


@pytest.fixture(scope="module")
def key(keys):
    return keys[NAME]


@pytest.fixture(scope="module")
def autograder(key, settings, tmp_path_factory):
    folder = tmp_path_factory.mktemp("built")
    write(key, replace(settings, otter={"points_possible": 100, "show_hidden": True}), folder)
    return folder / NAME / "autograder.zip"


@pytest.fixture(scope="module")
def mixed(key):
    concept = next(question for question in key.autograded if question.options)
    wrong = {ID: mistaken(key, ID, "binomial coefficient"), concept.id: concept.mistakes[0].source}
    return text(key, **wrong)


def assert_same_scores(results, key, engine, notebook):
    ours = engine.grade(key, [upload_of("hw.ipynb", notebook)])
    scores = {test["name"]: test["score"] for test in results["tests"] if "score" in test}
    assert scores == {outcome.id: outcome.score for outcome in ours.outcomes}
    assert 0 < results["score"] < 100
    assert results["score"] == pytest.approx(
        100 * ours.total / sum(q.points for q in key.autograded)
    )


def otter_run(autograder, submission):
    command = [BIN / "otter", "run", "-a", autograder, "-o", submission.parent, submission]
    return subprocess.run(command, capture_output=True, text=True)


def refusal(autograder, submission):
    """What `otter run` ends with. It runs in this process, since it stops before any grading."""
    with pytest.raises(SystemExit) as ended:
        otter.run.main(str(submission), autograder=str(autograder), output_dir=None)
    return ended.value.code


def laid_out(autograder, folder, files):
    """The command that grades those files, laid out as on Gradescope."""
    with zipfile.ZipFile(autograder) as archive:
        archive.extractall(folder / "source")
    for name in ("submission", "results"):
        (folder / name).mkdir()
    for name, content in files.items():
        (folder / "submission" / name).write_text(content, encoding="utf-8")
    return [sys.executable, "-I", folder / "source" / "run_otter.py"]


def gradescope(autograder, folder, files):
    subprocess.run(laid_out(autograder, folder, files), check=True)
    return json.loads((folder / "results" / "results.json").read_text())


def test_otter_run_stops_where_a_library_of_the_course_is_missing(key, settings, mixed, tmp_path):
    write(key, replace(settings, libraries=("no-such-library",)), tmp_path)
    (tmp_path / "hw.ipynb").write_text(mixed, encoding="utf-8")
    said = refusal(tmp_path / NAME / "autograder.zip", tmp_path / "hw.ipynb")
    assert 'pip install "no-such-library"' in said


def test_otter_run_gives_our_scores_and_runs_nothing_unconfined(
    key, engine, autograder, mixed, tmp_path
):
    trace = tmp_path / "ran"
    module = f"open({str(trace)!r}, 'w')"
    log = f"cbuiltins\nopen\n(V{trace}\nVw\ntR."  # a pickle that does the same
    files = {
        "hw.ipynb": mixed,
        "otter.py": module,
        "ipykernel_launcher.py": module,
        ".OTTER_LOG": log,
    }
    (tmp_path / "hw.zip").write_bytes(zipped(files))
    done = otter_run(autograder, tmp_path / "hw.zip")
    assert done.returncode == 0, done.stderr
    assert_same_scores(json.loads((tmp_path / "results.json").read_text()), key, engine, mixed)
    assert not trace.exists()


def test_otter_run_refuses_a_zip_of_other_sources(autograder, mixed, tmp_path):
    with zipfile.ZipFile(autograder) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    (tmp_path / "old.zip").write_bytes(zipped(files | {"files/stat418/fingerprint": "old"}))
    (tmp_path / "hw.ipynb").write_text(mixed, encoding="utf-8")
    assert f"stat418 build {NAME}" in refusal(tmp_path / "old.zip", tmp_path / "hw.ipynb")


def test_gradescope_gives_our_scores_and_shows_no_key(key, engine, autograder, mixed, tmp_path):
    results = gradescope(autograder, tmp_path, {"hw.ipynb": mixed})
    assert_same_scores(results, key, engine, mixed)
    public, *graded, written = results["tests"]
    assert key.written[0].id in written["name"] and "score" not in written
    assert {test["visibility"] for test in graded} == {"after_published"}
    concept = next(question for question in key.autograded if question.options)
    assert f"{concept.id} results: All test cases passed" in public["output"]
    assert concept.mistakes[0].hint in "".join(test["output"] for test in graded)
    # The TA's machine may have Otter and nothing else.
    pickled = (tmp_path / "results" / "results.pkl").read_bytes()
    assert not any(
        str(argument).startswith("graders") for _, argument, _ in pickletools.genops(pickled)
    )
    assert pickle.loads(pickled).percent == pytest.approx(results["score"] / 100, abs=1e-4)


SELDOM_USED = """
from scipy.stats import *
import scipy.optimize
lazy import no_such_library
assert round(norm.expect(lambda x: x * x), 6) == 1  # by scipy.integrate
assert 3 < gamma.fit([1, 2, 3, 5], floc=0)[0] < 3.5  # by scipy.optimize
assert round(binomtest(3, 9).proportion_ci().low, 4) == 0.0749
assert mannwhitneyu([1, 2], [3, 4]).statistic == 0 and gaussian_kde([1, 2, 4])(2) > 0
assert all(getattr(scipy.stats, name) is globals()[name] for name in scipy.stats.__all__)
stats = scipy.stats  # the first line gave this name another meaning
"""


def test_all_of_scipy_works_although_gradescope_loads_only_a_part(key, autograder, tmp_path):
    files = {"hw.ipynb": text(key, first=[SELDOM_USED, "1 / 0"])}
    results = gradescope(autograder, tmp_path, files)
    assert results["score"] == 100
    assert re.findall(r"\w+Error", results["output"]) == ["ZeroDivisionError"]


def test_the_zips_bytecode_is_used_until_its_source_is_edited(autograder, tmp_path):
    shutil.unpack_archive(autograder, tmp_path)
    folder = tmp_path / "files/stat418"

    def loading():
        command = [sys.executable, "-vBSc", "import graders.errors"]
        return subprocess.run(command, cwd=folder, capture_output=True, text=True).stderr

    used = f"{sys.implementation.cache_tag}.pyc matches {folder / 'graders/errors.py'}"
    assert used in loading()
    (folder / "graders/errors.py").write_text("edited = True")
    assert used not in loading()


def test_gradescope_tells_a_held_student_why(autograder, tmp_path):
    results = gradescope(autograder, tmp_path, {"hw.pdf": "%PDF-1.7"})
    assert results["score"] == 0
    assert "PDF" in results["tests"][0]["output"] and results["tests"][0]["visibility"] == "visible"


@pytest.mark.parametrize(
    ("config", "score", "visibility"),
    [
        ({"score_threshold": 0.5, "points_possible": 5}, 5, "hidden"),
        ({"score_threshold": 0.99, "show_hidden": True}, 0, "after_published"),
    ],
)
def test_otters_settings_mean_what_they_mean_in_otter(key, engine, config, score, visibility):
    output = to_gradescope(key, grade(engine, key, grid_mle=""), config)
    assert (output["score"], output["tests"][1]["visibility"]) == (score, visibility)


def test_a_run_that_is_killed_still_leaves_gradescope_a_result(key, autograder, tmp_path):
    files = {"hw.ipynb": text(key, first=["while True: pass"])}
    with psutil.Popen(laid_out(autograder, tmp_path, files), env={"TMPDIR": tmp_path}) as judge:
        for process in (judge, *eventually(judge.children)):
            with suppress(psutil.NoSuchProcess):  # a child may have ended by itself
                process.kill()
    results = json.loads((tmp_path / "results" / "results.json").read_text())
    assert results["score"] == 0 and mentions(results["output"], "stopped", "instructor")


def test_a_summary_is_the_feedback_in_characters_that_any_machine_writes(key, engine):
    wrong = {ID: mistaken(key, ID, "binomial coefficient")}
    result = grade(engine, key, first=["raise ValueError('θ')"], **wrong)
    summary = pickle.loads(to_pickle(key, result, {})).summary()
    assert f"{ID}: {outcome(result, ID).score:g} of " in summary
    assert outcome(result, ID).message.splitlines()[0] in summary
    assert summary.isascii() and "THETA" in summary


def pages(key, result):
    pdf = PdfReader(io.BytesIO(written_answers(key, result, "Zoë")))
    return [page.extract_text() for page in pdf.pages]


def test_a_pdf_has_a_page_for_each_question_and_loses_no_text(keys):
    one, other = keys["intervals"], keys["likelihood"]
    key = replace(one, questions=one.questions + other.questions, cells=one.cells + other.cells)
    first, *_, last = (question.id for question in key.written)
    shown = pages(key, Result(written={first: "**θ** <b> {nb} 字\ud800\nend"}))
    assert len(shown) == len(key.written)
    assert "**θ** <b> {nb} [U+5B57][U+D800]\nend" in shown[0] and "Zoë" in shown[0]
    assert last in shown[-1] and mentions(shown[-1], "not answered")
    assert all("it is empty" in page for page in pages(key, Result(held="it is empty")))
    assert "".join(pages(key, Result(written={last: "¤" * 9000}))).count("¤") == 9000


def test_a_pdf_shows_a_figure_and_survives_a_damaged_one(key):
    png = io.BytesIO()
    Image.new("RGB", (640, 480)).save(png, "PNG")
    whole, cut = (
        Result(figures={key.written[0].id: base64.b64encode(image).decode()})
        for image in (png.getvalue(), png.getvalue()[:60])
    )
    assert len(PdfReader(io.BytesIO(written_answers(key, whole, ""))).pages[0].images) == 1
    assert "damaged" in pages(key, cut)[0]


def test_the_image_gets_the_courses_libraries():
    assert recipe(["sympy>=1.12"])["requirements.txt"].splitlines()[-1] == "sympy>=1.12"


def test_another_base_image_gets_one_sentence(tmp_path):
    command = [shutil.which("bash"), "-c", recipe([])["setup.sh"]]
    done = subprocess.run(command, env={"PATH": tmp_path}, capture_output=True, text=True)
    assert done.returncode and "Ubuntu 22.04" in done.stderr
