"""The files that student code may use, as Landlock's rules.

There are two sets of rules, and an access must be allowed by both. The shared set hides the
answers that lie among the libraries. It is long, so it is made once for all submissions. Each
submission's own set allows only the libraries and its own folder.
"""

import os
import sys
from collections.abc import Iterator
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from .libraries import hidden_paths, library_paths

SYSTEM_FILES = (
    *("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/etc/ld.so.cache", "/etc/localtime"),
    *("/usr/share/fonts", "/usr/share/zoneinfo", "/dev/urandom"),
)


def available() -> bool:
    import landlock

    return bool(landlock.landlock_abi_version())


def prepare() -> None:
    _shared_rules()


def restrict(folder: Path) -> None:
    from landlock import FSAccess, Ruleset

    own = Ruleset()
    for path, is_folder in _readable().items():
        own.allow(path, rules=FSAccess.READ_FILE | (FSAccess.READ_DIR if is_folder else 0))
    own.allow(os.devnull, rules=FSAccess.READ_FILE | FSAccess.WRITE_FILE)
    own.allow(folder)
    _shared_rules().apply()
    own.apply()
    os.close(_shared_rules()._fd)  # or student code could add rules for later submissions


@cache
def _shared_rules() -> Any:
    """Landlock can only allow, so hiding a folder takes a rule for each of its neighbours."""
    from landlock import FSAccess, Ruleset

    hidden = set(hidden_paths())
    above_hidden = {parent for path in hidden for parent in path.parents}

    def around_hidden(path: Path) -> Iterator[Path]:
        if path in hidden:
            return
        if path in above_hidden:
            for child in path.iterdir():
                yield from () if child.is_symlink() else around_hidden(child)
        else:
            yield path

    # Moving a file between folders is refused unless every set allows it (from Linux 5.19).
    rules = Ruleset(FSAccess.READ_FILE | (FSAccess.REFER & FSAccess.all()))
    rules.allow(Path.cwd())  # the folder that holds each submission's folder
    for path in (Path(os.devnull), *_readable()):
        rules.allow(*around_hidden(path), rules=FSAccess.READ_FILE)
    # Python lists each folder on its path once, and remembers. Have it do so while it still may.
    find_spec("no_such_module")
    return rules


@cache
def _readable() -> dict[Path, bool]:
    """The paths that may be read, and whether each is a folder."""
    # Some libraries, such as those behind `datascience`, install their data in `share`.
    system = map(Path, [f"{sys.base_prefix}/lib", f"{sys.prefix}/share", *SYSTEM_FILES])
    paths = {*library_paths(), *(path.resolve() for path in system)}
    return {path: path.is_dir() for path in sorted(paths) if path.exists()}
