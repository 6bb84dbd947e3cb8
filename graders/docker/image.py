"""The image that classes are graded in: Python and the libraries, with no course or key."""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from importlib.metadata import distribution
from pathlib import Path

from graders.errors import UserError
from graders.files import digest, write
from graders.otter.package import recipe
from graders.settings import FILE

BASE_VARIABLE, USUAL_BASE = "STAT418_BASE_IMAGE", "ubuntu:22.04"
OTHERWISE = (
    "Or, if you trust every submission, add --unconfined: "
    "students' code can then read and change your files."
)


def image_with(libraries: Sequence[str], python: str) -> str:
    """The image's name. It is built only if no earlier run has built it from the same recipe."""
    _require_docker()
    base, files = os.environ.get(BASE_VARIABLE) or USUAL_BASE, recipe(libraries, python)
    image = f"stat418:{digest(base, files)}"
    if docker("image", "inspect", image).returncode:
        print("Building the Docker image. This takes a few minutes, once.", file=sys.stderr)
        _build(image, base, files)
    return image


def docker(*arguments: str) -> subprocess.CompletedProcess[bytes]:
    return subprocess.run(["docker", *arguments], stdin=subprocess.DEVNULL, capture_output=True)


def _require_docker() -> None:
    if not shutil.which("docker"):
        raise UserError(f"To keep student code from your files, install Docker. {OTHERWISE}")
    server = docker("version", "--format", "{{.Server.Os}}")
    if b"permission denied" in server.stderr.lower():
        raise UserError(
            "You do not have permission to use Docker. Ask an administrator to add you to the "
            f"docker group. {OTHERWISE}"
        )
    if server.returncode:
        raise UserError(f"Docker is not running. Start it. {OTHERWISE}")
    if server.stdout.strip() != b"linux":
        raise UserError(f"Switch Docker to Linux containers. {OTHERWISE}")


def _build(image: str, base: str, files: dict[str, str]) -> None:
    """By Otter's own Dockerfile, so that this image and `otter grade`'s share their layers."""
    dockerfile = distribution("otter-grader").locate_file("otter/grade/Dockerfile")
    unused = dict.fromkeys([FILE, "files/none", "tests/none"], "")  # it copies these too
    with tempfile.TemporaryDirectory() as folder:
        for name, text in (files | unused).items():
            write(Path(folder, name), text.encode())
        options = ["--load", f"--tag={image}", f"--build-arg=BASE_IMAGE={base}"]
        command = ["docker", "buildx", "build", *options, f"--file={dockerfile}", folder]
        if subprocess.run(command, stdin=subprocess.DEVNULL).returncode:
            raise UserError(
                f"Docker could not build the image on {base}, for the reason above. "
                "Building needs the network and Docker's buildx plugin."
            )
