"""A student's kernel with no editor in front of it, so the test does the saving."""

import os
import re
import sys
import zipfile
from contextlib import contextmanager
from functools import partial

from jupyter_client import KernelManager

from graders.authoring.lesson import notebook
from graders.intake.work import CHECKS_FILE


@contextmanager
def connected(folder, python=sys.executable):
    manager = KernelManager()
    manager.kernel_spec.argv = [str(python), "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    # Kernels that run at the same time would otherwise wait for each other's lock on one file.
    manager.kernel_spec.argv.append("--HistoryManager.hist_file=:memory:")
    environment = {name: value for name, value in os.environ.items() if name != "JPY_SESSION_NAME"}
    manager.start_kernel(cwd=str(folder), env=environment)
    client = manager.client()
    try:
        client.start_channels()
        client.wait_for_ready(timeout=90)
        yield client
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


def keep(shown, message, form):
    """Adds an output to those of a cell, or updates one."""
    content = message["content"]
    place = content.get("transient", {}).get("display_id", len(shown))
    text = content.get("text") or "\n".join(content.get("traceback", []))
    if text or form in content.get("data", {}):
        shown[place] = text or content["data"][form]


@contextmanager
def kernel(folder, python=sys.executable):
    """Gives a function that runs cells, and returns what the last one shows in the end."""

    def run(*sources, form="text/plain"):
        shown = {}
        for source in sources:
            shown.clear()
            hook = partial(keep, shown, form=form)
            client.execute_interactive(
                source, allow_stdin=False, stop_on_error=False, output_hook=hook, timeout=180
            )
        return "\n".join(shown.values()).strip()

    with connected(folder, python) as client:
        yield run


def start(key):
    return next(cell.source for cell in key.cells if "Grader(" in cell.source)


def one_sandbox(key):
    """A cell after which every hand-in of that kernel forks from the same server.

    A hand-in otherwise starts its own, and spends two seconds on loading the libraries.
    """
    code = (
        f"from stat418_{key.name}.student import hand_in\n"
        "sandbox = hand_in.Sandbox(protections=[], hidden=[], single=True)\n"
        "sandbox.close = lambda: None  # its server ends when the kernel does\n"
        "hand_in.Sandbox = lambda *_, **__: sandbox"
    )
    return f"exec({code!r}, {{}})"


def save(path, cells):
    path.write_text(notebook(cells), encoding="utf-8")


def statuses(zip):
    """Each question's status, as the zip that was handed in records it."""
    record = zipfile.Path(zip, CHECKS_FILE).read_text("utf-8")
    return dict(re.findall(r"(?m)^(\w+): (.*)", record.partition("\n\n")[0]))


def work(cells):
    """The code that a student runs before handing in, less the checks and figures."""
    code = (cell.source for cell in cells if cell.type == "code")
    return [source for source in code if not source.startswith(("grader.", "@grader."))]
