"""A short week with the commands that users type: `python tests/windows/week.py`.

It needs only the installed package, so that Windows can run it with no make or pytest.
"""

import csv
import json
import re
import shutil
import subprocess
import sys
import tempfile
import zipfile
from itertools import pairwise
from pathlib import Path

import nbformat
from nbclient import NotebookClient

NAME = "likelihood"
LIMITS = {"cell_seconds": 4, "wall_seconds": 60}


def stat418(folder, *arguments, fails=False):
    command = [sys.executable, "-c", "from graders.cli import main; main()", *arguments]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    assert bool(done.returncode) == fails, done.stdout + done.stderr
    return done.stdout + done.stderr


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def work_and_hand_in(built, home):
    """Fills the handout in from the solution, and runs it in a kernel. Returns the zip made."""
    with zipfile.ZipFile(built / f"{NAME}.zip") as handout:
        handout.extractall(home)
    (path,) = home.rglob(f"{NAME}.ipynb")
    notebook, solution = (nbformat.read(p, 4) for p in (path, built / "solution.ipynb"))
    checks = {cell.source for cell in notebook.cells if cell.source.startswith("grader.check(")}
    worked = {check.source: answer for answer, check in pairwise(code_cells(solution))}
    for stub, check in pairwise(code_cells(notebook)):
        if check.source in checks:
            stub.source = worked[check.source].source
    nbformat.write(notebook, path)
    NotebookClient(notebook, timeout=300).execute(cwd=path.parent)
    shown = json.dumps([cell.outputs for cell in code_cells(notebook)]).lower()
    assert "passed" in shown and "not answered" not in shown and "not right" not in shown, shown
    (handed_in,) = path.parent.glob("*.zip")
    # The zip has a status for each question only if the hand-in cell could run the notebook.
    record = zipfile.Path(handed_in, "stat418-checks.txt").read_text(encoding="utf-8")
    assert re.match(r"\w+: passed\n", record), record
    return handed_in, notebook


def code_cells(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def main(folder):
    stat418(folder, "build", NAME)
    handed_in, notebook = work_and_hand_in(folder / "dist" / NAME, folder / "Zoë's work")

    (folder / "class").mkdir()
    handed_in.rename(folder / "class" / "Zoë.zip")
    notebook.cells.insert(-1, nbformat.v4.new_code_cell("while True: pass"))
    nbformat.write(notebook, folder / "class" / "endless.ipynb")
    config = {"plugins": [{"graders.otter.plugin.Stat418": {"limits": LIMITS}}]}
    (folder / "otter_config.json").write_text(json.dumps(config))
    if sys.platform != "linux" and not shutil.which("docker"):
        assert "Docker" in stat418(folder, "grade", NAME, "class", fails=True)
    stat418(folder, "grade", NAME, "class", "--unconfined")
    _, *graded = rows(folder / "grades" / "final_grades.csv")
    assert [row["percent_correct"] for row in graded] == ["1", "1"], graded
    assert re.search(r"\b4 s\b", (folder / "grades" / "results.json").read_text("utf-8"))

    marks = rows(folder / "grades" / "marks.csv")
    with (folder / "grades" / "marks.csv").open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.DictWriter(file, marks[0])
        writer.writeheader()
        writer.writerows(row | {"mark": "1"} for row in marks)
    stat418(folder, "export", "grades", "-o", "totals.csv")
    total = f"{float(graded[0]['total_points_earned']) + 1:g}"
    assert [total in row.values() for row in rows(folder / "totals.csv")] == [True, True]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
    print(f"The week passed on {sys.platform}.")
