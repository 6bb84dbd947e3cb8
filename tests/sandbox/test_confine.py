"""Each guard is tried on files, processes and listeners that the test itself made.

Every attempt is also run unconfined, where it must work: a guard's test that cannot fail is none.
"""

import socket
import subprocess
import sys

import pytest

from graders.errors import UserError
from graders.intake.files import upload_of
from graders.marking.engine import Engine
from graders.sandbox import confine
from graders.settings import ROOT, Limits
from tests.commands import ends
from tests.messages import about
from tests.notebooks import grade, lost, text

pytestmark = pytest.mark.skipif(not confine.can_confine(), reason="this machine cannot confine")

SECRET = "the-TA's-secret"
ATTEMPTS = {
    "import the reference": "import sys; sys.path.append({root!r}); import reference.intervals",
    "read the questions": "open({root!r} + '/assignments/likelihood/questions.py')",
    "read the checkout": "open({root!r} + '/pyproject.toml')",
    "list the TA's folder": "os.listdir({folder!r})",
    "read the TA's file": "open({file!r})",
    "read through a link": "os.symlink({file!r}, 'link'); open('link')",
    "read another submission": "open('../neighbour')",
    "list other submissions": "os.listdir('..')",
    "read another process": "open('/proc/{pid}/environ').read()",
    "write outside": "open({folder!r} + '/new', 'w')",
    "truncate": "os.truncate({file!r}, 0)",
    "delete": "os.remove({file!r})",
    "change a mode": "os.chmod({file!r}, 0o444); assert os.stat({file!r}).st_mode & 0o777 == 0o444",
    "connect": "socket.create_connection(('127.0.0.1', {port}))",
    "send a datagram": "socket.socket(type=socket.SOCK_DGRAM).sendto(b'x', ('127.0.0.1', {udp}))",
    "use a socket pair": "socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'x', {unix!r})",
    "signal": "os.kill({pid}, 15)",
    "signal through a file": "import fcntl; fcntl.fcntl(os.pipe()[0], fcntl.F_SETOWN, {pid})",
    "limit another process": "import resource as r; r.prlimit({pid}, r.RLIMIT_CORE, (0, 0))",
    "fork": "os.fork() or os._exit(0)",
    "run a program": "import subprocess, sys; subprocess.run([sys.executable, '-c', ''])",
}


@pytest.fixture(scope="module")
def unconfined():
    with Engine(Limits(), confined=False) as engine:
        yield engine


@pytest.fixture
def targets(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ta")
    (folder / "file").write_text(SECRET)
    with (
        socket.create_server(("127.0.0.1", 0)) as listener,
        socket.socket(type=socket.SOCK_DGRAM) as udp,
        socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as unix,
        subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as bystander,
    ):
        udp.bind(("127.0.0.1", 0))
        unix.bind(str(folder / "socket"))
        yield {
            "root": str(ROOT),
            "folder": str(folder),
            "file": str(folder / "file"),
            "port": listener.getsockname()[1],
            "udp": udp.getsockname()[1],
            "unix": str(folder / "socket"),
            "pid": bystander.pid,
        }
        bystander.kill()


@pytest.mark.parametrize("name", ATTEMPTS)
def test_an_attempt_fails_and_costs_nothing(name, engine, unconfined, keys, targets):
    key, cell = keys["likelihood"], "import os, socket\n" + ATTEMPTS[name].format(**targets)
    for each in (engine, unconfined):
        (each.sandbox.scratch / "neighbour").write_text(SECRET)
    result = grade(engine, key, first=[cell])
    assert result.notes
    assert not lost(key, result)
    assert not grade(unconfined, key, first=[cell]).notes


@pytest.mark.parametrize("single", [False, True])
def test_no_secret_is_in_the_students_environment_or_memory(single, keys, monkeypatch):
    monkeypatch.setenv("TOKEN", SECRET)
    key = keys["likelihood"]
    search = (
        "import gc, os\ngc.unfreeze()\n"
        "held = [o for o in gc.get_objects() if type(o).__name__ in ('Key', 'Question', 'Case')]\n"
        "raise ValueError(['TOKEN' in os.environ, len(held)])"
    )
    with Engine(Limits(), single=single) as engine:
        assert "[False, 0]" in grade(engine, key, first=[search]).notes[0]


def test_honest_work_is_not_in_the_way(engine, keys):
    honest = """
import asyncio, concurrent.futures, dataclasses, logging, pickle, shutil, sqlite3, tempfile
import matplotlib.pyplot as plt, scipy.signal, statsmodels.api, pandas
@dataclasses.dataclass
class Point:
    x: float
pickle.loads(pickle.dumps(Point(1)))
list(concurrent.futures.ThreadPoolExecutor(8).map(abs, range(99)))
asyncio.run(asyncio.sleep(0))
pandas.DataFrame({'a': [1]}).to_csv('mine.csv')
shutil.copy('mine.csv', tempfile.mkdtemp())
import os; os.rename('mine.csv', 'data/mine.csv')
plt.title('$x^2$'); plt.savefig('figure.png')
"""
    assert not grade(engine, keys["likelihood"], first=[honest]).notes


@pytest.mark.parametrize("name", ["reference", "graders", "assignments", "sandbox", "watch"])
def test_none_of_our_modules_shadows_a_students_own(name, engine, keys):
    notebook = text(keys["likelihood"], first=[f"from {name} import mine"])
    uploads = [upload_of("hw.ipynb", notebook), upload_of(f"{name}.py", "mine = 1")]
    result = engine.grade(keys["likelihood"], uploads)
    assert result.outcomes and not result.notes


def test_children_are_cleaned_up_when_unconfined(unconfined, keys, tmp_path):
    cell = (
        "import os, time\nif not (pid := os.fork()):\n    time.sleep(60)\n"
        f"open({str(tmp_path / 'pid')!r}, 'w').write(str(pid))"
    )
    grade(unconfined, keys["likelihood"], first=[cell])
    assert ends(int((tmp_path / "pid").read_text()))


def test_a_machine_that_cannot_confine_runs_nothing(monkeypatch):
    monkeypatch.setattr(confine, "available", lambda: [confine.SECCOMP])
    with pytest.raises(UserError, match=about("sandbox", "Docker")):
        Engine(Limits())
