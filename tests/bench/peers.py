"""Stock Otter and nbgrader, given our cases as in-kernel tests and the cells that we run."""

import json
import zipfile
from dataclasses import replace
from pathlib import Path

import nbformat
from nbformat.v4 import new_code_cell, new_notebook

from graders.checks.model.key import dump_key
from graders.notebook.supplied import needed
from graders.otter.package import recipe
from graders.settings import ROOT

CHECKER = """
from pathlib import Path
from bench_checks.checks.model.key import load_key
from bench_checks.notebook.calls import ask, set_up

KEY = load_key(Path("cases.json").read_text())
GIVEN = set_up(KEY.setup, Path("data"))

def check(id, env):
    question = KEY.question(id)
    replies = [ask(case.call, GIVEN, {id: env[id]}, env) for case in question.cases]
    assert all(found.right for found in map(question.compare, question.cases, replies))
"""
OTTER_TEST = """
from otter.test_files import test_case
from checker import check
OK_FORMAT = False
name, points = {id!r}, {points}
@test_case()
def cases(env):
    check({id!r}, env)
"""
STOCK_RUNNER = "from otter.run.run_autograder import main\nmain('/autograder')\n"
KERNEL = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}


def code(key, text):
    """The cells of a submission that our engine runs."""
    cells = enumerate(json.loads(text)["cells"], start=1)
    sources = {n: "".join(cell["source"]) for n, cell in cells if cell["cell_type"] == "code"}
    return [source for _, source in needed(sources, key)]


def lean_notebook(key, text):
    return nbformat.writes(
        new_notebook(cells=[*map(new_code_cell, code(key, text))], metadata=KERNEL)
    )


def support_files(key):
    questions = tuple(replace(each, mistakes=(), derived=()) for each in key.autograded)
    package = ROOT / "graders"
    code = [*package.glob("checks/**/*.py"), *package.glob("notebook/*.py")]
    return {
        "checker.py": CHECKER,
        "cases.json": dump_key(replace(key, questions=questions, cells=())),
        **{f"bench_checks/{path.relative_to(package)}": path.read_text() for path in code},
        **{f"data/{name}": content for name, content in key.files.items()},
    }


def stock_zip(key, path):
    """Otter's own runner, on the same lean image as ours."""
    with zipfile.ZipFile(path, "w") as archive:
        for name, text in recipe([]).items():
            if name != "run_otter.py":
                entry = zipfile.ZipInfo(name)
                entry.external_attr = 0o100755 << 16
                archive.writestr(entry, text)
        archive.writestr(
            "run_otter.py", "import os\nos.environ['PATH'] += ':/opt/python/bin'\n" + STOCK_RUNNER
        )
        archive.writestr("otter_config.json", "{}")
        for question in key.autograded:
            archive.writestr(
                f"tests/{question.id}.py", OTTER_TEST.format(id=question.id, points=question.points)
            )
        for name, text in support_files(key).items():
            archive.writestr(f"files/{name}", text)
    return path


def nbgrader_course(key, folder, notebooks):
    def cell(source, id, **role):
        flags = {"grade": False, "solution": False, "locked": False, "task": False} | role
        return new_code_cell(
            source, metadata={"nbgrader": {"schema_version": 3, "grade_id": id, **flags}}
        )

    def write(place, work):
        tests = [
            cell(
                f"from checker import check\ncheck({q.id!r}, globals())",
                q.id,
                grade=True,
                locked=True,
                points=q.points,
            )
            for q in key.autograded
        ]
        book = nbformat.writes(
            new_notebook(cells=[*map(new_code_cell, work), *tests], metadata=KERNEL)
        )
        for name, text in {"hw.ipynb": book, **support_files(key)}.items():
            Path(folder, place, name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, place, name).write_bytes(text.encode() if type(text) is str else text)

    write("source/hw", [key.setup])
    for number, text in enumerate(notebooks):
        write(f"submitted/student{number}/hw", code(key, text))
    return folder
