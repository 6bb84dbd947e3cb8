"""What a TA can change in an open folder. Each action is one step, which can be undone.

Each returns that step, or None if it changed nothing.
"""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from graders.checks.text import count, listed
from graders.errors import UserError

from .book import Book
from .gradebook.reading import read_groups
from .grades.marks import Given, Mark, SavedComment
from .grades.policy import Adjustment, read_time, time_text
from .record.log import Step
from .spreadsheet import read_number
from .terminal import points_text

OFF = "none"  # in place of a value, turns that policy off
Pairs = Sequence[tuple[str, str]]


def give(
    book: Book, subject: str, marks: Mapping[str, Mark], comments: Iterable[SavedComment] = ()
) -> Step | None:
    """Marks the work that now counts for each student, by id. `Mark()` removes a mark."""
    for comment in comments:
        book.log.put(("comment", "", comment.label), comment)
    for id, mark in marks.items():
        if id not in book.with_members:
            raise UserError("That student's work is no longer in the folder.")
        about = book.marking(id, subject).about
        if mark.points and not mark.labels:  # an earlier mark may be above today's points
            about.read_score(points_text(mark.points))
        book.put_mark(id, subject, Given(mark, about))
    whose = book.roster.shown(*marks) if len(marks) == 1 else count(len(marks), "student")
    return book.commit(f"Marked {subject.partition(':')[0]} for {whose}")


def save_comment(book: Book, comment: SavedComment, delete: bool = False) -> Step | None:
    book.log.put(("comment", "", comment.label), None if delete else comment)
    verb = "Deleted" if delete else "Changed"
    return book.commit(f"{verb} a saved comment on {comment.question}")


def remove(book: Book, name: str, latest: bool = False, put_back: bool = False) -> Step | None:
    """Leaves a student's work out. It stays out if the same download is graded again."""
    work = book.roster.find(name)
    id, who = work.submitter.id, book.roster.shown(work.submitter)
    chosen = [attempt for attempt in work.attempts if attempt.removed == put_back]
    if not (chosen := chosen[-1:] if latest else chosen):
        if put_back:
            raise UserError(f"No work of {who} was removed, so there is nothing to put back.")
        raise UserError(f"The work of {who} is already removed. Use --undo to put it back.")
    for attempt in chosen:
        book.log.put(("removed", id, attempt.id), None if put_back else True)
    verb = "Put back" if put_back else "Removed"
    return book.commit(f"{verb} {count(len(chosen), 'attempt')} of {who}")


def decide(book: Book, subject: str, choice: str) -> Step | None:
    """Settles the waiting decisions on a subject. If none waits, it changes the earlier choice."""
    if not (decisions := [each for each in book.decisions() if each.subject == subject]):
        raise UserError(f'There is nothing to decide about "{subject}".')
    if not (fitting := [each for each in decisions if choice in each.choices]):
        effects = {word: effect for each in decisions for word, effect in each.choices.items()}
        choices = "; ".join(f'"{word}" {effect}' for word, effect in effects.items())
        raise UserError(
            f'"{choice}" is not a choice for {subject}. Choose one of these: {choices}.'
        )
    for decision in [each for each in fitting if not each.chosen] or fitting:
        book.log.put(("decision", "", decision.name), choice)
    return book.commit(f'For {subject}, chose "{choice}", which {fitting[0].choices[choice]}')


def undo(book: Book, id: str) -> Step | None:
    log, step = book.log, book.log.steps[id]
    if step.is_permanent:
        raise UserError(
            f"Step {step.number} cannot be undone, because it started or upgraded the folder. "
            "To change a mark, use `stat418 mark`."
        )
    if id in log.undone:
        raise UserError(f"Step {step.number} has been undone already.")
    places = log.places(step)
    for later in list(log.steps.values())[step.number :]:
        if later.id not in log.undone and any(entry.place in places for entry in later.entries):
            raise UserError(
                f"Step {step.number} cannot be undone yet, because a later step changed the same "
                f"thing. Undo step {later.number} first: {later.text}."
            )
    first, is_undoing = step, True
    while first.undoes:
        first, is_undoing = log.steps[first.undoes], not is_undoing
    verb = "Undid" if is_undoing else "Put back"
    return book.commit(f"{verb} step {first.number} ({first.text})", undoes=id)


def set_policy(
    book: Book,
    due: str | None = None,
    late_penalty: float | None = None,
    extend: Pairs = (),
    adjust: Pairs = (),
    reason: str = "",
    everyone: Pairs = (),
    groups: Path | None = None,
) -> Step | None:
    """Changes what is given, and leaves the rest."""
    roster, said = book.roster, []

    def put(kind: str, name: str, value: object, shown: object, label: str = "") -> None:
        book.log.put((kind, "", name), value, again=True)
        said.append(f"{label or f'the {kind}'} to {shown or OFF}")

    if due is not None:
        put("due", "", (time := _time(due)), time and time_text(time), "the due time")
    if late_penalty is not None:
        if not 0 <= late_penalty <= 100:
            raise UserError("A late penalty is a percentage, from 0 to 100.")
        if late_penalty and not book.log.values("due"):
            raise UserError("A late penalty needs a due time. Give --due too.")
        put("late penalty", "", late_penalty or None, f"{late_penalty:g}%")
    for name, text in extend:
        id, time = roster.find(name).student.id if roster.named(name) else name, _time(text)
        put("extension", id, time, time and time_text(time), f"the extension of {roster.shown(id)}")
        # One that was given by name, before the student submitted, is replaced too.
        for earlier in [n for n in book.log.entries["extension", ""] if roster.id_or_name(n) == id]:
            book.log.put(("extension", "", earlier), time, again=True)
    for name, text in adjust:
        id, points = roster.find(name).student.id, _points(text)
        value = Adjustment(points, reason) if points else None
        old = book.policy.adjustments.get(id)
        shown = f"{value}, in place of {old}" if value and old and old != value else value
        put("adjustment", id, value, shown, f"the adjustment of {roster.shown(id)}")
    for id, text in everyone:
        if not (question := book.assignment.question(id)):
            raise UserError(f'There is no question "{id}". The ids are {listed(book.questions)}.')
        if (least := _points(text)) is not None and not 0 <= least <= question.points:
            raise UserError(
                f"The points for {id} must be from 0 to {points_text(question.points)}."
            )
        put("everyone", question.id, least, text, f"everyone's minimum score for {id}")
    if groups:
        put("groups", "", None if str(groups) == OFF else read_groups(groups), groups.name)
    return book.commit(f"Set {listed(said)}") if said else None


def _time(text: str) -> str | None:
    return None if text.casefold() == OFF else read_time(text)


def _points(text: str) -> float | None:
    if (points := read_number(text)) is None and text.casefold() != OFF:
        raise UserError(f'"{text}" should be a number of points, or "{OFF}".')
    return points
