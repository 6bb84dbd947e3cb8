"""What a notebook's first cell imports. It gets the handout ready, then offers `Grader`."""

import shutil
import sys
from importlib import invalidate_caches
from pathlib import Path

from .stop import needing_libraries


def _unpack_on_colab() -> None:
    """There, this module was imported straight from the uploaded zip."""
    archive = Path(__file__).resolve().parents[2]
    if not archive.is_file():
        return
    shutil.unpack_archive(archive, format="zip")
    for package in (__name__.rsplit(".", 2)[0], __name__.rsplit(".", 1)[0]):
        sys.modules[package].__path__ = [str(Path(*package.split(".")).resolve())]
    sys.path[:] = [entry for entry in sys.path if Path(entry).resolve() != archive]
    sys.modules["IPython"].get_ipython().run_line_magic("pip", "install -q -r requirements.txt")
    invalidate_caches()


_unpack_on_colab()
with needing_libraries():
    from .grader import Grader

__all__ = ["Grader"]
