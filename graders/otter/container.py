"""Grades the one submission in a container of `otter grade` or Gradescope."""

import json
import sys
from contextlib import suppress
from dataclasses import replace
from importlib.util import find_spec, module_from_spec
from pathlib import Path
from types import ModuleType

import psutil

from graders.checks.model.key import load_key
from graders.files import write
from graders.intake.files import uploads_in
from graders.marking.engine import Engine
from graders.marking.handouts import decided_by_setting
from graders.otter import quick_scipy
from graders.otter.package import KEY
from graders.settings import FILE, Limits, load_settings

UNFINISHED = {
    "score": 0,
    "output": "This submission was not graded: the autograder was stopped before it finished, "
    "perhaps for time or memory. Please tell your instructor.",
}
MEMORY_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")
JUDGE_MB = 150  # of the container's memory, kept back for this process


def main(autograder: Path) -> None:
    autograder.chmod(0o700)  # all that hides the key where the kernel offers only another user
    source, submission, results = (autograder / n for n in ("source", "submission", "results"))
    (results / "results.json").write_text(json.dumps(UNFINISHED))  # in case we are killed
    settings = load_settings(source / FILE)

    # `otter grade --pdfs` puts an empty PDF beside the submission, and takes it back afterwards.
    uploads = uploads_in(submission)
    pdfs = [u for u in uploads if settings.otter.get("pdf") and u.name.endswith(".pdf")]
    wanted = [pdf for pdf in pdfs if not pdf.size]
    with Engine(_within_container(settings.limits), single=True, container=True) as engine:
        engine.sandbox.launcher.preload(quick_scipy.PRELOAD)
        key = load_key((source / KEY).read_text(encoding="utf-8"))
        result = engine.grade(key, [upload for upload in uploads if upload not in wanted])
    result = decided_by_setting(key, result, settings.earlier_handouts)
    for pdf in wanted:
        from graders.otter.pdf import written_answers  # slow to import

        (submission / pdf.name).write_bytes(written_answers(key, result, Path(pdf.name).stem))

    _import_only_otters_results()
    from graders.otter.adapter import to_gradescope, to_pickle

    record = {"confinement": engine.confinement, "review": result.flags, "written": result.written}
    output = to_gradescope(key, result, settings.otter) | {"extra_data": record}
    (results / "results.pkl").write_bytes(to_pickle(key, result, record))
    write(results / "results.json", json.dumps(output, indent=1).encode())
    print(f"Sandbox for student code: {engine.confinement}", *result.flags, sep="\nFor review: ")
    print(result.traceback, end="", file=sys.stderr)


def _within_container(limits: Limits) -> Limits:
    """Our limit must come before the container's, which may end the judge as well."""
    sizes = [psutil.virtual_memory().total]
    for path in MEMORY_LIMITS:
        with suppress(OSError, ValueError):  # the other version of cgroups, or no limit
            sizes.append(int(Path(path).read_bytes()))
    return replace(limits, memory_mb=min(limits.memory_mb, min(sizes) // 2**20 - JUDGE_MB))


def _import_only_otters_results() -> None:
    """Otter's packages import its notebook runner and exporters, which are slow and not needed.

    A package that is entered without being run still leads to the modules inside it.
    """
    for package in ("otter", "otter.run", "otter.run.run_autograder", "IPython", "IPython.core"):
        if package not in sys.modules and (spec := find_spec(package)):
            sys.modules[package] = module_from_spec(spec)
    # Its result classes import these too, for annotations and for reading tests.
    for name in ("doctest", "frontmatter", "nbformat", "yaml"):
        sys.modules.setdefault(name, _Unused(name))


class _Unused(ModuleType):
    def __getattr__(self, name: str) -> type:
        return object
