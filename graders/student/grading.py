"""What the handout knows of the machine that will grade it."""

import platform
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import cast

from ..checks.model.stored import loader
from ..settings import Limits

FILE = "grading.json"


@dataclass(frozen=True)
class Grading:
    limits: Limits
    libraries: dict[str, list[int]]  # as `newest_releases` gives them, and "python" too
    data: list[str]  # the course's files, relative to the notebook. Grading has its own copies

    def may_be_newer(self, library: str) -> bool:
        """Than the one that is installed here."""
        theirs = self.libraries[library]
        ours = platform.python_version() if library == "python" else version(library)
        return not theirs or theirs > _release(ours)


def package_name(assignment: str) -> str:
    """Each handout has its own copy of this package, so that several can share a folder."""
    return "stat418_" + re.sub(r"\W", "_", assignment)


def library_name(requirement: str) -> str:
    """As pip compares them: "Otter_Grader~=7.0" gives "otter-grader"."""
    return re.sub(r"[-_.]+", "-", re.split(r"[^\w.-]", requirement.strip())[0]).lower()


def newest_releases(requirements: Iterable[str]) -> dict[str, list[int]]:
    """Such as {"pandas": [3, 1]}. A library may have a pin for each Python, or none: []."""
    newest: dict[str, list[int]] = {}
    for requirement in sorted(requirements):
        name, pin = library_name(requirement), requirement.partition(";")[0].partition("==")[2]
        newest[name] = max(newest.get(name, []), _release(pin))
    return newest


def _release(number: str) -> list[int]:
    """Its first two parts, since a patch removes nothing."""
    return [int(part) for part in re.findall(r"\d+", number)[:2]]


@cache
def grading() -> Grading:
    text = (Path(__file__).parents[1] / FILE).read_text(encoding="utf-8")
    return cast(Grading, loader([Grading, Limits])(text))
