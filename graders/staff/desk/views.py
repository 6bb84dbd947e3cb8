"""The marking page's addresses: what each one shows or changes."""

import io
import math
import os
import re
import secrets
import threading
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from flask import Blueprint, abort, redirect, request, send_file, send_from_directory, url_for
from flask.typing import ResponseReturnValue as Reply

from graders.errors import Held, UserError
from graders.files import digest

from .. import actions
from ..book import Book
from ..downloads.sites import SITES
from ..export import export_book
from ..gradebook.reading import read_gradebook
from ..grades.grade import Answer, Grade
from ..grades.marks import REVIEW, TOTAL
from ..marks_csv.writing import write_marks
from ..opening import refreshed
from ..record.log import Step
from ..reports import pages
from ..terminal import one_line
from . import edits, submission
from .piles import COPIED, DECISIONS, NO_POINTS, Card, Piles, anonymous_id

SAMPLES = 3  # of the ways in which a group of students wrote one answer
# The export's messages name the command's options. On the page, these take their place.
BOXES = {"--column": "Column box", "--out-of": "Out of box", "--feedback": "feedback zip"}
PAUSE = 2  # seconds without a request, after which marks.csv catches up with the record


class Views:
    """Each method in PAGES and ACTIONS answers the address of its name."""

    PAGES = ("start", "card", "students", "student", "work", "file", "finish", "report")
    ACTIONS = ("mark", "comment", "policy", "decide", "undo", "dismiss", "columns", "export")

    def __init__(self, book: Book, exports: Path) -> None:
        self.book, self.exports, self.piles = book, exports, Piles(book)
        self.warnings: dict[str, None] = {}  # each stays until the TA dismisses it
        self.lock = threading.Lock()
        with self.holding_folder():  # so that the first page does not wait for the piles
            pass

    @contextmanager
    def holding_folder(self) -> Iterator[None]:
        """For one request at a time, so that other commands can run between two."""
        self.idle_at = time.monotonic() + PAUSE
        with self.lock, refreshed(self.book):
            self.warnings |= dict.fromkeys(self.book.warnings)
            self.piles.update()
            yield

    def update_marks_when_idle(self) -> None:
        """The file may be open in Excel. The record has every mark, so it can wait."""
        if time.monotonic() > self.idle_at:
            with suppress(UserError, OSError), self.holding_folder():
                self.idle_at = math.inf
                if self.book.notes.marks_as_of != self.book.version:
                    write_marks(self.book)

    def routes(self) -> Blueprint:
        routes = Blueprint("desk", __name__, static_folder="../templates")
        for name in (*self.PAGES, *self.ACTIONS):
            view = self.holding_folder()(getattr(self, name))
            methods = ["POST" if name in self.ACTIONS else "GET"]
            routes.add_url_rule("/" if name == "start" else f"/{name}", name, view, methods=methods)
        routes.add_url_rule("/exported/<path:name>", "exported", self.exported)
        return routes

    # Pages

    def start(self) -> Reply:
        """The first pile that a grade waits for, or else the export."""
        left = [pile for pile in self.piles.listed() if pile.is_required and pile.done < pile.total]
        return redirect(url_for(".card", pile=left[0].id) if left else url_for(".finish"))

    def card(self) -> Reply:
        """Which card comes next is worked out at the click, so that late work is reached too."""
        pile, cards = request.args.get("pile", ""), self.piles.cards(request.args.get("pile", ""))
        if "subject" not in request.args:
            first = next((card for card in cards if not card.done), cards[0] if cards else None)
            return redirect(_address(pile, first)) if first else self.start()
        card = self._card(cards)
        at = next((at for at, each in enumerate(cards) if each is card), None)
        if not (way := request.args.get("go")):
            return self._draw_card(card, pile=pile, at=at, cards=cards)
        before, after = ([], cards) if at is None else (cards[:at], cards[at + 1 :])
        to_do = [each for each in (*after, *before) if not each.done]
        ahead = {"previous": before[-1:] or [card], "next": after or to_do}.get(way, to_do)
        return redirect(_address(pile, ahead[0])) if ahead else self.start()

    def _draw_card(self, card: Card, **place: Any) -> str:
        book, first = self.book, card.students[0]
        if decision := self.piles.decisions.get(card.subject):
            return self._page("decision", decision=decision, card=card, **place)
        grade = self._grade()
        if pair := self.piles.pairs.get((card.subject, first)):
            both = [book.grades[id] for id in pair.students]
            return self._page("pair", pair=pair, both=both, card=card, **place)
        if not (question := book.questions.get(card.subject)):
            return self._page("student", grade=grade, card=card, **place)
        index = book.assignment.questions.index(question)
        grades = [book.grades.get(id, grade) for id in card.students]
        by_code: dict[object, tuple[Grade, Answer]] = {}
        for each in grades:
            answer = each.answers[index]
            by_code.setdefault(answer.outcome and answer.outcome.code, (each, answer))
        samples = list(by_code.values())[:SAMPLES]
        marks = (each.answers[index].mark for each in book.grades.values())
        uses = Counter(label for mark in marks if mark for label in mark.labels)
        shown = {"grades": grades, "answer": grade.answers[index], "samples": samples, "uses": uses}
        return self._page("question", card=card, **shown, **place)

    def students(self) -> Reply:
        return self._page("students", links=self._links("student"))

    def student(self) -> Reply:
        return self._page("student", grade=self._grade())

    def work(self) -> Reply:
        """The part of a page that shows a submission. It is fetched when it is opened."""
        grade, files, fault = self._grade(), [], ""
        try:
            files = submission.files_of(self.book, grade)
        except Held as cause:
            fault = str(cause)
        notebooks = submission.notebooks_in(files, self.book.assignment.handout)
        shown = [(file, submission.media_type(file)) for file in files]
        return self._page("work", grade=grade, files=shown, notebooks=notebooks, fault=fault)

    def file(self) -> Reply:
        """Anything but a PDF or a picture is a download, so a student's HTML never runs here."""
        grade, name = self._grade(), request.args["name"]
        saved_as = one_line(name.rpartition("/")[2]) or "file"
        if serial := request.args.get("attempt", type=int):
            kept = [f for a in grade.work.attempts if a.serial == serial for f in a.files or ()]
            upload = self.book.upload(next((f for f in kept if f.name == name), None) or abort(404))
            return send_file(upload.open(), "application/octet-stream", True, saved_as)
        files = submission.files_of(self.book, grade)
        file = next((file for file in files if str(file.path) == name), None) or abort(404)
        media = submission.media_type(file)
        stream = io.BytesIO(file.content)
        return send_file(stream, media or "application/octet-stream", not media, saved_as)

    def report(self) -> Reply:
        """The class report, or one student's feedback, as it stands now."""
        if "student" in request.args:
            return pages.feedback_page(self.book, self._grade())
        return pages.report_page(self.book, self._links("report"), is_served=True)

    def finish(self) -> Reply:
        exported = self.book.notes.exported_totals
        changed = [g for g in self.book.everyone if g.total != exported.get(g.student.id)]
        site = SITES.get(self.book.site)
        return self._page("finish", site=site, changed=changed if exported else None)

    def exported(self, name: str) -> Reply:
        return send_from_directory(self.exports, name, as_attachment=True)

    # Actions

    def mark(self) -> Reply:
        card = self._card(self.piles.cards(request.args.get("pile", "")))
        return _done(edits.change_mark(self.book, card.subject, card.students, request.values))

    def comment(self) -> Reply:
        return _done(edits.change_comment(self.book, request.values))

    def policy(self) -> Reply:
        return _done(edits.change_policy(self.book, self._grade().student.id, request.values))

    def decide(self) -> Reply:
        return _done(actions.decide(self.book, request.args["subject"], request.args["choice"]))

    def undo(self) -> Reply:
        try:
            return _done(actions.undo(self.book, request.args["step"]))
        except UserError as error:
            abort(409, str(error))

    def dismiss(self) -> Reply:
        self.warnings, self.book.warnings = {}, []
        return _done(None)

    def columns(self) -> Reply:
        """The part of the export's form that offers the gradebook's columns."""
        with self._new_export() as (_, gradebook):
            read, book, usual = read_gradebook(gradebook or abort(400)), self.book, None
            with suppress(UserError):  # it is not clear which, so the TA chooses
                usual = read.choose_column(book.assignment.name, book.site, book.notes.column, None)
            return self._page("columns", columns=read.columns, usual=usual)

    def export(self) -> Reply:
        name, form = self.book.assignment.name, request.form
        column, out_of = form.get("column") or None, form.get("out_of", type=float)
        with self._new_export() as (folder, gradebook):
            out = folder / f"{name}-{'gradebook' if gradebook else 'grades'}.csv"
            feedback = folder / f"{name}-feedback.zip" if "feedback" in form else None
            notices = export_book(self.book, out, gradebook, column, feedback, out_of)
        files = [path for path in (out, feedback) if path]
        return self._page("exported", files=files, notices=notices, folder=f"{folder}{os.sep}")

    @contextmanager
    def _new_export(self) -> Iterator[tuple[Path, Path | None]]:
        """A new folder, and the gradebook that was uploaded into it, if one was."""
        (folder := self.exports / secrets.token_hex(4)).mkdir()
        gradebook = folder / "your-gradebook.csv"
        if upload := request.files.get("gradebook"):
            upload.save(gradebook)
        try:
            yield folder, gradebook if upload else None
        except UserError as error:
            text = str(error).replace(str(gradebook), (upload and upload.filename) or "")
            raise UserError(re.sub("|".join(BOXES), lambda o: f"the {BOXES[o[0]]}", text)) from None

    def _grade(self) -> Grade:
        wanted = request.args.get("student")
        for id, grade in self.book.with_members.items():
            if anonymous_id(id) == wanted:
                return grade
        return abort(404, "This student is no longer in the grades folder.")

    def _links(self, page: str) -> dict[str, str]:
        return {id: f"{page}?student={anonymous_id(id)}" for id in self.book.grades}

    def _card(self, cards: list[Card]) -> Card:
        """The card of the student in the address. Outside of a pile, it is theirs alone."""
        subject = request.args["subject"]
        student = self._grade().student.id if request.args.get("student") else ""
        found = (card for card in cards if card.subject == subject and student in card.students)
        return next(found, None) or Card(subject, [student])

    def _page(self, template: str, **values: object) -> str:
        book = self.book
        values = {"pile": "", "card": None, "warnings": self.warnings} | values
        return pages.TEMPLATES.get_template(f"desk/{template}.html").render(
            book=book, assignment=book.assignment, piles=self.piles.listed(), **HELPERS, **values
        )


def _address(pile: str, card: Card, **more: Any) -> str:
    student = card.students[0] and anonymous_id(card.students[0])
    return url_for(".card", pile=pile, subject=card.subject, student=student, **more)


def _link(page: str, grade: Grade, **more: Any) -> str:
    return url_for(f".{page}", student=anonymous_id(grade.student.id), **more)


def _done(step: Step | None) -> Reply:
    """The page keeps the step's id, to undo it."""
    return {"step": step and step.id, "changes": len(step.changes) if step else 0}


HELPERS = {"address": _address, "link": _link, "url_for": url_for, "request": request}
HELPERS |= {"digest": digest, "TOTAL": TOTAL, "REVIEW": REVIEW}
HELPERS |= {"DECISIONS": DECISIONS, "NO_POINTS": NO_POINTS, "COPIED": COPIED}
