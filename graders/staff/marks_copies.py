"""Guards against one copy of `marks.csv` being saved over another, and merges two TAs' copies."""

from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from pathlib import Path

from graders.errors import UserError

from .files import free_name, write
from .folder import RECORD, Folder
from .marks import MARKS, Mark
from .marks_file import SAVED, MarksFile, Place
from .roll import Roll
from .terminal import count, say_list
from .versions import UNKNOWN

LAST_SEEN = f"{RECORD}/marks-last-seen.csv"
EARLIER = "earlier-marks"


def open_marks(folder: Folder) -> tuple[MarksFile, str]:
    """The marks, and a warning if the file has lost some since a command last saw it.

    Excel and a file manager overwrite without asking us, so all that we can do is to keep what
    was there, and say so.
    """
    roll = Roll(folder)
    marks = MarksFile(folder.path / MARKS, folder.facts.assignment, roll)
    for place, mark in list(marks.every_mark()) if folder.facts.unseen else ():
        if place[0] in folder.facts.unseen and not mark.version:  # so it is about the older work
            marks.give(place, replace(mark, version=UNKNOWN))
    last, lost = folder.path / LAST_SEEN, []
    if last.exists() and (content := last.read_bytes()) != marks.on_disk:
        with suppress(UserError):
            before = MarksFile(last, marks.assignment, roll).every_mark()
            lost = [place for place, mark in before if _differs(mark, marks.mark(place))]
    if not lost:
        return marks, ""
    earlier = folder.path / EARLIER
    stem = free_name(f"{datetime.now():%Y-%m-%d-%H%M}", lambda n: (earlier / f"{n}.csv").exists())
    write(earlier / f"{stem}.csv", content, durable=True)
    write(last, marks.on_disk)
    return marks, (
        f"An edit of {marks.path} changed or removed {count(len(lost), 'mark')}. If that was not "
        f'meant, run: stat418 merge "{folder.path}" "{earlier / stem}.csv"'
    )


def save_marks(folder: Folder, marks: MarksFile) -> None:
    marks.save()
    write(folder.path / LAST_SEEN, marks.on_disk)


def merge(folder: Folder, marks: MarksFile, other: Path) -> tuple[int, list[str]]:
    """Takes the marks that only the other copy has. Returns how many, and any disputes."""
    theirs = MarksFile(other, marks.assignment, marks.roll)
    say_list("Not taken, since their student or question is not here", theirs.unused)
    taken, disputed = 0, []
    for place, mark in theirs.every_mark():
        cells = theirs.sheet.cells(theirs.rows[place])
        if not (ours := marks.mark(place)):
            row = tuple(cells.get(column, "") for column in marks.sheet.columns)
            marks.put(place, row)
            if not mark.version and place[0] != SAVED and folder.record(place[0]).attempts[1:]:
                mark = replace(mark, version=UNKNOWN)  # it may be about any of their attempts
            marks.give(place, mark)  # with this file's decimal mark
            taken += place[0] != SAVED
        elif _differs(mark, ours):
            said = f"{_shown(marks, place)} here, {_shown(theirs, place)} there"
            disputed.append(f"{cells['student']}, {cells['question']}: {said}")
    return taken, disputed


def _differs(mark: Mark, later: Mark | None) -> bool:
    """Whether something in the mark is gone from the later one. Adding to it loses nothing."""
    later = later or Mark()
    kept = replace(
        later,
        points=None if mark.points is None else later.points,
        comment=mark.comment and later.comment,
        labels=mark.labels and later.labels,
        settled=mark.settled and later.settled,
        version=mark.version,
    )
    return kept != mark


def _shown(marks: MarksFile, place: Place) -> str:
    cells = marks.sheet.cells(marks.rows[place])
    return f'"{" ".join(filter(None, (cells["mark"], cells["comment"], cells["labels"])))}"'
