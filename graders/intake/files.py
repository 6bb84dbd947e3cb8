"""Reads the submitted files into memory, unpacking zips, within the limits on size and number."""

import io
import stat
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from ..errors import Held
from ..settings import Limits

MAX_ZIP_NESTING = 3
MAX_FOLDER_NESTING = 20
CLUTTER = {"__MACOSX", ".ipynb_checkpoints", "__pycache__", ".git"}
# What zipfile raises for a damaged, encrypted or unusual archive.
UNREADABLE = (OSError, EOFError, ValueError, RuntimeError, OverflowError, BadZipFile, zlib.error)


@dataclass(frozen=True)
class Upload:
    """One file as it was submitted."""

    name: str
    size: int
    open: Callable[[], IO[bytes]]


@dataclass(frozen=True)
class File:
    path: PurePosixPath
    content: bytes


def uploads_in(path: Path) -> list[Upload]:
    """The file, or each file in the folder. A link inside a folder is not followed."""
    if not path.is_dir():
        return [_on_disk(path.name, path.resolve())]
    files = (file for file in sorted(path.rglob("*")) if file.is_symlink() or not file.is_dir())
    return [_on_disk(file.relative_to(path).as_posix(), file) for file in files]


def upload_of(name: str, content: str | bytes) -> Upload:
    data = content.encode() if isinstance(content, str) else content
    return Upload(name, len(data), partial(io.BytesIO, data))


def read_files(uploads: Sequence[Upload], limits: Limits) -> list[File]:
    # Each depth of zip has the whole limit, or a zip and its contents would be counted twice.
    rooms, count = [int(limits.submission_mb * 1e6)] * (MAX_ZIP_NESTING + 1), 0

    def read(uploads: Sequence[Upload], folder: PurePosixPath, depth: int) -> Iterator[File]:
        nonlocal count
        if depth > MAX_ZIP_NESTING:
            raise Held(f"it has zips nested inside zips, more than {MAX_ZIP_NESTING} deep")
        kept = [(path, upload) for upload in uploads if (path := _safe_path(upload.name))]
        count += len(kept) + len({parent for path, _ in kept for parent in path.parents}) - 1
        if count > limits.files:
            raise Held(f"it has more than {limits.files:g} files and folders")
        for path, upload in kept:
            try:
                room = rooms[depth]
                with upload.open() as stream:
                    content = stream.read(room + 1) if upload.size <= room else b""
                rooms[depth] -= max(len(content), upload.size)
                if rooms[depth] < 0:
                    raise Held(f"it is larger than {limits.submission_mb:g} MB")
                if content.startswith(b"PK") and path.suffix.lower() in (".zip", ".ipynb", ""):
                    yield from read(_entries(content), folder / path, depth + 1)
                else:
                    yield File(folder / path, content)
            except UNREADABLE as error:
                said = f"the file {path} cannot be read ({error}). It needs to be submitted again"
                raise Held(said) from None

    return list(read(uploads, PurePosixPath(), 0))


def _safe_path(name: str) -> PurePosixPath | None:
    """None for the clutter that editors and archivers add."""
    path = PurePosixPath(name.replace("\\", "/"))
    if path.is_absolute() or ".." in path.parts or name[1:3] in (":/", ":\\"):
        raise Held(f"the file {name} would be unzipped outside the submission's folder")
    if CLUTTER.intersection(path.parts) or path.name.startswith("._") or not path.name:
        return None
    if len(path.parts) > MAX_FOLDER_NESTING:
        raise Held(f"it has folders nested more than {MAX_FOLDER_NESTING} deep")
    return path


def _entries(content: bytes) -> list[Upload]:
    archive = ZipFile(io.BytesIO(content))
    entries = [entry for entry in archive.infolist() if not entry.filename.endswith(("/", "\\"))]
    for entry in entries:
        if stat.S_ISLNK(entry.external_attr >> 16):
            raise Held(f"the zip has a shortcut (a link) in place of the file {entry.filename}")
        # zipfile cannot bound how much the other methods unpack at once.
        if entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
            raise Held(
                f"{entry.filename} is compressed in an unusual way. It needs an ordinary zip"
            )
    return [Upload(e.filename, e.file_size, partial(archive.open, e)) for e in entries]


def _on_disk(name: str, path: Path) -> Upload:
    def opened() -> IO[bytes]:
        if not stat.S_ISREG(path.lstat().st_mode):
            raise OSError("it is not an ordinary file; it may be a shortcut to one")
        return path.open("rb")

    return Upload(name, path.lstat().st_size, opened)
