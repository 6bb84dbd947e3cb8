"""Finds a student by anything that a TA might call them."""

import unicodedata
from collections import defaultdict
from difflib import get_close_matches
from functools import cached_property

from graders.errors import UserError

from .folder import Folder
from .spreadsheet import from_text
from .students import Student
from .terminal import one_line


class Roll:
    def __init__(self, folder: Folder) -> None:
        self.folder = folder

    @cached_property
    def called(self) -> dict[str, list[Student]]:
        called = defaultdict(list)
        for record in self.folder.records():
            student = record.student
            number = f"#{student.number}" if student.number else student.name
            names = (student.short_name, record.name, record.attempts[-1].entry, number)
            for name in set(map(_plain, (str(student), *names))):
                called[name].append(student)
        return dict(called)

    def could_be(self, text: str) -> list[Student]:
        """The site's number is enough, unless the name beside it is someone else's."""
        name, _, number = text.rpartition("#")
        for id in (number, text):  # as we write it, which needs no index of the class
            if self.folder.has(id) and str(student := self.folder.record(id).student) == text:
                return [student]
        if students := self.called.get(_plain(text)):
            return students
        if students := self.called.get(_plain(f"#{number}")):
            return list(dict.fromkeys(students + self.called.get(_plain(name), [])))
        return []

    def find(self, text: str) -> Student:
        if len(students := self.could_be(text)) != 1:
            raise UserError(self.complaint(text))
        return students[0]

    def complaint(self, text: str) -> str:
        """Why that text names no one student."""
        if students := self.could_be(text):
            return f'"{text}" could be {" or ".join(sorted(map(str, students)))}. Write which.'
        close = get_close_matches(_plain(text), self.called, n=1)
        advice = f'Is it "{self.called[close[0]][0]}"?' if close else "Copy it from the report."
        return f'Nobody who submitted is called "{text}". {advice}'


def _plain(name: str) -> str:
    return unicodedata.normalize("NFC", one_line(from_text(name))).casefold()
