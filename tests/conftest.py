from functools import cache

import pytest

from graders.authoring import catalog
from graders.marking.engine import Engine
from graders.sandbox.confine import can_confine
from graders.settings import Settings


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
