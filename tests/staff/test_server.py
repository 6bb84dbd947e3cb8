"""The marking page's own server, as `stat418 mark` starts it."""

import json
import os
import signal
import subprocess
from contextlib import closing
from http.client import HTTPConnection
from re import search
from urllib.parse import urlsplit

import psutil
import pytest

from graders.staff.desk.server import serving
from graders.staff.opening import opened
from tests.commands import BIN
from tests.staff.classes import read_rows, work


def ask(address, path, body=None, **headers):
    url = urlsplit(address)
    with closing(HTTPConnection(url.hostname, url.port)) as connection:
        connection.request(
            "POST" if body else "GET", url.path + path, body and json.dumps(body), headers
        )
        response = connection.getresponse()
        return response.status, response.read().decode()


def full_marks(address):
    card = json.loads(ask(address, "piles/written_why")[1])[0]
    html = json.loads(ask(address, "card", {"card": card})[1])["html"]
    return {"card": card, "seen": search(r'data-seen="(\w+)"', html)[1], "full": True}


@pytest.fixture(autouse=True)
def graded(week):
    week.grade({"ann.ipynb": work(why="So.")})


def test_only_the_printed_address_is_answered(week):
    with serving(week.out) as address:
        change, url = full_marks(address), urlsplit(address)
        root = f"http://{url.netloc}/"
        for where, path, headers in [
            (root, "mark", {}),
            (root, "wrong-token/mark", {}),
            (address, "mark", {"Origin": "http://other.example"}),
            (address, "mark", {"Origin": "null"}),
            (address, "mark", {"Host": f"other.example:{url.port}"}),
        ]:
            assert ask(where, path, change, **headers)[0] == 403
        assert ask(root, "")[0] == 403 and ask(address, "mark", {"card": 1})[0] == 400
        assert read_rows(week.marks)[0]["mark"] == ""
        assert ask(address, "mark", change, Origin=root[:-1])[0] == 200
    assert "<b>10</b>" in week.page("ann")


def test_an_action_that_cannot_be_saved_says_so_and_is_not_kept(week):
    with serving(week.out) as address:
        change = full_marks(address)
        with opened(week.out):
            assert "Another stat418 command" in ask(address, "mark", change)[1]
        (blocker := week.out / ".marks.csv.part").mkdir()
        assert "Cannot write" in ask(address, "mark", change)[1]
        blocker.rmdir()
        assert full_marks(address) == change
    assert week.totals() == {"ann.ipynb": ""}


@pytest.mark.skipif(os.name == "nt", reason="sends signals")
@pytest.mark.parametrize("stop", ["SIGKILL", "SIGINT"])
def test_the_command_listens_on_loopback_and_a_mark_outlasts_it(week, stop):
    command = [BIN / "stat418", "mark", week.out, "--no-browser"]
    hears = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    with psutil.Popen(command, stdout=subprocess.PIPE, text=True, **hears) as server:
        try:
            address = server.stdout.readline().split()[-1]
            assert {each.laddr.ip for each in server.net_connections()} == {"127.0.0.1"}
            assert ask(address, "mark", full_marks(address))[0] == 200
        finally:
            server.send_signal(getattr(signal, stop))
        assert (server.wait(30) == 0) == (stop == "SIGINT")
    assert week.totals() == {"ann.ipynb": "10"}
