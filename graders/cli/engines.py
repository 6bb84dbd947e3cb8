"""Starts the engine that a command grades with."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from typing import TYPE_CHECKING, Any

import click

from graders.cli.keys import key_for, settings_for
from graders.sandbox.installed import require_libraries
from graders.settings import Settings

if TYPE_CHECKING:
    from graders.checks.model.key import Key
    from graders.marking.engine import AnyEngine, Engine

CORES = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def engine_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """The options that `engine_and_key` takes."""
    docker = "Grade in Docker.  [default: only if this computer has no sandbox for student code]"
    unconfined = "Run student code with no sandbox. It can then read and change your files."
    command = click.option("--unconfined", is_flag=True, help=unconfined)(command)
    return click.option("--docker", is_flag=True, help=docker)(command)


@contextmanager
def engine_and_key(
    assignment: str, settings: Settings, unconfined: bool, docker: bool
) -> Iterator[tuple["AnyEngine", "Key"]]:
    """The engine starts first, so that its libraries load while the key is worked out."""
    from graders.marking.engine import Engine
    from graders.sandbox.confine import can_confine

    if docker and unconfined:
        raise click.UsageError("Give --docker or --unconfined, not both.")
    settings = settings_for(assignment, settings)
    if docker or not (unconfined or can_confine()):
        from graders.docker.engine import DockerEngine

        with DockerEngine(settings) as container:
            yield container, key_for(assignment, settings, lambda: own_code_engine(settings))
    else:
        require_libraries(settings)
        with Engine(settings.limits, confined=not unconfined, hide=[settings.course]) as engine:
            yield engine, key_for(assignment, settings, lambda: nullcontext(engine))


def own_code_engine(settings: Settings) -> "Engine":
    """The instructor's own code may run where it cannot be confined."""
    from graders.marking.engine import Engine
    from graders.sandbox.confine import can_confine

    require_libraries(settings)
    return Engine(settings.limits, confined=can_confine(), hide=[settings.course])
