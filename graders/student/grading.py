"""What the handout knows of the machine that will grade it."""

import json
import re
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path

from ..settings import Limits

FILE = "grading.json"


@dataclass(frozen=True)
class Grading:
    limits: Limits
    libraries: list[str]  # as `library_name` writes them
    data: list[str]  # the course's files, relative to the notebook. Grading has its own copies

    def dump(self) -> str:
        return json.dumps(asdict(self), indent=1)


def package_name(assignment: str) -> str:
    """Each handout has its own copy of this package, so that several can share a folder."""
    return "stat418_" + re.sub(r"\W", "_", assignment)


def library_name(requirement: str) -> str:
    """As pip compares them: "Otter_Grader~=7.0" gives "otter-grader"."""
    return re.sub(r"[-_.]+", "-", re.split(r"[^\w.-]", requirement.strip())[0]).lower()


@cache
def grading() -> Grading:
    fields = json.loads((Path(__file__).parents[1] / FILE).read_bytes())
    return Grading(**fields | {"limits": Limits(**fields["limits"])})
