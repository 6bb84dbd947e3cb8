import signal
import subprocess
from dataclasses import replace

import psutil
import pytest

from graders.intake.files import upload_of, uploads_in
from graders.marking import credit
from graders.marking.engine import Engine
from graders.settings import Limits
from tests.commands import BIN, ends, eventually
from tests.notebooks import grade, lost, outcome, question, text

LOOP = "while True: pass"


@pytest.fixture
def limited(engine, keys, monkeypatch):
    grade(engine, keys["likelihood"])  # so that no short limit has to cover the engine's start

    def limit(**limits):
        monkeypatch.setattr(engine, "limits", replace(engine.limits, **limits))
        return engine

    return limit


def held(engine, key, **changes):
    return engine.grade(key, [upload_of("hw.ipynb", text(key, **changes))]).held


def test_waiting_is_not_cpu_time_so_a_busy_machine_changes_no_grade(limited, keys):
    slow = "import time\ndesign_posterior = time.sleep(1.5) or (4, 8)"
    key = keys["likelihood"]
    assert not lost(key, grade(limited(cell_seconds=0.5), key, design_posterior=slow))


@pytest.mark.slow
def test_an_honest_ten_second_cell_earns_its_points(engine, keys):
    slow = "import time\nif any(time.process_time() > 10 for _ in iter(int, 1)):\n"
    slow += "    design_posterior = 4, 8"
    assert not lost(keys["likelihood"], grade(engine, keys["likelihood"], design_posterior=slow))


def test_the_wall_clock_holds_a_submission_that_sleeps(limited, keys):
    cause = held(limited(wall_seconds=2), keys["likelihood"], first=["import time; time.sleep(99)"])
    assert "still running after 2 s (in cell" in cause


def test_time_adds_up_over_restarts(limited, keys):
    engine = limited(cell_seconds=0.3, submission_seconds=1)
    assert "more than 1 s of CPU" in held(engine, keys["likelihood"], first=[LOOP] * 9)


def test_deleted_files_count_toward_the_disk_limit(limited, keys):
    cell = "import tempfile, time\nkept = [tempfile.TemporaryFile() for _ in range(9)]\n"
    cell += "for file in kept:\n    file.write(bytes(10**6))\ntime.sleep(30)"
    assert "wrote more than 5 MB" in held(limited(disk_mb=5), keys["likelihood"], first=[cell])


def test_folders_too_deep_to_walk_are_held_and_removed(engine, keys):
    burrow = (
        "import os\nfor _ in range(2500):\n    os.mkdir('aa'); os.chdir('aa')\nos.mkdir('b', 0)"
    )
    assert "folders" in held(engine, keys["likelihood"], first=[burrow])
    assert not list(engine.scratch.glob("tmp*"))


def test_restarts_are_bounded(engine, keys):
    assert "40 times" in held(engine, keys["likelihood"], first=["import os; os._exit(0)"] * 41)


def test_a_looping_function_costs_one_time_out(limited, keys):
    key, engine = keys["likelihood"], limited(call_seconds=0.5, submission_seconds=2)
    result = grade(engine, key, grid_mle=f"def grid_mle(grid, values):\n    {LOOP}")
    assert lost(key, result) == {"grid_mle"}


def test_a_loop_at_a_boundary_keeps_the_other_cases(limited, keys):
    key, id = keys["intervals"], "wilson_interval"
    looping = f"first = {id}\ndef {id}(k, n, level=0.95):\n"
    looping += "    while k == n: pass\n    return first(k, n, level)"
    result = grade(limited(call_seconds=0.5), key, last=[looping])
    assert question(key, id).points / 2 < outcome(result, id).score < question(key, id).points


def test_a_bug_of_ours_holds_the_submission_and_says_so(engine, keys, monkeypatch):
    monkeypatch.setattr(credit, "examine", lambda *_: 1 / 0)
    result = engine.grade(keys["likelihood"], [upload_of("hw.ipynb", text(keys["likelihood"]))])
    assert "the grader's fault" in result.held and "1 / 0" in result.traceback


def test_a_link_in_a_submitted_folder_is_not_followed(engine, keys, tmp_path):
    (tmp_path / "hw.ipynb").write_text(text(keys["likelihood"]), encoding="utf-8")
    (tmp_path / "link").symlink_to(tmp_path / "hw.ipynb")
    assert "a link" in engine.grade(keys["likelihood"], uploads_in(tmp_path)).held


def test_unseeded_randomness_is_the_same_in_every_run_and_either_launcher(engine, keys):
    draw = "import random\nraise ValueError(random.random(), random.Random().random(), "
    draw += "np.random.rand(), "
    draw += "np.random.default_rng().random(), hash('a'))"
    with Engine(Limits(), confined=False, single=True) as fresh:
        results = [
            grade(each, keys["likelihood"], first=[draw]) for each in (engine, engine, fresh)
        ]
    assert results[0].notes and results[0] == results[1] == results[2]


@pytest.mark.parametrize("interruption", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_run_leaves_no_process(interruption, keys, tmp_path):
    for number in range(4):
        (tmp_path / f"{number}.ipynb").write_text(text(keys["likelihood"], first=[LOOP]), "utf-8")
    command = [
        BIN / "stat418",
        "grade",
        "likelihood",
        tmp_path,
        "-j2",
        "-o",
        tmp_path / "out",
        "--unconfined",
    ]
    # A test run in the background inherits a Ctrl-C that is ignored.
    with subprocess.Popen(
        command,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as run:
        started = eventually(
            lambda: len(found := psutil.Process(run.pid).children(True)) == 3 and found
        )
        run.send_signal(interruption)
        assert b"Traceback" not in run.communicate(timeout=20)[1]
    assert run.returncode and all(ends(process.pid) for process in started)
