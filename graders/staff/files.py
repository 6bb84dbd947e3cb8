"""Names and writes files so that none takes another's place, and none is left half written."""

import hashlib
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import chain, count
from pathlib import Path
from typing import IO

from graders.errors import UserError


def digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:16]


def free_name(name: str, is_taken: Callable[[str], bool]) -> str:
    """The name, or else the first of "name (2)", "name (3)" and so on that is not taken."""
    choices = chain([name], (f"{name} ({number})" for number in count(2)))
    return next(choice for choice in choices if not is_taken(choice))


def name_as_text(name: str) -> str:
    """A file's name read as UTF-8, even where the locale says that names are ASCII."""
    return os.fsencode(name).decode("utf-8", "replace")


def text_as_name(text: str) -> str:
    return os.fsdecode(text.encode())


@contextmanager
def replacing(path: Path, durable: bool = False) -> Iterator[IO[bytes]]:
    """A file that takes the path's place once it is whole. A durable one outlasts a power cut."""
    draft = path.with_name(f".{path.name}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("wb") as stream:
            yield stream
            if durable:
                stream.flush()
                os.fsync(stream.fileno())
        draft.replace(path)
    except OSError as error:
        is_locked = isinstance(error, PermissionError) and path.suffix in (".csv", ".xls")
        advice = " If it is open in Excel, close it." if is_locked else ""
        raise UserError(f"Cannot write {path}: {error.strerror}.{advice}") from error
    finally:
        with suppress(OSError):
            draft.unlink()


def write(path: Path, content: bytes, durable: bool = False) -> None:
    with replacing(path, durable) as stream:
        stream.write(content)
