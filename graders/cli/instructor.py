"""The instructor's commands."""

import os
import sys
from pathlib import Path

import click

from graders.cli.engines import own_code_engine
from graders.settings import Settings
lazy from graders.authoring import audit as auditing
lazy from graders.authoring import build as building
lazy from graders.authoring import catalog
lazy from graders.authoring.new import start_assignment

PATH = click.Path(path_type=Path)


@click.command()
@click.argument("name")
@click.pass_obj
def new(settings: Settings, name: str) -> None:
    """Create a small example assignment for you to edit.

    If this folder is not inside a course, it becomes a new course.
    """
    for path in start_assignment(name, settings.course):
        click.echo(f"Wrote {os.path.relpath(path)}")
    click.echo(f"Replace the example questions with your own, then run `stat418 build {name}`.")


@click.command()
@click.argument("assignments", nargs=-1)
@click.option("-o", "--out", type=PATH, default="dist", show_default=True, help="Output folder.")
@click.option(
    "--accept",
    is_flag=True,
    help="Confirm that you changed a right answer on purpose, and that its prompt needs no change.",
)
@click.pass_obj
def build(settings: Settings, assignments: tuple[str, ...], out: Path, accept: bool) -> None:
    """Make the handout, the solution notebook and the autograder.

    It builds the ASSIGNMENTS that you name, or all of them. Each must pass the audit first.
    """
    with own_code_engine(settings) as engine:
        for name in catalog.chosen(assignments, settings.course):
            notes = building.build(name, settings, out, engine, accept)
            click.echo(
                f"Built {out / name}. Give {name}.zip to students. Keep autograder.zip and "
                "solution.ipynb private."
            )
            click.echo("".join(f"  {note}\n" for note in notes), nl=False)


@click.command()
@click.argument("assignments", nargs=-1)
@click.option(
    "--built", type=PATH, default="dist", show_default=True, help="The folder that `build` wrote."
)
@click.pass_obj
def audit(settings: Settings, assignments: tuple[str, ...], built: Path) -> None:
    """Check that right answers pass and wrong ones fail, without building.

    It checks the ASSIGNMENTS that you name, or all of them.
    """
    with own_code_engine(settings) as engine:
        failed = False
        for name in catalog.chosen(assignments, settings.course):
            key = catalog.key_for(name, settings)
            problems = building.problems(key, settings, engine)
            problems += building.stale(key, settings, built / name)
            failed |= bool(problems)
            summary = auditing.summary(key, problems, settings.course)
            click.echo("\n  ".join([f"{name}: {summary}", *problems, *auditing.notes(key)]))
    sys.exit(int(failed))


COMMANDS = (new, build, audit)
