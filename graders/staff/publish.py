"""Writes all that people and scripts read in the folder, from its record and its marks.

The class passes through once, a student at a time, so that memory does not grow with it.
"""

from dataclasses import asdict, replace

from .analysis import Tally
from .files import replacing, write
from .final_grades import FINAL_GRADES, final_grades_head, final_grades_row
from .folder import FORMAT, Folder, encoded
from .format1 import RESULTS, Submission
from .grade import Grade
from .marks import ALIKE, MARKS, REVIEW, SETTLED, TOTAL
from .marks_copies import open_marks, save_marks
from .marks_file import MarksFile
from .pages import remove_feedback, write_class_pages, write_feedback
from .reckoning import Reckoner
from .terminal import say_list
from .versions import is_current, version_of_answer, version_of_work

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

    def counted(grade: Grade) -> Grade:
        describe_rows(marks, grade, folder)
        tally.add(grade)
        return grade

    if folder.in_memory:
        for grade in reckoner.grades():
            counted(grade)
    else:
        scores = [final_grades_head(assignment)]
        with replacing(folder.path / RESULTS) as results:
            questions = [asdict(question) for question in assignment.questions]
            head = {"format": FORMAT, "assignment": assignment.name, "title": assignment.title}
            head |= {"confinement": folder.facts.confinement, "questions": questions}
            results.write(encoded(head).removesuffix(b"}") + b', "graded": [')
            for at, grade in enumerate(map(counted, reckoner.grades())):
                results.write(b",\n" * (at > 0) + encoded([_submission(grade), grade.result]))
                scores.append(final_grades_row(assignment, grade.attempt.entry, grade.result))
                write_feedback(folder, grade)
            results.write(b"]}\n")

    # New rows go last: decisions first, then each question's answers, to be read in one sitting.
    rank = {question.id: at for at, question in enumerate(assignment.questions)}
    marks.sort_last([p for p in marks.rows if p not in known], lambda place: rank.get(place[1], -1))
    save_marks(folder, marks)
    if not folder.in_memory:
        write(folder.path / FINAL_GRADES, "".join(scores).encode())
        write_class_pages(folder, tally, marks, reckoner)
    if folder.facts.unseen:
        folder.facts = replace(folder.facts, unseen=frozenset())
        folder.commit()
    return tally


def _submission(grade: Grade) -> Submission:
    sent = grade.attempt
    return Submission(grade.student, sent.entry, sent.size, sent.time, sent.late, grade.attempts)


def version_for(grade: Grade, subject: str, folder: Folder) -> str:
    """The version that a mark about that subject has, if it is given now."""
    if question := folder.facts.assignment.question(subject):
        return version_of_answer(grade.student, question, grade.attempt, grade.result)
    about = grade.reviews if subject == REVIEW else ()
    return version_of_work(grade.student, subject, grade.attempt, *about)


def describe_rows(marks: MarksFile, grade: Grade, folder: Folder) -> None:
    """Gives the student a row for each mark that is needed, and says what each row is about."""
    given = marks.marks_of(grade.student)
    doubts = {doubt.subject: doubt for doubt in grade.doubts}
    needed = dict.fromkeys([*doubts, *given])
    marks.drop_unneeded(grade.student, set(needed))
    for subject in needed:
        version, doubt = version_for(grade, subject, folder), doubts.get(subject)
        is_other_work = subject in given and not is_current(given[subject].version, version)
        status = f"{doubt.cause}: {STEPS[doubt.cause][1]}" if doubt else ""
        if is_other_work and not (doubt and doubt.cause == "changed"):
            status = f"was for other work: {STEPS['changed'][1]}" if doubt else "was for other work"
        elif doubt and doubt.cause == "changed":
            is_other_work = True  # or it is above what the question is now worth
        shown = describe_answer(grade, subject)
        marks.describe(grade.student, subject, None if is_other_work else version, shown, status)


def describe_answer(grade: Grade, subject: str) -> str:
    result = grade.result
    if subject == REVIEW:
        return ". ".join(grade.reviews)
    if result.held and subject != ALIKE:
        return f"Held: {result.held}"
    drawn = "(a figure: see written.html)" if result.figures.get(subject) else ""
    return "" if subject == TOTAL else result.written.get(subject, "") or drawn


def say_doubts(tally: Tally, unmarked: bool) -> None:
    """Lists what is withheld, with the step that settles it, and what else a TA should know."""
    for cause, (heading, step) in STEPS.items():
        if unmarked or cause != "to mark":
            doubts = ((row, doubt) for row in tally.rows for doubt in row.doubts)
            found = (f"{row.student}: {d.reason}" for row, d in doubts if d.cause == cause)
            advice = f"No grade until it is settled in `stat418 mark`, or in {MARKS}: {step}."
            say_list(heading, found, advice)
    say_list("Worth knowing", (f"{r.student}: {note}" for r in tally.rows for note in r.notes))
    say_list("Marks kept but unused, since their student or question is not here", tally.unused)
