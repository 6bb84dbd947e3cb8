"""Where one run's submissions live: a temporary folder, and the processes started in it."""

import ast
import os
import sys
import tempfile
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from weakref import WeakSet

from ..errors import Held, UserError
from . import confine
from .folder import remove
from .launch import Child, Forked, Fresh

WARM_UP = "from .warm_up import warm_up; warm_up()"


class Sandbox:
    def __init__(self, protections: Sequence[str], hidden: Sequence[Path], single: bool) -> None:
        self.protections = protections
        self.scratch = Path(tempfile.mkdtemp(prefix="stat418-")).resolve()
        if confine.OTHER_USER in protections:
            self.scratch.chmod(0o711)  # each user may reach their own folder, and list none
        self.launcher = (
            Forked(self.scratch, hidden, protections)
            if sys.platform == "linux"
            else Fresh(self.scratch, hidden)
        )
        if not single:  # for one submission, most of it would be wasted
            self.launcher.preload(WARM_UP)
        self.children: WeakSet[Child] = WeakSet()
        self.interrupted = False

    def expect(self, setup: str) -> None:
        """Load once the libraries that every notebook's set-up cell imports."""
        self.launcher.preload(_imports(setup))

    def launch(self) -> Child:
        if self.interrupted:
            raise Held("grading was interrupted")
        child = self.launcher.start()
        self.children.add(child)
        if self.interrupted:
            child.kill()
        return child

    def interrupt(self) -> None:
        self.interrupted = True
        for child in list(self.children):
            if not child.replies.closed:
                child.kill()

    def close(self) -> None:
        self.interrupt()
        self.launcher.close()
        remove(self.scratch)


@cache
def _imports(code: str) -> str:
    """Its imports, including those inside a `try`."""
    statements = ast.parse(code).body
    firsts = {each: each.body[0] if isinstance(each, ast.Try) else each for each in statements}
    kept = (each for each in statements if isinstance(firsts[each], ast.Import | ast.ImportFrom))
    return "\n".join(map(ast.unparse, kept))


def required_protections(container: bool) -> list[str]:
    """Enough to confine student code. A container already keeps it from the rest of the machine."""
    protections = confine.available()
    if confine.can_confine() or (container and confine.LANDLOCK in protections):
        return protections
    if container and os.geteuid() == 0:
        return [*protections, confine.OTHER_USER]
    raise UserError(
        "This computer has no sandbox for student code. That needs Linux 5.13 or newer, with "
        "Landlock and libseccomp. Use `stat418 grade` or `otter grade`, which can run it in Docker."
    )
