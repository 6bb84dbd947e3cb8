"""Writes the folder's files for people and scripts, and lists what a TA still has to do."""

import json
from collections.abc import Iterable, Iterator

import msgspec

from graders.checks.text import count
from graders.files import replacing, write

from .book import Book
from .final_grades import FINAL_GRADES, final_grades
from .grades.grade import Decision
from .grades.marks import MARKS
from .marks_csv.writing import STATUS, update_marks
from .record.log import Step
from .record.record import FORMAT
from .record.upgrade import RESULTS, Submission
from .reports.pages import write_pages
from .terminal import Notice, say_list

HEADINGS = {
    "held": "Could not be graded",
    "regrade": "To grade again",
    "conflict": "In conflict",
    "review": "To review",
    "changed": "Changed since it was marked",
    "to mark": "Not marked yet",
}


def publish(book: Book) -> None:
    """A folder of `otter grade` gets only `marks.csv`."""
    update_marks(book)
    if not book.facts.by_otter:
        write(book.path / FINAL_GRADES, final_grades(book))
        _write_results(book)
        write_pages(book)


def _write_results(book: Book) -> None:
    graded = []
    for grade in book.grades.values():
        a = grade.attempt
        sent = Submission(grade.student, a.entry, a.size, a.time, a.late, len(grade.attempts))
        graded.append((sent, grade.result))
    assignment = book.assignment
    head = {"format": FORMAT, "assignment": assignment.name, "title": assignment.title}
    head |= {"confinement": book.confinement, "questions": assignment.questions}
    # In ASCII, so that a script can open it without naming an encoding, on Windows too. It is
    # written a student at a time, since the whole text can be larger than the class in memory.
    with replacing(book.path / RESULTS) as stream:
        stream.write(_as_json(head).removesuffix(b"}") + b', "graded": [')
        stream.writelines(b",\n"[not at :] + _as_json(each) for at, each in enumerate(graded))
        stream.write(b"]}\n")


def _as_json(value: object) -> bytes:
    return json.dumps(msgspec.to_builtins(value)).encode()


def say_changes(step: Step) -> None:
    say_list("Grades that changed", (f"{change.name}: {change.text}" for change in step.changes))


def doubt_notices(book: Book, causes: Iterable[str]) -> Iterator[Notice]:
    """The grades that are withheld for those causes, each with what to do about it."""
    doubts = [
        (grade.student, doubt)
        for whole in book.grades.values()
        for grade in (whole, *whole.members)
        for doubt in grade.doubts
        if grade is whole or doubt not in whole.doubts
    ]
    for cause in causes:
        found = [(student, doubt) for student, doubt in doubts if doubt.cause == cause]
        advice = f"Run `stat418 grade {book.assignment.name} -o {book.path}`."
        if cause != "regrade":
            advice = f"Use `stat418 mark {book.path}`. Or, in {MARKS}, {STATUS[cause]}."
            advice += " If you get a new file, grade it with --as STUDENT." * (cause == "held")
            advice *= any(doubt.subject for _, doubt in found)
        yield Notice(HEADINGS[cause], [f"{who}: {doubt.reason}" for who, doubt in found], advice)


def decision_notice(book: Book, decision: Decision) -> Notice:
    command = f"stat418 decide {book.path} {decision.subject}"
    choices = [f"`{command} {word}` {effect}" for word, effect in decision.choices.items()]
    state = f'You chose "{decision.chosen}"' if decision.chosen else "Their grades are withheld"
    students = count(len(decision.students), "student")
    return Notice(f"{decision.text}. This concerns {students}. {state}. The choices", choices)


def all_notices(book: Book, unmarked: bool) -> Iterator[Notice]:
    """All that is withheld, and what else a TA should know."""
    yield from doubt_notices(book, (c for c in HEADINGS if unmarked or c != "to mark"))
    yield from (decision_notice(book, each) for each in book.decisions() if not each.chosen)
    grades = book.grades.values()
    yield Notice("Worth knowing", [f"{g.student}: {note}" for g in grades for note in g.notes])
    awaited = [name for name in book.policy.extensions if name not in book.roll.works]
    advice = "If one is misspelled, set it to none and give the extension again."
    yield Notice("Given an extension, but nobody of that name has submitted", awaited, advice)
