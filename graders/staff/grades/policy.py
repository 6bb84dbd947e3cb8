"""A course's policies, and the times that they compare. Each policy is off until it is set.

Times are written "2025-09-20 23:59", followed by "-07:00" where the zone is known.
"""

import math
import re
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING, Any

from msgspec import Struct

from graders.checks.text import listed
from graders.errors import UserError

if TYPE_CHECKING:
    from ..record.log import Log

PERSONAL = ("extension", "adjustment")  # the policies that are set for one student
TIME = re.compile(
    r"(?P<day>\d{4}-\d\d?-\d\d?)([ T](?P<clock>\d\d?:\d\d)(:\d\d)?)?"
    r" ?(?P<utc>Z|UTC)?(?P<offset>[+-]\d\d:?\d\d)?"
)


class Adjustment(Struct, frozen=True):
    points: float  # signed
    reason: str = ""

    def __str__(self) -> str:
        return f"{self.points:+g} (reason: {self.reason})" if self.reason else f"{self.points:+g}"


class Policy:
    """The policies that are in force. `id_of` gives the student's id for a name that a TA typed."""

    def __init__(self, log: "Log", id_of: Callable[[str], str]) -> None:
        self._log, self._id_of = log, id_of
        # Why two TAs' settings withhold a grade, by student id; or under "", everyone's grade.
        self.conflicts: dict[str, list[str]] = defaultdict(list)
        self.due: str = self._read("due").get("", "")
        penalty = self._read("late penalty").get("", 0)
        self.late_penalty: float = penalty if self.due else 0  # a percentage, for each day begun
        # A due time, by student id; or by the name that the TA gave, until that student submits.
        self.extensions: dict[str, str] = self._read("extension")
        self.adjustments: dict[str, Adjustment] = self._read("adjustment")  # by student id
        self.everyone: dict[str, float] = self._read("everyone")  # the least mark, by question
        self.decisions: dict[str, str] = self._read("decision")  # the choice, by `Decision.name`
        self._read("groups")  # only for its conflicts

    def _read(self, kind: str) -> dict[str, Any]:
        found: dict[str, dict[Any, None]] = defaultdict(dict)
        for name in self._log.entries[kind, ""]:
            for entry in self._log.current((kind, "", name)):
                found[self._id_of(name) if kind == "extension" else name][entry.value] = None
        for name, values in found.items():
            if len(values) > 1:
                whose, what = (name, kind) if kind in PERSONAL else ("", f"{kind} {name}".strip())
                both = "lists" if kind == "groups" else listed(str(v or "none") for v in values)
                command = "stat418 decide" if kind == "decision" else "stat418 policy"
                reason = f"two TAs set the {what} differently ({both})"
                self.conflicts[whose].append(f"{reason}. Set it again with `{command}`")
        return {name: last for name, (*_, last) in found.items() if last is not None}

    def adjustment_for(self, *ids: str) -> Adjustment | None:
        """A member's own adjustment is added to their group's."""
        each = [self.adjustments[id] for id in ids if id in self.adjustments]
        reasons = "; ".join(one.reason for one in each if one.reason)
        return Adjustment(sum(one.points for one in each), reasons) if each else None

    def takes_points_off(self, *ids: str) -> bool:
        return any(self.adjustments[id].points < 0 for id in ids if id in self.adjustments)

    def due_for(self, *ids: str) -> str:
        """An extension never brings the due time forward."""
        due = self.due
        for extension in filter(None, map(self.extensions.get, ids)):
            due = extension if not due or time_between(due, extension) > timedelta() else due
        return due


def read_time(text: str) -> str:
    """A time as a TA typed it. A date alone means the last minute of that day."""
    with suppress(ValueError):
        if match := TIME.fullmatch(text.strip()):
            zone = match["offset"] or ("Z" if match["utc"] else "")
            typed = f"{match['day']} {match['clock'] or '23:59'}{zone}"
            time = datetime.strptime(typed, "%Y-%m-%d %H:%M%z" if zone else "%Y-%m-%d %H:%M")
            return time.isoformat(" ", "minutes")
    example = '"2025-09-20 23:59", or with its time zone as "2025-09-20 23:59 -04:00"'
    raise UserError(f'"{text}" is not a time that stat418 reads. Write it as {example}.')


def time_between(first: str, second: str) -> timedelta:
    """A time with no zone is read in the other time's zone, and never in this machine's.

    So a due time with no zone is compared with the clock time of each submission, which is right
    on both sides of a change to or from summer time.
    """
    start, end = datetime.fromisoformat(first), datetime.fromisoformat(second)
    zone = start.tzinfo or end.tzinfo or UTC
    return end.replace(tzinfo=end.tzinfo or zone) - start.replace(tzinfo=start.tzinfo or zone)


def days_late(time: str, due: str) -> int:
    return max(0, math.ceil(time_between(due, time) / timedelta(days=1))) if time and due else 0


def time_text(time: str) -> str:
    """For a person to read: "2025-09-20 23:59 (UTC-07:00)"."""
    return f"{time[:16]} (UTC{time[16:]})" if time[16:] else time
