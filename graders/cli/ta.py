"""The TA's commands, and the demo of them."""

from pathlib import Path

import click

from graders.cli.engines import CORES, engine_and_key, engine_options
from graders.cli.keys import course_keys
from graders.settings import Settings

PATH = click.Path(path_type=Path)


@click.command()
@click.argument("assignment")
@click.argument("paths", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("-o", "--out", type=PATH, default="grades", show_default=True, help="Where to write.")
@click.option("-j", "--jobs", type=click.IntRange(1), default=CORES, help="[default: all cores]")
@engine_options
@click.pass_obj
def grade(
    settings: Settings,
    /,
    assignment: str,
    paths: tuple[Path, ...],
    out: Path,
    jobs: int,
    **how: bool,
) -> None:
    """Grade files, folders, or a Brightspace or Canvas download."""
    with engine_and_key(assignment, settings, **how) as (engine, key):
        from graders.staff.grade import grade_class

        grade_class(key, engine, paths, out, jobs)


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option(
    "--gradebook",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="The course site's export, to fill in.",
)
@click.option("--column", help="The gradebook's item, where more than one could be meant.")
@click.option("-o", "--out", type=PATH, required=True, help="The new CSV file.")
@click.pass_obj
def export(
    settings: Settings, folder: Path, gradebook: Path | None, column: str | None, out: Path
) -> None:
    """Write a graded folder's totals for the course site."""
    from graders.staff.export import export

    export(folder, out, gradebook, column, course_keys(settings))


@click.command()
@click.option("-o", "--out", type=PATH, default="demo", show_default=True, help="Where to write.")
@click.pass_obj
def demo(settings: Settings, out: Path) -> None:
    """Build everything, then grade a small made-up class."""
    from graders.demo.week import demo

    demo(out, settings)


COMMANDS = (grade, export, demo)
