"""The marking page in Chromium, as a TA uses it."""

import time
from contextlib import ExitStack, contextmanager

import pytest
from playwright.sync_api import expect

from graders.staff.desk.piles import Piles
from graders.staff.desk.server import serving

PATIENCE = 20_000  # milliseconds, for a busy machine
expect.set_options(timeout=PATIENCE)


class Tab:
    def __init__(self, page):
        self.page, self.content = page, page.locator("#content")
        self.score, self.comment = page.locator("[data-key=m]"), page.locator("[data-key=t]")
        self.settle()

    def settle(self):
        expect(self.page.locator("body")).to_have_attribute("aria-busy", "false")

    def press(self, *keys):
        """As fast as the keyboard goes, without waiting for the server in between."""
        for key in keys:
            self.page.keyboard.press(key)
        self.settle()

    def type(self, box, text, delay=0):
        """Clicks in the box and types over its text. It does not wait for the server."""
        box.click()
        self.page.keyboard.press("ControlOrMeta+a")
        self.page.keyboard.type(text, delay=delay)

    def click(self, name, role="button"):
        self.page.get_by_role(role, name=name).first.click()
        self.settle()

    def follow(self, name):
        self.click(name, "link")

    def next(self):
        self.page.locator("#next").click()
        self.settle()

    def add_comment(self, text, points):
        self.type(self.page.get_by_label("New saved comment"), text)
        self.press("Tab", *points, "Enter")

    def go_to(self, text):
        self.press(*["ArrowLeft"] * 3)
        for _ in range(4):
            if text in self.content.inner_text():
                return
            self.press("ArrowRight")
        pytest.fail(f"no card has {text}")

    def open_student(self, name):
        self.follow("Students")
        self.page.get_by_label("Search").fill(name)
        self.press("Enter")


@contextmanager
def tabs_on(browser, folder):
    """Starts the server when first called. No tab may raise an error or fetch from elsewhere."""
    faults, addresses = [], []

    def check(request):
        if request.url.startswith("http") and not request.url.startswith(addresses[0]):
            faults.append(request.url)

    with ExitStack() as stack:

        def open_tab():
            if not addresses:
                addresses.append(stack.enter_context(serving(folder)))
            page = stack.enter_context(browser.new_page())
            page.on("pageerror", lambda error: faults.append(error))
            page.on("request", check)
            page.goto(addresses[0])
            return Tab(page)

        yield open_tab
    assert not faults


def slow_down(monkeypatch, seconds):
    """Each request takes `seconds()` longer."""
    update = Piles.update
    monkeypatch.setattr(Piles, "update", lambda self: (time.sleep(seconds()), update(self)))
