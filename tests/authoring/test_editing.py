"""An instructor's edits, and what `audit` and `build` say of them."""

import re
import shutil
import zipfile
from contextlib import nullcontext

import pytest

from graders.authoring.audit import audit
from graders.authoring.build import audited_key, build, stale, write
from graders.checks.model.key import load_key
from graders.errors import UserError
from graders.otter.package import KEY
from graders.settings import ROOT, Settings
from tests.authoring.courses import edited, key_of
from tests.commands import copy_of_project, edit
from tests.messages import about, mentions

REFERENCE, QUESTIONS = "reference/waiting.py", "assignments/waiting/questions.py"
LESSON = "assignments/waiting/lesson.md"
MISTAKE = "p for 1 - p"
SURVIVES = (REFERENCE, "** n", "** (n + 1)")


@pytest.fixture
def waiting(tmp_path):
    shutil.unpack_archive(ROOT / "tests/released/waiting.zip", tmp_path / "course")
    return tmp_path / "course"


@pytest.fixture
def built(engine, tmp_path):
    def built(folder, name="waiting", **options):
        build(name, Settings(course=folder), tmp_path / "dist", engine, **options)
        return tmp_path / "dist" / name

    return built


@pytest.mark.parametrize(
    ("file", "old", "new", "said"),
    [
        (REFERENCE, "** n", "** m", (f"{REFERENCE}, line 7", "still_waiting(0.2, 3)")),
        (REFERENCE, "** n", "** ", (f"{REFERENCE}, line 7", "SyntaxError")),
        (QUESTIONS, '"0.1, 10"', '"10, 0.1"', ("still_waiting(10, 0.1)", "ValueError")),
        (QUESTIONS, '"p**n"', '"right(p, n) + 1e-6"', (MISTAKE, "tolerance")),
        (QUESTIONS, '"p**n"', '"q**n"', (MISTAKE, "NameError")),
        (QUESTIONS, '"0.2, 3", ', "", (MISTAKE, "public", "pass")),
        (QUESTIONS, "mistakes=[", 'mistakes=[Mistake("twin", "p**n", "?"), ', "twin"),
        (QUESTIONS, "still_waiting(1 / 6, 4)", "__import__('os').getpid()", ("no_six", "solution")),
        (LESSON, ": no_six", ": no_sixes", (f"{LESSON}, line 7", "no_sixes")),
    ],
)
def test_build_refuses_and_says_what_to_change(waiting, built, tmp_path, file, old, new, said):
    edit(waiting / file, old, new)
    with pytest.raises(UserError, match=about(said)) as refusal:
        built(waiting)
    assert re.search(r"\.(py|md), line \d+: ", str(refusal.value))
    assert not (tmp_path / "dist").exists()


def test_the_audit_runs_the_alternative_solutions(waiting, engine):
    (waiting / "assignments/waiting/alternatives").mkdir()
    (waiting / "assignments/waiting/alternatives/typed.py").write_text("no_six = 0.48")
    (problem,) = audit(key_of(waiting, "waiting"), engine, Settings(course=waiting))
    assert mentions(problem, "no_six", "alternatives/typed.py")


def test_one_edit_changes_the_public_checks_the_hidden_ones_and_the_solution(waiting, built):
    def parts(folder):
        key = load_key(zipfile.Path(folder / "autograder.zip", KEY).read_text())
        files = [*folder.glob("student/*/public.json"), folder / "solution.ipynb"]
        return [key.questions[0].cases[2], *(path.read_text(encoding="utf-8") for path in files)]

    before = parts(built(waiting))
    after = parts(built(edited(waiting, SURVIVES), accept=True))
    assert [old != new for old, new in zip(before, after, strict=True)] == [True] * 3


@pytest.mark.parametrize(
    ("change", "zips"),
    [
        ((QUESTIONS, "from graders", "# A comment.\nfrom graders"), []),
        ((QUESTIONS, '"0.1, 10"', '"0.1, 11"'), ["autograder.zip"]),
        ((LESSON, "a die", "one die"), ["waiting.zip", "autograder.zip"]),
    ],
)
def test_the_audit_names_the_zips_that_are_stale(waiting, tmp_path, change, zips):
    write(key_of(waiting, "waiting"), Settings(), tmp_path)
    said = stale(key_of(edited(waiting, change), "waiting"), Settings(), tmp_path / "waiting")
    assert [line.split()[0] for line in said] == [str(tmp_path / "waiting" / z) for z in zips]


def test_a_changed_answer_stops_the_build_until_its_prompt_is_edited_or_accepted(waiting, built):
    built(waiting)
    built(edited(waiting, (QUESTIONS, '"0.1, 10"', '"0.1, 11", "0.7, 2"')))
    changed = edited(waiting, SURVIVES)
    with pytest.raises(UserError, match=about("still_waiting", "all fail", "no_six", "--accept")):
        built(changed)
    built(edited(changed, (LESSON, "`n` ind", "`n + 1` ind"), (LESSON, "four", "five")))
    built(changed, accept=True)
    built(changed)


@pytest.mark.parametrize(
    ("name", "old", "new", "said"),
    [
        ("intervals", "level: float = 0.95", "level: float = 0.9", "printed.py"),
        (
            "intervals",
            "max(0.0, ",
            "max(-9.0, ",
            ("wald_interval", "expected", "--accept", "[0, 1]"),
        ),
        ("intervals", "stats.beta.sf(", "stats.beta.tail(", ("intervals.py, line", "prob_above")),
        ("axioms", "p_both", "p_and", ("inclusion_exclusion", "signature", "`p_both`")),
    ],
)
@pytest.mark.slow
def test_edits_to_the_chapter_are_stopped(built, tmp_path, name, old, new, said):
    folder = copy_of_project(tmp_path / "copy")
    edit(folder / "reference" / f"{name}.py", old, new)
    if old == "p_both":
        edit(folder / "assignments" / name / "questions.py", old, new)
    with pytest.raises(UserError, match=about(said)):
        built(folder, name)


def test_nobody_is_graded_by_a_key_that_build_would_refuse(waiting, built, engine):
    audits = []

    def key(folder, **settings):
        settings = Settings(course=folder, **settings)
        return audited_key("waiting", settings, lambda: nullcontext(audits.append(1) or engine))

    built(waiting)
    assert key(waiting).one_edit_share == 0.5 and not audits
    assert key(waiting, one_edit_share=0).one_edit_share == 0 and audits
    lenient = edited(waiting, (QUESTIONS, '"p**n"', '"right(p, n)"'))
    for folder, said in [(lenient, "mistake"), (edited(waiting, SURVIVES), "--accept")] * 2:
        with pytest.raises(UserError, match=about(said)):
            key(folder)


def test_build_keeps_an_edit_to_a_file_that_it_generates(waiting, built):
    dist, home = built(waiting), waiting / "assignments/waiting"
    files = [home / "waiting.ipynb", dist / "student/waiting.ipynb", dist / "student/README.txt"]
    for path in files:
        edit(path, "aiting", "aiting, my edit")
    edit(dist / "solution.ipynb", '"execution_count": null', '"execution_count": 1')
    edit(waiting / LESSON, "a die", "one die")
    built(waiting)
    built(waiting)
    kept = [*home.glob("*-edited-*"), *dist.rglob("*-edited-*")]
    assert {path.with_stem(f"{path.stem}-edited-1") for path in files} == set(kept)
    assert ["my edit" in p.read_text("utf-8") for p in files + kept] == [False] * 3 + [True] * 3
