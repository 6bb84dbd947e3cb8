"""Runs the commands as users do."""

import csv
import io
import os
import shutil
import subprocess
import sys
import time
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

import psutil
import pytest

from graders.cli import main
from graders.settings import ROOT

BIN = Path(sys.executable).parent


def stat418(*arguments, fails=False, tree=None, cwd=None):
    """What the command printed. `tree` is an edited copy of the project to run it from."""
    environment = os.environ | ({"PYTHONPATH": str(tree)} if tree else {})
    command = [BIN / "stat418", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, cwd=cwd or tree, env=environment)
    assert bool(done.returncode) == fails, done.stdout + done.stderr
    return done.stdout + done.stderr


def stat418_here(*arguments, fails=False, cwd="."):
    """The same in this process, which has the libraries loaded already."""
    with (
        pytest.MonkeyPatch.context() as patch,
        redirect_stdout(io.StringIO()) as printed,
        redirect_stderr(printed),
        pytest.raises(SystemExit) as ended,
    ):
        patch.chdir(cwd)
        patch.setattr(sys, "argv", ["stat418", *map(str, arguments)])
        patch.setattr(sys.modules["__main__"], "__package__", None)  # or Click says "python -m"
        main()
    code = ended.value.code
    said = printed.getvalue() + (f"{code}\n" if isinstance(code, str) else "")
    assert bool(code) == fails, said
    return said


def scores(folder):
    text = (folder / "grades" / "final_grades.csv").read_text(encoding="utf-8-sig")
    return {row["file"]: row for row in csv.DictReader(text.splitlines())}


def copy_of_project(folder):
    for package in ("assignments", "graders", "reference"):
        # Tests edit the course, but never `graders`, so its compiled code can come along.
        ignore = None if package == "graders" else shutil.ignore_patterns("__pycache__")
        shutil.copytree(ROOT / package, folder / package, ignore=ignore)
    return folder


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")


def eventually(condition):
    for _ in range(600):
        if found := condition():
            return found
        time.sleep(0.1)
    return False


def ends(pid):
    def ended():
        try:
            return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    return eventually(ended)
