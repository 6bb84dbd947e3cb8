"""The script that a student's process starts with: `python boot.py MODULE [ARGUMENT ...]`.

It loads the package that it lies in, wherever that is, and calls the module's `serve`. The
package gets a name of its own and stays off the path, so that it shadows no module of a student's.
"""

import os
import sys
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path

NAME = "graders_of_this_process"


def main() -> None:
    del sys.path[0]  # this file's folder
    spec = spec_from_file_location(NAME, Path(__file__).parent.parent / "__init__.py")
    assert spec
    sys.modules[NAME] = module_from_spec(spec)
    import_module(f"{NAME}.sandbox.libraries").drop_hidden_from_path()
    if sys.platform != "linux":  # there, the kernel has a limit on CPU time
        _end_with_parent()
    import_module(f"{NAME}.sandbox.{sys.argv.pop(1)}").serve()


def _end_with_parent() -> None:
    """An endless loop must not outlive a grader that was killed."""
    from threading import Thread

    import psutil

    def wait() -> None:
        parent.wait()
        os._exit(1)

    parent = psutil.Process(psutil.Process().ppid())
    Thread(target=wait, daemon=True).start()


if __name__ == "__main__":
    main()
