"""Makes a course file load by its name, whatever folder, drive or URL comes before that."""

import builtins
import io
import os
import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import wraps
from pathlib import Path
from typing import Any


@contextmanager
def reading_from(folder: Path) -> Iterator[None]:
    files = {path.name.lower(): str(path) for path in folder.glob("*")}

    def locate(source: Any) -> Any:
        if not isinstance(source, str | os.PathLike):
            return source
        name = re.split(r"[/\\]", str(source).partition("?")[0])[-1].lower()
        # In "C:\data\nba.csv" without an r before it, the last separator is part of a "\n".
        unescaped = name.encode("unicode_escape").decode().rpartition("\\")[2]
        return files.get(name) or files.get(unescaped) or source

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
