"""What the tests in Docker share. They skip where no engine is running."""

import json
import os
import shutil
import subprocess

import pytest

from graders.docker.image import BASE_VARIABLE, USUAL_BASE

BASE = os.environ.get("OTTER_BASE_IMAGE", USUAL_BASE)


@pytest.fixture(scope="module", autouse=True)
def docker_engine():
    if (
        not shutil.which("docker")
        or subprocess.run(["docker", "ps"], capture_output=True).returncode
    ):
        pytest.skip("no Docker engine is running")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv(BASE_VARIABLE, BASE)
        yield


def without_landlock(folder):
    """An option of `docker run` that imitates a kernel which lacks Landlock."""
    missing = {"names": ["landlock_create_ruleset"], "action": "SCMP_ACT_ERRNO", "errnoRet": 38}
    profile = {"defaultAction": "SCMP_ACT_ALLOW", "syscalls": [missing]}
    (folder / "seccomp.json").write_text(json.dumps(profile))
    return f"--security-opt=seccomp={folder / 'seccomp.json'}"
