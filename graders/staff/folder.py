"""The grades folder's own record: the students, their files and their results.

It is one SQLite file, so that a command that is killed changes nothing, and so that a student can
be read without the whole class. Marks are not here: they are the TA's, in `marks.csv`.
"""

import hashlib
import json
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import IO

import msgspec
from filelock import FileLock, Timeout

from graders.errors import UserError
from graders.intake.files import UNREADABLE, Upload
from graders.marking.result import Result

from .assignment import Assignment
from .files import write
from .policy import Policy
from .students import Attempt, File, Record, Student

FORMAT = 2
RECORD = ".record"  # the subfolder that nobody need open
DATABASE = f"{RECORD}/class.sqlite"
COPIES = f"{RECORD}/handed-in"
SCHEMA = """
CREATE TABLE IF NOT EXISTS facts (id PRIMARY KEY, json);
CREATE TABLE IF NOT EXISTS students (id PRIMARY KEY, name, json);
CREATE TABLE IF NOT EXISTS results (student, attempt, json, PRIMARY KEY (student, attempt));
CREATE TABLE IF NOT EXISTS runs (json);
PRAGMA cache_size = -256;
"""


@dataclass(frozen=True)
class Facts:
    """What holds for the whole class."""

    assignment: Assignment
    format: int = FORMAT
    site: str = ""
    confinement: str = ""
    policy: Policy = field(default_factory=Policy)
    column: str = ""  # the heading of the gradebook item that was last filled in
    unseen: frozenset[str] = frozenset()  # whose work is newer than the pages and marks.csv show


@dataclass(frozen=True)
class Change:
    student: Student
    text: str  # "7 to 5 (odds -2)"


@dataclass(frozen=True)
class Run:
    """What one `stat418 grade` or `stat418 remove` did."""

    time: str
    summary: str
    changes: tuple[Change, ...]


class Busy(UserError):
    """Another command is writing to the folder."""


class Folder:
    def __init__(self, path: Path, in_memory: bool = False) -> None:
        self.path, self.in_memory = path, in_memory
        (path / RECORD).mkdir(parents=True, exist_ok=True)
        self.lock = FileLock(path / RECORD / "lock", thread_local=False)
        with self._plain_errors():
            database = ":memory:" if in_memory else path / DATABASE
            self.db = sqlite3.connect(database, timeout=2, check_same_thread=False)
        self._facts: Facts | None = None

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Keeps other commands out. An error in the block undoes what it has not committed."""
        try:
            self.lock.acquire(timeout=0.3)  # long enough for one action of the marking page
        except Timeout:
            raise Busy(f"Another stat418 command is using {self.path}. Let it finish.") from None
        try:
            with self._plain_errors(), self.db:
                self.db.executescript(SCHEMA)
                self._facts = None
                yield
        finally:
            self.lock.release()

    @contextmanager
    def _plain_errors(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.DatabaseError, msgspec.DecodeError) as error:
            raise UserError(f"Cannot use {self.path / DATABASE}: {error}.") from error

    def commit(self) -> None:
        self.db.commit()

    def close(self) -> None:
        self.db.close()

    @property
    def version(self) -> int:
        """Changes when another command has changed the record."""
        return int(self.db.execute("PRAGMA data_version").fetchone()[0])

    @property
    def is_new(self) -> bool:
        return not self.db.execute("SELECT 1 FROM facts").fetchone()

    @property
    def facts(self) -> Facts:
        if not self._facts:
            (stored,) = self.db.execute("SELECT json FROM facts").fetchone()
            check_format(self.path, json.loads(stored)["format"], FORMAT)
            self._facts = msgspec.json.decode(stored, type=Facts)
        return self._facts

    @facts.setter
    def facts(self, facts: Facts) -> None:
        self.db.execute("REPLACE INTO facts VALUES (1, ?)", [_encoded(facts)])
        self._facts = facts

    def records(self) -> Iterator[Record]:
        """By name, and one at a time."""
        for (id,) in self.db.execute("SELECT id FROM students ORDER BY name, id").fetchall():
            yield self.record(id)

    def has(self, id: str) -> bool:
        return bool(self.db.execute("SELECT 1 FROM students WHERE id = ?", [id]).fetchone())

    def record(self, id: str) -> Record:
        (stored,) = self.db.execute("SELECT json FROM students WHERE id = ?", [id]).fetchone()
        return msgspec.json.decode(stored, type=Record)

    def put(self, record: Record) -> None:
        row = [record.student.id, str(record.student).casefold(), _encoded(record)]
        self.db.execute("REPLACE INTO students VALUES (?, ?, ?)", row)

    def result(self, student: Student, attempt: Attempt) -> Result:
        query = "SELECT json FROM results WHERE student = ? AND attempt = ?"
        (stored,) = self.db.execute(query, [student.id, attempt.serial]).fetchone()
        return msgspec.json.decode(stored, type=Result)

    def put_result(self, student: Student, attempt: Attempt, result: Result) -> None:
        row = [student.id, attempt.serial, _encoded(result)]
        self.db.execute("REPLACE INTO results VALUES (?, ?, ?)", row)

    def runs(self) -> Iterator[Run]:
        """The latest first."""
        for (stored,) in self.db.execute("SELECT json FROM runs ORDER BY rowid DESC"):
            yield msgspec.json.decode(stored, type=Run)

    def put_run(self, run: Run) -> None:
        self.db.execute("INSERT INTO runs VALUES (?)", [_encoded(run)])

    def keep(self, upload: Upload) -> File:
        """Copies a file in. Its copy is named by its content, never by anything a student chose."""
        try:
            with upload.open() as stream:
                content = stream.read(upload.size)
        except UNREADABLE as error:
            return File(upload.name, upload.size, fault=str(error) or "it is cut short")
        name = hashlib.sha256(content).hexdigest()[:32]
        copy = self.path / COPIES / name
        if not (copy.exists() and copy.stat().st_size == len(content)):
            write(copy, content)
        return File(upload.name, len(content), name)

    def upload(self, file: File) -> Upload:
        return Upload(file.name, file.size, partial(self._open, file))

    def _open(self, file: File) -> IO[bytes]:
        if file.fault:
            raise OSError(file.fault)
        return (self.path / COPIES / file.copy).open("rb")


def check_format(path: Path, found: object, readable: int) -> None:
    if found != readable:
        raise UserError(
            f"{path} is in format {found}, and this stat418 reads formats 1 and {FORMAT}. "
            "Use the version that wrote it, or grade into a new folder."
        )


def _encoded(value: object) -> bytes:
    """As JSON. A student's text may hold half of a surrogate pair, which msgspec would refuse."""
    return json.dumps(msgspec.to_builtins(value), ensure_ascii=False).encode("utf-8", "replace")
