"""Digests of data, and writing a file so that it is never left half written."""

import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from .errors import UserError


def digest(*parts: object) -> str:
    """A short name for any values whose `repr` is the same in every run."""
    return digest_of_bytes(ascii(parts).encode())[:16]


def digest_of_bytes(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """A draft file, which takes the path's place once it is complete."""
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("wb") as stream:
            yield stream
        draft.replace(path)
    except OSError as error:
        is_locked = isinstance(error, PermissionError) and path.suffix in (".csv", ".xls")
        advice = " If it is open in Excel, close it." if is_locked else ""
        raise UserError(f"Cannot write {path}: {error.strerror}.{advice}") from error
    finally:
        with suppress(OSError):
            draft.unlink()


def write(path: Path, content: bytes) -> None:
    with replacing(path) as stream:
        stream.write(content)
