"""Notes the student's lines that use something deprecated, which grading's libraries may lack."""

import linecache
import re
import sys
import traceback
import warnings
from itertools import pairwise
from typing import Any

from .grading import grading
from .public import FOLDER

DEPRECATIONS = (DeprecationWarning, FutureWarning)
WARNINGS = ("warnings", "_py_warnings")  # the second from Python 3.14
MAIN_LIBRARIES = ("numpy", "pandas", "scipy", "statsmodels", "matplotlib")


class Deprecations(dict[str, str]):
    """Each such line, with its warning. The warning is "" if grading's library only warns too."""

    def listen(self) -> None:
        show = warnings.showwarning

        def note(message: Any, category: type[Warning], file: str, number: int, *rest: Any) -> None:
            if issubclass(category, DEPRECATIONS) and "site-packages" not in file:
                line = linecache.getline(file, number).strip()
                was_shown, matters = line in self, line and _may_be_gone(_library_that_warns())
                self[line] = self.get(line) or (" ".join(str(message).split()) if matters else "")
                if was_shown:
                    return
            show(message, category, file, number, *rest)

        warnings.showwarning = note  # type: ignore[assignment]

    def reset_for(self, code: str) -> None:
        """Call it before code is run, with "" if it is only the code of earlier cells."""
        for line in code.splitlines():
            self.pop(line.strip(), None)
        # Python reports each warning once at most, and many notebooks turn warnings off.
        own = [path.stem for path in FOLDER.glob("*") if not path.name.startswith("stat418_")]
        modules = rf"({'|'.join(map(re.escape, ['__main__', *own]))})(\.|$)"
        for category in DEPRECATIONS:
            warnings.filterwarnings("always", "(?!invalid .*escape)", category, modules)


def _library_that_warns() -> str:
    """Call it while a warning is being shown. Compiled code has no frame, so gives its caller."""
    modules = (f.f_globals.get("__name__", "") for f, _ in traceback.walk_stack(sys._getframe()))
    # Python's own `warnings` lies between the hooks that show it and the code that warned.
    callers = (
        name for inner, name in pairwise(modules) if inner in WARNINGS and name not in WARNINGS
    )
    return next(callers, "").partition(".")[0]


def _may_be_gone(library: str) -> bool:
    """What a library has only deprecated still works in the same release, and in older ones."""
    suspects = [library] if library in MAIN_LIBRARIES else ["numpy", "pandas"]
    suspects = ["python"] if library in sys.stdlib_module_names else suspects
    return any(map(grading().may_be_newer, suspects))
