"""A term's policies. Each is off until it is asked for."""

import math
from dataclasses import dataclass, field
from datetime import datetime, timedelta


@dataclass(frozen=True)
class Adjustment:
    points: float  # signed
    reason: str = ""


@dataclass(frozen=True)
class Policy:
    """Times are written "2025-09-20 23:59", by the clock that the download uses."""

    due: str = ""
    late_penalty: float = 0  # the percentage of the points that each day begun costs
    # A due time, by student id; or by the name that the TA gave, until that student submits.
    extensions: dict[str, str] = field(default_factory=dict)
    adjustments: dict[str, Adjustment] = field(default_factory=dict)  # by student id
    everyone: dict[str, float] = field(default_factory=dict)  # the least mark, by question

    def due_for(self, student_id: str) -> str:
        """An extension never brings the due time forward."""
        return max(self.due, self.extensions.get(student_id, ""))

    def days_late(self, student_id: str, time: str) -> int:
        if not (time and (due := self.due_for(student_id))) or time <= due:
            return 0
        lateness = datetime.fromisoformat(time) - datetime.fromisoformat(due)
        return math.ceil(lateness / timedelta(days=1))
