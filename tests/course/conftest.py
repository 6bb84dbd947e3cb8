import pytest

from tests.course.classes import Week


@pytest.fixture
def week(tmp_path):
    return Week(tmp_path)
