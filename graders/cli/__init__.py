"""The `stat418` command. Its machinery is imported lazily, so that help is instant."""

import gc
import io
import sys
from pathlib import Path

import click

from graders.cli import instructor, ta
from graders.errors import UserError, described
from graders.settings import load_settings


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="stat418-autograder")
@click.option("--config", type=ta.FILE, help="The settings file.  [default: otter_config.json]")
@click.pass_context
def stat418(context: click.Context, config: Path | None) -> None:
    """Build, grade and audit the exercise notebooks of STAT 418."""
    context.obj = load_settings(config)


for command in (*instructor.COMMANDS, *ta.COMMANDS):
    stat418.add_command(command)


def main() -> None:
    gc.set_threshold(50_000)  # a large class is a million objects, and hardly any are garbage
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # not every terminal can print every name
    try:
        sys.exit(stat418(standalone_mode=False))
    except click.exceptions.NoArgsIsHelpError as help:
        sys.exit(help.format_message())
    except click.UsageError as error:
        if isinstance(error, click.NoSuchOption) and error.option_name == "--config":
            sys.exit("Put --config first, as in `stat418 --config FILE grade ...`.")
        command = error.ctx.command_path if error.ctx else "stat418"
        sys.exit(f"{error.format_message()} See `{command} --help`.")
    except click.Abort:
        sys.exit("Interrupted. Your earlier results have not changed.")
    except UserError as error:
        sys.exit(str(error))
    except OSError as error:
        sys.exit(described(error))
