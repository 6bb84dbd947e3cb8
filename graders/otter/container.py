"""Grades the one submission in a container of `otter grade` or Gradescope."""

import json
import pickle
import sys
from importlib.util import find_spec, module_from_spec
from pathlib import Path

from graders.checks.key import load_key
from graders.intake.files import uploads_in
from graders.marking.engine import Engine
from graders.otter.package import KEY
from graders.settings import FILE, load_settings


def main(autograder: Path) -> None:
    autograder.chmod(0o700)  # all that hides the key where the kernel offers only another user
    source = autograder / "source"
    settings = load_settings(source / FILE)
    key = load_key((source / KEY).read_text(encoding="utf-8"))
    with Engine(settings.limits, single=True, container=True) as engine:
        result = engine.grade(key, uploads_in(autograder / "submission"))

    # Otter's packages import its notebook runner and exporters, which would take a third of this
    # process's time. Entered without running them, they still lead to the modules that we use.
    for package in ("otter", "otter.run", "otter.run.run_autograder"):
        if spec := find_spec(package):
            sys.modules[package] = module_from_spec(spec)
    from graders.otter.adapter import to_gradescope, to_otter

    results = to_otter(key, result)
    record = {"confinement": engine.confinement, "review": result.flags, "written": result.written}
    results.set_plugin_data("stat418", record)
    output = to_gradescope(results, settings.otter) | {"extra_data": record}
    (autograder / "results" / "results.pkl").write_bytes(pickle.dumps(results, protocol=4))
    (autograder / "results" / "results.json").write_text(json.dumps(output, indent=1))
    print(f"Confinement: {engine.confinement}", *result.flags, sep="\nFor review: ")
