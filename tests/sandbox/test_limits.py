import signal
import subprocess
import sys
from dataclasses import replace

import psutil
import pytest

from graders.intake.files import upload_of, uploads_in
from graders.marking import judge
from graders.marking.engine import Engine
from graders.sandbox import watch
from graders.sandbox.launch import Fresh
from graders.settings import Limits
from tests.commands import BIN, ends, eventually
from tests.messages import mentions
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
    cause = held(limited(wall_seconds=1), keys["likelihood"], first=["import time; time.sleep(99)"])
    assert mentions(cause, "wait", "1 s", "cell")


@pytest.mark.skipif(sys.platform != "linux", reason="it shares one core by Linux's affinity")
@pytest.mark.parametrize("in_thread", [False, True])
def test_waiting_for_a_core_is_not_sleeping(in_thread, limited, keys):
    work = "import threading, time\ndef work():\n    while time.process_time() < 0.15: pass\n"
    work += "t = threading.Thread(target=work); t.start(); t.join()" if in_thread else "work()"
    engine = limited(wall_seconds=0.3)
    server = psutil.Process(engine.sandbox.launcher.server.pid)  # its forks inherit its core
    cores = server.cpu_affinity()
    rivals = [
        psutil.Popen(["sh", "-c", "while :; do :; done"], start_new_session=True) for _ in range(7)
    ]
    try:
        for process in (server, *rivals):
            process.cpu_affinity(cores[:1])
        assert not grade(engine, keys["likelihood"], first=[work]).notes
    finally:
        server.cpu_affinity(cores)
        for rival in rivals:
            rival.kill()
            rival.wait()


@pytest.mark.slow
def test_more_jobs_than_cores_change_no_grade(limited, keys):
    times = ("cell_seconds", "call_seconds", "submission_seconds", "wall_seconds")
    engine, key = limited(**{name: getattr(Limits, name) / 50 for name in times}), keys["intervals"]
    endless = [upload_of("hw.ipynb", text(key, estimate=f"def estimate(k, n):\n    {LOOP}"))]
    alone = engine.grade(key, endless)
    assert 0 < alone.total < sum(question.points for question in key.autograded)
    assert list(engine.grade_all(key, [endless] * 16, jobs=16)) == [alone] * 16


def test_the_memory_limit_is_on_memory_in_use(limited, keys):
    engine, key = limited(memory_mb=400), keys["likelihood"]
    assert not grade(engine, key, first=["set_aside = np.empty(10**8)"]).notes
    used = "import time\nused = np.ones(10**8), time.sleep(30)"
    assert "400 MB" in grade(engine, key, first=[used]).notes[0]


def test_a_fault_in_the_watcher_is_not_blamed_on_the_student(engine, keys, monkeypatch):
    monkeypatch.setattr(watch, "check_size", lambda *_: 1 / 0)
    assert mentions(held(engine, keys["likelihood"], first=[LOOP]), "grader", "ZeroDivisionError")


def test_a_kernel_that_counts_no_writes_still_has_its_limits(limited, keys, monkeypatch):
    def as_under_gvisor(process):
        raise ValueError("b'rchar' field was not found in /proc/1/io")

    monkeypatch.setattr(psutil.Process, "io_counters", as_under_gvisor, raising=False)
    result = grade(limited(cell_seconds=0.3), keys["likelihood"], first=[LOOP])
    assert "0.3 s" in result.notes[0]


def test_time_adds_up_over_restarts(limited, keys):
    engine = limited(cell_seconds=0.3, submission_seconds=1)
    assert mentions(held(engine, keys["likelihood"], first=[LOOP] * 9), "1 s", "CPU")


def test_deleted_files_count_toward_the_disk_limit(limited, keys):
    cell = "import tempfile, time\nkept = [tempfile.TemporaryFile() for _ in range(9)]\n"
    cell += "for file in kept:\n    file.write(bytes(10**6))\ntime.sleep(30)"
    assert mentions(held(limited(disk_mb=5), keys["likelihood"], first=[cell]), "5 MB")


def test_folders_too_deep_to_walk_are_held_and_removed(engine, keys):
    burrow = (
        "import os\nfor _ in range(2500):\n    os.mkdir('aa'); os.chdir('aa')\nos.mkdir('b', 0)"
    )
    assert "folders" in held(engine, keys["likelihood"], first=[burrow])
    assert not list(engine.sandbox.scratch.glob("tmp*"))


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
    monkeypatch.setattr(judge, "examine", lambda *_: 1 / 0)
    result = engine.grade(keys["likelihood"], [upload_of("hw.ipynb", text(keys["likelihood"]))])
    assert mentions(result.held, "grader", "ZeroDivisionError") and "1 / 0" in result.traceback


def test_a_link_in_a_submitted_folder_is_not_followed(engine, keys, tmp_path):
    (tmp_path / "hw.ipynb").write_text(text(keys["likelihood"]), encoding="utf-8")
    (tmp_path / "link").symlink_to(tmp_path / "hw.ipynb")
    assert mentions(engine.grade(keys["likelihood"], uploads_in(tmp_path)).held, "link", "shortcut")


def test_unseeded_randomness_is_the_same_in_every_run_and_either_launcher(engine, keys):
    draw = "import random\nraise ValueError(random.random(), random.Random().random(), "
    draw += "np.random.rand(), "
    draw += "np.random.default_rng().random(), hash('a'))"
    with Engine(Limits(), confined=False, single=True) as fresh:
        fresh.sandbox.launcher.close()
        fresh.sandbox.scratch.mkdir(exist_ok=True)
        fresh.sandbox.launcher = Fresh(fresh.sandbox.scratch)
        results = [
            grade(each, keys["likelihood"], first=[draw]) for each in (engine, engine, fresh)
        ]
    assert results[0].notes and results[0] == results[1] == results[2]


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has the fork server")
def test_libraries_are_loaded_before_the_fork(engine, keys):
    def loaded(engine):
        grade(engine, keys["likelihood"], first=["from matplotlib import pyplot"])
        maps = psutil.Process(engine.sandbox.launcher.server.pid).memory_maps()
        return {name for name in ("scipy", "matplotlib") if any(name in m.path for m in maps)}

    assert loaded(engine) == {"scipy", "matplotlib"}
    with Engine(Limits(), confined=False, single=True) as single:
        assert loaded(single) == {"scipy"}  # which the set-up cell imports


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
