"""Adds attempts to the record. Nobody is ever dropped, and nothing is ever written over."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import PurePosixPath

from msgspec.structs import replace

from graders.intake.files import Upload
from graders.settings import Limits

from ..book import Book
from ..names import free_name
from ..students import Attempt, KeptFile, Student, StudentWork
from ..terminal import one_line, say
from .finding import Arrival
from .sites.canvas import ANONYMOUS
from .sites.plain import names_nobody

LONGEST_NAME = 40  # characters, of up to four bytes each
KEPT_UP_TO = 5  # times the limits on size, so that a TA can still open an attempt that is over


def page_name(student: Student) -> str:
    """The folders in a plain file's name tell "ann/hw.ipynb" from "bo/hw.ipynb"."""
    folders = "" if student.number else student.name.rpartition("/")[0]
    name = f"{folders} {student.short_name}".strip()[:LONGEST_NAME]
    words = re.findall(r"\w+", f"{name} {student.number[:60]}")
    return "-".join(words) or "student"


class AttemptAdder:
    def __init__(self, book: Book, assignment: str, limits: Limits) -> None:
        self.book, self.assignment, self.limits = book, assignment, limits
        self.by_source: dict[str, Student] = {}
        self.anonymous: dict[str, Student] = {}  # by attachment, and by their real id once known
        for work in book.students.values():
            self.by_source |= {a.source: work.student for a in work.attempts if a.source}
            entries = (attempt.entry.removeprefix("LATE_") for attempt in work.attempts)
            if any(entry.startswith(f"{ANONYMOUS}_") for entry in entries):
                keys = [*(attempt.order for attempt in work.attempts), *work.logins]
                self.anonymous |= dict.fromkeys(filter(None, keys), work.student)

    def add_all(self, arrivals: Sequence[Arrival]) -> set[Student]:
        names = iter(_shortest_names([a.attempt.source for a in arrivals if not a.student]))
        students: set[Student] = set()
        for arrival in arrivals:
            attempt, logins = self._kept(arrival.attempt, arrival.uploads), arrival.logins
            if not (student := arrival.student):
                student = self._whose(next(names), attempt, students)
                attempt = replace(attempt, entry=student.name)
            elif student.name != ANONYMOUS and (
                once := self.anonymous.get(attempt.order) or self.anonymous.get(student.number)
            ):
                # Canvas has since shown the names. The marks go by the anonymous number.
                student, logins = replace(student, number=once.number), (student.number,)
            self._add(student, attempt, logins)
            students.add(student)
        return students

    def replace_work(self, student: Student, uploads: list[Upload]) -> None:
        """It takes the place and the time of their latest attempt."""
        work = self.book.students[student.id]
        latest = ([a for a in work.attempts if not a.removed] or work.attempts)[-1]
        stand_in = Attempt(latest.entry, (), 0, latest.time, latest.late, latest.order)
        attempt = self._kept(replace(stand_in, by_staff=True), uploads)
        self._add(student, attempt, ())
        # The same file may have been graded already, as a student of its own.
        for other in self.book.students.values():
            if other.student.number or other.student == student or not other.active_attempts:
                continue
            if all(_content(each) == _content(attempt) for each in other.attempts):
                for each in other.attempts:
                    self.book.log.put(("removed", other.student.id, each.id), True)
                say(
                    f"{other.student} is the same file, so it is removed from the class. If it is "
                    "another student's, `stat418 remove --undo` puts it back."
                )

    def _kept(self, attempt: Attempt, uploads: list[Upload]) -> Attempt:
        size, megabytes = sum(upload.size for upload in uploads), self.limits.submission_mb
        if size > KEPT_UP_TO * megabytes * 1e6:
            files = [KeptFile("it", size, fault=f"it is larger than {megabytes:g} MB")]
        elif len(uploads) > KEPT_UP_TO * (most := self.limits.files):
            files = [KeptFile("it", 0, fault=f"it has more than {most:g} files and folders")]
        else:
            files = sorted(map(self.book.keep, uploads), key=lambda file: file.name)
        return replace(attempt, files=tuple(files), size=size)

    def _whose(self, name: str, attempt: Attempt, in_this_run: set[Student]) -> Student:
        """A file from no site is a student's next attempt if it has their file's path or name.

        But anyone may call a file "hw.ipynb", so one from another folder is another student's.
        """
        if student := self.by_source.get(attempt.source):
            return student

        def is_anothers(name: str) -> bool:
            if Student(name) in in_this_run:
                return True
            if not (work := self.book.work_of(name)):
                return False
            is_same = any(each.files in (None, attempt.files) for each in work.attempts)
            is_nobodys = names_nobody(name, self.assignment) and not is_same
            return bool(work.student.number) or is_nobodys

        if is_anothers(name):
            name = one_line("/".join(PurePosixPath(attempt.source).parts[-2:]))
        return Student(free_name(name, is_anothers))

    def _add(self, student: Student, new: Attempt, logins: tuple[str, ...]) -> None:
        book = self.book
        work = book.work_of(student.id) or StudentWork(student, page=page_name(student))
        book.put_student(replace(work, student=student, logins=logins or work.logins))
        # Its earlier versions have its time or number. If it has neither, all attempts are.
        versions = [a for a in work.attempts if a.order == new.order]
        versions = [a for a in versions if new.by_staff or not a.by_staff]
        serial = 1 + max((attempt.serial for attempt in work.attempts), default=-1)
        same = next((a for a in reversed(versions) if a.identity == new.identity), None)
        if not same:
            new = replace(new, id=new.identity, serial=serial)
            last = versions[-1] if versions and not new.by_staff else None
            if last and last.files is None and last.size == new.size:
                # The folder had the result of this very attempt, and now has its files too.
                new = replace(new, id=last.id, result=last.result, former_work=last.former_work)
        elif new.by_staff:
            new = same if same is versions[-1] else replace(same, serial=serial)
            book.log.put(("removed", student.id, same.id), None)
        elif same.removed or all(a.removed for a in versions[versions.index(same) + 1 :]):
            new = replace(same, late=new.late, time=new.time)  # the same download again
        else:
            new = replace(same, serial=serial, came_back=True)
        book.put_attempt(student.id, new)


def _content(attempt: Attempt) -> list[str]:
    return sorted(file.copy for file in attempt.files or ())


def _shortest_names(sources: list[str]) -> list[str]:
    """Each path's own name, with as many of its folders as it takes to tell it from the others."""
    names = [source.rpartition("/")[2] for source in sources]
    for depth in range(2, 1 + max((source.count("/") for source in sources), default=0)):
        counts = Counter(names)
        names = [
            name if counts[name] == 1 else "/".join(source.split("/")[-depth:])
            for name, source in zip(names, sources, strict=True)
        ]
    return [one_line(name) for name in names]
