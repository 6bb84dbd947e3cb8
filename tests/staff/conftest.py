import shutil

import pytest

from tests.staff.classes import Week

NO_GPU = ["--disable-gpu", "--disable-software-rasterizer"]  # pages open sooner without one


@pytest.fixture
def week(tmp_path):
    return Week(tmp_path)


@pytest.fixture(scope="module")
def browser():
    """One window for each file of tests, in which each test opens its own tabs."""
    from playwright.sync_api import sync_playwright

    if not (chromium := shutil.which("chromium")):
        pytest.skip("there is no chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=NO_GPU).new_context()
