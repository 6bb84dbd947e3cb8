"""The folder's pages: the report, the written answers, and each student's feedback."""

import re
from collections.abc import Mapping
from importlib import metadata
from itertools import groupby
from pathlib import Path
from urllib.parse import quote

import jinja2
from msgspec.structs import replace

from graders.checks.text import count
from graders.files import digest, digest_of_bytes, write

from ..book import Book
from ..grades.grade import CAUSES, Grade
from ..grades.policy import time_text
from ..names import text_as_name
from ..record.log import Step, encoded
from ..students import StudentWork
from ..terminal import points_text
from . import analysis, markup

REPORT = "report.html"
WRITTEN = "written.html"
FEEDBACK = "feedback"
MISTAKES_SHOWN = 10
STATUSES = {"graded": "Graded"} | {name: cause.tag for name, cause in CAUSES.items()}


@jinja2.pass_context
def with_titles(context: jinja2.runtime.Context, text: str) -> str:
    """A sentence from the record, with each question's id replaced by its number and title."""

    def title(word: re.Match[str]) -> str:
        q = questions.get(word[0])
        return f"question {q.number} ({q.title or q.id})" if q and q.number else word[0]

    questions = context["book"].questions
    # What is in brackets is a person's own words, and a word with a dot or dash is a file's name.
    return re.sub(r"\(.*?\)|[\w.-]+", title, text)


TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("graders.staff"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
    bytecode_cache=jinja2.FileSystemBytecodeCache(),  # compiling takes a third of a second
)
TEMPLATES.globals["STATUSES"] = STATUSES
TEMPLATES.filters |= {
    "points": points_text,
    "signed": lambda points: f"{round(points, 2):+g}".replace("-", "\N{MINUS SIGN}"),
    "counted": count,
    "time": time_text,
    "with_titles": with_titles,
    "highlighted": markup.highlighted,
    "markdown": markup.from_markdown,
    "with_code": markup.with_code,
    "with_maths": markup.with_maths,
    "without_score": markup.without_score,
}


def write_pages(book: Book) -> None:
    links = {id: f"{FEEDBACK}/{quote(grade.work.page)}.html" for id, grade in book.grades.items()}
    shared = metadata.version("stat418-autograder"), digest(book.assignment), book.scaled_to
    for id, work in book.students.items():
        if id in book.grades:
            _write_feedback(book, book.grades[id], shared)
        else:
            feedback_path(book, work).unlink(missing_ok=True)
    write(book.path / REPORT, report_page(book, links).encode(errors="replace"))
    written = TEMPLATES.get_template(WRITTEN).render(
        assignment=book.assignment, grades=book.grades.values(), links=links
    )
    write(book.path / WRITTEN, written.encode(errors="replace"))


def report_page(book: Book, links: Mapping[str, str], is_served: bool = False) -> str:
    """`links` has the address of each student's feedback, by id."""
    grades = list(book.grades.values())
    questions = analysis.summarise_questions(book.assignment, grades)
    return TEMPLATES.get_template(REPORT).render(
        book=book,
        assignment=book.assignment,
        grades=grades,
        questions=questions,
        mistakes=analysis.rank_mistakes(questions)[:MISTAKES_SHOWN],
        spread=analysis.distribution(book.assignment, grades),
        steps=_history(book),
        links=links,
        is_served=is_served,
    )


def _history(book: Book) -> list[Step]:
    """The latest first. One person's marks in a row are one step, or they would hide the rest."""

    def run_of(step: Step) -> str:
        kinds = {entry.place[0] for entry in step.entries}
        is_marking = kinds and kinds <= {"mark", "comment"}
        is_marking = is_marking and not (step.edits or step.id in book.log.undone)
        return step.author if is_marking else step.id

    shown = []
    for _, run in groupby(book.history(), run_of):
        *earlier, last = steps = list(run)
        changes = tuple(change for step in steps for change in step.changes)
        text = f"Gave or changed marks, in {len(steps)} steps" if earlier else last.text
        shown.append(replace(last, text=text, changes=changes))
    return shown[::-1]


def feedback_page(book: Book, grade: Grade) -> str:
    """The page is the student's to keep, so it is given nothing about the others."""
    return TEMPLATES.get_template("feedback.html").render(
        assignment=book.assignment, scaled_to=book.scaled_to, grade=grade
    )


def feedback_path(book: Book, work: StudentWork) -> Path:
    return book.path / FEEDBACK / text_as_name(f"{work.page}.html")


def _write_feedback(book: Book, grade: Grade, shared: object) -> None:
    """Drawing 2,000 pages takes seconds. So each ends with a digest of what it was made from,
    and is drawn again only when that changes. The attempts name their results and answer key.
    """
    answers = [(each.score, each.comments, each.lifted, each.note) for each in grade.answers]
    attempts = [(each.attempt, grade.why_not(each)) for each in grade.attempts]
    members = [member.so_far for member in grade.members]
    made_from = replace(grade, result=None, answers=answers, attempts=attempts, members=members)
    path, stamp = feedback_path(book, grade.work), digest_of_bytes(encoded([made_from, shared]))
    ending = f"\n<!-- {stamp} -->\n".encode()
    if not (path.exists() and path.read_bytes().endswith(ending)):
        write(path, feedback_page(book, grade).encode(errors="replace") + ending)
