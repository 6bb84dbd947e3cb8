"""A course's policies, and the times that they compare. Each policy is off until it is set."""

import math
from dataclasses import dataclass, field
from datetime import datetime, timedelta, timezone


@dataclass(frozen=True)
class Adjustment:
    points: float  # signed
    reason: str = ""

    def __add__(self, other: "Adjustment") -> "Adjustment":
        reasons = "; ".join(filter(None, (self.reason, other.reason)))
        return Adjustment(self.points + other.points, reasons)

    def __str__(self) -> str:
        return f"{self.points:+g} (reason: {self.reason})" if self.reason else f"{self.points:+g}"


@dataclass(frozen=True)
class Policy:
    """Times are written "2025-09-20 23:59", followed by "-07:00" where the zone is known."""

    due: str = ""
    late_penalty: float = 0  # the percentage of the points that each day begun costs
    # A due time, by student id; or by the name that the TA gave, until that student submits.
    extensions: dict[str, str] = field(default_factory=dict)
    adjustments: dict[str, Adjustment] = field(default_factory=dict)  # by student id
    everyone: dict[str, float] = field(default_factory=dict)  # the least mark, by question

    def due_for(self, *ids: str) -> str:
        """An extension never brings the due time forward."""
        due = self.due
        for extension in filter(None, map(self.extensions.get, ids)):
            due = extension if not due or time_between(due, extension) > timedelta() else due
        return due


def time_between(first: str, second: str) -> timedelta:
    """A time with no zone is read in the other time's zone, and never in this machine's."""
    start, end = datetime.fromisoformat(first), datetime.fromisoformat(second)
    zone = start.tzinfo or end.tzinfo or timezone.utc
    return end.replace(tzinfo=end.tzinfo or zone) - start.replace(tzinfo=start.tzinfo or zone)


def days_late(time: str, due: str) -> int:
    return max(0, math.ceil(time_between(due, time) / timedelta(days=1))) if time and due else 0


def time_text(time: str) -> str:
    """For a person to read: "2025-09-20 23:59 (UTC-07:00)"."""
    return f"{time[:16]} (UTC{time[16:]})" if time[16:] else time
