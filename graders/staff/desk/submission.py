"""Reads what a student submitted, for a person to look at."""

from collections.abc import Sequence
from itertools import groupby

from msgspec import Struct

from graders.errors import Held
from graders.files import digest
from graders.intake.files import File, read_files
from graders.intake.notebooks import SavedCell, read_notebook
from graders.settings import Limits

from ..autograding import files_to_run
from ..book import Book
from ..grades.grade import Grade

LONGEST = 50_000  # characters of a file that is shown as plain text
# The files that a browser can show without running anything of the student's, by how they begin.
SHOWN_AS_THEY_ARE = {
    b"%PDF-": "application/pdf",
    b"\x89PNG": "image/png",
    b"\xff\xd8": "image/jpeg",
}


class ShownNotebook(Struct, frozen=True):
    name: str
    # Runs of cells, each with its number, and whether that run is the handout's, unchanged.
    runs: list[tuple[bool, list[tuple[int, SavedCell]]]]
    fault: str = ""  # why it is not shown as a notebook


def files_of(book: Book, grade: Grade) -> list[File]:
    """The files of the attempt that counts, with any that it borrowed, out of their zips."""
    files = dict(files_to_run(book, grade.work)).get(grade.attempt, ())
    return read_files([book.upload(file) for file in files], Limits())


def media_type(file: File) -> str:
    """Empty for a file that can only be downloaded."""
    return next((t for start, t in SHOWN_AS_THEY_ARE.items() if file.content.startswith(start)), "")


def notebooks_in(files: Sequence[File], handout: Sequence[str]) -> list[ShownNotebook]:
    """The notebooks, and then the scripts. `handout` has a digest of each of its cells."""
    readable = [file for file in files if file.path.suffix.lower() in (".ipynb", ".py")]
    readable.sort(key=lambda file: (file.path.suffix.lower(), len(file.path.parts)))
    return [_shown(file, handout) for file in readable]


def _shown(file: File, handout: Sequence[str]) -> ShownNotebook:
    text, fault = file.content[:LONGEST].decode(errors="replace"), ""
    cells: Sequence[SavedCell] = [SavedCell("code", text)]
    if file.path.suffix.lower() == ".ipynb":
        try:
            cells = read_notebook(file.content).cells
        except Held as cause:
            cells, fault = [SavedCell("raw", text)], str(cause)
    runs = groupby(enumerate(cells, 1), lambda cell: digest(cell[1].source.strip()) in handout)
    return ShownNotebook(str(file.path), [(is_ours, list(run)) for is_ours, run in runs], fault)
