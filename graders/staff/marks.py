"""What a person gives: marks, comments, and the settling of doubts."""

from dataclasses import dataclass

MARKS = "marks.csv"
# What a mark may be about, other than one question.
TOTAL = "total"  # the whole submission
REVIEW = "review"  # the reasons to doubt its score
ALIKE = "alike"  # its likeness to another student's
SETTLED = "ok"  # the mark for those last two


@dataclass(frozen=True, slots=True)
class Mark:
    points: float | None = None
    comment: str = ""
    labels: tuple[str, ...] = ()  # of the saved comments that apply
    settled: bool = False
    version: str = ""

    @property
    def decides(self) -> bool:
        """Whether it can change a grade, as a comment alone cannot."""
        return self.points is not None or self.settled


@dataclass(frozen=True, slots=True)
class SavedComment:
    """A comment on one question that is written once and applied to many answers."""

    label: str
    question: str
    points: float  # signed
    text: str
