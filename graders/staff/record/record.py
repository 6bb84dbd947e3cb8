"""The record of a grades folder: its log, the results, and a copy of every submitted file.

It is one SQLite file, so a command that is killed changes nothing.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO

import msgspec
from filelock import FileLock, Timeout
from msgspec import Struct
from msgspec.structs import replace

from graders.errors import UserError
from graders.files import digest_of_bytes, write
from graders.intake.files import UNREADABLE, Upload
from graders.marking.result import Result

from ..assignment import Assignment
from ..grades.marks import Given, SavedComment
from ..grades.policy import Adjustment
from ..students import Attempt, KeptFile, Member, StudentWork
from .log import Log, encoded

FORMAT = 3
RECORD = "record"
DATABASE = f"{RECORD}/record.sqlite"
COPIES = f"{RECORD}/handed-in"
SCHEMA = """
CREATE TABLE IF NOT EXISTS steps (number PRIMARY KEY, json);
CREATE TABLE IF NOT EXISTS results (name PRIMARY KEY, json);
CREATE TABLE IF NOT EXISTS notes (id PRIMARY KEY, json);
"""


class Facts(Struct, frozen=True):
    """What the class was last graded with."""

    assignment: Assignment
    key: str = ""  # a digest of the answer key
    site: str = ""
    confinement: str = ""
    by_otter: bool = False  # the results come from the CSV file of `otter grade`


class Notes(Struct, frozen=True):
    """What the folder remembers that changes no grade, and so is not part of the history."""

    format: int = FORMAT
    full_names: dict[str, str] = {}  # from a gradebook, by student id
    column: str = ""  # the heading of the gradebook's column at the last export
    column_points: dict[str, float] = {}  # by heading
    exports: tuple[str, ...] = ()  # a digest of each file that was exported
    exported_totals: dict[str, float | None] = {}  # at the last export, by student id
    marks_as_of: str = ""  # the last step in the log when marks.csv was written
    marks_rows: int | None = None  # how many rows it had then


# Each kind of value in the log, with its type. The comment says what names it within its kind.
KINDS = {
    "facts": Facts,
    "student": StudentWork,  # the student's id. It is stored without the attempts
    "attempt": Attempt,  # the student's id, and the attempt's
    "removed": bool | None,  # the same
    "mark": Given,  # the student's id, and the subject
    "comment": SavedComment | None,  # its label
    "due": str | None,
    "late penalty": float | None,
    "extension": str | None,  # the student's id, or their name until they submit
    "adjustment": Adjustment | None,  # the student's id
    "everyone": float | None,  # the question's id
    "decision": str,  # its name
    "groups": tuple[Member, ...] | None,
}


class Busy(UserError):
    """Another command is writing to the folder."""


class Record:
    def __init__(self, path: Path) -> None:
        self.path = path
        (path / RECORD).mkdir(parents=True, exist_ok=True)
        self.lock = FileLock(path / RECORD / "lock", thread_local=False)
        self._loaded: object = None  # the state of the database file when it was last read
        self._results: dict[str, Result] = {}

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Keeps other commands out. An error in the block cancels what it has not committed."""
        try:
            self.lock.acquire(timeout=0.3)  # long enough for one action of the marking page
        except Timeout:
            raise Busy(f"Another stat418 command is using {self.path}. Let it finish.") from None
        try:
            if self._loaded != self._file_state():
                self.load()
            yield
            self.log.discard()
            self.db.commit()
            self._loaded = self._file_state()
        except (sqlite3.DatabaseError, msgspec.DecodeError) as error:
            self.close()
            raise UserError(f"Cannot use {self.path / DATABASE}: {error}.") from error
        except BaseException:
            if self._loaded and (self.db.in_transaction or self.log.pending):
                self.close()
            raise
        finally:
            self.lock.release()

    def _file_state(self) -> object:
        """SQLite counts changes in the file's header. A syncing program replaces the whole file."""
        with (self.path / DATABASE).open("a+b") as file:
            file.seek(0)
            return file.read(100), (self.path / DATABASE).stat().st_mtime_ns

    def load(self) -> None:
        self.close()
        self.db = sqlite3.connect(self.path / DATABASE, timeout=2, check_same_thread=False)
        self._loaded = True
        self.db.executescript(SCHEMA)
        (stored,) = self.db.execute("SELECT json FROM notes").fetchone() or ["{}"]
        self.notes = msgspec.json.decode(stored, type=Notes)
        check_format(self.path, self.notes.format)
        self.log = Log(self.db, KINDS)

    def close(self) -> None:
        if self._loaded:
            self._loaded = None
            self.db.close()

    @property
    def facts(self) -> Facts:
        """Folders that were started apart and then merged each have their own."""
        each: list[Facts] = [entry.value for entry in self.log.current(("facts", "", ""))]
        return replace(each[-1], site=max(facts.site for facts in each))

    @property
    def replaced_keys(self) -> set[str]:
        """The digests of the keys that the class was graded with before the present one."""
        entries = self.log.entries["facts", ""][""].values()
        used = {entry.value.key for entry in entries if entry.step not in self.log.undone}
        return used - {entry.value.key for entry in self.log.current(("facts", "", ""))}

    def put_facts(self, facts: Facts) -> None:
        self.log.put(("facts", "", ""), facts)

    def remember(self, **changes: object) -> None:
        """Changes the notes. Like a step, this is kept only once the database commits."""
        if (notes := replace(self.notes, **changes)) != self.notes:
            self.db.execute("REPLACE INTO notes VALUES (1, ?)", [encoded(notes)])
            self.notes = notes

    def works(self) -> Iterator[StudentWork]:
        return filter(None, map(self.work_of, self.log.entries["student", ""]))

    def work_of(self, id: str) -> StudentWork | None:
        """None if they have no attempt. Undoing the step that added them keeps later attempts."""
        stored = self.log.entries["student", ""].get(id, {})
        found = self.log.current(("student", "", id)) or [*stored.values()]
        attempts = []
        for attempt in self.log.values("attempt", id).values():
            # One TA's removal stands, even if another removed it too and then put it back.
            removed = any(entry.value for entry in self.log.current(("removed", id, attempt.id)))
            attempts.append(replace(attempt, removed=True) if removed else attempt)
        attempts.sort(key=lambda attempt: (attempt.order, attempt.serial, attempt.id))
        return replace(found[-1].value, attempts=tuple(attempts)) if attempts else None

    def put_student(self, work: StudentWork) -> None:
        self.log.put(("student", "", work.student.id), replace(work, attempts=(), full_name=""))

    def put_attempt(self, id: str, attempt: Attempt, result: Result | None = None) -> None:
        if result:
            content = encoded(result)
            attempt = replace(attempt, result=digest_of_bytes(content))
            self.db.execute("REPLACE INTO results VALUES (?, ?)", [attempt.result, content])
        self.log.put(("attempt", id, attempt.id), replace(attempt, removed=False))

    def result(self, attempt: Attempt) -> Result:
        if (name := attempt.result) not in self._results:
            query = "SELECT json FROM results WHERE name = ?"
            (stored,) = self.db.execute(query, [name]).fetchone()
            self._results[name] = msgspec.json.decode(stored, type=Result)
        return self._results[name]

    def keep(self, upload: Upload) -> KeptFile:
        """Copies a file in. Its copy is named by its content, never by anything a student chose."""
        try:
            with upload.open() as stream:
                content = stream.read(upload.size)
        except UNREADABLE as error:
            return KeptFile(upload.name, upload.size, fault=str(error) or "it is cut short")
        file = KeptFile(upload.name, len(content), digest_of_bytes(content))
        if not self.has_copy(file):
            write(self.path / COPIES / file.copy, content)
        return file

    def has_copy(self, file: KeptFile) -> bool:
        copy = self.path / COPIES / file.copy
        return copy.is_file() and copy.stat().st_size == file.size

    def upload(self, file: KeptFile) -> Upload:
        return Upload(file.name, file.size, partial(self._open, file))

    def _open(self, file: KeptFile) -> IO[bytes]:
        if file.fault:
            raise OSError(file.fault)
        return (self.path / COPIES / file.copy).open("rb")


def check_format(path: Path, found: object) -> None:
    if found not in range(1, FORMAT + 1):
        raise UserError(
            f"{path} is in format {found}, and this stat418 reads formats 1 to {FORMAT}. "
            "Use the version of stat418 that wrote it."
        )
