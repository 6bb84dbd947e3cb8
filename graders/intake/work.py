"""Finds the student's work among the files that they handed in."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from importlib.util import decode_source

from ..checks.model.key import Key
from ..errors import Held
from ..notebook.supplied import normal
from ..settings import Limits
from .files import File
from .notebooks import Notebook, SavedCell, bounded, read_notebook
from .scripts import script_cells

Cells = dict[int, str]  # code, by the cell's number among all cells

# In the zip, the checks that passed as it was made. The notebook is saved before they are run.
CHECKS_FILE = "stat418-checks.txt"
STAMP = re.compile(r"""Grader\(\s*["']([\w-]+)["'],\s*build=["'](\w*)""")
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

    @property
    def notebook(self) -> tuple[SavedCell, ...]:
        """Every cell as it was handed in. Cell number n is `notebook[n - 1]`."""
        return self.saved.cells


class OtherAssignment(Held):
    """Beside this assignment's work, such a notebook is no cause for doubt."""


class Claim(IntEnum):
    """How strongly a file claims to be the work. A script is usually an export or a helper."""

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

    @property
    def claim(self) -> Claim:
        script = _is_script(self.file)
        if self.answered:
            return Claim.WORKED_SCRIPT if script else Claim.WORKED_NOTEBOOK
        if self.assignment:
            return Claim.EDITED_NOTEBOOK if self.own_code and not script else Claim.UNTOUCHED
        return Claim.NONE


def find_work(files: Sequence[File], key: Key, limits: Limits) -> Work:
    found: list[Candidate] = []
    problems, unread = [], []
    for file in sorted(files, key=_is_script):
        if _is_script(file) and any(each.claim > Claim.WORKED_SCRIPT for each in found):
            break
        try:
            found.append(_candidate(file, _read(file, limits), key))
        except Held as problem:
            problems.append(f"{file.path.name} {problem}")
            if ".ipynb" in file.path.name and not isinstance(problem, OtherAssignment):
                unread.append(problems[-1])
    best = max((each.claim for each in found), default=Claim.NONE)
    if best <= Claim.UNTOUCHED and problems:  # the work may be in the file that we cannot read
        raise Held(problems[0])
    if best == Claim.NONE:
        raise Held(f"it has no notebook or script with answers to {key.name}")
    rivals = [each for each in found if each.claim == best]
    most = max(each.answered for each in rivals)
    # Scratch work and helper modules may define an answer or two.
    versions = {
        each.own_code: each for each in rivals if each.assignment or 2 * each.answered >= most
    }
    if len(versions) > 1:
        names = " and ".join(str(each.file.path) for each in list(versions.values())[:3])
        raise Held(f"it has different worked notebooks: {names}")
    (work,) = versions.values()
    chosen = work.file
    beside = [
        File(file.path.relative_to(chosen.path.parent), file.content)
        for file in files
        if file is not chosen and file.path.is_relative_to(chosen.path.parent)
    ]
    flags = [f"{problem}; {chosen.path.name} was graded" for problem in unread]
    checks = (f.content.decode(errors="replace") for f in beside if f.path.name == CHECKS_FILE)
    return Work(_code(work.saved), beside, flags, work.saved.having_shown(checks), work.build)


def defines(source: str) -> set[str]:
    """The names that code seems to define. It goes by the text, since the code may not parse."""
    return {n for match in DEFINITION.findall(source) for n in re.findall(r"\w+", " ".join(match))}


def mentions(source: str) -> set[str]:
    """The words of code, outside its comments and docstrings."""
    return set(re.findall(r"\w+", re.sub(r"#.*", "", " ".join(source.split('"""')[::2]))))


def _candidate(file: File, saved: Notebook, key: Key) -> Candidate:
    cells = _code(saved)
    own = tuple(code for code in map(normal, cells.values()) if code and code not in key.supplied)
    answered = len({question.id for question in key.questions} & defines("\n".join(own)))
    name, build = _stamp(cells)
    if name not in ("", key.name) and answered < len(key.questions) / 2:
        raise OtherAssignment(f"is the notebook for {name}, not {key.name}")
    return Candidate(file, saved, own, answered, name, build)


def _stamp(cells: Cells) -> tuple[str, str]:
    match = next(filter(None, map(STAMP.search, cells.values())), None)
    return (match[1], match[2]) if match else ("", "")


def _is_script(file: File) -> bool:
    return file.path.suffix.lower() == ".py"


def _read(file: File, limits: Limits) -> Notebook:
    """No cells for a file that is neither work nor a wrong attempt at handing work in."""
    start = file.content[:1000].lstrip(b"\xef\xbb\xbf \t\r\n").lower()
    if start.startswith(b"%pdf"):
        raise Held("is a PDF, not a notebook")
    if start.startswith((b"<!doctype html", b"<html")):
        raise Held("is an HTML page, not a notebook")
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
        raise Held("is not text in UTF-8") from None


def _code(saved: Notebook) -> Cells:
    return {n: cell.source for n, cell in enumerate(saved.cells, start=1) if cell.type == "code"}


def _check_size(characters: int, limits: Limits) -> None:
    if characters > limits.code_mb * 1e6:
        raise Held(f"has more than {limits.code_mb:g} MB of code")
