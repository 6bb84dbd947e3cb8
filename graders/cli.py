"""The `stat418` command. Each subcommand imports its own machinery, so that help is instant."""

import io
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from graders.errors import UserError
from graders.settings import Settings, load_settings

if TYPE_CHECKING:
    from graders.engine.grading import Engine

PATH = click.Path(path_type=Path)
CORES = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="stat418-autograder")
@click.option("--config", type=PATH, help="The settings file.  [default: otter_config.json]")
@click.pass_context
def stat418(context: click.Context, config: Path | None) -> None:
    """Build, grade and audit the exercise notebooks of STAT 418."""
    context.obj = load_settings(config)


@stat418.command()
@click.argument("assignments", nargs=-1)
@click.option("-o", "--out", type=PATH, default="dist", show_default=True, help="Where to write.")
@click.pass_obj
def build(settings: Settings, assignments: tuple[str, ...], out: Path) -> None:
    """Write each assignment's handout, solution and autograder."""
    with _own_code_engine(settings) as engine:
        from graders.authoring import build, catalog

        for name in catalog.chosen(assignments):
            build.build(catalog.key_for(name, settings), settings, out, engine)
            click.echo(f"{out / name}: hand out {name}.zip; keep autograder.zip and solution.ipynb")


@stat418.command()
@click.argument("assignments", nargs=-1)
@click.option("--built", type=PATH, default="dist", show_default=True, help="Where builds are.")
@click.pass_obj
def audit(settings: Settings, assignments: tuple[str, ...], built: Path) -> None:
    """Test the marking, after an edit to the reference or a question."""
    with _own_code_engine(settings) as engine:
        from graders.authoring import audit, catalog

        failed = False
        for name in catalog.chosen(assignments):
            key = catalog.key_for(name, settings)
            problems = audit.audit(key, engine, built)
            failed |= bool(problems)
            click.echo("\n  ".join([f"{name}: {audit.summary(key, problems)}", *problems]))
    sys.exit(int(failed))


@stat418.command()
@click.argument("assignment")
@click.argument("paths", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
@click.option("-o", "--out", type=PATH, default="grades", show_default=True, help="Where to write.")
@click.option("-j", "--jobs", type=click.IntRange(1), default=CORES, help="[default: all cores]")
@click.option("--unconfined", is_flag=True, help="Run student code with all of your own access.")
@click.pass_obj
def grade(
    settings: Settings,
    assignment: str,
    paths: tuple[Path, ...],
    out: Path,
    jobs: int,
    unconfined: bool,
) -> None:
    """Grade files, folders, or a Brightspace or Canvas download."""
    from graders.engine.grading import Engine

    with Engine(settings.limits, confined=not unconfined) as engine:
        from graders.authoring.catalog import key_for
        from graders.course.grade import grade_class

        grade_class(key_for(assignment, settings), engine, paths, out, jobs)


@stat418.command()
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
    from graders.course.export import export

    export(folder, out, gradebook, column, settings)


@stat418.command()
@click.option("-o", "--out", type=PATH, default="demo", show_default=True, help="Where to write.")
@click.pass_obj
def demo(settings: Settings, out: Path) -> None:
    """Build everything, then grade a small made-up class."""
    from graders.demo import demo

    demo(out, settings)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # not every terminal can print every name
    try:
        sys.exit(stat418(standalone_mode=False))
    except click.exceptions.NoArgsIsHelpError as help:
        sys.exit(help.format_message())
    except click.UsageError as error:
        command = error.ctx.command_path if error.ctx else "stat418"
        sys.exit(f"{error.format_message()} See `{command} --help`.")
    except click.Abort:
        sys.exit("Interrupted. Earlier results are as they were.")
    except (UserError, OSError) as error:
        sys.exit(str(error))


def _own_code_engine(settings: Settings) -> "Engine":
    """The instructor's own code may run where it cannot be confined."""
    from graders.engine.confine import can_confine
    from graders.engine.grading import Engine

    return Engine(settings.limits, confined=can_confine())
