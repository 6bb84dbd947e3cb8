"""The folder's pages: the report, the written answers, and each student's feedback."""

import hashlib
from contextlib import suppress
from functools import cache
from itertools import islice
from pathlib import Path

import msgspec
from jinja2 import Environment, PackageLoader, StrictUndefined

from ..files import replacing, text_as_name, write
from ..folder import Folder
from ..grade import Grade
from ..marks_file import MarksFile
from ..reckoning import Reckoner
from ..students import Record
from ..terminal import count, figure
from .analysis import Tally
from .markup import from_markdown, highlighted, with_code

REPORT = "report.html"
WRITTEN = "written.html"
FEEDBACK = "feedback"
RUNS_SHOWN = 10

TEMPLATES = Environment(
    loader=PackageLoader("graders.staff"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
TEMPLATES.filters |= {
    "figure": figure,
    "signed": lambda points: f"{round(points, 2):+g}".replace("-", "\N{MINUS SIGN}"),
    "counted": count,
    "highlighted": highlighted,
    "markdown": from_markdown,
    "with_code": with_code,
}


def feedback_path(folder: Folder, record: Record) -> Path:
    return folder.path / FEEDBACK / text_as_name(f"{record.page}.html")


def write_feedback(folder: Folder, grade: Grade) -> None:
    """A page ends with a digest of what it was made from, and is made again if that changes."""
    path, assignment = feedback_path(folder, grade.record), folder.facts.assignment
    made_from = msgspec.json.encode([grade, assignment.title, _look()])
    stamp = f"\n<!-- {hashlib.sha256(made_from).hexdigest()[:16]} -->\n".encode()
    with suppress(FileNotFoundError):
        if path.read_bytes().endswith(stamp):
            return
    # The page is the student's to keep, so it is given nothing about the others.
    text = TEMPLATES.get_template("feedback.html").render(assignment=assignment, grade=grade)
    write(path, text.encode() + stamp)


def remove_feedback(folder: Folder, record: Record) -> None:
    feedback_path(folder, record).unlink(missing_ok=True)


@cache
def _look() -> str:
    """A digest of the code that decides how a feedback page looks."""
    here = Path(__file__).parents[1]
    sources = [here / "reports" / "markup.py", *sorted(here.glob("templates/*.*"))]
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()


def write_class_pages(folder: Folder, tally: Tally, marks: MarksFile, reckoner: Reckoner) -> None:
    runs = list(islice(folder.runs(), RUNS_SHOWN))
    _stream(folder, REPORT, tally=tally, runs=runs, by_id={r.student.id: r for r in tally.rows})
    rows = {place: number for number, place in enumerate(marks.rows, marks.sheet.first_row)}
    _stream(folder, WRITTEN, grades=reckoner.grades, rows=rows)


def _stream(folder: Folder, name: str, **values: object) -> None:
    facts = folder.facts
    parts = TEMPLATES.get_template(name).stream(facts=facts, assignment=facts.assignment, **values)
    parts.enable_buffering(50)
    with replacing(folder.path / name) as stream:
        parts.dump(stream, "utf-8", "replace")
