"""The instructor's commands."""

import os
import sys
from pathlib import Path

import click

from graders.cli.engines import own_code_engine
from graders.sandbox.installed import require_libraries
from graders.settings import Settings

PATH = click.Path(path_type=Path)


@click.command()
@click.argument("name")
@click.pass_obj
def new(settings: Settings, name: str) -> None:
    """Start an assignment in this course, or a course in this folder."""
    from graders.authoring.new import start_assignment

    for path in start_assignment(name, settings.course):
        click.echo(f"Wrote {os.path.relpath(path)}")
    click.echo(f"It builds as it is. Make it your own, then run `stat418 build {name}`.")


@click.command()
@click.argument("assignments", nargs=-1)
@click.option("-o", "--out", type=PATH, default="dist", show_default=True, help="Where to write.")
@click.option("--accept", is_flag=True, help="The prompts still hold, though answers changed.")
@click.pass_obj
def build(settings: Settings, assignments: tuple[str, ...], out: Path, accept: bool) -> None:
    """Audit each assignment, and write its handout, solution and autograder."""
    require_libraries(settings)
    with own_code_engine(settings) as engine:
        from graders.authoring import build, catalog

        for name in catalog.chosen(assignments, settings.course):
            build.build(catalog.key_for(name, settings), settings, out, engine, accept)
            click.echo(f"{out / name}: hand out {name}.zip; keep autograder.zip and solution.ipynb")


@click.command()
@click.argument("assignments", nargs=-1)
@click.option("--built", type=PATH, default="dist", show_default=True, help="Where builds are.")
@click.pass_obj
def audit(settings: Settings, assignments: tuple[str, ...], built: Path) -> None:
    """Test the marking, after an edit to the reference or a question."""
    require_libraries(settings)
    with own_code_engine(settings) as engine:
        from graders.authoring import accepted, audit, catalog

        failed = False
        for name in catalog.chosen(assignments, settings.course):
            key = catalog.key_for(name, settings)
            problems = [
                *audit.audit(key, engine, settings),
                *accepted.unmatched_prompts(key, catalog.folder(name, settings.course)),
                *audit.stale(key, settings, built / name),
            ]
            failed |= bool(problems)
            summary = audit.summary(key, problems, settings.course)
            click.echo("\n  ".join([f"{name}: {summary}", *problems, *audit.smallest_errors(key)]))
    sys.exit(int(failed))


COMMANDS = (new, build, audit)
