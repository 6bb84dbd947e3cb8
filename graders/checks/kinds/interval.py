"""An interval: two endpoints, the lower one first."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..compare.comparison import Comparison, Step
from ..compare.tolerance import FOUR_DECIMALS, ROUNDED_Z
from ..values import Plain, show
from .drawing import EXPECTED, LEFT, WIDTH, YOURS, svg, svg_text
from .kind import Kind, finite_numbers, in_order


@dataclass(frozen=True, kw_only=True)
class Interval(Kind):
    def read(self, got: Plain) -> Plain:
        return in_order(in_order(got, ["lower", "upper"]), ["low", "high"])

    def compare(self, got: Plain, expected: Plain) -> Comparison:
        found = super().compare(got, expected)
        theirs, ours = self._ends(got), self._ends(expected)
        if not (theirs and ours):
            return found
        if theirs[0] > theirs[1] and ours[0] <= ours[1]:
            swapped = "The two ends are swapped. Put the lower end first."
            return replace(found, right=False, complaint=swapped)
        if not found.right and self.tolerance == FOUR_DECIMALS:
            # 1.96 moves each end by a share of the margin, which may be far larger than that end.
            moved = max(abs(x - y) for x, y in zip(theirs, ours, strict=True))
            if moved <= ROUNDED_Z * (ours[1] - ours[0]) / 2:
                return super().compare(expected, expected)
        return found

    def name_part(self, step: Step) -> str:
        if step.noun == "entry" and step.at in (0, 1):
            return "the upper end" if step.at else "the lower end"
        return super().name_part(step)

    def observe(self, pairs: Sequence[tuple[Plain, Plain]]) -> str | None:
        widths, centres = set(), set()
        for got, expected in pairs:
            theirs, ours = self._ends(got), self._ends(expected)
            if not (theirs and ours) or theirs[1] < ours[0] or ours[1] < theirs[0]:
                return None  # of an interval in quite another place, the width says nothing
            widths.add(self._side(theirs[1] - theirs[0], ours[1] - ours[0]))
            centres.add(self._side(sum(theirs) / 2, sum(ours) / 2))
        if widths == {0}:
            return "Your interval has the right width, but the wrong center."
        if len(widths - {0}) == 1:
            centered = "has the right center, but it " if centres == {0} else ""
            said = f"Your interval {centered}is too {'wide' if 1 in widths else 'narrow'}."
            return f"{said} Check that you use the method and the level that the question asks for."
        return None

    def picture(self, got: Plain, expected: Plain) -> str:
        theirs, ours = self._ends(got), self._ends(expected)
        if not (theirs and ours):
            return ""
        low, high = min(*theirs, *ours), max(*theirs, *ours)
        bars = [(22, "yours", YOURS, theirs), (60, "expected", EXPECTED, ours)]
        parts = []
        for y, label, style, ends in bars:
            x1, x2 = (LEFT + WIDTH * ((end - low) / ((high - low) or 1)) for end in ends)
            parts.append(f'<path d="M{x1:.1f} {y}H{x2:.1f}" stroke-width="6" {style}/>')
            parts += [svg_text(0, y + 4, label), svg_text(LEFT + WIDTH + 14, y + 4, show(ends))]
        return svg("Your interval above the expected one", 76, parts)

    def _ends(self, value: Plain) -> list[float] | None:
        return finite_numbers(self.read(value), 2)

    def _side(self, got: float, expected: float) -> int:
        """1 for too large, -1 for too small, and 0 for near enough."""
        return 0 if self.tolerance.admits(got, expected) else 1 if got > expected else -1
