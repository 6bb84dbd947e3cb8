"""Finds the student's work among the files that they submitted."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from functools import lru_cache
from importlib.util import decode_source

from ..checks.model.key import Key
from ..checks.text import EMBEDDED_IMAGE
from ..errors import Held
from ..notebook.supplied import normal
from ..settings import Limits
from .files import File
from .notebooks import Notebook, SavedCell, bounded, read_notebook
from .scripts import script_cells

Cells = dict[int, str]  # code, by the cell's number among all cells

# In the zip, what the card told the student. The notebook is saved before the card is made.
CHECKS_FILE = "stat418-checks.txt"
STAMP = re.compile(r"""Grader\(\s*["']([\w-]+)["'],\s*build=["'](\w*)""")
# Files that cannot hold a written answer: code, data, and what a handout or Otter puts in a zip.
NOT_A_DOCUMENT = re.compile(
    r"(^|/)(stat418[-_]|\.|__zip_filename__$|(README|requirements)\.txt$)"
    r"|\.(py|csv|tsv|json|npy|pkl|otter)$"
)
DEFINITION = re.compile(
    r"^[ \t]*(?:(?:def|class)[ \t]+(\w+)|([\w(][\w, ()]{0,200})(?::[^=\n]{1,80})?=(?!=))", re.M
)


@dataclass(frozen=True)
class Work:
    cells: Cells  # what is to be run
    beside: list[File]  # the files in and under the notebook's folder, relative to it
    flags: list[str]
    saved: Notebook = field(default_factory=lambda: Notebook(()))
    build: str = ""  # of the handout that it came from, if it says
    path: str = ""  # of the notebook or script
    documents: tuple[str, ...] = ()  # the paths of other files that may hold a written answer

    @property
    def notebook(self) -> tuple[SavedCell, ...]:
        """Every cell as it was submitted. Cell number n is `notebook[n - 1]`."""
        return self.saved.cells


class OtherAssignment(Held):
    """Such a notebook is ignored if this assignment's notebook was submitted too."""


class Rank(IntEnum):
    """How likely a file is to be the work, from least to most. A script is often only a helper."""

    NONE = 0
    UNTOUCHED = 1
    WORKED_SCRIPT = 2
    EDITED_NOTEBOOK = 3
    WORKED_NOTEBOOK = 4


@dataclass(frozen=True)
class Candidate:
    """A file that may be the work."""

    file: File
    saved: Notebook
    own_code: tuple[str, ...]  # the cells that the student wrote or changed
    answered: int
    assignment: str  # from its stamp, if it has one
    build: str
    rank: Rank


def find_work(files: Sequence[File], key: Key, limits: Limits) -> Work:
    found: list[Candidate] = []
    problems, unread = [], []
    for file in sorted(files, key=_is_script):
        if _is_script(file) and any(each.rank > Rank.WORKED_SCRIPT for each in found):
            break
        try:
            found.append(_candidate(file, _read(file, limits), key))
        except Held as problem:
            problems.append(f"{file.path.name} {problem}")
            if ".ipynb" in file.path.name and not isinstance(problem, OtherAssignment):
                unread.append(problems[-1])
    if problems and all(each.rank <= Rank.UNTOUCHED for each in found):
        raise Held(problems[0])  # the work may be in the file that we cannot read
    chosen = _chosen(found, key)
    path, folder = chosen.file.path, chosen.file.path.parent
    inside = (f for f in files if f is not chosen.file and f.path.is_relative_to(folder))
    beside = [File(file.path.relative_to(folder), file.content) for file in inside]
    flags = [f"{path.name} was graded, but {problem}" for problem in unread]
    card = b"".join(file.content for file in beside if file.path.name == CHECKS_FILE)
    saved = chosen.saved.with_card(card.decode(errors="replace"))
    cells = _code(saved)
    cells = {n: cells[n] for n in cells if not (key.otter and _otter_ignores(saved.cells[n - 1]))}
    documents = _documents(files, found, saved, key)
    return Work(cells, beside, flags, saved, chosen.build, str(path), documents)


def defines(source: str) -> set[str]:
    """The names that code seems to define. It goes by the text, since the code may not parse."""
    return {n for match in DEFINITION.findall(source) for n in re.findall(r"\w+", " ".join(match))}


@lru_cache(maxsize=8)
def handout_cells(key: Key) -> frozenset[str]:
    """The text of each, as `normal` gives it for a submitted notebook."""
    return frozenset(normal(EMBEDDED_IMAGE.sub("", cell.source)) for cell in key.cells)


def _chosen(found: Sequence[Candidate], key: Key) -> Candidate:
    """The one with the best rank. Copies of it do not count as others."""
    if not (best := max((each.rank for each in found), default=Rank.NONE)):
        raise Held(f'it has no notebook or script that answers the assignment "{key.name}"')
    equals = [each for each in found if each.rank == best]
    most = max(each.answered for each in equals)
    # Scratch work and helper modules may define an answer or two.
    versions = {x.own_code: x for x in equals if x.assignment or 2 * x.answered >= most}
    if len(versions) > 1:
        names = " and ".join(str(each.file.path) for each in list(versions.values())[:3])
        raise Held(f"it has more than one notebook with answers ({names}). Only one can be graded")
    return versions.popitem()[1]


def _documents(
    files: Sequence[File], found: Sequence[Candidate], work: Notebook, key: Key
) -> tuple[str, ...]:
    """Those that may hold a written answer. A copy of the work or the handout has nothing new."""
    known = {"", *handout_cells(key), *(normal(cell.source) for cell in work.cells)}
    texts = {each.file.path: {normal(c.source) for c in each.saved.cells} for each in found}
    copies = {path for path, cells in texts.items() if cells and cells <= known}
    others = (str(file.path) for file in files if file.path not in copies and file.content.strip())
    return tuple(path for path in others if not NOT_A_DOCUMENT.search(path))


def _candidate(file: File, saved: Notebook, key: Key) -> Candidate:
    cells = _code(saved)
    own = tuple(code for code in map(normal, cells.values()) if code and code not in key.supplied)
    defined = defines("\n".join(own))
    answered = sum(not defined.isdisjoint(question.names) for question in key.questions)
    name, build = next(iter(STAMP.findall("\n".join(cells.values()))), ("", ""))
    if name not in ("", key.name) and answered < len(key.questions) / 2:
        raise OtherAssignment(f"is the notebook for {name}, not {key.name}")
    rank, script = Rank.NONE, _is_script(file)
    if answered:
        rank = Rank.WORKED_SCRIPT if script else Rank.WORKED_NOTEBOOK
    elif name or (key.otter and saved.cells and not script):  # Otter's notebooks have no stamp
        rank = Rank.EDITED_NOTEBOOK if own and not script else Rank.UNTOUCHED
    return Candidate(file, saved, own, answered, name, build, rank)


def _is_script(file: File) -> bool:
    return file.path.suffix.lower() == ".py"


def _read(file: File, limits: Limits) -> Notebook:
    """No cells for a file that is neither work nor a wrong attempt at handing work in."""
    start = file.content[:1000].lstrip(b"\xef\xbb\xbf \t\r\n").lower()
    if start.startswith(b"%pdf"):
        raise Held("is a PDF. Grading needs the notebook itself (.ipynb)")
    if start.startswith((b"<!doctype html", b"<html")):
        raise Held("is an HTML page. Grading needs the notebook itself (.ipynb)")
    if _is_script(file):
        _check_size(len(file.content), limits)
        return _read_script(file.content)
    if ".ipynb" not in file.path.name.lower() and not re.match(rb'{\s*"(cells|nbformat)"', start):
        return Notebook(())
    if not start:
        raise Held("is empty")
    saved = read_notebook(file.content)
    _check_size(sum(map(len, _code(saved).values())), limits)
    return saved


def _read_script(content: bytes) -> Notebook:
    try:
        return Notebook(bounded(script_cells(decode_source(content))))
    except (SyntaxError, ValueError, LookupError):
        raise Held("cannot be read as text. It needs to be saved as UTF-8") from None


def _code(saved: Notebook) -> Cells:
    return {n: cell.source for n, cell in enumerate(saved.cells, start=1) if cell.type == "code"}


def _otter_ignores(cell: SavedCell) -> bool:
    match cell.metadata:
        case {"otter": {"ignore": True}}:
            return True
    return "otter_ignore" in re.findall(r"\w+", str(cell.metadata.get("tags")))


def _check_size(characters: int, limits: Limits) -> None:
    if characters > limits.code_mb * 1e6:
        raise Held(f"has more than {limits.code_mb:g} MB of code")
