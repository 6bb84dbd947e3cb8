"""Nobody needs a compiler. The resolver says so for machines that the tests cannot run on."""

import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from graders.authoring.handout import requirements
from graders.settings import ROOT
from tests.commands import BIN

pytestmark = pytest.mark.slow

WINDOWS_ON_ARM = "aarch64-pc-windows-msvc"
SYSTEMS = ("apple-darwin", "pc-windows-msvc", "manylinux_2_28")
MACHINES = [f"{chip}-{system}" for chip in ("x86_64", "aarch64") for system in SYSTEMS]


def unresolved(oldest, *arguments):
    """The resolver's complaint for each machine and Python that has one.

    Otter needs PyYAML, which has wheels for Windows on Arm only from Python 3.12.
    """

    def complaint(target):
        command = [BIN / "uv", "pip", "compile", "-q", "--python-platform", target[0]]
        command += ["--python-version", f"3.{target[1]}", *arguments]
        for way in (["--offline"], []):  # what earlier targets downloaded is usually enough
            if not (done := subprocess.run([*command, *way], capture_output=True)).returncode:
                return b""
        return done.stderr

    targets = [
        (machine, minor)
        for machine in MACHINES
        for minor in range(max(oldest, 12) if machine == WINDOWS_ON_ARM else oldest, 16)
    ]
    with ThreadPoolExecutor(2) as pool:
        return {
            at: said for at, said in zip(targets, pool.map(complaint, targets), strict=True) if said
        }


def test_the_handout_installs_from_wheels(tmp_path):
    assert requirements([]).startswith("--only-binary :all:\n")
    (file := tmp_path / "requirements.txt").write_text(f"{requirements([])}jupyterlab\n")
    assert unresolved(10, file) == {}


def test_our_own_pins_install_from_wheels():
    pinned = [ROOT / "pyproject.toml", "-c", ROOT / "constraints.txt"]
    assert unresolved(15, "--only-binary", ":all:", *pinned) == {}
