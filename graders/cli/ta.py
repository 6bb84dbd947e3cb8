"""The TA's commands, and the demo of them."""

from pathlib import Path
from typing import Any

import click

from graders.cli.engines import CORES, engine_and_key, engine_options
from graders.cli.keys import course_keys, settings_for
from graders.settings import Settings

PATH = click.Path(path_type=Path)
FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
folder_argument = click.argument(
    "folder", type=click.Path(exists=True, file_okay=False, path_type=Path)
)


@click.command()
@click.argument("assignment")
@click.argument("paths", nargs=-1, type=click.Path(exists=True, path_type=Path))
@click.option("-o", "--out", type=PATH, default="grades", show_default=True, help="Where to write.")
@click.option("-j", "--jobs", type=click.IntRange(1), default=CORES, help="[default: all cores]")
@click.option("--as", "student", default="", help="The student whose work these files replace.")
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
    """Add a course site's download, or any files, to a grades folder.

    ASSIGNMENT is its name, or its autograder.zip. Only what is new or changed is run. With no
    PATHS, all that the folder holds is run again.
    """
    with engine_and_key(assignment, settings, **how) as (engine, key):
        from graders.staff.run import grade_class

        limits = settings_for(assignment, settings).limits
        grade_class(key, engine, paths, out, jobs, limits, student)


@click.command()
@folder_argument
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="[default: any free one]")
@click.option("--no-browser", is_flag=True, help="Only print the address.")
def mark(folder: Path, port: int, no_browser: bool) -> None:
    """Mark a folder's answers, and settle its doubts, in the browser."""
    from graders.staff.desk.server import mark

    mark(folder, port, open_browser=not no_browser)


@click.command()
@folder_argument
@click.option("--gradebook", type=FILE, help="The course site's export, to fill in.")
@click.option("--column", help="The gradebook's item, unless it is named for the assignment.")
@click.option("-o", "--out", type=PATH, help="The new CSV file.")
@click.option("--feedback", type=PATH, help="A new zip of everyone's feedback, for the site.")
@click.pass_obj
def export(
    settings: Settings,
    folder: Path,
    gradebook: Path | None,
    column: str | None,
    out: Path | None,
    feedback: Path | None,
) -> None:
    """Write a folder's grades, and its feedback, for the course site."""
    from graders.staff.export import export

    export(folder, out, gradebook, column, course_keys(settings), feedback)


@click.command()
@folder_argument
@click.option("--due", metavar="TIME", help='Such as "2025-09-20 23:59".')
@click.option(
    "--late-penalty",
    type=float,
    metavar="PERCENT",
    help="Of the assignment's points, for each day late or part of one.",
)
@click.option("--extend", nargs=2, multiple=True, metavar="STUDENT TIME", help="A later due time.")
@click.option("--adjust", nargs=2, multiple=True, metavar="STUDENT POINTS", help="Such as -2 or 1.")
@click.option("--reason", default="", help="Why, for the feedback of whom --adjust names.")
@click.option(
    "--everyone",
    nargs=2,
    multiple=True,
    metavar="QUESTION MARK",
    help="The least that anyone gets.",
)
def policy(folder: Path, **changes: Any) -> None:
    """Show or change a folder's deadlines, penalties and adjustments.

    The folder remembers them. In place of a time or points, "none" turns one off.
    """
    from graders.staff.amend import set_policy

    set_policy(folder, **changes)


@click.command()
@folder_argument
@click.argument("student")
@click.option("--latest", is_flag=True, help="Only their latest attempt.")
@click.option("--undo", is_flag=True, help="Put back what was removed.")
def remove(folder: Path, student: str, latest: bool, undo: bool) -> None:
    """Set aside a stray file, or a student's work."""
    from graders.staff.amend import remove

    remove(folder, student, latest, undo)


@click.command()
@folder_argument
@click.argument("copy", type=FILE)
def merge(folder: Path, copy: Path) -> None:
    """Take in the marks from another COPY of marks.csv."""
    from graders.staff.amend import merge_marks

    merge_marks(folder, copy)


@click.command()
@click.option("-o", "--out", type=PATH, default="demo", show_default=True, help="Where to write.")
@click.pass_obj
def demo(settings: Settings, out: Path) -> None:
    """Build everything, then grade a small made-up class."""
    from graders.demo.week import demo

    demo(out, settings)


COMMANDS = (grade, mark, export, policy, remove, merge, demo)
