"""Runs the commands as users do."""

import csv
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import psutil

from graders.settings import ROOT

BIN = Path(sys.executable).parent


def stat418(*arguments, fails=False, tree=None, cwd=None):
    """What the command printed. `tree` is an edited copy of the project to run it from."""
    environment = os.environ | ({"PYTHONPATH": str(tree)} if tree else {})
    command = [BIN / "stat418", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, cwd=cwd or tree, env=environment)
    assert bool(done.returncode) == fails, done.stdout + done.stderr
    return done.stdout + done.stderr


def scores(folder):
    text = (folder / "grades" / "final_grades.csv").read_text(encoding="utf-8-sig")
    return {row["file"]: row for row in csv.DictReader(text.splitlines())}


def copy_of_project(folder):
    for package in ("assignments", "graders", "reference"):
        shutil.copytree(
            ROOT / package, folder / package, ignore=shutil.ignore_patterns("__pycache__")
        )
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
