"""A folder or zip that no site made, in which each entry is named after its student."""

import re
from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath

from graders.intake.files import Upload

from ...names import words_of

# What students call their work, beside the assignment's name.
USUAL_WORDS = {"hw", "homework", "assignment", "submission", "notebook", "untitled", "copy", "of"}
USUAL_WORDS |= {"final", "draft", "scratch", "old", "new", "backup", "v", "test", "my"}
OTTER_TIME = re.compile(r"_\d{4}_\d\d_\d\dT[\d_]+")  # as in hw_2024_10_20T10_35_00_123456.zip


def is_work(name: str) -> bool:
    """Whether a file is, or may hold, a notebook."""
    name = name.rpartition("/")[2].lower()
    return ".ipynb" in name or name.endswith(".zip")


def personal_part(path: str, assignment: str) -> str:
    """A file's name without the words that anyone might use: "cy fox" for "Cy Fox HW (1).ipynb"."""
    stem = re.sub(r"\.(ipynb|zip|py|pdf|html)$|\(\d+\)", "", path, flags=re.IGNORECASE)
    usual = USUAL_WORDS | set(words_of(assignment))
    words = [word for word in words_of(stem) if word.rstrip("0123456789") not in usual]
    return " ".join(words)


def names_nobody(name: str, assignment: str) -> bool:
    """Whether anyone might have given their file that name, as with "intervals (1).ipynb"."""
    stem = PurePosixPath(name).stem.casefold()
    words = set(re.findall(r"[^\W\d_]+", stem))
    usual = USUAL_WORDS | set(re.findall(r"[^\W\d_]+", assignment.casefold()))
    return bool(words) and words <= usual and not re.search(r"\d{4}", stem)


def is_class(entries: Mapping[str, Sequence[Upload]], assignment: str, fewest: int) -> bool:
    """Whether the entries of a zip or folder are several students' work, and not one's drafts."""
    works = [name for name, files in entries.items() if any(is_work(f.name) for f in files)]
    personal = sum(not names_nobody(name, assignment) for name in works)
    return personal >= fewest and 2 * personal > len(works)
