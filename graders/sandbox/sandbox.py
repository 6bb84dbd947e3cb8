"""Where one run's submissions live: a temporary folder, and the processes started in it."""

import ast
import os
import re
import sys
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from weakref import WeakSet

from ..checks.model.key import Key
from ..checks.source.trees import tree_of
from ..errors import Held, UserError
from . import confine
from .folder import fill, remove, set_up_id
from .launch import Child, Forked, Fresh
from .prepared import SOURCE
from .warm_up import ALWAYS, ON_DEMAND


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
            self.launcher.preload(ALWAYS)
        self.children: WeakSet[Child] = WeakSet()
        self.interrupted = False

    def expect(self, setup: str) -> None:
        """Load once the libraries that every notebook's set-up cell imports."""
        self.launcher.preload(_imports(setup))

    def prepare(self, key: Key, code: str) -> None:
        """For a whole class: also load what this student's code needs, and run the set-up once."""
        for pattern, loading in ON_DEMAND.items():
            if re.search(pattern, code):
                self.launcher.preload(loading)
        if isinstance(self.launcher, Forked) and not key.otter:
            with suppress(FileExistsError):
                (folder := self.scratch / set_up_id(key)).mkdir()
                fill(folder, key, [])
                (folder / SOURCE).write_text(key.setup, encoding="utf-8")
                self.launcher.preload(f"from .prepared import prepare; prepare({str(folder)!r})")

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
    statements = tree_of(code).body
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
