"""Finds a student by anything that a TA might call them."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from difflib import get_close_matches
from functools import cached_property
from itertools import permutations

from graders.errors import UserError

from .folder import Folder
from .spreadsheet import from_text
from .students import Student
from .terminal import one_line

FILE_TYPE = re.compile(r"\.(ipynb|zip|py|pdf|html)$", re.IGNORECASE)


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

    def shown(self, id: str) -> str:
        """For an id in the policy, which may be the name of someone who has yet to submit."""
        return str(self.folder.record(id).student) if self.folder.has(id) else id

    def id_or_name(self, text: str) -> str:
        """The student's id, or the text itself if it is nobody's yet."""
        everyone = (record.student for record in self.folder.records())
        if len(students := self.could_be(text) or Namesakes(everyone).of(text)) == 1:
            return students[0].id
        return text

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


class Namesakes:
    """Finds a site's students by a name as a person writes it: "Ann Lee" is Canvas's "leeann"."""

    def __init__(self, students: Iterable[Student]) -> None:
        self.by_letters = defaultdict(list)
        for student in students:
            words = _words(student.name)
            # Brightspace may put a login before the name.
            for letters in {"".join(words), "".join(words[len(words) > 2 :])}:
                self.by_letters[letters].append(student)

    def of(self, name: str) -> list[Student]:
        words = _words(name)
        orders = ("".join(words[at:] + words[:at]) for at in range(len(words)))
        return list(dict.fromkeys(s for order in orders for s in self.by_letters.get(order, ())))


def doubles(students: Iterable[Student]) -> dict[str, list[Student]]:
    """Who else each student may be, by id. Only a file that came from no site raises the doubt."""
    everyone, by_name = list(students), defaultdict(list)
    for student in everyone:
        if not student.number:
            by_name[FILE_TYPE.sub("", student.name).casefold()].append(student)
    sites = Namesakes(student for student in everyone if student.number and by_name)
    found = defaultdict(list)
    for name, files in by_name.items():
        for one, other in permutations(files + sites.of(name), 2):
            if not (one.number and other.number):
                found[one.id].append(other)
    return dict(found)


def _words(name: str) -> list[str]:
    return re.split(r"[\s,_.-]+", re.sub(r"['\u2019]", "", _plain(name)))


def _plain(name: str) -> str:
    return unicodedata.normalize("NFC", one_line(from_text(name))).casefold()
