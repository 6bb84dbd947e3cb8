"""The instructor's commands."""

import sys
from pathlib import Path

import click

from graders.cli.engines import own_code_engine
from graders.settings import Settings

PATH = click.Path(path_type=Path)


@click.command()
@click.argument("assignments", nargs=-1)
@click.option("-o", "--out", type=PATH, default="dist", show_default=True, help="Where to write.")
@click.pass_obj
def build(settings: Settings, assignments: tuple[str, ...], out: Path) -> None:
    """Write each assignment's handout, solution and autograder."""
    with own_code_engine(settings) as engine:
        from graders.authoring import build, catalog

        for name in catalog.chosen(assignments):
            build.build(catalog.key_for(name, settings), settings, out, engine)
            click.echo(f"{out / name}: hand out {name}.zip; keep autograder.zip and solution.ipynb")


@click.command()
@click.argument("assignments", nargs=-1)
@click.option("--built", type=PATH, default="dist", show_default=True, help="Where builds are.")
@click.pass_obj
def audit(settings: Settings, assignments: tuple[str, ...], built: Path) -> None:
    """Test the marking, after an edit to the reference or a question."""
    with own_code_engine(settings) as engine:
        from graders.authoring import audit, catalog

        failed = False
        for name in catalog.chosen(assignments):
            key = catalog.key_for(name, settings)
            problems = audit.audit(key, engine, built)
            failed |= bool(problems)
            click.echo("\n  ".join([f"{name}: {audit.summary(key, problems)}", *problems]))
    sys.exit(int(failed))


COMMANDS = (build, audit)
