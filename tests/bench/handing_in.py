"""Times the hand-in cell: python -m tests.bench.handing_in

In real JupyterLab, from running the cell to its card, for each assignment's solution with its
figures drawn. That includes saving. Then the same with an endless loop left in a scratch cell.
"""

import statistics
import tempfile
import time
from pathlib import Path

from playwright.sync_api import expect

from graders.authoring import catalog
from graders.authoring.build import write
from graders.settings import Settings
from tests.notebook.kernel import save
from tests.notebook.test_jupyterlab import do, jupyterlab
from tests.notebooks import cells

RUNS = 5


def seconds_to_hand_in(page, expected):
    last = page.locator(".jp-Cell").last
    last.locator(".cm-content").click()
    began = time.perf_counter()
    do(page, "notebook:run-cell")
    taken = time.perf_counter() - began
    expect(last).to_contain_text(expected)
    return taken


def main():
    print("| Assignment | All right, median (range) | With an endless loop |\n|---|---|---|")
    for name in catalog.names():
        with tempfile.TemporaryDirectory() as temporary:
            home, key = Path(temporary), catalog.key_for(name, Settings())
            write(key, Settings(), home)
            folder, book = home / name / "student", cells(key, first=["scratch = 1"])
            save(folder / f"{name}.ipynb", book)
            with jupyterlab(folder, f"{name}.ipynb", home) as page:
                do(page, "notebook:run-all-cells")
                times = [seconds_to_hand_in(page, "Passed their checks") for _ in range(RUNS)]
                page.locator(".cm-content", has_text="scratch = 1").click()
                page.keyboard.press("ControlOrMeta+a")
                page.keyboard.insert_text("while True: pass")
                looping = seconds_to_hand_in(page, "was left out")
            usual = f"{statistics.median(times):.1f} s ({min(times):.1f} to {max(times):.1f})"
            print(f"| `{name}` | {usual} | {looping:.1f} s |", flush=True)


if __name__ == "__main__":
    main()
