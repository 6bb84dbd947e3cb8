"""Finds a student by anything that a TA might call them, and finds who belongs with whom."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from functools import cached_property

from msgspec.structs import replace

from graders.errors import UserError

from .downloads.sites.plain import names_nobody, personal_part
from .names import NameIndex, agree, free_name, words_of
from .spreadsheet import from_text
from .students import Member, Student, StudentWork

NOT_IN_THE_CLASS = (
    "Copy the name from the report. To add a new student, name their file after them and grade it."
)


class Roster:
    def __init__(self, works: Iterable[StudentWork]) -> None:
        self.works = {work.student.id: work for work in works}
        self.exactly = {str(work.student): work.student for work in self.works.values()}
        self._similar: dict[tuple[str, float], list[Student]] = {}  # kept only for speed

    @cached_property
    def namesakes(self) -> Counter[str]:
        return Counter(work.student.name for work in self.works.values())

    @cached_property
    def index(self) -> NameIndex[Student]:
        return NameIndex(
            (name, student)
            for work in self.works.values()
            for student in [work.student]
            for name in {student.name, student.short_name, student.real_name, work.name}
            | {str(student), *work.logins, "" if work.group else work.attempts[-1].entry}
        )

    def could_be(self, text: str) -> list[Student]:
        """The site's number is enough, unless the name beside it is someone else's."""
        text = from_text(text).strip()
        if student := self.exactly.get(text):
            return [student]
        name, _, number = text.rpartition("#")
        if work := self.works.get(number):
            namesakes = self.index.find(name)
            return [work.student] + ([] if work.student in namesakes else namesakes)
        found = self.index.find(text)
        # A person's name means the member, even if their group's submission is named after them.
        groups = {self.works[student.id].group for student in found}
        return [student for student in found if student not in groups]

    def named(self, text: str) -> list[Student]:
        """For a command, which shows whom it found. There, a first or last name is enough."""
        works, words = self.works.values(), words_of(text)
        by_one_name = (w.student for w in works if len(words) == 1 and words[0] in words_of(w.name))
        return self.could_be(text) or list(by_one_name)

    def find(self, text: str) -> StudentWork:
        if len(students := self.named(text)) != 1:
            raise UserError(self.why_not_found(text))
        return self.works[students[0].id]

    def id_or_name(self, text: str) -> str:
        """The student's id, or the text itself if it is nobody's yet."""
        students = [] if text in self.works else self.could_be(text)
        return students[0].id if len(students) == 1 else text

    def shown(self, who: Student | str) -> str:
        """A student's name, with the site's number only if someone else has that name too.

        Text is their id, or else the name of someone who has yet to submit.
        """
        if isinstance(who, str):
            who = self.works[who].student if who in self.works else Student(who)
        return str(who) if self.namesakes[who.name] > 1 else who.name

    def similar(self, text: str, likeness: float = 0.8) -> list[Student]:
        """Those whose name the text may be a misspelling of, the likeliest first."""
        if (text, likeness) not in self._similar:
            names = {work.name.casefold(): work.student for work in self.works.values()}
            close = get_close_matches(text.casefold(), names, cutoff=likeness)
            self._similar[text, likeness] = [names[name] for name in close]
        return self._similar[text, likeness]

    def why_not_found(self, text: str) -> str:
        """Why that text names no one student."""
        if len(students := self.named(text)) > 1:
            return f'"{text}" could be {" or ".join(sorted(map(str, students)))}. Write which one.'
        close = students or self.similar(text, 0.6)
        advice = f'Is it "{close[0]}"?' if close else NOT_IN_THE_CLASS
        return f'Nobody who submitted is called "{text}". {advice}'


def possible_duplicates(students: Sequence[Student], assignment: str) -> dict[str, list[Student]]:
    """Who else each student may be, by id. Only a file that came from no site raises the doubt."""
    plain = (s for s in students if not s.number)
    files = {
        s: s.name if names_nobody(s.name, assignment) else personal_part(s.name, assignment)
        for s in plain
    }
    index = NameIndex((files.get(s, s.real_name), s) for s in students if files)
    found: dict[str, dict[Student, None]] = defaultdict(dict)
    for student, name in files.items():
        # A browser saves a second "Cy Fox.ipynb" as "Cy Fox-1.ipynb" or "Cy Fox 2.ipynb".
        for other in index.find(name) + index.find(re.sub(r"(?<=\D) \d\d?$", "", name)):
            if other != student:
                found[student.id][other] = found[other.id][student] = None
    return {id: list(others) for id, others in found.items()}


def members_of(
    works: Sequence[StudentWork], listed: Sequence[Member]
) -> dict[str, list[StudentWork]]:
    """The members who share each group's submission, by its id.

    A site names the submission after the group, or after the member who sent it.
    """
    groups, by_id = defaultdict(list), {member.id: member for member in listed}
    for member in listed:
        groups[member.group].append(member)
    by_group = NameIndex((name, name) for name in groups)
    by_name = NameIndex((member.name, member) for member in listed)
    group_of, sent = {}, {}
    for work in works if listed else ():
        id, name = work.student.id, work.student.real_name
        senders = [by_id[id]] if id in by_id and agree(by_id[id].name, name) else by_name.find(name)
        if found := by_group.find(name):
            group_of[id] = work, found[0]
        elif len(senders) == 1 and len(groups[senders[0].group]) > 1:
            group_of[id], sent[senders[0]] = (work, senders[0].group), id
    members, taken = defaultdict(list), set[str]()
    for id, (work, group) in group_of.items():
        for member in (each for each in groups[group] if sent.get(each, id) == id):
            taken.add(name := free_name(f"{member.name} in {group}", taken.__contains__))
            logins = (member.id,) if member.id else ()
            own = StudentWork(Student(name), work.attempts, work.page, logins, member.name)
            members[id].append(replace(own, group=work.student))
    return dict(members)
