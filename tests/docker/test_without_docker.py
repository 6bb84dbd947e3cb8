"""What `stat418 grade` says where it can neither confine nor reach Docker."""

import pytest

from graders.cli.engines import engine_and_key
from graders.errors import UserError
from graders.sandbox import confine
from tests.commands import stat418_here
from tests.messages import about, mentions


@pytest.mark.parametrize(
    ("client", "advice"),
    [
        (None, "install"),
        ("echo Cannot connect to the Docker daemon >&2; exit 1", "start"),
        ("echo permission denied while trying to connect >&2; exit 1", "group"),
        ("echo windows", "Linux"),
        ('[ "$1" = version ] && echo linux', "build"),
    ],
)
def test_the_fall_back_says_what_to_do(client, advice, settings, tmp_path, monkeypatch):
    if client:
        (tmp_path / "docker").write_text(f"#!/bin/sh\n{client}\n")
        (tmp_path / "docker").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(confine, "available", list)
    with (
        pytest.raises(UserError, match=about("Docker", advice)),
        engine_and_key("likelihood", settings, unconfined=False, docker=False),
    ):
        pass


def test_docker_and_unconfined_exclude_each_other(tmp_path):
    said = stat418_here("grade", "likelihood", tmp_path, "--docker", "--unconfined", fails=True)
    assert mentions(said, "--docker", "--unconfined")
