"""What a TA can change in an open folder. Each action is one step, which can be undone.

Each returns that step, or None if it changed nothing.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from pathlib import Path

from graders.checks.text import count, listed
from graders.errors import UserError

from .book import Book
from .gradebook.groups import read_groups
from .grades.marks import Given, Mark, SavedComment
from .grades.policy import Adjustment, time_between, time_text
from .record.log import Address, Step
from .spreadsheet import read_number
from .terminal import points_text

OFF = "none"  # in place of a value, turns that policy off
TIME = re.compile(
    r"(?P<day>\d{4}-\d\d?-\d\d?)([ T](?P<clock>\d\d?:\d\d)(:\d\d)?)?"
    r" ?(?P<utc>Z|UTC)?(?P<offset>[+-]\d\d:?\d\d)?"
)
Pairs = Sequence[tuple[str, str]]


def give(
    book: Book, subject: str, marks: Mapping[str, Mark], comments: Iterable[SavedComment] = ()
) -> Step | None:
    """Marks the work that now counts for each student, by id. `Mark()` removes a mark."""
    for comment in comments:
        book.log.put(("comment", "", comment.label), comment)
    for id, mark in marks.items():
        if not (grade := book.grade(id)):
            raise UserError("That student's work is no longer in the folder.")
        about = book.about_grade(subject, grade)
        if not (mark.labels or 0 <= (mark.points or 0) <= round(about.out_of, 2)):
            raise UserError(f"The mark should be a number from 0 to {points_text(about.out_of)}.")
        book.put_mark(id, subject, Given(mark, about))
    whose = book.roll.shown(*marks) if len(marks) == 1 else count(len(marks), "student")
    return book.commit(f"Marked {subject.partition(':')[0]} for {whose}")


def save_comment(book: Book, comment: SavedComment) -> Step | None:
    book.log.put(("comment", "", comment.label), comment)
    return book.commit(f"Changed a saved comment on {comment.question}")


def delete_comment(book: Book, label: str) -> Step | None:
    book.log.put(("comment", "", label), None)
    return book.commit("Deleted a saved comment")


def remove(book: Book, name: str, latest: bool = False, put_back: bool = False) -> Step | None:
    """Sets a student's work aside. It stays aside if the same download is graded again."""
    work = book.roll.works[book.find(name).id]
    student = work.group or work.student
    chosen = [attempt for attempt in work.attempts if attempt.removed == put_back]
    if not (chosen := chosen[-1:] if latest else chosen):
        if put_back:
            raise UserError(f"No work of {student} was removed, so there is nothing to put back.")
        raise UserError(f"The work of {student} is already removed. Use --undo to put it back.")
    for attempt in chosen:
        book.log.put(("removed", student.id, attempt.id), None if put_back else True)
    verb = "Put back" if put_back else "Removed"
    return book.commit(f"{verb} {count(len(chosen), 'attempt')} of {student}")


def decide(book: Book, subject: str, choice: str) -> Step | None:
    """Settles the waiting decisions on a subject. If none waits, it changes the earlier choice."""
    decisions = [each for each in book.decisions() if each.subject == subject]
    if not decisions:
        raise UserError(f'There is nothing to decide about "{subject}".')
    if not (fitting := [each for each in decisions if choice in each.choices]):
        choices = ", ".join({word: None for each in decisions for word in each.choices})
        raise UserError(f'"{choice}" is not a choice for {subject}. Give one of: {choices}.')
    for decision in [each for each in fitting if not each.chosen] or fitting:
        book.log.put(("decision", "", f"{subject}: {decision.topic}"), choice)
    return book.commit(f'Decided "{choice}" for {subject}')


def undo(book: Book, id: str) -> Step:
    log = book.log
    step = log.steps[id]
    if step.is_permanent:
        raise UserError(f'Step {step.number}, "{step.text}", cannot be undone.')
    if id in log.undone:
        raise UserError(f"Step {step.number} has been undone already.")
    reach = log.reach(step)
    for later in list(log.steps.values())[step.number :]:
        if later.id not in log.undone and not reach.isdisjoint(log.places[later.id]):
            raise UserError(
                f"Step {step.number} cannot be undone yet, because a later step changed the same "
                f"thing. Undo step {later.number} first: {later.text}."
            )
    first, is_undoing = step, True
    while first.undoes:
        first, is_undoing = log.steps[first.undoes], not is_undoing
    text = f"{'Undid' if is_undoing else 'Put back'} step {first.number} ({first.text})"
    done = book.commit(text, undoes=id)
    assert done
    return done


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
    said = []

    def put(place: Address, value: object, text: str) -> None:
        # An extension may have been given by name, before the student submitted.
        names = [n for n in book.log.entries[place[:2]] if book.whose(n) == place[2]]
        for name in names if place[0] == "extension" and names else [place[2]]:
            book.log.put((*place[:2], name), value, again=True)
        said.append(text)

    if due is not None:
        time = _time(book, due)
        put(("due", "", ""), time, f"the due time to {time_text(time or OFF)}")
        late_penalty = 0 if not time and late_penalty is None else late_penalty
    if late_penalty is not None:
        if not 0 <= late_penalty <= 100:
            raise UserError("A late penalty is a percentage, from 0 to 100.")
        if late_penalty and not book.log.values("due"):
            raise UserError("A late penalty needs a due time. Give --due too.")
        put(
            ("late penalty", "", ""), late_penalty or None, f"the late penalty to {late_penalty:g}%"
        )
    for name, text in extend:
        id = book.find(name).id if book.roll.named(name) else name
        time, who = _time(book, text), book.roll.shown(id)
        put(("extension", "", id), time, f"the extension of {who} to {time_text(time or OFF)}")
    for name, text in adjust:
        student, points = book.find(name), _points(text)
        value = Adjustment(points, reason) if points else None
        put(("adjustment", "", student.id), value, f"the adjustment of {student} to {value or OFF}")
    for id, text in everyone:
        if not (question := book.assignment.question(id)):
            raise UserError(f'There is no question "{id}". The ids are {listed(book.questions)}.')
        if (least := _points(text)) is not None and not 0 <= least <= question.points:
            raise UserError(f"A mark for {id} is from 0 to {points_text(question.points)}.")
        put(("everyone", "", question.id), least, f"everyone's least mark for {id} to {text}")
    if groups:
        members = None if str(groups) == OFF else read_groups(groups)
        put(("groups", "", ""), members, f"the groups to {groups.name}")
    return book.commit(f"Set {listed(said)}") if said else None


def _time(book: Book, text: str) -> str | None:
    """A time with no zone takes that of the site's nearest time, if the site gives zones."""
    if text.casefold() == OFF:
        return None
    try:
        if not (match := TIME.fullmatch(text.strip())):
            raise ValueError
        time = datetime.strptime(f"{match['day']} {match['clock'] or '23:59'}", "%Y-%m-%d %H:%M")
        if match["utc"] or match["offset"]:
            time = time.replace(tzinfo=datetime.strptime(match["offset"] or "Z", "%z").tzinfo)
    except ValueError:
        example = '"2025-09-20 23:59", or with its time zone as "2025-09-20 23:59 -04:00"'
        raise UserError(
            f'"{text}" is not a time that stat418 reads. Write it as {example}.'
        ) from None
    typed = time.isoformat(" ", "minutes")
    times = [a.time for work in book.students.values() for a in work.attempts if a.time[16:]]
    if time.tzinfo or not times:
        return typed
    return typed + min(times, key=lambda each: abs(time_between(typed, each)))[16:]


def _points(text: str) -> float | None:
    if (points := read_number(text)) is None and text.casefold() != OFF:
        raise UserError(f'"{text}" should be a number of points, or {OFF}.')
    return points
