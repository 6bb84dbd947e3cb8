"""The folder's pages: the report, the written answers, and each student's feedback."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import groupby
from pathlib import Path
from urllib.parse import quote

import msgspec
from jinja2 import Environment, PackageLoader, StrictUndefined, pass_context
from jinja2.runtime import Context

from graders.checks.text import count
from graders.files import digest_of_bytes, write

from ..assignment import Item
from ..book import Book
from ..grades.grade import Grade
from ..grades.policy import time_text
from ..names import text_as_name
from ..record.log import Step
from ..terminal import points_text
from . import analysis, markup

REPORT = "report.html"
WRITTEN = "written.html"
FEEDBACK = "feedback"
MISTAKES_SHOWN = 10
STATUSES = {
    "graded": "Graded",
    "to mark": "To grade",
    "held": "Not autograded",
    "review": "To review",
    "changed": "Changed",
    "conflict": "Conflict",
    "decide": "To decide",
    "regrade": "To regrade",
}


def label(question: Item) -> str:
    """The questions of an Otter assignment have no number, since they are named like q1.2."""
    return f"{question.number}. {question.title or question.id}" if question.number else question.id


@pass_context
def titled(context: Context, text: str) -> str:
    """A sentence from the record, with each question's id replaced by its number and title."""
    numbered = (question for question in context["assignment"].questions if question.number)
    labels = {q.id: f"question {q.number} ({q.title or q.id})" for q in numbered}
    # What is in brackets is a person's own words, and a word with a dot or dash is a file's name.
    return re.sub(r"\(.*?\)|[\w.-]+", lambda word: labels.get(word[0], word[0]), text)


TEMPLATES = Environment(
    loader=PackageLoader("graders.staff"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
TEMPLATES.globals["STATUSES"] = STATUSES
TEMPLATES.filters |= {
    "points": points_text,
    "signed": lambda points: f"{round(points, 2):+g}".replace("-", "\N{MINUS SIGN}"),
    "counted": count,
    "time": time_text,
    "label": label,
    "titled": titled,
    "highlighted": markup.highlighted,
    "markdown": markup.from_markdown,
    "with_code": markup.with_code,
    "with_maths": markup.with_maths,
    "without_score": markup.without_score,
}


def write_pages(book: Book) -> None:
    def address(grade: Grade) -> str:
        return f"{FEEDBACK}/{quote(grade.work.page)}.html"

    current = {feedback_path(book, grade): grade for grade in book.grades.values()}
    for work in book.students.values():
        if (path := _page_path(book, work.page)) not in current:
            path.unlink(missing_ok=True)
    for path, grade in current.items():
        _write_feedback(book, path, grade)
    write(book.path / REPORT, report_page(book, address).encode(errors="replace"))
    written = TEMPLATES.get_template(WRITTEN).render(
        assignment=book.assignment, grades=book.grades.values(), address=address
    )
    write(book.path / WRITTEN, written.encode(errors="replace"))


def report_page(book: Book, address: Callable[[Grade], str], is_served: bool = False) -> str:
    """`address` gives the link to a student's feedback."""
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
        address=address,
        is_served=is_served,
    )


def _history(book: Book) -> list[Step]:
    """The latest first. One person's marks in a row are one step, or they would hide the rest."""

    def run_of(step: Step) -> str:
        kinds = {kind for kind, _, _ in book.log.places[step.id]}
        is_marking = kinds and kinds <= {"mark", "comment"} and not (step.edits or step.is_undone)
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


def feedback_path(book: Book, grade: Grade) -> Path:
    return _page_path(book, grade.work.page)


def _page_path(book: Book, page: str) -> Path:
    return book.path / FEEDBACK / text_as_name(f"{page}.html")


def _write_feedback(book: Book, path: Path, grade: Grade) -> None:
    """Drawing 2,000 pages takes seconds. So each ends with a digest of what it was made from,
    and is drawn again only when that changes.
    """
    made_from = msgspec.json.encode([grade, book.assignment.title, book.scaled_to, _design()])
    stamp = f"\n<!-- {digest_of_bytes(made_from)} -->\n".encode()
    with suppress(FileNotFoundError):
        if path.read_bytes().endswith(stamp):
            return
    write(path, feedback_page(book, grade).encode(errors="replace") + stamp)


@cache
def _design() -> str:
    """A digest of the code that decides what a feedback page says and how it looks."""
    staff = Path(__file__).parents[1]
    patterns = "reports/*.py", "templates/*.*", "grades/grade.py"
    sources = sorted(path for pattern in patterns for path in staff.glob(pattern))
    return digest_of_bytes(b"".join(path.read_bytes() for path in sources))
