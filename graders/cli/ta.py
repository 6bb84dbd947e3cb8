"""The TA's commands, and the demo of them."""

from pathlib import Path
from typing import Any

import click

from graders.cli.engines import CORES, engine_and_key, engine_options
from graders.cli.keys import course_keys, settings_for
from graders.settings import Settings
lazy from graders.demo.week import demo as run_demo
lazy from graders.staff import commands
lazy from graders.staff.desk.server import mark as serve_marking_page
lazy from graders.staff.export import export as export_grades
lazy from graders.staff.run import grade_class

PATH = click.Path(path_type=Path)
FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
folder_argument = click.argument(
    "folder", type=click.Path(exists=True, file_okay=False, path_type=Path)
)


def percent(text: str) -> float:
    try:
        return float(text.removesuffix("%"))
    except ValueError:
        raise click.BadParameter("Give a number, such as 10.") from None


@click.command()
@click.argument("assignment")
@click.argument("paths", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option(
    "-o", "--out", type=PATH, default="grades", show_default=True, help="The grades folder."
)
@click.option(
    "-j",
    "--jobs",
    type=click.IntRange(1),
    default=CORES,
    help="How many to grade at once.  [default: one for each core]",
)
@click.option(
    "--as",
    "student",
    default="",
    metavar="STUDENT",
    help="Use these files in place of that student's.",
)
@engine_options
@click.pass_obj
def grade(
    settings: Settings,
    /,
    assignment: str,
    paths: tuple[Path, ...],
    out: Path,
    jobs: int,
    student: str,
    **how: bool,
) -> None:
    """Grade a download from the course site, or any notebooks.

    ASSIGNMENT is the assignment's name, its autograder.zip, or an Otter master notebook. The work
    is added to the grades folder, so you can run this again with late work. With no PATHS,
    everyone is regraded.
    """
    with engine_and_key(assignment, settings, **how) as (engine, key):
        limits = settings_for(assignment, settings).limits
        grade_class(key, engine, paths, out, jobs, limits, student)


@click.command()
@folder_argument
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="[default: any free one]")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
def mark(folder: Path, port: int, no_browser: bool) -> None:
    """Mark answers and review grades in your browser."""
    serve_marking_page(folder, port, open_browser=not no_browser)


@click.command()
@folder_argument
@click.option(
    "--gradebook", type=FILE, help="The gradebook that you exported from the course site."
)
@click.option("--column", help="The gradebook's column, if its title lacks the assignment's name.")
@click.option(
    "--out-of",
    type=click.FloatRange(0, 1e6, min_open=True),
    metavar="POINTS",
    help="That column's points, if the gradebook does not say.",
)
@click.option("-o", "--out", type=PATH, help="The CSV file of grades to write.")
@click.option("--feedback", type=PATH, help="The zip of everyone's feedback to write.")
@click.pass_obj
def export(settings: Settings, /, folder: Path, **options: Any) -> None:
    """Write the grades and feedback to upload to the course site."""
    export_grades(folder, keys=course_keys(settings), **options)


@click.command()
@folder_argument
@click.option(
    "--due", metavar="TIME", help='Such as "2025-09-20 23:59", or "2025-09-20 23:59 -04:00".'
)
@click.option(
    "--late-penalty",
    type=percent,
    metavar="PERCENT",
    help="The percentage of the assignment's points lost for each day late, or part of a day.",
)
@click.option(
    "--extend", nargs=2, multiple=True, metavar="STUDENT TIME", help="Give one student more time."
)
@click.option(
    "--adjust",
    nargs=2,
    multiple=True,
    metavar="STUDENT POINTS",
    help="Add points to one student's total, or take some off with a negative number. "
    "This replaces their earlier adjustment.",
)
@click.option("--reason", default="", help="The reason for --adjust. The student will see it.")
@click.option(
    "--everyone",
    nargs=2,
    multiple=True,
    metavar="QUESTION POINTS",
    help="Give everyone at least that many points for a question.",
)
@click.option("--groups", type=PATH, metavar="FILE", help="A CSV file of names and groups.")
def policy(folder: Path, **changes: Any) -> None:
    """Show or set due times, penalties, adjustments and groups.

    The folder remembers them. To turn one off, give "none" in place of its value.
    """
    commands.policy(folder, **changes)


@click.command()
@folder_argument
@click.argument("question", required=False)
@click.argument("choice", required=False)
def decide(folder: Path, question: str | None, choice: str | None) -> None:
    """Choose what to do about a question that has changed.

    One choice covers all the students who are affected. With only FOLDER, it lists the choices.
    """
    commands.decide(folder, question, choice)


@click.command()
@folder_argument
@click.argument("student")
@click.option("--latest", is_flag=True, help="Remove only their latest attempt.")
@click.option("--undo", is_flag=True, help="Put back what was removed.")
def remove(folder: Path, student: str, latest: bool, undo: bool) -> None:
    """Leave a student's work, or a stray file, out of the grades. Nothing is deleted."""
    commands.remove(folder, student, latest, undo)


@click.command()
@folder_argument
@click.argument("other", type=click.Path(exists=True, path_type=Path))
def merge(folder: Path, other: Path) -> None:
    """Add another TA's work to FOLDER.

    OTHER is their grades folder, with its submissions, marks and policies; or only their
    marks.csv. If you gave different marks to one answer, that grade is withheld until you choose.
    """
    commands.merge(folder, other)


@click.command()
@folder_argument
@click.argument("student", default="")
def history(folder: Path, student: str) -> None:
    """Show who did what, when, and how it changed each total."""
    commands.history(folder, student)


@click.command()
@folder_argument
@click.argument("step", type=click.IntRange(1), required=False)
def undo(folder: Path, step: int | None) -> None:
    """Undo the last command. Run it again to redo that command.

    To undo an earlier one, give its STEP number from `stat418 history`.
    """
    commands.undo(folder, step)


@click.command()
@click.option("-o", "--out", type=PATH, default="demo", show_default=True, help="Where to write.")
@click.pass_obj
def demo(settings: Settings, out: Path) -> None:
    """Build everything, then grade a small made-up class."""
    run_demo(out, settings)


COMMANDS = (grade, mark, export, policy, decide, remove, merge, history, undo, demo)
