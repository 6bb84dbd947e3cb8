"""Finds a data file by its name where its path, such as `C:\\stat\\nba.csv`, leads nowhere here."""

import builtins
import io
import os
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from functools import wraps
from pathlib import Path
from typing import Any

NOT_DATA = {".py", ".ipynb", ".pyc"}


@contextmanager
def reading_from(folder: Path, own: Iterable[Path] = ()) -> Iterator[None]:
    """`folder` has the course's files. They come before the student's `own` of the same name."""
    paths = [*sorted(own), *folder.glob("*")]
    files = {p.name.lower(): str(p) for p in paths if p.suffix not in NOT_DATA and p.is_file()}

    def locate(source: Any) -> Any:
        if not isinstance(source, str | os.PathLike):
            return source
        name = re.split(r"[/\\]", str(source).partition("?")[0])[-1].lower()
        # In "C:\data\nba.csv" without an r before it, the last separator is part of a "\n".
        unescaped = name.encode("unicode_escape").decode().rpartition("\\")[2]
        found = files.get(name) or files.get(unescaped)
        return found if found and not _is_inside(source, folder.parent) else source

    def redirected(read: Callable[..., Any], keyword: str) -> Callable[..., Any]:
        @wraps(read)
        def read_here(*args: Any, **kwargs: Any) -> Any:
            source, *rest = args or [kwargs.pop(keyword)]
            reads = str(rest[0] if rest else kwargs.get("mode", "r")).strip("bt") == "r"
            return read(locate(source) if reads else source, *rest, **kwargs)

        return read_here

    with ExitStack() as undo:
        if files:
            import pandas  # slow, and not needed by an assignment without data

            readers = [(builtins, "open", "file"), (io, "open", "file")]
            for owner, name, keyword in [*readers, (pandas, "read_csv", "filepath_or_buffer")]:
                undo.callback(setattr, owner, name, getattr(owner, name))
                setattr(owner, name, redirected(getattr(owner, name), keyword))
        yield


def _is_inside(source: Any, folder: Path) -> bool:
    """Whether the path leads to a file of this run, such as one that the student's code wrote."""
    try:
        path = Path(source).resolve(strict=True)
    except (OSError, ValueError):
        return False
    return any(path.is_relative_to(each) for each in (folder.resolve(), sys.prefix))
