"""Reads what a student handed in, for a person to look at."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from graders.errors import Held
from graders.intake.files import read_files
from graders.intake.notebooks import SavedCell, read_notebook
from graders.settings import Limits

from ..files import digest
from ..folder import Folder
from ..grade import Grade
from ..students import File

MOST_FILES = 5
LONGEST = 50_000  # characters of a file that is shown as plain text


@dataclass(frozen=True)
class Shown:
    name: str
    # Runs of cells, each with its number, and whether that run is the handout's, unchanged.
    runs: list[tuple[bool, list[tuple[int, SavedCell]]]]
    fault: str = ""  # why it is not shown as a notebook


def notebooks_of(folder: Folder, grade: Grade) -> Iterator[Shown]:
    """The notebooks and scripts of the attempt that counts, with any that it borrowed."""
    handout = set(folder.facts.assignment.handout)

    def runs(cells: Sequence[SavedCell]) -> list[tuple[bool, list[tuple[int, SavedCell]]]]:
        grouped = groupby(enumerate(cells, 1), lambda x: digest(x[1].source.strip()) in handout)
        return [(is_handouts, list(run)) for is_handouts, run in grouped]

    attempts = grade.record.attempts
    files: dict[str, File] = {}
    for attempt in reversed(attempts[: attempts.index(grade.attempt) + 1]):
        files = {file.name: file for file in attempt.files or ()} | files
        if not attempt.borrowed:
            break
    try:
        unpacked = read_files([folder.upload(file) for file in files.values()], Limits())
    except Held as cause:
        yield Shown("The upload", [], str(cause))
        return
    readable = [file for file in unpacked if file.path.suffix.lower() in (".ipynb", ".py")]
    readable.sort(key=lambda file: (file.path.suffix.lower(), len(file.path.parts)))
    for file in readable[:MOST_FILES]:
        text = file.content[:LONGEST].decode(errors="replace")
        if file.path.suffix.lower() == ".py":
            yield Shown(str(file.path), runs([SavedCell("code", text)]))
            continue
        try:
            yield Shown(str(file.path), runs(read_notebook(file.content).cells))
        except Held as cause:
            yield Shown(str(file.path), runs([SavedCell("raw", text)]), f"It {cause}")
