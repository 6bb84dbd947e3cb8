import gc
import os
from functools import cache
from pathlib import Path

import pytest

from graders.authoring import catalog
from graders.marking.engine import Engine
from graders.sandbox.confine import can_confine
from graders.settings import Settings

HERE = Path(__file__).parent
# These start first, so that no worker is left with a long file when the others have finished.
LONGEST_FILES = [
    "marking/test_every_door.py",
    "notebook/test_installed_handout.py",
    "test_install.py",
    "otter/test_docker.py",
    "docker/test_container.py",
    "notebook/test_jupyterlab.py",
    "marking/test_submissions.py",
    "marking/test_rules.py",
    "sandbox/test_limits.py",
    "notebook/test_one_story.py",
    "test_demo.py",
    "released/test_released.py",
    "otter/test_doors.py",
    "staff/",
]


def pytest_configure(config):
    """Makes this process, and each one that a test starts, quicker to start."""
    patch = pytest.MonkeyPatch()
    config.add_cleanup(patch.undo)
    patch.syspath_prepend(HERE / "left_out")
    patch.setenv("PYTHONPATH", str(HERE / "left_out"), prepend=os.pathsep)
    patch.setenv("OPENBLAS_NUM_THREADS", "1")  # its idle threads would keep the other core busy


def pytest_collection_modifyitems(items):
    def place(item):
        matches = (
            n for n, path in enumerate(LONGEST_FILES) if item.path.is_relative_to(HERE / path)
        )
        return next(matches, len(LONGEST_FILES))

    items.sort(key=place)
    gc.freeze()  # the libraries are loaded by now, and need no searching for garbage


class Keys:
    """Each key is derived when a test first asks for it."""

    __getitem__ = staticmethod(cache(lambda name: catalog.key_for(name, Settings())))


@pytest.fixture(scope="session")
def settings():
    return Settings()


@pytest.fixture(scope="session")
def keys():
    return Keys()


@pytest.fixture(scope="session")
def engine(settings):
    with Engine(settings.limits, confined=can_confine()) as engine:
        yield engine
