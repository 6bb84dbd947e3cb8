"""Reads an Otter autograder zip into a key. Otter's own code parses the tests and sets the points.

The zip has had the same layout since Otter 2.
"""

import ast
import json
import re
import sys
import tempfile
import zipfile
from base64 import b64encode
from dataclasses import replace
from pathlib import Path
from typing import Any

from otter.test_files import ExceptionTestFile, OKTestFile
from otter.utils import chdir

from graders.checks.kinds import Kind
from graders.checks.source.trees import tree_of
from graders.errors import UserError
from graders.settings import FILE

from .model import OtterCase, OtterKey, OtterQuestion, words_in

# The settings that change a score, and that we do not follow.
UNSUPPORTED = ("lang", "plugins", "grade_from_log", "points_possible", "score_threshold")
# Slow imports, which are done once for the class if the assignment needs that library. None may
# change how code runs: `datascience` itself changes how NumPy prints.
SLOW = {"seaborn": "seaborn", "scikit-learn": "sklearn.linear_model", "datascience": "folium"}


def read_zip(path: Path) -> OtterKey:
    with tempfile.TemporaryDirectory() as name, zipfile.ZipFile(path) as archive:
        archive.extractall(folder := Path(name))
        config = json.loads((folder / FILE).read_bytes())
        refuse_unsupported(config)
        (support := folder / "files").mkdir(exist_ok=True)
        files = filter(Path.is_file, sorted(support.rglob("*")))
        data = {
            f.relative_to(support).as_posix(): b64encode(f.read_bytes()).decode() for f in files
        }
        tests = sorted(folder.glob("tests/[!.]*.py"), key=_by_number)
        questions = tuple(_question(test, support) for test in tests)
        needs = {f.name: _text(f) for f in folder.glob("*") if f.suffix in (".txt", ".yml")}
    seed = {setting: config.get(setting) for setting in ("seed", "seed_variable")}
    setup = f"{_text(Path(__file__).with_name('in_notebook.py'))}\nSEED = {seed!r}\n"
    for module in (module for library, module in SLOW.items() if library in str(needs)):
        setup += f"try:\n    import {module}\nexcept Exception:\n    pass\n"
    required = config.get("assignment_name") or ""
    # Otter Assign names the zip like hw01-autograder_2025_09_01T10_00_00_000000.zip.
    name = required or re.sub(r"[-_ ]?autograder.*", "", path.stem) or "assignment"
    return OtterKey(
        name, name, questions, setup, data, (), {}, "", required_name=required, needs=needs
    )


def refuse_unsupported(config: dict[str, Any]) -> None:
    for name in UNSUPPORTED:
        if config.get(name) and config[name] != "python":
            scaling = " `stat418 export` can scale the totals." * (name == "points_possible")
            raise UserError(
                f"This assignment has the Otter setting `{name}: {config[name]}`, which stat418 "
                "does not support. Remove it from the master notebook or otter_config.json, or "
                f"use `otter grade` instead.{scaling}"
            )


def _question(file: Path, support: Path) -> OtterQuestion:
    """Reading a test file runs it, and it may open or import a support file."""
    text = _text(file)
    sys.path.append(str(support))
    try:
        with chdir(support):
            exec(text, defined := dict[str, Any]())
            if defined.get("OK_FORMAT", True):  # before Otter 4, there was no other format
                test = OKTestFile.from_spec(defined["test"])
            else:
                test = ExceptionTestFile.from_string(text)
        cases = tuple(_case(case, text) for case in test.test_cases)
    except Exception as error:
        raise UserError(
            f"its test file {file.name} has a mistake, which the instructor must fix. ({error!r})"
        ) from None
    finally:
        sys.path.remove(str(support))
    id, names = str(test.name), tuple(sorted(words_in(*(case.text for case in cases))))
    question = OtterQuestion(id, round(test.possible, 5), Kind(), cases, names=names)
    return replace(question, check=file.stem, all_or_nothing=bool(test.all_or_nothing))


def _case(case: Any, file: str) -> OtterCase:
    made = OtterCase("", not case.hidden, points=case.points, hint=case.failure_message or "")
    if isinstance(case.body, str):
        made = replace(made, text=case.body)
        return replace(made, call=f"run_doctest({[step.source for step in made.examples]!r})")
    name = case.body.test_func.__name__
    defined = {getattr(node, "name", ""): node for node in tree_of(file).body}
    text = ast.get_source_segment(file, defined[name]) or ""
    return replace(made, call=f"run_function({file!r}, {name!r})", text=text, is_doctest=False)


def _by_number(file: Path) -> str:
    """So that q2 comes before q10."""
    return re.sub(r"\d+", lambda number: number[0].zfill(9), file.stem)


def _text(file: Path) -> str:
    return file.read_text(encoding="utf-8-sig")
