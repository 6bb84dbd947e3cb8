"""`stat418 remove`, `policy` and `merge`: changes to a folder that run nobody's code."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import TypeVar

from graders.errors import UserError

from .folder import Change, Folder, Run
from .marks_copies import merge, open_marks, save_marks
from .opening import opened
from .policy import Adjustment, Policy
from .publish import publish
from .roll import Roll
from .spreadsheet import read_number
from .terminal import count, figure, say, say_list

OFF = "none"  # in place of a value, turns that policy off
Value = TypeVar("Value")
Pairs = Sequence[tuple[str, str]]


def remove(path: Path, name: str, latest: bool = False, undo: bool = False) -> None:
    """Sets a student's work aside. It stays aside if the same download is graded again."""
    with opened(path) as folder:
        record = folder.record(Roll(folder).find(name).id)
        chosen = [attempt for attempt in record.attempts if attempt.removed == undo]
        if not (chosen := chosen[-1:] if latest else chosen):
            raise UserError(f"{record.student} has no work to {'put back' if undo else 'remove'}.")
        attempts = (replace(a, removed=not undo) if a in chosen else a for a in record.attempts)
        folder.put(replace(record, attempts=tuple(attempts)))
        done = f"{count(len(chosen), 'attempt')} {'put back' if undo else 'set aside'}"
        now = f"{datetime.now():%Y-%m-%d %H:%M}"
        folder.put_run(Run(now, "Changed by `stat418 remove`", (Change(record.student, done),)))
        publish(folder)
        advice = "" if undo else " Their marks are kept, and --undo puts it back."
        say(f"{record.student}: {done}.{advice}")


def merge_marks(path: Path, other: Path) -> None:
    with opened(path) as folder:
        marks, warning = open_marks(folder)
        say_list("Warning", filter(None, [warning]))
        taken, disputed = merge(folder, marks, other)
        save_marks(folder, marks)
        publish(folder)
        advice = f"These stay as they are in {marks.path}. Change any that should not."
        say_list("The two copies disagree", disputed, advice)
        say(f"Took {count(taken, 'mark')} from {other}.")


def set_policy(
    path: Path,
    due: str | None = None,
    late_penalty: float | None = None,
    extend: Pairs = (),
    adjust: Pairs = (),
    reason: str = "",
    everyone: Pairs = (),
) -> None:
    """Changes what is given, leaves the rest, and says what now holds."""
    if late_penalty is not None and not 0 <= late_penalty <= 100:
        raise UserError("A late penalty is a percentage, from 0 to 100.")
    with opened(path) as folder:
        roll, old = Roll(folder), folder.facts.policy
        adjustments = {roll.find(name).id: _points(value) for name, value in adjust}
        policy = Policy(
            old.due if due is None else _time(due) or "",
            old.late_penalty if late_penalty is None else late_penalty,
            _updated(old.extensions, {_whose(roll, name): _time(time) for name, time in extend}),
            _updated(
                old.adjustments,
                {id: Adjustment(n, reason) if n else None for id, n in adjustments.items()},
            ),
            _updated(old.everyone, dict(_least_mark(folder, *pair) for pair in everyone)),
        )
        if policy.late_penalty and not policy.due:
            if late_penalty:
                raise UserError("A late penalty needs a due time. Give --due too.")
            policy = replace(policy, late_penalty=0)
        folder.facts = replace(folder.facts, policy=policy)
        tally = publish(folder)
        _say_policy(folder, policy)
        late = (f"{row.student}: {figure(row.penalty)} off" for row in tally.rows if row.penalty)
        say_list("Late", late)
        if policy.due and (untimed := sum(not row.time for row in tally.rows)):
            say(f"The work of {count(untimed, 'student')} has no time, so none of it loses points.")


def _whose(roll: Roll, name: str) -> str:
    """An extension is often for someone who has not submitted yet."""
    return roll.find(name).id if roll.could_be(name) else roll.id_or_name(name)


def _updated(old: dict[str, Value], new: dict[str, Value | None]) -> dict[str, Value]:
    return {key: value for key, value in {**old, **new}.items() if value is not None}


def _time(text: str) -> str | None:
    if text.casefold() == OFF:
        return None
    try:
        whole = text.strip() if ":" in text else f"{text.strip()} 23:59"
        return f"{datetime.strptime(whole.replace('T', ' '), '%Y-%m-%d %H:%M'):%Y-%m-%d %H:%M}"
    except ValueError:
        raise UserError(f'Write the time "{text}" as "2025-09-20 23:59", or {OFF}.') from None


def _points(text: str) -> float | None:
    if (points := read_number(text)) is None and text.casefold() != OFF:
        raise UserError(f'"{text}" should be a number of points, or {OFF}.')
    return points


def _least_mark(folder: Folder, id: str, text: str) -> tuple[str, float | None]:
    if not (question := folder.facts.assignment.question(id)):
        raise UserError(f'There is no question "{id}". Copy its id from the report.')
    if (points := _points(text)) is not None and not 0 <= points <= question.points:
        raise UserError(f"A mark for {question.id} is from 0 to {figure(question.points)}.")
    return question.id, points


def _say_policy(folder: Folder, policy: Policy) -> None:
    lines = [f"Due {policy.due}"] if policy.due else []
    if policy.late_penalty:
        lines.append(f"Each day late, or part of one, costs {policy.late_penalty:g}% of the points")
    for id, time in policy.extensions.items():
        awaited = "" if folder.has(id) else ", though nobody of that name has submitted yet"
        lines.append(f"{Roll(folder).shown(id)} has until {time}{awaited}")
    for id, adjustment in policy.adjustments.items():
        lines.append(f"{folder.record(id).student}: {adjustment.points:+g} {adjustment.reason}")
    for id, points in policy.everyone.items():
        lines.append(f"Everyone gets at least {figure(points)} for {id}")
    say_list("Policies", lines)
    if not lines:
        say("No policy is set.")
