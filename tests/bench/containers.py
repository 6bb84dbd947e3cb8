"""Times the ways in that use a container: `python -m tests.bench.containers [SECTION ...]`."""

import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from graders.authoring import catalog
from graders.docker.image import BASE_VARIABLE
from tests.bench import peers
from tests.bench.speed import (
    CORES,
    KEYS,
    SAMPLE,
    built,
    folder_of,
    header,
    notebooks,
    peak_memory,
    row,
    run,
)
from tests.containers import BASE


def gradescope():
    header("Gradescope's layout, worst of five submissions", "Seconds", "MB in all")
    for name in catalog.names():
        folder, figures = folder_of([]), []
        zipfile.ZipFile(built() / name / "autograder.zip").extractall(folder / "source")
        (folder / "results").mkdir()
        command = [sys.executable, "-I", folder / "source/run_otter.py"]
        for notebook in notebooks(name, 5):
            shutil.rmtree(folder / "submission", ignore_errors=True)
            folder_of([notebook]).rename(folder / "submission")
            figures.append((run(*command), peak_memory(*command)[0]))
        row(name, *map(max, zip(*figures, strict=True)))


def docker():
    def seconds(*arguments):
        shutil.rmtree("grades", ignore_errors=True)
        return run("stat418", "grade", *arguments)

    header("200 submissions, seconds, median of 3", "On the host", "With --docker", "times")
    seconds("axioms", folder_of(notebooks("axioms", 1)), "--docker")  # builds the image
    for name in catalog.names():
        folder = folder_of(notebooks(name, 200))
        times = [(seconds(name, folder), seconds(name, folder, "--docker")) for _ in range(3)]
        host, inside = map(statistics.median, zip(*times, strict=True))
        row(name, host, inside, inside / host)


def otter_grade():
    def rate(archive, work):
        command = ["otter", "grade", "-n", "stat418-bench", "-a", archive, "--image", BASE]
        command += ["--containers", len(CORES)]
        # The first run builds the image. The difference leaves out what a run costs once.
        _, few, many = (
            run(*command, folder_of(part)) for part in (work[:1], work[: len(CORES)], work)
        )
        assert Path("final_grades.csv").read_text().count("Completed") == len(work)
        return SAMPLE / (many - few)

    header("otter grade, submissions a second", "Our zip", "A stock zip", "times")
    for name in catalog.names():
        key, texts = KEYS[name], notebooks(name, SAMPLE + len(CORES))
        ours = rate(built() / name / "autograder.zip", texts)
        lean = [peers.lean_notebook(key, text) for text in texts]
        stock = rate(peers.stock_zip(key, Path("stock.zip")), lean)
        row(name, ours, stock, ours / stock)


if __name__ == "__main__":
    os.environ[BASE_VARIABLE] = BASE
    sections = {section.__name__: section for section in (gradescope, docker, otter_grade)}
    has_docker = not subprocess.run("docker ps", shell=True, capture_output=True).returncode
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        for name in sys.argv[1:] or sections:
            if has_docker or name == "gradescope":
                sections[name]()
            else:
                print(f"\n{name} was not timed: no Docker engine is running.")
