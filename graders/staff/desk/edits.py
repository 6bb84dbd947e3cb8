"""Turns what a TA typed or clicked into a change to the record."""

import secrets
from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from graders.errors import UserError
from graders.files import digest

from .. import actions
from ..assignment import Item
from ..book import Book
from ..grades.marks import Mark, SavedComment
from ..record.log import Step
from ..spreadsheet import read_number
from ..terminal import one_line, points_text

Fields = Mapping[str, str]


class Outdated(UserError):
    """The page asks about something that has changed since it was shown."""

    def __init__(self) -> None:
        super().__init__(
            "Not saved, because this was changed somewhere else. The page now shows the change."
        )


def check_unchanged(now: object, fields: Fields) -> None:
    """Each control carries a digest of what the TA saw."""
    if digest(now) != fields["seen"]:
        raise Outdated


def change_mark(book: Book, subject: str, students: Sequence[str], fields: Fields) -> Step | None:
    """The students have one answer and one mark, and all get the new mark."""
    marking = book.marking(students[0], subject)
    check_unchanged(marking, fields)
    question = book.questions.get(subject)
    mark, new_comments = marking.mark or Mark(), []
    if question and "text" in fields:
        # Two TAs' folders can be merged, so a label is random and not the next number.
        new_comments = [_saved_comment(f"c{secrets.token_hex(3)}", question, fields)]
        if new_comments[0].points < 0 and not (marking.about.start or marking.score):
            raise UserError("This answer already has 0. Type the points to add, such as 1.")
        mark = replace(mark, labels=(*mark.labels, new_comments[0].label))
    elif label := fields.get("toggle"):
        if label not in book.comments:
            raise Outdated
        others = tuple(each for each in mark.labels if each != label)
        mark = replace(mark, labels=others if label in mark.labels else (*others, label))
    elif typed := _plain(fields.get("score", "")):
        mark = mark.with_score(marking.about.read_score(typed), book.comments)
    elif "score" in fields:
        mark = replace(mark, points=None, labels=())
    elif "comment" in fields:
        if marking.why or marking.conflicting or (marking.decision and not marking.decision.chosen):
            raise UserError("Accept or change the score first, and then save the comment.")
        mark = replace(mark, comment=one_line(fields["comment"]))
    elif "full" in fields:
        mark = replace(mark, points=marking.about.out_of, labels=())
    elif "agree" in fields:
        mark = Mark(comment=mark.comment, settled=not mark.settled or mark.points is not None)
    elif "settled" in fields:
        mark = replace(mark, settled=not mark.settled)
    elif "choose" in fields:
        choices = [other for other, _ in marking.conflicting] or [marking.stale or mark]
        mark = choices[int(fields["choose"])]
    else:
        mark = Mark()
    return actions.give(book, subject, dict.fromkeys(students, mark), comments=new_comments)


def change_comment(book: Book, fields: Fields) -> Step | None:
    """Everyone who has the saved comment is scored again."""
    comment = book.comments.get(fields["label"])
    check_unchanged(comment, fields)
    if not comment or not (question := book.questions.get(comment.question)):
        raise Outdated
    if "delete" in fields:
        return actions.save_comment(book, comment, delete=True)
    return actions.save_comment(book, _saved_comment(comment.label, question, fields))


def change_policy(book: Book, student: str, fields: Fields) -> Step | None:
    """An empty box takes the extension or the adjustment away."""
    if "due" in fields:
        return actions.set_policy(book, extend=[(student, fields["due"].strip() or "none")])
    points, reason = fields["points"].strip(), one_line(fields["reason"])
    if reason and not points:
        raise UserError("Type the points, such as -2 or 1. To remove it, empty both boxes.")
    adjust = [(student, str(_number(points)) if points else "none")]
    return actions.set_policy(book, adjust=adjust, reason=reason)


def _saved_comment(label: str, question: Item, fields: Fields) -> SavedComment:
    """Under "Points off", both 1 and -1 take a point off, and only +1 adds one."""
    if not (text := one_line(fields["text"])):
        raise UserError("Write the comment that students will read.")
    typed = fields["points"].strip()
    points = _number(typed or "0")
    if question.written and not typed.startswith("+"):
        points = -abs(points)
    if abs(points) > round(question.points, 2):
        raise UserError(f"This question is worth only {points_text(question.points)}.")
    return SavedComment(label, question.id, points + 0.0, text)


def _plain(number: str) -> str:
    return number.strip().replace(",", ".").replace("\N{MINUS SIGN}", "-")


def _number(text: str) -> float:
    if (number := read_number(_plain(text))) is None:
        raise UserError(f'"{text}" is not a number. Type one such as 2 or 0.5.')
    return round(number, 2)
