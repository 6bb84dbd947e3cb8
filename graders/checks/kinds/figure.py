"""A figure, which the student's function draws and a person marks."""

import base64
import struct
from dataclasses import dataclass
from typing import ClassVar

from ..values import Plain
from .kind import OpenKind

PNG_START = b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR"  # the width and height follow
MOST_PIXELS = 4000  # along either side
MOST_BYTES = 2_000_000


@dataclass(frozen=True, kw_only=True)
class Figure(OpenKind):
    marked_by_hand: ClassVar[bool] = True
    worked_out: ClassVar[bool] = False

    def expressions(self, call: str) -> tuple[str, ...]:
        return (f"__drawn__(lambda: {call})",)

    def judge(self, got: Plain, against: Plain) -> str | None:
        return (
            None
            if self.png(got)
            else "Your function did not draw anything. Draw the figure with Matplotlib."
        )

    def describe(self, value: Plain) -> str:
        return "a figure" if self.png(value) else "no figure"

    def png(self, got: Plain) -> str:
        """A student's process can send anything, so this lets only a modest PNG through."""
        try:
            image = base64.b64decode(got, validate=True)
            size = struct.unpack_from(">II", image, len(PNG_START))
        except (TypeError, ValueError, struct.error):
            return ""
        fits = image.startswith(PNG_START) and max(size) <= MOST_PIXELS and len(image) <= MOST_BYTES
        return str(got) if fits else ""
