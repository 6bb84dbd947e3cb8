import pytest

from tests.staff.classes import Week


@pytest.fixture
def week(tmp_path):
    return Week(tmp_path)
