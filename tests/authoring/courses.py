"""Small courses in temporary folders, loaded as the commands load them."""

import shutil
import tempfile
from pathlib import Path
from textwrap import dedent

from graders.authoring import catalog
from graders.authoring.audit import after_solution
from graders.intake.files import upload_of
from graders.settings import ROOT, Settings
from tests.commands import edit

EXAMPLE = ROOT / "docs" / "example"
IMPORTS = "from graders.authoring.declare import *\nfrom reference.hw import *\n"


def course(parent, reference, *questions, lesson="", before="", files=None):
    """The folder of a course with one assignment, `hw`. Each question is its id and declaration."""
    folder = Path(tempfile.mkdtemp(dir=parent))
    declared = ", ".join(declaration for _, declaration in questions)
    assignment = f"ASSIGNMENT = Assignment([{declared}])"
    prompts = "".join(f"\n### Question: {id}\n\nAnswer {id}.\n" for id, _ in questions)
    setup = '```python tags=["setup"]\nimport numpy as np\n```\n'
    texts = {
        "reference/hw.py": f"import numpy as np\n{dedent(reference)}",
        "assignments/hw/questions.py": f"{IMPORTS}{dedent(before)}\n{assignment}",
        "assignments/hw/lesson.md": f"# Homework\n\n{setup}\n{lesson}\n{prompts}",
    }
    for name, content in (texts | (files or {})).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def edited(folder, *edits):
    """A copy with those edits, each a file, its old text and its new."""
    copy = Path(tempfile.mkdtemp(dir=folder.parent))
    shutil.copytree(folder, copy, dirs_exist_ok=True, ignore=shutil.ignore_patterns("__pycache__"))
    for file, old, new in edits:
        edit(copy / file, old, new)
    return copy


def key_of(folder, name="hw"):
    return catalog.key_for(name, Settings(course=folder))


def marked(engine, key, code):
    """The outcomes, by question, of the solution with that code run after it."""
    result = engine.grade(key, [upload_of("hw.ipynb", after_solution(key, dedent(code)))])
    assert not result.held, result.traceback or result.held
    return {outcome.id: outcome for outcome in result.outcomes}
