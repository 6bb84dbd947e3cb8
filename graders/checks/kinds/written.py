"""A few sentences, which a person marks."""

from dataclasses import dataclass
from typing import ClassVar

from ..values import Plain
from .kind import Kind


@dataclass(frozen=True, kw_only=True)
class Written(Kind):
    stub: ClassVar[str] = 'r"""\n\n"""'
    marked_by_hand: ClassVar[bool] = True
    worked_out: ClassVar[bool] = False

    def form_complaint(self, got: Plain) -> str | None:
        return (
            None
            if isinstance(got, str)
            else "Write your answer as text, between the triple quotes."
        )
