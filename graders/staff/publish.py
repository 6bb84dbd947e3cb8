"""Writes the folder's files for people and scripts, and lists what a TA still has to do."""

import json
import re
from collections.abc import Iterable, Iterator

from graders.checks.text import count
from graders.files import replacing, write

from .book import Book
from .final_grades import FINAL_GRADES, final_grades
from .grades.grade import CAUSES
from .grades.marks import MARKS, Decision
from .marks_csv.writing import update_marks
from .record.log import encoded
from .record.record import FORMAT
from .record.upgrade import RESULTS, Submission
from .reports.pages import write_pages
from .terminal import Notice


def publish(book: Book) -> None:
    """A folder of `otter grade` gets only `marks.csv`."""
    update_marks(book)
    if not book.facts.by_otter:
        write(book.path / FINAL_GRADES, final_grades(book))
        _write_results(book)
        write_pages(book)


def _write_results(book: Book) -> None:
    """A student at a time, since with their figures the whole text can be 100 MB."""
    assignment = book.assignment
    head = {"format": FORMAT, "assignment": assignment.name, "title": assignment.title}
    head |= {"confinement": book.facts.confinement, "questions": assignment.questions}
    with replacing(book.path / RESULTS) as stream:
        stream.write(_as_json(head).removesuffix(b"}") + b',"graded":[')
        for at, grade in enumerate(book.grades.values()):
            a = grade.attempt
            sent = Submission(grade.student, a.entry, a.size, a.time, a.late, len(grade.attempts))
            stream.write((b",\n" if at else b"") + _as_json((sent, grade.result)))
        stream.write(b"]}\n")


def _as_json(value: object) -> bytes:
    """In ASCII, so that a script can open it without naming an encoding, on Windows too."""
    if (content := encoded(value)).isascii():
        return content
    return re.sub(r"[^\0-\x7f]+", lambda m: json.dumps(m[0])[1:-1], content.decode()).encode()


def doubt_notices(book: Book, causes: Iterable[str]) -> Iterator[Notice]:
    """The grades that are withheld for those causes, each with what to do about it."""
    doubts = [
        (grade.student, doubt)
        for grade in book.with_members.values()
        for doubt in grade.doubts
        if not (grade.work.group and doubt in book.grades[grade.work.group.id].doubts)
    ]
    for cause in causes:
        found = [(student, doubt) for student, doubt in doubts if doubt.cause == cause]
        advice = f"Run `stat418 grade {book.assignment.name} -o {book.path}`."
        if cause != "regrade":
            advice = f"Use `stat418 mark {book.path}`. Or, in {MARKS}, {CAUSES[cause].in_marks}."
            advice += " If you get a new file, grade it with --as STUDENT." * (cause == "held")
            advice *= any(doubt.subject for _, doubt in found)
        yield Notice(CAUSES[cause].heading, [f"{who}: {d.reason}" for who, d in found], advice)


def decision_notice(book: Book, decision: Decision) -> Notice:
    command = f"stat418 decide {book.path} {decision.subject}"
    choices = [f"`{command} {word}` {effect}" for word, effect in decision.choices.items()]
    state = f'You chose "{decision.chosen}"' if decision.chosen else "Their grades are withheld"
    students = count(decision.students, "student")
    return Notice(f"{decision.text}. This affects {students}. {state}. The choices", choices)


def all_notices(book: Book, unmarked: bool) -> Iterator[Notice]:
    """All that is withheld, and what else a TA should know."""
    left_out = ("decide",) if unmarked else ("decide", "to mark")
    yield from doubt_notices(book, (cause for cause in CAUSES if cause not in left_out))
    yield from (decision_notice(book, each) for each in book.decisions() if not each.chosen)
    grades = book.grades.values()
    yield Notice("Worth knowing", [f"{g.student}: {note}" for g in grades for note in g.notes])
    if book.policy.late_penalty and any(grade.attempt.time for grade in grades):
        untimed = [str(grade.student) for grade in grades if not grade.attempt.time]
        advice = "If one was late, take points off with `stat418 policy --adjust`."
        yield Notice("No time of submission, so no late penalty", untimed, advice)
    advice = "If one is misspelled, set it to none and give the extension again."
    yield Notice("Given an extension, but nobody of that name has submitted", book.awaited, advice)
