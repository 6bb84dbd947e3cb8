"""A student's hour, in real JupyterLab: from an untouched notebook to a graded export."""

import os
import shutil
import socket
import subprocess
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

from graders.authoring.build import build
from graders.intake.files import uploads_in
from tests.commands import BIN, eventually
from tests.notebooks import mistaken, outcome, question

CHROMIUM = shutil.which("chromium")
QUIET = ["--disable-background-networking", "--disable-component-update"]

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="chromium is not on the PATH")


@contextmanager
def jupyterlab(folder, notebook, home, programs=BIN):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    settings = home / ".jupyter/lab/user-settings/@jupyterlab/notebook-extension"
    settings.mkdir(parents=True, exist_ok=True)
    (settings / "tracker.jupyterlab-settings").write_text('{"windowingMode": "none"}')
    command = [
        programs / "jupyter-lab",
        "--allow-root",
        "--no-browser",
        f"--port={port}",
        "--ip=127.0.0.1",
    ]
    command += [
        "--IdentityProvider.token=test",
        "--expose-app-in-browser",
        "--LabApp.news_url=None",
    ]
    command += ["--LabApp.extension_manager=readonly"]
    command += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    environment = os.environ | {"HOME": str(home), "PATH": f"{programs}{os.pathsep}{os.defpath}"}
    with subprocess.Popen(
        command, cwd=folder, env=environment, stderr=subprocess.DEVNULL
    ) as server:
        try:
            assert eventually(lambda: listening(port))
            with sync_playwright() as playwright:
                page = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET).new_page()
                page.goto(f"http://127.0.0.1:{port}/lab/tree/{notebook}?token=test")
                page.get_by_text("| Idle").wait_for(timeout=90_000)
                yield page
        finally:
            server.terminate()


def listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def do(page, command):
    patience = "new Promise((_, fail) => setTimeout(fail, 120_000, 'stalled'))"
    race = f"Promise.race([window.jupyterapp.commands.execute({command!r}), {patience}])"
    page.evaluate(f"async () => {{ await {race} }}")


def answer(page, key, id, source):
    cell = page.locator(".jp-Cell").nth([cell.answers for cell in key.cells].index(id))
    cell.locator(".cm-content").click()
    page.keyboard.press("ControlOrMeta+a")
    page.keyboard.insert_text(source)


def test_from_the_handout_to_a_grade(keys, settings, engine, tmp_path):
    key = keys["intervals"]
    build(key, settings, tmp_path, engine)
    folder = tmp_path / key.name / "student"
    shutil.copy(folder / "intervals.ipynb", folder / "mine.ipynb")  # renamed, beside the original
    with jupyterlab(folder, "mine.ipynb", tmp_path) as page:
        outputs, last = page.locator(".jp-OutputArea-output"), page.locator(".jp-Cell").last
        do(page, "notebook:run-all-cells")
        expect(last).to_contain_text("has been exported", timeout=90_000)
        shown = "\n".join(outputs.all_inner_texts())
        assert all(f"{each.id}: not answered yet" in shown for each in key.questions)
        assert "This figure is waiting for" in shown and "Traceback" not in shown
        assert page.locator("mjx-container").count() > 10 and not page.locator("mjx-merror").count()

        answer(page, key, "estimate", question(key, "estimate").solution)
        answer(page, key, "beta_posterior", mistaken(key, "beta_posterior", "n for n - k"))
        answer(page, key, "prob_above", "def prob_above(a, b, threshold):\n    return a / 0")
        do(page, "notebook:run-all-cells")
        expect(last).to_contain_text(
            "pass here but not in the saved file: estimate", timeout=90_000
        )
        expect(outputs.filter(has_text="estimate: passed")).to_contain_text("public cases")
        posterior = outputs.filter(has_text="beta_posterior: not right yet")
        expect(posterior).to_contain_text("Which attempts should count")
        expect(posterior.get_by_role("img")).to_be_visible()
        error = outputs.filter(has_text="prob_above: not right yet")
        expect(error).to_contain_text("line 2: return a / 0")
        expect(error).not_to_contain_text("stat418_checks")

        do(page, "docmanager:save")
        do(page, "notebook:run-all-cells")
        expect(last).to_contain_text(
            "2 of 25 not right yet: beta_posterior, prob_above", timeout=90_000
        )
        expect(last).to_contain_text("has been exported")

    result = engine.grade(key, uploads_in(folder / "intervals-submission.zip"))
    assert result.total == question(key, "estimate").points
    assert outcome(result, "beta_posterior").mistake == "n for n - k"
