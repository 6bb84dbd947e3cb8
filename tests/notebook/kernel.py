"""A student's kernel with no editor in front of it, so the test does the saving."""

import os
import sys
from contextlib import contextmanager

from jupyter_client import KernelManager

from graders.authoring.lesson import notebook


@contextmanager
def kernel(folder, python=sys.executable):
    """Gives a function that runs cells, and returns what the last one shows in the end."""
    manager = KernelManager()
    manager.kernel_spec.argv = [str(python), "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    environment = {name: value for name, value in os.environ.items() if name != "JPY_SESSION_NAME"}
    manager.start_kernel(cwd=str(folder), env=environment)
    client = manager.client()

    def run(*sources, form="text/plain"):
        shown = {}

        def keep(message):
            content = message["content"]
            place = content.get("transient", {}).get("display_id", len(shown))
            text = content.get("text") or "\n".join(content.get("traceback", []))
            if text or "data" in content:
                shown[place] = text or content["data"].get(form, "")

        for source in sources:
            shown.clear()
            client.execute_interactive(
                source, allow_stdin=False, stop_on_error=False, output_hook=keep, timeout=180
            )
        return "\n".join(shown.values()).strip()

    try:
        client.start_channels()
        client.wait_for_ready(timeout=90)
        yield run
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


def start(key):
    return next(cell.source for cell in key.cells if "Grader(" in cell.source)


def save(path, cells):
    path.write_text(notebook(cells), encoding="utf-8")


def work(cells):
    """The code that a student runs before handing in, less the checks and figures."""
    code = (cell.source for cell in cells if cell.type == "code")
    return [source for source in code if not source.startswith(("grader.", "@grader."))]
