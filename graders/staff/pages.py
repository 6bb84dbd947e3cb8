"""The folder's pages: the report, the written answers, and each student's feedback."""

import re
from collections.abc import Iterator
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from .analysis import analyse, distribution
from .files import told_apart
from .grades import Grade
from .marks import Marks
from .results import Run
from .terminal import count, figure

REPORT = "report.html"
WRITTEN = "written.html"
FEEDBACK = "feedback"
LONGEST_NAME = 40  # characters, of up to four bytes each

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
    "counted": count,
    # Students break lines to fit the notebook's editor. Paragraphs and lists stay as they are.
    "reflowed": lambda text: re.sub(r"(?<!\n)\n(?=[^\W\d])", " ", text.strip()),
}


def feedback_paths(run: Run) -> list[str]:
    """Within the folder, in the order of the run."""
    students = (submission.student for submission, _ in run.graded)
    names = (f"{s.short_name[:LONGEST_NAME]} {s.number}" for s in students)
    stems = told_apart("-".join(re.findall(r"\w+", name)) or "student" for name in names)
    return [f"{FEEDBACK}/{stem}.html" for stem in stems]


def pages(folder: Path, run: Run, grades: list[Grade], marks: Marks) -> Iterator[tuple[Path, str]]:
    links = {g.student: path for g, path in zip(grades, feedback_paths(run), strict=True)}
    feedback = TEMPLATES.get_template("feedback.html")
    for grade in grades:
        # The page is the student's to keep, so it is given nothing about the others.
        text = feedback.render(title=run.title, points=run.points, grade=grade)
        yield folder / links[grade.student], text
    shared = {"title": run.title, "run": run, "grades": grades, "links": links}
    yield folder / WRITTEN, TEMPLATES.get_template(WRITTEN).render(shared)
    figures = {"spread": distribution(run, grades), "analyses": analyse(run, grades)}
    yield folder / REPORT, TEMPLATES.get_template(REPORT).render(shared | figures, marks=marks)
