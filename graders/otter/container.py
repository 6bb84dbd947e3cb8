"""Grades the one submission in a container of `otter grade` or Gradescope."""

import json
import sys
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import psutil

from graders.checks.model.key import load_key
from graders.files import write
from graders.intake.files import uploads_in
from graders.marking.engine import Engine
from graders.marking.handouts import decided_by_setting
from graders.otter.package import KEY
from graders.settings import FILE, Limits, load_settings

UNFINISHED = {
    "score": 0,
    "output": "This submission was not graded: the autograder was stopped before it finished, "
    "perhaps for time or memory. Please tell your instructor.",
}
MEMORY_LIMITS = ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes")
QUICK_SCIPY = "from ..otter import quick_scipy; quick_scipy.{}()"  # code for the sandbox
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
        engine.sandbox.launcher.preload(QUICK_SCIPY.format("skip_docstrings"))
        key = load_key((source / KEY).read_text(encoding="utf-8"))
        if "scipy" in key.setup:
            engine.sandbox.launcher.preload(QUICK_SCIPY.format("load_stats"))
        result = engine.grade(key, [upload for upload in uploads if upload not in wanted])
    result = decided_by_setting(key, result, settings.earlier_handouts)
    for pdf in wanted:
        from graders.otter.pdf import written_answers  # slow to import

        (submission / pdf.name).write_bytes(written_answers(key, result, Path(pdf.name).stem))

    sys.set_lazy_imports("all")  # or Otter would load its runner and exporters, which take 2 s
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
