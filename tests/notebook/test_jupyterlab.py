"""A student's hour, in real JupyterLab: from an untouched notebook to a graded export.

`test_one_story.py` has the quick tests of the same steps, with a stand-in for the editor.
"""

import os
import re
import shutil
import socket
import subprocess
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import pytest
from playwright.sync_api import Page, expect, sync_playwright

from graders.authoring.build import write
from graders.authoring.lesson import filled_in
from graders.checks.model.key import Key
from graders.intake.files import uploads_in
from tests.commands import BIN, eventually
from tests.notebooks import mistaken, outcome

CHROMIUM = shutil.which("chromium")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-gpu"]
SLIP = "n instead of n - k"
SAVING = "from stat418_intervals.student import saving"
PATIENCE = 120_000  # milliseconds, which only a very busy machine comes near

expect.set_options(timeout=PATIENCE)
pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(not CHROMIUM, reason="chromium is not on the PATH"),
]


@contextmanager
def jupyterlab(folder, notebook, home, programs=BIN):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    settings = {
        "notebook-extension/tracker": '{"windowingMode": "none"}',  # so that every cell is drawn
        "apputils-extension/notification": '{"fetchNews": "false"}',
    }
    for name, content in settings.items():
        path = home / f".jupyter/lab/user-settings/@jupyterlab/{name}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content)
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
    command += ["--LabApp.extension_manager=readonly", "--LanguageServerManager.autodetect=False"]
    command += ["--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"]
    # With Node.js on its PATH, JupyterLab spends seconds on checking whether to rebuild itself.
    environment = os.environ | {"HOME": str(home), "PATH": str(programs)}
    with subprocess.Popen(
        command, cwd=folder, env=environment, stderr=subprocess.DEVNULL
    ) as server:
        try:
            assert eventually(lambda: listening(port))
            with sync_playwright() as playwright:
                page = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET).new_page()
                page.set_default_timeout(PATIENCE)
                page.goto(f"http://127.0.0.1:{port}/lab/tree/{notebook}?token=test")
                page.get_by_text("| Idle").wait_for()
                yield page
        finally:
            server.terminate()


def listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def do(page, command):
    patience = f"new Promise((_, fail) => setTimeout(fail, {PATIENCE}, 'stalled'))"
    race = f"Promise.race([window.jupyterapp.commands.execute({command!r}), {patience}])"
    page.evaluate(f"async () => {{ await {race} }}")


@dataclass
class Lab:
    page: Page
    folder: Path
    key: Key

    @property
    def last(self):
        return self.page.locator(".jp-Cell").last.locator(".jp-OutputArea")

    @property
    def zip(self):
        return self.folder / "intervals-submission.zip"

    def type(self, id, source, run=True, offset=0):
        number = [cell.answers for cell in self.key.cells].index(id) + offset
        self.page.locator(".jp-Cell").nth(number).locator(".cm-content").click()
        self.page.keyboard.press("ControlOrMeta+a")
        self.page.keyboard.insert_text(source)
        if run:
            do(self.page, "notebook:run-cell")

    def start_handing_in(self):
        self.page.locator(".jp-Cell").last.locator(".cm-content").click()
        self.page.keyboard.press("ControlOrMeta+Enter")

    def hand_in(self):
        self.page.locator(".jp-Cell").last.locator(".cm-content").click()
        do(self.page, "notebook:run-cell")
        expect(self.last).to_contain_text(self.zip.name)


@pytest.fixture(scope="module")
def lab(keys, settings, tmp_path_factory):
    """The handout, open and run from the top. One kernel serves the tests in turn."""
    home = tmp_path_factory.mktemp("lab")
    write(keys["intervals"], settings, home)
    folder = home / "intervals" / "student"
    with jupyterlab(folder, "intervals.ipynb", home) as page:
        do(page, "notebook:run-all-cells")
        yield Lab(page, folder, keys["intervals"])


def test_an_untouched_notebook_runs_calmly_to_its_end(lab):
    expect(lab.last).to_contain_text("1, 2, 3")
    shown = "\n".join(lab.page.locator(".jp-OutputArea-output").all_inner_texts())
    assert all(f"({each.id}): not answered yet" in shown for each in lab.key.questions)
    assert "waiting" in shown and "Traceback" not in shown
    assert lab.page.locator("mjx-container").count() > 10
    assert not lab.page.locator("mjx-merror").count()
    with lab.page.expect_download() as download:
        lab.last.get_by_role("link").click()
    assert download.value.path().read_bytes() == lab.zip.read_bytes()


def test_what_is_on_the_screen_is_handed_in_without_saving(lab, engine):
    key, outputs = lab.key, lab.page.locator(".jp-OutputArea-output")
    choice = next(each for each in key.questions if each.options)
    # The notebook is renamed, and a clean copy takes its old name.
    rename = "path => window.jupyterapp.shell.currentWidget.context.rename(path)"
    lab.page.evaluate(rename, "mine.ipynb")
    (lab.folder / "intervals.ipynb").write_text(filled_in(key, {}), encoding="utf-8")

    lab.type("estimate", key.question("estimate").solution)
    lab.type("beta_posterior", mistaken(key, "beta_posterior", SLIP))
    lab.type("prob_above", "def prob_above(a, b, threshold):\n    return a / 0")
    lab.type(choice.id, choice.mistakes[0].source)
    do(lab.page, "notebook:run-all-cells")
    expect(outputs.filter(has_text="(estimate): passed")).to_be_visible()
    posterior = outputs.filter(has_text="(beta_posterior): not right yet")
    mistakes = key.question("beta_posterior").mistakes
    expect(posterior).to_contain_text(next(m.hint for m in mistakes if m.name == SLIP))
    expect(posterior.get_by_role("img")).to_be_visible()
    error = outputs.filter(has_text="(prob_above): not right yet")
    expect(error).to_contain_text("line 2: return a / 0")
    expect(error).not_to_contain_text("stat418_")

    # These two are neither run nor saved.
    lab.type(choice.id, choice.solution, run=False)
    lab.type("written_two_answers", "One assumes a fair coin.", run=False)
    do(lab.page, "notebook:change-cell-to-markdown")
    lab.hand_in()
    wrong = " and ".join(str(key.question(id).number) for id in ("beta_posterior", "prob_above"))
    for said in ("mine.ipynb", f"Questions {wrong}", "One assumes a fair coin."):
        expect(lab.last).to_contain_text(said)
    # The card gives both the letter that was run and the one on the screen.
    on_choice = lab.last.locator(f"div:has(> b:has-text('({choice.id})'))")
    for letter in (choice.mistakes[0].symptoms[0].value, choice.cases[0].expected):
        expect(on_choice).to_contain_text(repr(letter))
    assert eventually(lambda: lab.zip.name in (lab.folder / "mine.ipynb").read_text("utf-8"))
    assert not lab.page.locator(".jp-Dialog").count()
    result = engine.grade(key, uploads_in(lab.zip))
    assert outcome(result, "estimate").verdict == outcome(result, choice.id).verdict == "right"
    assert outcome(result, "beta_posterior").mistake == SLIP
    assert result.written == {"written_two_answers": "One assumes a fair coin."}
    assert not result.flags


def test_where_it_cannot_save_it_waits_and_an_interruption_leaves_no_zip(lab):
    lab.type("coin_mean", f"{SAVING}; ours, saving._commands = saving._commands, lambda: None")
    assert lab.zip.exists()
    lab.start_handing_in()
    expect(lab.last).to_contain_text("Ctrl+S")
    do(lab.page, "notebook:interrupt-kernel")
    expect(lab.last).to_contain_text("interrupted")
    assert not lab.zip.exists()

    lab.start_handing_in()
    expect(lab.last).to_contain_text("Ctrl+S")
    lab.page.keyboard.press("ControlOrMeta+s")
    expect(lab.last).to_contain_text(lab.zip.name)
    lab.type("coin_mean", "saving._commands = ours")
    lab.type("coin_mean", "coin_mean = ...")


def test_pressing_save_during_a_slow_save_asks_nothing(lab):
    lab.page.evaluate("""() => {
        const files = window.jupyterapp.serviceManager.contents, save = files.save.bind(files);
        const pause = seconds => new Promise(done => setTimeout(done, 1000 * seconds));
        files.save = async (...given) => {
            delete files.save;
            await pause(6);
            const saved = await save(...given);
            await pause(3);
            return saved;
        };
    }""")
    lab.start_handing_in()
    expect(lab.last).to_contain_text("Ctrl+S")
    lab.page.keyboard.press("ControlOrMeta+s")
    expect(lab.last).to_contain_text(lab.zip.name)
    lab.type("coin_mean", "grader.check('coin_mean')")
    assert not lab.page.locator(".jp-Dialog").count()
    lab.type("coin_mean", "coin_mean = ...")


def test_loops_that_were_interrupted_are_named_by_their_text(lab):
    def interrupt(started):
        lab.page.keyboard.press("ControlOrMeta+Enter")
        assert eventually((lab.folder / started).exists)
        do(lab.page, "notebook:interrupt-kernel")

    lab.type("coin_mean", "tries = open('a', 'w')\nwhile True:\n    pass", run=False)
    interrupt("a")
    lab.type("z_test", "def z_test(*given):\n    open('b', 'w')\n    while True: pass")
    lab.type("z_test", "grader.check('z_test')", run=False, offset=1)
    interrupt("b")
    said = lab.page.locator(".jp-OutputArea").filter(has_text="endless").filter(has_text="z_test")
    expect(said).to_contain_text("interrupted")
    expect(said).not_to_contain_text("Traceback")
    lab.hand_in()
    expect(lab.last).to_contain_text("tries = open('a', 'w')")
    expect(lab.last).to_contain_text(re.compile(r"z_test\(.*stopped"))
    expect(lab.last).to_contain_text("30 s")
