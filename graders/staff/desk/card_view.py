"""Draws one card, with the tokens that show what the TA saw when they act on it."""

from dataclasses import dataclass

from ..marks import ALIKE, TOTAL
from ..reports.pages import TEMPLATES
from .actions import token_of
from .desk import Card, Desk
from .notebooks import notebooks_of

SAMPLES = 3  # of a group's answers


@dataclass(frozen=True)
class Viewing:
    card: Card
    names: bool = False
    notebook: bool = False


def card_html(desk: Desk, view: Viewing) -> str:
    card = view.card
    seats, seen = desk.seats(card)
    question = desk.assignment.question(card.subject)
    samples: dict[object, str] = {}  # students who wrote it differently
    for handle, seat in zip(card.students, seats, strict=True):
        outcome = desk.line(seat.grade, question).outcome if question else None
        samples[handle if card.subject == ALIKE else outcome and outcome.code] = handle
        if len(samples) == SAMPLES:
            break

    def field(handle: str, subject: str) -> dict[str, object]:
        """For a box that marks one student on another subject than the card's."""
        [seat], seen = desk.seats(Card(subject, [handle]))
        return {"subject": subject, "seen": seen, "points": seat.mark.points}

    return TEMPLATES.get_template("desk/card.html").render(
        view=view,
        assignment=desk.assignment,
        question=question,
        seats=seats,
        seen=seen,
        samples={handle: desk.grade(handle) for handle in samples.values()},
        saved=[(c, token_of(c)) for c in desk.marks.saved.values() if c.question == card.subject],
        line_of=desk.line,
        field=field,
        notebooks=lambda grade: notebooks_of(desk.folder, grade),
        total=TOTAL,
    )
