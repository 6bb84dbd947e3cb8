"""Turns the paths that a TA gives into the attempts of each student.

Every folder and zip is read in the same way. If a site named its entries, it is a download. If its
entries are several students' work, it is a class. Otherwise it is one student's submission.
"""

import os
import zipfile
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from msgspec import Struct

from graders.errors import UserError
from graders.intake.files import CLUTTER, UNREADABLE, Upload, uploads_in

from ..names import name_as_text, text_as_name
from ..students import Attempt, Student
from .sites import SITES
from .sites.plain import is_class, is_work
from .sites.site import SiteFile

LEFT_OUT = CLUTTER | {"Thumbs.db", "desktop.ini", ".DS_Store"}
UTF8_FLAG = 0x800
DEEPEST = 5  # folders within folders in which a download is looked for


@dataclass(frozen=True)
class Zipped(Upload):
    date: str  # "2024-09-20 13:05"


class Arrival(Struct, frozen=True):
    """An attempt whose files are still where the TA has them."""

    student: Student | None  # None if it came from no site
    attempt: Attempt
    uploads: list[Upload]
    logins: tuple[str, ...] = ()


class Downloads(ExitStack):
    """What was found in some paths. Its zips stay open until the `with` block ends."""

    def __init__(self, assignment: str, site: str) -> None:
        super().__init__()
        self.assignment = assignment
        self.site = site  # where earlier downloads came from, and then where these do
        self.arrivals: list[Arrival] = []
        self.hidden: list[str] = []  # dot-files, which are left out

    def read(self, paths: Sequence[Path], out: Path) -> None:
        given = _checked(paths, out)
        try:
            # Paths that a shell has spelt out one by one may together be a download.
            for parent in dict.fromkeys(path.parent for path in given):
                siblings = [path for path in given if path.parent == parent]
                rest = _by_entry(self._take_site(_files(siblings, out), fewest=1))
                for path in siblings:
                    self._read_given(path, rest.get(name_as_text(path.name)), out)
        except UNREADABLE as error:
            raise UserError(f"Cannot read the submissions: {error}") from error
        if not self.arrivals:
            raise UserError(f"There are no submissions in {', '.join(map(str, paths))}.")

    def _read_given(self, path: Path, files: list[Upload] | None, out: Path) -> None:
        if files and not path.is_dir():
            self._take_entry(path.parent, name_as_text(path.name), files, given=True)
        elif files:  # each entry of a folder is a submission, even an empty one
            inside = self._take_site(_inside(files), fewest=1)
            empty = (p for p in path.iterdir() if p.is_dir() and p != out and not any(p.iterdir()))
            self._take_entries(path, {name_as_text(p.name): [] for p in empty} | _by_entry(inside))

    def _take_entries(self, where: Path, entries: dict[str, list[Upload]]) -> None:
        for name, files in entries.items():
            if name.startswith("."):
                self.hidden.append(name)
            else:
                self._take_entry(where, name, files, given=len(entries) == 1)

    def _take_entry(self, where: Path, name: str, files: list[Upload], given: bool) -> None:
        path = where / text_as_name(name)
        is_file = [file.name for file in files[:1]] == [name]
        with ExitStack() as archive:  # closed at once if it is a student's: there may be 2,000
            inside = _unzipped(path, archive) if is_file else _inside(files)
            if self._take_many(path, inside, given):
                self.enter_context(archive.pop_all())
                return
        attempt = Attempt(name, (), source=name_as_text(path.as_posix()))
        self.arrivals.append(Arrival(None, attempt, files if is_file else inside))

    def _take_many(self, path: Path, files: list[Upload], given: bool, depth: int = 0) -> bool:
        """Takes the files if they are a download or a class, and says whether they are.

        If the TA named this very path, which is what `given` says, fewer students are enough.
        """
        rest = self._take_site(files, fewest=1 if given else 2)
        entries = _by_entry(rest)
        if len(rest) == len(files) and not is_class(entries, self.assignment, 2 if given else 3):
            # It may be wrapped in one more folder.
            works = [name for name, own in entries.items() if any(is_work(f.name) for f in own)]
            if len(works) != 1 or depth > DEEPEST:
                return False
            inside = _inside(entries.pop(works[0]))
            if not self._take_many(path / text_as_name(works[0]), inside, given, depth + 1):
                return False
        self._take_entries(path, entries)
        return True

    def _take_site(self, files: list[Upload], fewest: int) -> list[Upload]:
        """Takes the files that a site named, if that many students have some. Returns the rest."""
        readings = ((s, s.read_download(files, s.name == self.site)) for s in SITES.values())
        site, site_files = max(readings, key=lambda reading: len(reading[1]))
        if len({site_file.student.id for site_file in site_files}) < fewest:
            return files
        if self.site not in ("", site.name):
            raise UserError(
                f"This download is from {site.name}, and the other work is from {self.site}. "
                "The two sites number students differently, so grade each into its own folder."
            )
        self.site = site.name
        attempts = defaultdict(list)
        for site_file in site_files:
            attempts[site_file.student.id, site_file.time].append(site_file)
        self.arrivals += map(_arrival, attempts.values())
        taken = {site_file.upload.name for site_file in site_files} | set(site.own_files)
        return [file for file in files if file.name not in taken]


def one_submission(paths: Sequence[Path], out: Path) -> list[Upload]:
    """The files of paths that are known to be one student's."""
    files = _files(_checked(paths, out), out)
    return _inside(files) if len(paths) == 1 and paths[0].is_dir() else files


def _arrival(site_files: list[SiteFile]) -> Arrival:
    """Of two files with one name, the later counts."""
    site_files.sort(key=lambda site_file: (site_file.number, site_file.entry))
    uploads = {r.file: replace(r.upload, name=r.file) for r in site_files if r.file}
    last = site_files[-1]
    entry = next((r.entry for r in reversed(site_files) if is_work(r.file)), last.entry)
    order = f"{last.number:030}" if last.number else last.time
    dates = (upload.date for upload in uploads.values() if isinstance(upload, Zipped))
    attempt = Attempt(entry, (), 0, last.time, last.late, order, max(dates, default=""))
    return Arrival(last.student, attempt, list(uploads.values()), last.logins)


def _checked(paths: Sequence[Path], out: Path) -> list[Path]:
    for path in paths:
        if not path.exists():
            raise UserError(f'There is no file or folder called "{path}". Check the path.')
        if path.resolve() == out.resolve():
            raise UserError(
                f"{out} cannot hold both submissions and grades. Give another folder after -o."
            )
    return list(dict.fromkeys(Path(os.path.abspath(path)) for path in paths))  # noqa: PTH100


def _files(paths: Iterable[Path], out: Path) -> list[Upload]:
    """The files of those paths, each named from its path's own name down."""
    files = []
    for path in paths:
        ours = out.resolve()
        is_inside = ours.is_relative_to(path.resolve())
        skipped = f"{ours.relative_to(path.resolve()).as_posix()}/" if is_inside else "/"
        prefix = f"{path.name}/" if path.is_dir() else ""
        files += [
            replace(upload, name=name_as_text(prefix + upload.name))
            for upload in uploads_in(path)
            if not upload.name.startswith(skipped) and not _is_clutter(prefix + upload.name)
        ]
    return files


def _by_entry(files: Iterable[Upload]) -> dict[str, list[Upload]]:
    entries = defaultdict(list)
    for file in files:
        entries[file.name.partition("/")[0]].append(file)
    return dict(entries)


def _inside(files: Iterable[Upload]) -> list[Upload]:
    """The files of one folder, named from within it."""
    return [replace(file, name=name) for file in files if (name := file.name.partition("/")[2])]


def _is_clutter(name: str) -> bool:
    parts = name.split("/")
    return parts[-1].startswith("._") or not LEFT_OUT.isdisjoint(parts)


def _unzipped(path: Path, opened: ExitStack) -> list[Upload]:
    """What is in a zip on the disk. A zip within a zip is a student's, which the engine unpacks."""
    with suppress(*UNREADABLE):
        if path.suffix.lower() == ".zip" and path.is_file():
            archive = opened.enter_context(zipfile.ZipFile(path))
            return [
                Zipped(name, member.file_size, partial(archive.open, member), _date_of(member))
                for member in archive.infolist()
                if not (name := _name_of(member)).endswith("/") and not _is_clutter(name)
            ]
    return []


def _date_of(member: zipfile.ZipInfo) -> str:
    return "{}-{:02}-{:02} {:02}:{:02}".format(*member.date_time)


def _name_of(member: zipfile.ZipInfo) -> str:
    """Many archivers write UTF-8 names without the flag that says so, and some use backslashes."""
    name = member.filename.replace("\\", "/")
    with suppress(UnicodeError):
        if not member.flag_bits & UTF8_FLAG:
            return name.encode("cp437").decode("utf-8")
    return name
