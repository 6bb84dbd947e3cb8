"""Takes another TA's work into this folder. Nothing of either TA's is ever written over."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from graders.checks.text import count
from graders.errors import UserError

from .book import Book
from .marks_csv.edits import Edits
from .record.log import Log, Step
from .record.record import COPIES, KINDS, RECORD
from .terminal import say_list


def merge_file(book: Book, path: Path) -> Step | None:
    """An edit that was taken before and then undone is taken again, since the TA asks for it."""
    edits = Edits(book, path, again=True)
    say_list(
        "Marks that were not copied, because your folder lacks that student or question",
        edits.unused,
    )
    return book.commit(f"Merged {path.name}", edits=tuple(edits.taken)) if edits.taken else None


def merge_record(book: Book, database: Path, name: str, files: Path) -> Step | None:
    """`files` is the folder that has the other record's copies of submitted files."""
    with closing(sqlite3.connect(database)) as db:
        theirs = Log(db, KINDS)
        ours, facts = book.facts, theirs.values("facts")[""]
        if facts.assignment.name != ours.assignment.name:
            raise UserError(f"{name} is for another assignment: {facts.assignment.name}.")
        if ours.site and facts.site not in ("", ours.site):
            raise UserError(f"{name} has work from {facts.site}, and this folder from {ours.site}.")
        (book.path / COPIES).mkdir(exist_ok=True)
        for copy in files.glob("[0-9a-f]*"):
            if not (book.path / COPIES / copy.name).exists():
                shutil.copyfile(copy, book.path / COPIES / copy.name)
        if not (taken := book.log.take_from(theirs)):
            return None
        results = db.execute("SELECT name, json FROM results")
        book.db.executemany("REPLACE INTO results VALUES (?, ?)", results)
    return book.commit(f"Merged {count(taken, 'step')} from {name}", is_merge=True)


def take_synced_records(book: Book) -> None:
    """Dropbox and OneDrive keep a second record when two people change the folder at once."""
    for database in sorted((book.path / RECORD).glob("record?*.sqlite")) if not book.is_new else ():
        merge_record(book, database, database.name, book.path / COPIES)
        database.rename(database.with_suffix(".merged"))
