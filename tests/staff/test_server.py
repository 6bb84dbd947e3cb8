"""The marking page's own server, as `stat418 mark` starts it."""

import os
import signal
import subprocess
import time
from contextlib import closing
from html import unescape
from http.client import HTTPConnection
from re import search
from urllib.parse import urljoin, urlsplit

import psutil
import pytest

from graders.staff.desk import views
from graders.staff.desk.server import serving
from tests.commands import BIN
from tests.staff.classes import read_rows, work


def ask(address, path, method="GET", **headers):
    url = urlsplit(urljoin(address, path))
    with closing(HTTPConnection(url.hostname, url.port)) as connection:
        connection.request(method, f"{url.path}?{url.query}", None, headers)
        response = connection.getresponse()
        if response.status == 302:
            return ask(address, response.headers["Location"])
        return response.status, response.read().decode()


def full_marks(address):
    """The address that the first card's "Full credit" button posts to."""
    return unescape(search(r'data-post="([^"]+&full)"', ask(address, "")[1])[1])


@pytest.fixture(autouse=True)
def graded(week):
    week.grade({"ann.ipynb": work(why="So.")})


def test_only_the_printed_address_is_answered(week):
    with serving(week.out) as address:
        change, url = full_marks(address), urlsplit(address)
        for path, headers in [
            (change.replace(url.path, "/"), {}),
            (change.replace(url.path, "/wrong-token/"), {}),
            (change, {"Origin": "http://other.example"}),
            (change, {"Origin": "null"}),
            (change, {"Host": f"other.example:{url.port}"}),
        ]:
            status, page = ask(address, path, "POST", **headers)
            assert status == 403 and url.path not in page
        assert ask(address, "mark", "POST")[0] == 400 and ask(address, change)[0] == 405
        assert week.totals() == {"ann.ipynb": ""}
        assert ask(address, change, "POST", Origin=f"http://{url.netloc}")[0] == 200
    assert "<b>10</b>" in week.page("ann")


def test_marks_csv_catches_up_while_the_page_is_open(week, monkeypatch):
    monkeypatch.setattr(views, "PAUSE", 0.04)
    with serving(week.out) as address:
        ask(address, full_marks(address), "POST")
        deadline = time.monotonic() + 30
        while read_rows(week.marks)[0]["mark"] != "3":
            assert time.monotonic() < deadline
            time.sleep(0.02)


@pytest.mark.skipif(os.name == "nt", reason="sends signals")
@pytest.mark.parametrize("stop", ["SIGKILL", "SIGINT"])
def test_the_command_listens_on_loopback_and_a_mark_outlasts_it(week, stop):
    words = [BIN / "stat418", "mark", week.out, "--no-browser"]
    hears = {"preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    with psutil.Popen(words, stdout=subprocess.PIPE, text=True, **hears) as command:
        try:
            address = command.stdout.readline().split()[-1]
            assert {each.laddr.ip for each in command.net_connections()} == {"127.0.0.1"}
            assert ask(address, full_marks(address), "POST")[0] == 200
        finally:
            command.send_signal(getattr(signal, stop))
        assert (command.wait(30) == 0) == (stop == "SIGINT")
    assert week.totals() == {"ann.ipynb": "10"}
