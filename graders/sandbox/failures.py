"""Says which of a notebook's statements failed, and which answers depend on them."""

import re
from dataclasses import dataclass

from ..checks.reply import Failure
from ..checks.source.program import Place, Statement
from ..checks.text import shorten
from ..intake.work import defines
from ..notebook.supplied import normal
from .session import Session

MOST = 50  # failed statements that are looked into
DEFINES_ANYTHING = re.compile(r"import \*|%run\b|\bexec\(")


@dataclass(frozen=True)
class Failed:
    """A statement that raised an exception or had to be stopped."""

    cell: int
    failure: Failure
    source: str  # of the whole cell
    statements: tuple[Statement, ...]  # the one that failed; all of the cell's if it is not known
    needs_later: str  # a name that it lacked, and that a cell further down defines

    @property
    def where(self) -> str:
        """Jupyter does not show a cell's position, so the cell is named by its first line."""
        return f"The cell that begins `{shorten(self.source.strip().splitlines()[0], 50)}`"

    def describe(self) -> str:
        if self.failure.stopped:
            return f"{self.where} has a statement that was stopped and left out: {self.failure}."
        text = f"{self.where} raised {self.failure}"
        if name := self.needs_later:
            text += (
                f"\n`{name}` is defined further down, and grading runs the notebook from the top."
            )
        return text


class Failures:
    """Make it before any hidden case is asked, so that none of its text can quote one."""

    def __init__(self, session: Session) -> None:
        self._session = session
        failures = sorted(session.failures.items())
        self.all = [self._failed(place, failure) for place, failure in failures[:MOST]]

    def behind(self, id: str) -> list[Failed]:
        """Those that the answer may depend on."""
        program = self._session.program
        both = (program, self._session.as_written) if self.all else ()
        needed = {statement.start for each in both for statement in each.behind(id)}
        return [
            each
            for each in self.all
            if any(statement.start in needed for statement in each.statements)
            or DEFINES_ANYTHING.search(each.source)
            or (needed and each.cell not in program.cells)  # the handout's own set-up
        ]

    def why_undefined(self, id: str) -> str:
        """Empty if the student simply has not answered."""
        if failed := self.behind(id):
            causes = [each.describe() for each in failed[:3]]
            return "\n".join([f"`{id}` was never defined.", *causes])
        if self.in_text_cell(id):
            return f"`{id}` is in a cell that is not a code cell, so it was never run."
        return ""

    def in_text_cell(self, id: str) -> bool:
        """Whether its only definition is in a Markdown or raw cell, which one keystroke can do."""
        session = self._session
        texts = (c.source for c in session.work.notebook if c.type != "code" and id in c.source)
        found = any(id in defines(t) and normal(t) not in session.key.supplied for t in texts)
        return found and not session.program.definitions(id)

    def _failed(self, place: Place, failure: Failure) -> Failed:
        cell = place.cell
        program, source = self._session.program, self._session.cells[cell]
        statements = program.statements(cell) if cell in program.cells else []
        statements = [each for each in statements if each.start == place] or statements
        missing = re.match(r"name '(\w+)' is not defined", failure.message)
        name = missing[1] if missing else ""
        cells = (n for n, code in program.cells.items() if name in code and name in defines(code))
        later = name if name and next(cells, 0) > cell else ""
        return Failed(cell, failure, source.strip() or "?", tuple(statements), later)
