"""Adds attempts to the folder. Nobody is ever dropped, and nothing is ever written over."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from graders.intake.files import Upload
from graders.settings import Limits

from .assignment import Assignment
from .downloads import Arrival
from .files import free_name
from .folder import Folder
from .sites.canvas import ANONYMOUS
from .sites.plain import names_nobody
from .students import Attempt, File, Record, Student
from .terminal import one_line, say

LONGEST_NAME = 40  # characters, of up to four bytes each
SPARE = 5  # an attempt is kept up to this many times the limits, so that a TA can still open it


class Enrolment:
    def __init__(
        self, folder: Folder, assignment: Assignment, limits: Limits | None = None
    ) -> None:
        self.folder, self.assignment, self.limits = folder, assignment, limits or Limits()
        self.pages: set[str] = set()
        self.by_source: dict[str, Student] = {}
        self.anonymous: dict[str, Student] = {}  # by attachment, and by their real id once known
        for record in folder.records():
            self.pages.add(record.page.casefold())
            self.by_source |= {a.source: record.student for a in record.attempts if a.source}
            if any(
                a.entry.removeprefix("LATE_").startswith(f"{ANONYMOUS}_") for a in record.attempts
            ):
                keys = [*(attempt.order for attempt in record.attempts), *record.logins]
                self.anonymous |= dict.fromkeys(filter(None, keys), record.student)

    def new_page(self, student: Student) -> str:
        """A name that is free even on a file system that ignores case."""
        words = re.findall(r"\w+", f"{student.short_name[:LONGEST_NAME]} {student.number[:60]}")
        page = free_name("-".join(words) or "student", lambda name: name.casefold() in self.pages)
        self.pages.add(page.casefold())
        return page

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
        record = self.folder.record(student.id)
        latest = ([a for a in record.attempts if not a.removed] or record.attempts)[-1]
        stand_in = Attempt(latest.entry, (), 0, latest.time, latest.late, latest.order)
        attempt = self._kept(replace(stand_in, by_staff=True), uploads)
        self._add(student, attempt, ())
        # The same file may have been graded already, as a student of its own.
        for other in self.folder.records():
            if other.student.number or other.student == student or not other.standing_attempts:
                continue
            if all(_content(each) == _content(attempt) for each in other.attempts):
                removed = tuple(replace(each, removed=True) for each in other.attempts)
                self.folder.put(replace(other, attempts=removed))
                say(
                    f"{other.student} is the same file, so it is set aside. If it is another "
                    "student's, `stat418 remove --undo` puts it back."
                )

    def _kept(self, attempt: Attempt, uploads: list[Upload]) -> Attempt:
        size, limits = sum(upload.size for upload in uploads), self.limits
        if size > SPARE * limits.submission_mb * 1e6:
            files = [File("it", size, fault=f"it is larger than {limits.submission_mb:g} MB")]
        elif len(uploads) > SPARE * limits.files:
            files = [File("it", 0, fault=f"it has more than {limits.files:g} files and folders")]
        else:
            files = sorted(map(self.folder.keep, uploads), key=lambda file: file.name)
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
            if not self.folder.has(name):
                return False
            record = self.folder.record(name)
            is_same = any(each.files in (None, attempt.files) for each in record.attempts)
            is_nobodys = names_nobody(name, self.assignment.name) and not is_same
            return bool(record.student.number) or is_nobodys

        if is_anothers(name):
            name = one_line("/".join(PurePosixPath(attempt.source).parts[-2:]))
        return Student(free_name(name, is_anothers))

    def _add(self, student: Student, attempt: Attempt, logins: tuple[str, ...]) -> None:
        is_known = self.folder.has(student.id)
        record = self.folder.record(student.id) if is_known else Record(student)
        attempts = list(record.attempts)
        # Those that it may be a copy of: the one at its time or number, or all if it has neither.
        rivals = [a for a in attempts if a.order == attempt.order]
        last = next((a for a in reversed(rivals) if attempt.by_staff or not a.by_staff), None)
        if last and last.files is None and last.size == attempt.size and not attempt.by_staff:
            # The folder had the result of this very attempt, and now has its files too.
            adopted = replace(attempt, serial=last.serial, former_work=last.former_work)
            attempts[attempts.index(last)] = replace(adopted, removed=last.removed)
        elif last and last.files == attempt.files and not (last.removed and attempt.by_staff):
            # The same download again.
            attempts[attempts.index(last)] = replace(last, late=attempt.late)
        elif attempt.by_staff or not any(a.removed and a.files == attempt.files for a in rivals):
            # It is new, and is not one that the TA has removed.
            attempts.append(replace(attempt, serial=len(attempts)))
        attempts.sort(key=lambda each: (each.order, each.serial))
        page, logins = record.page or self.new_page(student), logins or record.logins
        updated = Record(student, tuple(attempts), page, logins, record.full_name)
        if updated != record:
            self.folder.put(updated)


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
