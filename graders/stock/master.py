"""Reads an Otter Assign master notebook. Otter makes its zip in a temporary folder.

The key comes from that zip. The master adds the solutions, the handout and the manual questions.
"""

import re
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import Any

import nbformat
from IPython.core.inputtransformer2 import TransformerManager
from otter.assign import Assignment, blocks, output, solutions, utils
from otter.assign.notebook_transformer import NotebookTransformer
from otter.assign.tests_manager import AssignmentTestsManager
from otter.run import AutograderConfig
from otter.utils import chdir

from graders.checks.kinds import WRITTEN
from graders.checks.model.key import Cell

from .model import OtterCase, OtterKey, OtterQuestion, words_in
from .written import OTTERS_TEXT
from .zips import read_zip, refuse_unsupported

ANSWER, SOLUTION = solutions.ANSWER_CELL_TAG, solutions.SOLUTION_CELL_TAG


def read_master(path: Path) -> OtterKey:
    notebook = nbformat.reads(path.read_text(encoding="utf-8-sig"), as_version=4)
    notebook.cells = blocks.extract_all_fenced_otter_cells(notebook.cells)
    configs = _label_cells(notebook.cells)
    assignment = Assignment()
    assignment.master, assignment.lang = path.resolve(), utils.get_notebook_language(notebook)
    refuse_unsupported({"lang": assignment.lang})
    with tempfile.TemporaryDirectory() as folder, chdir(assignment.master.parent):
        transformer = NotebookTransformer(assignment, AssignmentTestsManager(assignment))
        transformed = transformer.transform_notebook(notebook)
        assignment.result = Path(folder).resolve()
        key = read_zip(_write_zip(assignment, transformed))
    solved = transformed.transformed_nb.cells
    handout = solutions.strip_solutions_and_output(assignment, transformed.transformed_nb).cells
    for above, cell in pairwise(handout):  # Otter adds a cell to type a written answer in
        cell.metadata.setdefault("question", _question(above) * utils.has_tag(cell, ANSWER))
    questions = [each for config in configs for each in _questions(config, key, solved, handout)]
    cells = [Cell(c.cell_type, c.source, _question(c) * utils.has_tag(c, ANSWER)) for c in handout]
    code = [f"before_cell({cell.source[:2]!r}, globals())\n{_python(cell)}" for cell in solved]
    return replace(key, questions=tuple(questions), cells=tuple(cells), solved=tuple(code))


def _label_cells(cells: list[Any]) -> list[dict[str, Any]]:
    """Each question's settings. Its cells get its name, which Otter's copies of them keep."""
    configs, name = [], ""
    for cell in cells:
        if blocks.is_block_boundary_cell(cell, blocks.BlockType.QUESTION):
            configs.append(blocks.get_cell_config(cell))
            name = str(configs[-1]["name"])
        elif blocks.is_block_boundary_cell(cell, blocks.BlockType.QUESTION, end=True):
            name = ""
        cell.metadata["question"] = name
    return configs


def _write_zip(assignment: Any, transformed: Any) -> Path:
    """As `otter assign` does, but with no plugin, no Gradescope login and no run of the tests."""
    config = assignment.generate.get_user_config() if assignment.generate else {}
    refuse_unsupported({"plugins": assignment.plugins} if assignment.plugins else config)
    seed = {name: config.get(name) for name in ("seed", "seed_variable")}
    if assignment.seed and assignment.seed.variable:
        seed = {"seed": assignment.seed.autograder_value, "seed_variable": assignment.seed.variable}
    assignment.generate, assignment.student_files = AutograderConfig(seed), []
    assignment.get_ag_path().mkdir()
    output.write_output_dir(transformed, assignment.get_ag_path(), assignment, sanitize=False)
    utils.run_generate_autograder(assignment, None, None)
    return Path(assignment.ag_zip_path)


def _questions(
    config: dict[str, Any], key: OtterKey, solved: list[Any], handout: list[Any]
) -> Iterator[OtterQuestion]:
    """One for its tests, if it has any, and one for a person to mark, if it is manual."""
    name = id = str(config["name"])
    shown = tuple(at for at, cell in enumerate(handout) if _question(cell) == name)
    asked = (handout[at] for at in shown if not utils.has_tag(handout[at], ANSWER))
    prompt = OTTERS_TEXT.sub("", "\n\n".join(c.source for c in asked if c.cell_type != "code"))
    own = {at: cell for at, cell in enumerate(solved) if _question(cell) == name}
    solution = [cell for cell in own.values() if utils.has_tag(cell, SOLUTION)]
    code = "\n\n".join(cell.source for cell in solution if cell.cell_type == "code")
    for tested in (question for question in key.questions if question.check == name):
        # Follow-through replaces only names that a student can know of, and no hidden helper.
        known = words_in(*tested.names, *(handout[at].source for at in shown))
        names = tuple(sorted(known & words_in(*map(_python, own.values()))))
        solved_by, id = max(own, default=-1) + 1, f"{name} (manual)"
        yield replace(tested, prompt=prompt, solution=code, names=names, solved_by=solved_by)
    if config.get("manual"):
        points = config["points"] if isinstance(config.get("points"), int | float) else 1
        text = "\n\n".join(cell.source for cell in solution)
        model = code if code == text else f"answer = {text!r}"  # which the pages show as prose
        yield OtterQuestion(
            id, points, WRITTEN, (OtterCase(id),), (), model, prompt=prompt, shown=shown
        )


def _question(cell: Any) -> str:
    return str(cell.metadata.get("question", ""))


def _python(cell: Any) -> str:
    """A code cell, with its magics turned into calls."""
    source = re.sub(r"\A\s*%%(time|capture)\b.*", "", cell.source)
    return TransformerManager().transform_cell(source) if cell.cell_type == "code" else ""
