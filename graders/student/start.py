"""What a notebook's first cell imports. It gets the handout ready, then offers `Grader`."""

import sys
import zipfile
from importlib import invalidate_caches
from pathlib import Path

from .stop import needing_libraries


def _unpack_on_colab() -> None:
    """There, this module was imported straight from the uploaded zip."""
    archive = Path(__file__).resolve().parents[2]
    if not archive.is_file():
        return
    with zipfile.ZipFile(archive) as handout:  # a file that is here may have the student's work
        names = handout.namelist()
        handout.extractall(members=[n for n in names if not Path(n).exists() or "stat418_" in n])
    for package in (__name__.rsplit(".", 2)[0], __name__.rsplit(".", 1)[0]):
        sys.modules[package].__path__ = [str(Path(*package.split(".")).resolve())]
    sys.path[:] = [entry for entry in sys.path if Path(entry).resolve() != archive]
    sys.modules["IPython"].get_ipython().run_line_magic("pip", "install -q -r requirements.txt")
    invalidate_caches()


_unpack_on_colab()
with needing_libraries():
    from .grader import Grader

__all__ = ["Grader"]
