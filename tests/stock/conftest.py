from types import SimpleNamespace

import pytest

from graders.stock.reading import stock_key
from tests.stock import project


def built(master):
    zip, blank, solved = project.assign(master)
    keys = {"zip_key": stock_key(zip), "master_key": stock_key(master)}
    return SimpleNamespace(master=master, zip=zip, blank=blank, solved=solved, **keys)


@pytest.fixture(scope="session")
def bikes(tmp_path_factory):
    return built(project.bikes(tmp_path_factory.mktemp("bikes")))


@pytest.fixture(scope="session")
def dice(tmp_path_factory):
    return built(project.dice(tmp_path_factory.mktemp("dice")))
