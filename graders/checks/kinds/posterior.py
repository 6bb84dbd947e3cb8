"""A Beta posterior, or a sequence of them: each is (a, b) or a frozen `scipy.stats.beta`."""

import math
from dataclasses import dataclass

from ..compare.comparison import Step
from ..values import Distribution, Labelled, Plain, Table, show
from .drawing import EXPECTED, LEFT, WIDTH, YOURS, svg, svg_text
from .kind import Kind, finite_numbers, in_order

POINTS = 100  # on each curve


def shapes(value: Plain) -> Plain:
    """The value with a list [a, b] in place of each Beta."""
    match in_order(value, ["a", "b"]):
        case Distribution("beta", Labelled(values=[a, b, 0, 1])):
            return [a, b]
        case Table(names=names) as table:
            return [shapes(Labelled(names, row)) for row in table.rows]
        case list(items) | Labelled(values=items):
            return [item if type(item) in (int, float) else shapes(item) for item in items]
    return value


@dataclass(frozen=True, kw_only=True)
class Posterior(Kind):
    def read(self, got: Plain) -> Plain:
        return shapes(got)

    def describe(self, value: Plain) -> str:
        is_beta = isinstance(value, Distribution) and isinstance(shapes(value), list)
        return f"Beta{show(shapes(value))}" if is_beta else show(value)

    def name_part(self, step: Step) -> str:
        if step.noun == "entry" and step.at in (0, 1):
            return "the parameter `b`" if step.at else "the parameter `a`"
        return super().name_part(step)

    def picture(self, got: Plain, expected: Plain) -> str:
        theirs, ours = finite_numbers(shapes(got), 2), finite_numbers(shapes(expected), 2)
        if not (theirs and ours):
            return super().picture(got, expected)
        both = [*theirs, *ours]
        return _densities(theirs, ours) if 0 < min(both) <= max(both) < 1e9 else ""


def _densities(got: list[float], expected: list[float]) -> str:
    low, high = _span(got, expected)
    grid = [(step + 0.5) / POINTS for step in range(POINTS)]
    curves = [[_density(low + x * (high - low), *shape) for x in grid] for shape in (got, expected)]
    top = max(map(max, curves)) or 1
    parts = [svg_text(LEFT - 4, 118, f"{low:g}"), svg_text(LEFT + WIDTH - 12, 118, f"{high:g}")]
    legend = [
        (30, f"yours: Beta{show(got)}", YOURS),
        (54, f"expected: Beta{show(expected)}", EXPECTED),
    ]
    for curve, (y, label, style) in zip(curves, legend, strict=True):
        points = zip(grid, curve, strict=True)
        line = " ".join(f"{LEFT + WIDTH * x:g} {100 - 95 * d / top:.1f}" for x, d in points)
        key = f"M{LEFT + WIDTH + 14} {y}h25"
        parts.append(f'<path d="M{line}{key}" fill="none" stroke-width="2.5" {style}/>')
        parts.append(svg_text(LEFT + WIDTH + 46, y + 4, label))
    return svg("Your density and the expected one", 124, parts)


def _span(*betas: list[float]) -> tuple[float, float]:
    """The part of 0 to 1 that is within about five standard deviations of either mean."""
    ends = [
        a / (a + b) + side * (0.01 + 5 * math.sqrt(a / (a + b) * b / (a + b) / (a + b + 1)))
        for a, b in betas
        for side in (-1, 1)
    ]
    return max(0, round(min(ends), 2)), min(1, round(max(ends), 2))


def _density(x: float, a: float, b: float) -> float:
    constant = math.lgamma(a + b) - math.lgamma(a) - math.lgamma(b)
    return math.exp(constant + (a - 1) * math.log(x) + (b - 1) * math.log1p(-x))
