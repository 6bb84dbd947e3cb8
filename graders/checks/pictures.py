"""A student's answer beside the expected one, as a small picture or table in HTML."""

import math
from collections.abc import Sequence
from html import escape

from .compare import parameters
from .open_answers import finite_numbers, nets
from .plain import Plain, is_table, show
from .question import Question, Reply

# Dashes as well as colour tell the two apart.
YOURS = 'stroke="#d55e00" stroke-dasharray="7 4"'
EXPECTED = 'stroke="#0072b2"'
LEFT, WIDTH = 80, 300


def picture(question: Question, number: int, replies: Sequence[Reply]) -> str:
    if question.is_value:  # it would give the answer away
        return ""
    form = question.kind.form
    got, expected = parameters(replies[number].value), question.cases[number].expected.value
    if form == "sure loss" and finite_numbers(got, len(expected[0][0])):
        goal = "below 0" if expected[1] else "0"
        rows = [[n, show(net), goal] for n, net in enumerate(nets(got, expected[0]), start=1)]
        return _table(["outcome", "your net", "expected"], rows)
    if form == "interval" and finite_numbers(got, 2):
        return _intervals(got, expected)
    if form == "posterior" and finite_numbers(got, 2) and finite_numbers(expected, 2):
        return _densities(got, expected) if 0 < min(got) <= max(got) < 1e9 else ""
    if is_table(expected):
        return _frame("yours", got) + _frame("expected", expected)
    comparable = isinstance(got, list) and isinstance(expected, list) and len(got) == len(expected)
    if form in ("numbers", "posterior") and comparable and 2 < len(got) <= 10:
        rows = [[n, *map(show, pair)] for n, pair in enumerate(zip(got, expected, strict=True))]
        return _table(["position", "yours", "expected"], rows)
    return ""


def _intervals(got: list[float], expected: list[float]) -> str:
    low, high = min(*got, *expected), max(*got, *expected)
    parts = []
    for y, label, style, ends in [(22, "yours", YOURS, got), (60, "expected", EXPECTED, expected)]:
        x1, x2 = (LEFT + WIDTH * (end - low) / ((high - low) or 1) for end in ends)
        parts.append(f'<path d="M{x1:.1f} {y}H{x2:.1f}" stroke-width="6" {style}/>')
        parts += [_text(0, y + 4, label), _text(LEFT + WIDTH + 14, y + 4, show(ends))]
    return _svg("Your interval above the expected one", 76, parts)


def _densities(got: list[float], expected: list[float]) -> str:
    grid = [(step + 0.5) / WIDTH for step in range(WIDTH)]
    curves = [[_beta_density(x, *shape) for x in grid] for shape in (got, expected)]
    top = max(map(max, curves)) or 1
    parts = [_text(LEFT - 4, 118, "0"), _text(LEFT + WIDTH - 4, 118, "1")]
    legend = [
        (30, f"yours: Beta{show(got)}", YOURS),
        (54, f"expected: Beta{show(expected)}", EXPECTED),
    ]
    for curve, (y, label, style) in zip(curves, legend, strict=True):
        points = " ".join(f"{LEFT + n} {100 - 95 * d / top:.1f}" for n, d in enumerate(curve))
        key = f"M{LEFT + WIDTH + 14} {y}h25"
        parts.append(f'<path d="M{points}{key}" fill="none" stroke-width="2.5" {style}/>')
        parts.append(_text(LEFT + WIDTH + 46, y + 4, label))
    return _svg("Your density and the expected one", 124, parts)


def _beta_density(x: float, a: float, b: float) -> float:
    constant = math.lgamma(a + b) - math.lgamma(a) - math.lgamma(b)
    return math.exp(constant + (a - 1) * math.log(x) + (b - 1) * math.log1p(-x))


def _svg(label: str, height: int, parts: list[str]) -> str:
    size = f'width="640" height="{height}" font-size="13" fill="currentColor"'
    return f'<svg role="img" aria-label="{label}" {size}>{"".join(parts)}</svg>'


def _text(x: float, y: float, text: str) -> str:
    return f'<text x="{x}" y="{y}">{escape(text)}</text>'


def _frame(title: str, table: Plain) -> str:
    if not is_table(table):
        return ""
    rows = zip(table["index"][:10], *table["columns"].values(), strict=False)
    return _table([title, *table["columns"]], [list(map(show, row)) for row in rows])


def _table(header: list[str], rows: Sequence[Sequence[object]]) -> str:
    def row(tag: str, cells: Sequence[object]) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(str(cell))}</{tag}>" for cell in cells) + "</tr>"

    body = "".join(row("td", cells) for cells in rows)
    return f'<table style="margin-left:0"><thead>{row("th", header)}</thead>{body}</table>'
