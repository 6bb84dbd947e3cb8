"""`stat418 grade --docker`, with a real Docker engine."""

import signal
import subprocess
from dataclasses import replace
from random import Random

import pytest

from graders.demo.made_up import made_up_notebook
from graders.docker import engine as docker_side
from graders.docker.engine import DockerEngine
from graders.errors import UserError
from graders.intake.files import upload_of
from graders.marking.engine import Engine
from graders.settings import Limits
from tests.commands import BIN, eventually, stat418
from tests.containers import docker_engine, without_landlock  # noqa: F401
from tests.messages import about
from tests.notebooks import lost, text, zipped

pytestmark = pytest.mark.slow

LOOP = "while True: pass"


def handed_in(key, *cells):
    return [upload_of("hw.ipynb", text(key, first=cells))]


def containers():
    return subprocess.check_output(["docker", "ps", "-aq", "--filter=name=stat418-"]).split()


def test_the_folder_is_the_same_as_on_the_host(keys, tmp_path):
    key, folder = keys["intervals"], tmp_path / "class"
    folder.mkdir()
    for seed in range(8):
        (folder / f"{seed}.ipynb").write_text(made_up_notebook(key, Random(seed)), "utf-8")
    (folder / "Zoë.zip").write_bytes(zipped({"hw.ipynb": text(key)}))
    (folder / "cut.zip").write_bytes(zipped({"hw.ipynb": text(key)})[:900])
    (folder / "printed.pdf").write_text("%PDF-1.7")
    stat418("grade", key.name, folder, "-o", tmp_path / "host")
    stat418("grade", key.name, folder, "-o", tmp_path / "docker", "--docker")
    host, docker = (
        {path.relative_to(out).as_posix(): path for path in out.rglob("*.*")}
        for out in (tmp_path / "host", tmp_path / "docker")
    )
    assert host.keys() == docker.keys() and len(host) > 11
    for name in ("final_grades.csv", *filter(lambda n: "feedback/" in n, host)):
        # A page's last line is a digest, which tells a score of 1 from 1.0.
        ours, theirs = (each[name].read_bytes().split(b"\n<!-- ")[0] for each in (host, docker))
        assert ours == theirs, name
    assert "Docker" in docker["report.html"].read_text("utf-8")
    assert not containers()


@pytest.mark.parametrize("landlock", [True, False])
def test_students_are_kept_apart_and_held_to_the_limits(
    landlock, keys, settings, tmp_path, monkeypatch
):
    if not landlock:
        options = (*docker_side.ISOLATION, without_landlock(tmp_path))
        monkeypatch.setattr(docker_side, "ISOLATION", options)
    key, limits = keys["likelihood"], Limits(cell_seconds=2, memory_mb=400, disk_mb=20)
    own = "import os\nopen('shared', 'w').close()\nos.rename('shared', 'data/shared')"
    refused = [
        "import os\nos.listdir('..')",
        "open('../shared', 'w')",
        "open('/tmp/shared', 'w')",
        "open('/var/tmp/shared', 'w')",
        "open('/dev/shm/shared', 'w')",
        "open('/dev/mqueue/shared', 'w')",
        "open('/proc/1/environ').read()",  # the judge, which holds the key
        "import sys\nopen(sys._getframe(1).f_code.co_filename)",
    ]
    whose = "import os\nraise ValueError(f'user {os.getuid()}, mode {os.stat(\".\").st_mode:o}')"
    awkward = [
        handed_in(key, LOOP),
        handed_in(key, "import ctypes\nctypes.string_at(0)"),
        handed_in(key, "import time\nused = np.ones(10**8), time.sleep(30)"),
        handed_in(key, "for n in range(4000):\n    open(f'f{n}', 'w').close()"),
        handed_in(key, "raise ValueError('\\ud800 θ')"),
        handed_in(key, "%time import scipy.signal, matplotlib.pyplot as p; p.savefig('a.png')"),
    ]
    with DockerEngine(replace(settings, limits=limits)) as container:
        means = "Landlock and seccomp" if landlock else "seccomp and another user"
        assert container.confinement == f"{means}, in Docker"
        tries = [handed_in(key, own, *refused), handed_in(key, whose), handed_in(key, whose)]
        tried, first, second = container.grade_all(key, tries, 3)
        inside = list(container.grade_all(key, awkward, 2))
    assert len(tried.notes) == len(refused) and not lost(key, tried)
    if not landlock:
        assert "mode 40700" in first.notes[0] and first.notes != second.notes
    with Engine(limits) as host:
        outside = list(host.grade_all(key, awkward, 2))
    assert [(r.held, r.notes, r.total) for r in inside] == [
        (r.held, r.notes, r.total) for r in outside
    ]


def test_the_container_has_no_network_or_mounts_and_its_end_is_reported(keys, settings):
    with DockerEngine(settings) as container:
        assert container.confinement
        form = "--format={{.HostConfig.NetworkMode}} {{len .Mounts}}"
        assert subprocess.check_output(["docker", "inspect", form, container.name]) == b"none 0\n"
        subprocess.run(["docker", "kill", container.name], check=True)
        with pytest.raises(UserError, match=about("container", "-j")):
            list(container.grade_all(keys["likelihood"], [handed_in(keys["likelihood"])], 1))


@pytest.mark.parametrize("interruption", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_run_leaves_no_container(interruption, keys, tmp_path):
    (tmp_path / "hw.ipynb").write_text(text(keys["likelihood"], first=[LOOP] * 5), "utf-8")
    command = [BIN / "stat418", "grade", "likelihood", tmp_path, "-o", tmp_path / "out", "--docker"]

    def is_grading():
        tops = (subprocess.run(["docker", "top", c], capture_output=True) for c in containers())
        return any(top.stdout.count(b"fork_server") > 1 for top in tops)

    with subprocess.Popen(
        command,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as run:
        assert eventually(is_grading)
        run.send_signal(interruption)
        assert b"Traceback" not in run.communicate(timeout=20)[1]
    assert (
        not containers() if interruption == signal.SIGINT else eventually(lambda: not containers())
    )
