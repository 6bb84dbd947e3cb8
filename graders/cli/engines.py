"""Starts the engine that a command grades with."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from typing import Any

import click

from graders.cli.keys import key_for, settings_for
from graders.sandbox.installed import require_libraries
from graders.settings import Settings
lazy from graders.checks.model.key import Key
lazy from graders.docker.engine import DockerEngine
lazy from graders.marking.engine import AnyEngine, Engine
lazy from graders.sandbox.confine import can_confine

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
) -> Iterator[tuple[AnyEngine, Key]]:
    """The engine starts first, so that its libraries load while the key is worked out."""
    if docker and unconfined:
        raise click.UsageError("Give --docker or --unconfined, not both.")
    settings = settings_for(assignment, settings)
    if docker or not (unconfined or can_confine()):
        with DockerEngine(settings) as container:
            yield container, key_for(assignment, settings, lambda: own_code_engine(settings))
    else:
        require_libraries(settings)
        with Engine(settings.limits, confined=not unconfined, hide=[settings.course]) as engine:
            yield engine, key_for(assignment, settings, lambda: nullcontext(engine))


def own_code_engine(settings: Settings) -> Engine:
    """The instructor's own code may run where it cannot be confined."""
    require_libraries(settings)
    return Engine(settings.limits, confined=can_confine(), hide=[settings.course])
