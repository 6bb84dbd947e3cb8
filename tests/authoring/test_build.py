import ast
import json
import re
import shutil

import nbformat
import pytest

from graders.authoring import accepted, catalog
from graders.authoring.audit import audit
from graders.authoring.build import committed_notebook
from graders.authoring.derive import public_part
from graders.authoring.handout import handout_files
from graders.authoring.lesson import filled_in, solution
from graders.checks.model.key import load_key
from graders.settings import ROOT, Settings

FULL_LOG = ROOT.parent / "shared" / "data" / "nba_freethrows_2023_24.csv"

pytestmark = pytest.mark.parametrize("name", catalog.names())


def test_the_committed_notebook_is_current(name, keys):
    path, text = committed_notebook(keys[name])
    assert path.read_text(encoding="utf-8") == text, "run `stat418 build` and commit the notebook"


def test_no_answer_has_changed_behind_its_prompt(name, keys):
    folder = catalog.folder(name, ROOT)
    assert (folder / accepted.FILE).exists()
    assert list(accepted.unmatched_prompts(keys[name], folder)) == []


def test_the_notebooks_are_valid(name, keys):
    for text in (filled_in(keys[name], {}), solution(keys[name])):
        nbformat.validate(json.loads(text))


def test_the_audit_finds_nothing(name, keys, engine):
    assert keys[name].autograded and catalog.assignment(name).printed
    assert audit(keys[name], engine, Settings()) == []


def test_every_computed_question_has_a_known_mistake(name, keys):
    assert [question.id for question in keys[name].autograded if not question.mistakes] == []


def test_the_handout_gives_nothing_away(name, keys):
    key, files = keys[name], handout_files(keys[name])
    public = load_key(public_part(key)).questions
    everything = "\n".join(
        [*map(bytes.decode, files.values()), *(cell.source for cell in key.cells)]
    )
    assert not re.search(r"^\s*(from|import) (graders|reference|assignments)", everything, re.M)
    for question, shipped in zip(key.questions, public, strict=True):
        calls = [case.call for case in question.public] or [question.id]
        assert [case.call for case in shipped.cases] == calls
        known = (*shipped.mistakes, *shipped.derived)
        assert all(not m.source and len(m.symptoms) == len(calls) for m in known)
        if not question.public:
            assert shipped.cases[0].expected is None and not known
            assert not question.rubric or question.rubric not in everything
        for node in ast.walk(ast.parse(question.solution)):
            if isinstance(node, ast.Return) and len(code := ast.unparse(node.value)) > 18:
                assert code not in everything


@pytest.mark.skipif(not FULL_LOG.exists(), reason="the full game log is not on this machine")
def test_the_full_data_gives_the_same_answers(name, keys, engine, tmp_path):
    shutil.copytree(ROOT / "reference" / "data", tmp_path, dirs_exist_ok=True)
    shutil.copyfile(FULL_LOG, tmp_path / FULL_LOG.name)
    full = catalog.key_for(name, Settings(data_folder=tmp_path))
    assert all(len(text) > 20_000 for file, text in full.files.items() if file == FULL_LOG.name)
    if full.files != keys[name].files:  # or it is the key that was audited above
        assert audit(full, engine, Settings()) == []
    values = [[q.cases for q in key.autograded if q.is_value] for key in (full, keys[name])]
    assert values[0] == values[1]
