"""Finds the key that a command is to grade by."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from graders.settings import Settings

if TYPE_CHECKING:
    from graders.checks.key import Key


def settings_for(assignment: str, settings: Settings) -> Settings:
    """The settings to grade that assignment with. Quick, so that the engine can start early."""
    return settings


def key_for(assignment: str, settings: Settings) -> "Key":
    from graders.authoring import catalog

    return catalog.key_for(assignment, settings)


def course_keys(settings: Settings) -> Iterator["Key"]:
    """One at a time, since each takes a second to work out."""
    from graders.authoring import catalog

    for name in catalog.names():
        yield catalog.key_for(name, settings)
