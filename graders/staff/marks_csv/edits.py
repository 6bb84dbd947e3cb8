"""Takes the cells that a person changed in `marks.csv`, or in a copy of it, into the record.

Each cell is compared with what its row first showed, and with what the record has now. If the
person and someone else have both changed it, the record keeps both, and the grade is withheld.
"""

from pathlib import Path

from msgspec.structs import replace

from graders.errors import UserError
from graders.files import digest

from ..book import Book
from ..grades.marks import REVIEW, SETTLED, About, Given, Mark, SavedComment, marking_of
from ..grades.scoring import grade_of
from ..record.upgrade import about_from_format2
from ..spreadsheet import read_number
from ..terminal import one_line
from .rows import BLANK, CONFLICT, SAVED, Cells, Row, RowKey, cells_of, cells_of_comment, read_marks

MARK = 0  # the position of the mark among a row's cells


class Edits:
    """Puts one file's edits in the book's draft step, for the caller to commit or discard."""

    def __init__(self, book: Book, path: Path, as_of: str = "", again: bool = False) -> None:
        """`as_of` is the last step in the log when the file was written, for a file whose rows do
        not say. Each edit is taken once, or `again` if the step that took it was undone.
        """
        steps = (s for s in book.log.steps.values() if not (again and s.id in book.log.undone))
        self.book, self.known = book, {edit for step in steps for edit in step.edits}
        self.taken: list[str] = []  # the digests of these edits
        self.changed: dict[RowKey, int] = {}  # the row of each
        self.unused: list[str] = []  # marks whose student or question is not here
        sheet, self.rows = read_marks(book, path)
        self.versioned = {row.place for row in self.rows if row.named["version"]}
        stamps = {row.version.as_of for row in self.rows if row.version} - {""}
        self.has_versions = "version" not in sheet.added  # without them, it may be of any age
        self.as_of = min(stamps, key=self._position, default=as_of)
        for row in sorted(self.rows, key=_taking_order):
            try:
                if not row.is_untouched(book):
                    self._take(row)
            except UserError as fault:
                book.log.discard()
                where = f"{path}, row {row.number} ({row.named['student']})"
                raise UserError(one_line(f"{where}: {fault}")) from None

    def _position(self, step: str) -> int:
        return self.book.log.steps[step].number if step in self.book.log.steps else 0

    def _take(self, row: Row) -> None:
        name, question = row.named["student"], row.named["question"]
        if row.place and row.place[0] == SAVED:
            self._take_comment(row, row.place[1])
        elif row.place and (row.place[0] in self.book.with_members or row.version):
            self._take_mark(row, *row.place)
        elif row.cells == BLANK or not (name or question or row.cells[0]):
            return  # a note of the TA's
        elif question == "alike":  # format 2's note that a pair of submissions had been compared
            return
        elif row.named["version"] or row.place:  # it was valid once, so it is not a typo
            self.unused.append(f"{name}: {question}")
        elif row.subject:
            raise UserError(self.book.roster.why_not_found(name))
        else:
            raise UserError(f'there is no question "{question}". Give its id, or "total".')

    def _merged(self, row: Row, now: Cells, step: str) -> tuple[Cells, bool] | None:
        """The cells after this row's edits, and whether the person had seen what they replace.

        `now` is what the record has, which that step gave. None means that nothing is new.
        """
        version, typed = row.version, row.cells
        if version and row.is_from(self.book):
            edited = version.changed(typed)
            # Someone else may have changed those cells too, which is fine if they agree.
            agrees = all(now[at] == typed[at] for at in version.changed(now) if at in edited)
            has_seen = version.step == step or agrees
            if now[0] == CONFLICT:  # only a row that showed this very conflict settles it
                has_seen = version.step == step and MARK not in version.changed(now)
            origin = str(version)
        else:  # it has no version, or it comes from another folder
            is_since = 0 < self._position(step) <= self._position(self.as_of)
            has_seen = not step or (is_since and self.has_versions and not row.named["version"])
            is_whole = has_seen and row.place not in self.versioned
            edited = [at for at in range(3) if typed[at] or (is_whole and now[at])]
            origin = (version and version.step) or row.named["version"] or self.as_of
        names = {at: digest(row.place, origin, at, typed[at]) for at in edited}
        new = [at for at in edited if names[at] not in self.known]
        if not new:
            return None
        assert row.place
        if (first := self.changed.setdefault(row.place, row.number)) != row.number:
            rows = " and ".join(map(str, sorted((first, row.number))))
            raise UserError(f"rows {rows} are for the same student and question. Keep one.")
        self.taken += [names[at] for at in new]
        new = [at for at in new if typed[at] != _in_plain_csv(now[at])]
        mark, comment, labels = (typed[at] if at in new else now[at] for at in range(3))
        return (mark, comment, labels), has_seen

    def _take_comment(self, row: Row, label: str) -> None:
        book = self.book
        if merged := self._merged(row, *cells_of_comment(book, label)):
            (points, text, _), has_seen = merged
            if (number := read_number(points)) is None or len(label.split()) != 1:
                raise UserError("a saved comment needs its points, and one word as its label.")
            comment = SavedComment(label, row.subject, number, text)
            book.log.put(("comment", "", label), comment, None if has_seen else [])
            book.comments = book.comments | {label: comment}

    def _take_mark(self, row: Row, id: str, subject: str) -> None:
        has_no_mark = row.cells in (BLANK, (CONFLICT, "", ""))
        if has_no_mark and row.named["version"] and not row.is_from(self.book):
            return
        book, (about, is_unsure) = self.book, self._about(row, id, subject)
        marking = marking_of(book, id, subject, about)
        before, step = marking.mark or marking.stale, marking.step
        is_shown = (row.version and row.version.step == step) or row.place not in self.versioned
        if not (is_shown or book.marks_on(id, subject, about)):
            before, step = None, ""  # the only mark is for other work, and the row did not show it
        now = cells_of(book, marking, before)
        if merged := self._merged(row, now, step):
            cells, has_seen = merged
            mark = _mark_from(book, subject, about, cells, before if cells[0] == now[0] else None)
            if now[0] and not cells[0] and cells[2] == now[2]:
                mark = replace(mark, labels=())  # or their points would bring the mark back
            book.put_mark(id, subject, Given(mark, about, is_unsure), is_conflict=not has_seen)

    def _about(self, row: Row, id: str, subject: str) -> tuple[About, bool]:
        """The work that the row's mark is for, and whether that is only a guess."""
        book, version, work = self.book, row.version, self.book.roster.works[id]
        if version and version.cells:
            # Another folder's row may show a mark that is still waiting to be confirmed there.
            is_waiting = row.named["status"].startswith(("changed", "decide"))
            return version.about, is_waiting and MARK not in version.changed(row.cells)
        if version and (subject != REVIEW or not work.active_attempts):
            out_of = read_number(row.named["out of"])
            return about_from_format2(book, work, subject, version.about, out_of), False
        grade = grade_of(book, work)  # with the edits that have been taken so far
        about = book.about(subject, grade.attempt, grade.reviews)
        if row.named["version"]:
            return about, not version or row.named["status"].startswith("was for other work")
        if not (seen := self._position(self.as_of)):
            return about, len(work.attempts) > 1
        later = (c for step in list(book.log.steps.values())[seen:] for c in step.changes)
        return about, any(change.is_other_work for change in later if change.student == id)


def _in_plain_csv(text: str) -> str:
    """Excel's plain CSV turns some letters into question marks, which is no edit."""
    return text.encode("cp1252", "replace").decode("cp1252")


def _taking_order(row: Row) -> tuple[bool, ...]:
    """Comments carry points, and marks decide which attempt counts and what is under review."""
    return row.named["student"] != SAVED, row.subject == REVIEW, not row.version


def _mark_from(book: Book, subject: str, about: About, cells: Cells, kept: Mark | None) -> Mark:
    """`kept` is the earlier mark, if the `mark` cell was left as it was."""
    text, mark = cells[0], Mark(comment=cells[1], labels=tuple(cells[2].split()))
    if subject == REVIEW:
        if text not in ("", SETTLED):
            raise UserError(f'the mark for a review should be "{SETTLED}", not "{text}".')
        return replace(mark, settled=bool(text))
    if kept:
        return replace(mark, points=kept.points)
    if not text or (score := about.read_score(text)) == mark.score(about, book.comments):
        return mark  # its saved comments give that score by themselves
    return mark.with_score(score, book.comments)
