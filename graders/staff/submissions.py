"""Turns the paths that a TA gives into one submission for each student."""

import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from graders.errors import UserError
from graders.intake.files import UNREADABLE, Upload, uploads_in

from .files import told_apart
from .results import Submission
from .sites import Receipt, Student, read_receipt, read_receipts
from .terminal import one_line

CLUTTER = {"__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini"}
SITE_INDEX = "index.html"
UTF8_FLAG = 0x800


@dataclass(frozen=True)
class Entry:
    """A file or folder that is either one submission or a download of many."""

    path: Path
    uploads: list[Upload]  # if it is one submission
    contents: list[Upload]  # if it is a download; each name starts with the entry's own
    given: bool  # by the TA, and not found in a folder


@contextmanager
def gather(paths: Sequence[Path], out: Path) -> Iterator[list[tuple[Submission, list[Upload]]]]:
    """Each student's latest attempt, by name. A download's files are open only in this block."""
    with ExitStack() as archives:
        try:
            given = set(paths)
            entries = [_entry(path, path in given, archives) for path in _listed(paths, out)]
        except OSError as error:
            raise UserError(f"Cannot read {error.filename}: {error.strerror}.") from error
        if not (found := _submissions(entries)):
            raise UserError(f"There are no submissions in {', '.join(map(str, paths))}.")
        yield sorted(found, key=lambda pair: str(pair[0].student).casefold())


def _listed(paths: Sequence[Path], out: Path) -> list[Path]:
    listed: dict[Path, Path] = {}
    for path in paths:
        if not path.exists():
            raise UserError(f"There is no {path}. Give a download, a folder or a notebook.")
        if path.resolve() == out.resolve():
            raise UserError(f"{out} cannot hold both submissions and grades. Give another -o.")
        entries = [path]
        if path.is_dir() and not _is_site_named(path):
            entries = [entry for entry in sorted(path.iterdir()) if not _is_clutter(entry.name)]
        listed |= {entry.resolve(): entry for entry in entries}  # a file given twice counts once
    listed.pop(out.resolve(), None)
    return list(listed.values())


def _is_site_named(path: Path) -> bool:
    return bool(read_receipt(f"{path.name}/any" if path.is_dir() else path.name))


def _is_clutter(path: str) -> bool:
    hidden = (part.startswith(".") and part not in (".", "..") for part in path.split("/"))
    return any(hidden) or not CLUTTER.isdisjoint(path.split("/"))


def _entry(path: Path, given: bool, archives: ExitStack) -> Entry:
    uploads = uploads_in(path)
    inside = uploads if path.is_dir() else _unzipped(path, archives)
    contents = [replace(u, name=f"{path.name}/{u.name}") for u in inside if not _is_clutter(u.name)]
    return Entry(path, uploads, contents or uploads, given)


def _unzipped(path: Path, archives: ExitStack) -> list[Upload]:
    """What is in a zip that may be a site's download. The engine unpacks students' own."""
    if path.suffix.lower() == ".zip" and path.is_file() and not _is_site_named(path):
        with suppress(*UNREADABLE):
            with zipfile.ZipFile(path) as archive:  # closed again: a class may have 2,000 zips
                members = [member for member in archive.infolist() if not member.is_dir()]
            if any(read_receipt(_name_of(member)) for member in members):
                archive = archives.enter_context(zipfile.ZipFile(path))
                return [Upload(_name_of(m), m.file_size, partial(archive.open, m)) for m in members]
    return []


def _name_of(member: zipfile.ZipInfo) -> str:
    """Many archivers write UTF-8 names without the flag that says so."""
    with suppress(UnicodeError):
        if not member.flag_bits & UTF8_FLAG:
            return member.filename.encode("cp437").decode("utf-8")
    return member.filename


def _submissions(entries: list[Entry]) -> list[tuple[Submission, list[Upload]]]:
    receipts = read_receipts((u.name, u.size) for entry in entries for u in entry.contents)
    attempts: dict[Student, list[tuple[Receipt, Upload]]] = defaultdict(list)
    plain: list[tuple[Path, list[Upload]]] = []
    for entry in entries:
        if not _is_from_site(entry, receipts):
            plain.append((entry.path, entry.uploads))
            continue
        for upload in entry.contents:
            if receipt := receipts.get(upload.name):
                attempts[receipt.student].append((receipt, upload))
            else:
                stray = entry.path.parent / upload.name
                plain.append((stray, [replace(upload, name=stray.name)]))
    plain = [
        (path, uploads) for path, uploads in plain if not (attempts and path.name == SITE_INDEX)
    ]
    names = _shortest_names([path for path, _ in plain])
    return [_latest(files) for files in attempts.values()] + [
        (Submission(Student(name), name, sum(upload.size for upload in uploads)), uploads)
        for name, (_, uploads) in zip(names, plain, strict=True)
    ]


def _is_from_site(entry: Entry, receipts: dict[str, Receipt]) -> bool:
    """Whether a site named the entry, or most of what is in it.

    One student's name alone does not make a download of an entry found in a folder: that is a
    student's own zip or folder, with a file such as hw_1_2024_final.ipynb in it.
    """
    named = [receipts[upload.name] for upload in entry.contents if upload.name in receipts]
    students = {receipt.student for receipt in named}
    enough = 1 if entry.given or _is_site_named(entry.path) else 2
    return len(students) >= enough and 2 * len(named) >= len(entry.contents)


def _latest(files: list[tuple[Receipt, Upload]]) -> tuple[Submission, list[Upload]]:
    """Brightspace's latest folder; from Canvas, the latest file of each name."""
    files = sorted(files, key=lambda file: file[0].order)
    last = files[-1][0]
    uploads = {r.file: replace(upload, name=r.file) for r, upload in files if r.time == last.time}
    attempts = len({r.order for r, _ in files if r.time or r.file == last.file})
    size = sum(upload.size for upload in uploads.values())
    submission = Submission(last.student, last.entry, size, last.time, last.late, attempts)
    return submission, list(uploads.values())


def _shortest_names(paths: list[Path]) -> list[str]:
    """Each path's own name, with as many of its folders as it takes to tell it from the others."""
    parts = [path.absolute().parts for path in paths]
    endings = Counter(whole[start:] for whole in parts for start in range(len(whole)))
    shortest = (
        next((whole[-n:] for n in range(1, len(whole)) if endings[whole[-n:]] == 1), whole[-1:])
        for whole in parts
    )
    return told_apart(one_line("/".join(ending)) for ending in shortest)
