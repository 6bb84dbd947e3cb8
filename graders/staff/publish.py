"""Writes all that people and scripts read in the folder, from its record and its marks.

The class passes through once, a student at a time, so that memory does not grow with it.
"""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from itertools import chain, repeat

import msgspec

from .files import replacing
from .final_grades import FINAL_GRADES, final_grades_head, final_grades_row
from .folder import FORMAT, Folder
from .format1 import RESULTS, Submission
from .grade import Grade
from .marks import ALIKE, MARKS, REVIEW, SETTLED, TOTAL
from .marks_copies import open_marks, save_marks
from .marks_file import MarksFile
from .reckoning import Reckoner
from .reports.analysis import Tally
from .reports.pages import remove_feedback, write_class_pages, write_feedback
from .terminal import say_list
from .versions import holds, version_of_answer, version_of_review, version_of_total

# How each cause of doubt is listed, and the one step in marks.csv that settles it.
STEPS = {
    "held": ("Held", "type its total, unless `stat418 grade --as` can replace the file"),
    "review": ("To review", f"if the score stands, type {SETTLED} as the mark"),
    "changed": ("Changed since it was marked", "check the mark, then clear the version cell"),
    "to mark": ("Not marked yet", "type the mark"),
}


def publish(folder: Folder) -> Tally:
    """A folder of Otter's gets only its rows in `marks.csv`."""
    marks, warning = open_marks(folder)
    say_list("Warning", filter(None, [warning]))
    assignment, known = folder.facts.assignment, set(marks.rows)
    tally, reckoner = Tally(assignment, marks.unused), Reckoner(folder, marks)
    for record in folder.records():
        if not record.standing_attempts:
            marks.drop_unneeded(record.student, set())
            remove_feedback(folder, record)

    with nullcontext() if folder.in_memory else _score_files(folder) as add_scores:
        for grade in reckoner.grades():
            describe_rows(marks, grade, folder)
            tally.add(grade)
            if add_scores:
                add_scores(grade)
                write_feedback(folder, grade)

    # New rows go last: decisions first, then each question's answers, to be read in one sitting.
    rank = {question.id: at for at, question in enumerate(assignment.questions)}
    marks.sort_last([p for p in marks.rows if p not in known], lambda place: rank.get(place[1], -1))
    save_marks(folder, marks)
    if not folder.in_memory:
        write_class_pages(folder, tally, marks, reckoner)
    if folder.facts.unseen:
        folder.facts = replace(folder.facts, unseen=frozenset())
        folder.commit()
    return tally


@contextmanager
def _score_files(folder: Folder) -> Iterator[Callable[[Grade], None]]:
    """Writes the two files that scripts read, as each student is added."""
    assignment, commas = folder.facts.assignment, chain([b"\n"], repeat(b",\n"))
    head = {"format": FORMAT, "assignment": assignment.name, "title": assignment.title}
    head |= {"confinement": folder.facts.confinement, "questions": assignment.questions}

    def add(grade: Grade) -> None:
        a = grade.attempt
        sent = Submission(grade.student, a.entry, a.size, a.time, a.late, grade.attempts)
        results.write(next(commas) + _ascii_json([sent, grade.result]))
        scores.write(final_grades_row(assignment, a.entry, grade.result))

    with (
        replacing(folder.path / FINAL_GRADES) as scores,
        replacing(folder.path / RESULTS) as results,
    ):
        scores.write(final_grades_head(assignment))
        results.write(_ascii_json(head).removesuffix(b"}") + b', "graded": [')
        yield add
        results.write(b"]}\n")


def _ascii_json(value: object) -> bytes:
    """So that a script can open it without naming an encoding, on Windows too."""
    return json.dumps(msgspec.to_builtins(value)).encode()


def version_for(grade: Grade, subject: str, folder: Folder) -> str:
    """The version that a mark about that subject has, if it is given now."""
    if question := folder.facts.assignment.question(subject):
        return version_of_answer(grade.student, question, grade.attempt, grade.result)
    if subject == TOTAL:
        return version_of_total(grade.student, grade.attempt, grade.result)
    reasons = grade.reviews if subject == REVIEW else ()
    return version_of_review(grade.student, subject, grade.attempt, *reasons)


def describe_rows(marks: MarksFile, grade: Grade, folder: Folder) -> None:
    """Gives the student a row for each mark that is needed, and says what each row is about."""
    given = marks.marks_of(grade.student)
    doubts = {doubt.subject: doubt for doubt in grade.doubts}
    needed = dict.fromkeys([*doubts, *given])
    marks.drop_unneeded(grade.student, set(needed))
    for subject in needed:
        version, doubt = version_for(grade, subject, folder), doubts.get(subject)
        is_stale = subject in given and not holds(given[subject], version, marks.out_of(subject))
        status = f"{doubt.cause}: {STEPS[doubt.cause][1]}" if doubt else ""
        if is_stale and not (doubt and doubt.cause == "changed"):
            status = f"was for other work: {STEPS['changed'][1]}" if doubt else "was for other work"
        shown = describe_answer(grade, subject)
        marks.describe(grade.student, subject, None if is_stale else version, shown, status)


def describe_answer(grade: Grade, subject: str) -> str:
    result = grade.result
    if subject == REVIEW:
        return ". ".join(grade.reviews)
    if result.held and subject != ALIKE:
        return f"Held: {result.held}"
    drawn = "(a figure: see written.html)" if result.figures.get(subject) else ""
    return "" if subject == TOTAL else result.written.get(subject, "") or drawn


def say_doubts(folder: Folder, tally: Tally, unmarked: bool) -> None:
    """Lists what is withheld, with the step that settles it, and what else a TA should know."""
    for cause, (heading, step) in STEPS.items():
        if unmarked or cause != "to mark":
            doubts = ((row, doubt) for row in tally.rows for doubt in row.doubts)
            found = (f"{row.student}: {d.reason}" for row, d in doubts if d.cause == cause)
            advice = f"No grade until it is settled in `stat418 mark`, or in {MARKS}: {step}."
            say_list(heading, found, advice)
    say_list("Worth knowing", (f"{r.student}: {note}" for r in tally.rows for note in r.notes))
    awaited = (name for name in folder.facts.policy.extensions if not folder.has(name))
    say_list("Given an extension, but nobody of that name has submitted", awaited)
    say_list("Marks kept but unused, since their student or question is not here", tally.unused)
