"""The pieces of HTML that pictures are made of. All text is escaped here."""

from collections.abc import Sequence
from html import escape

# Dashes as well as colour tell the two apart.
YOURS = 'stroke="#d55e00" stroke-dasharray="7 4"'
EXPECTED = 'stroke="#2b8fd0"'
LEFT, WIDTH = 80, 300  # of the plot, within a picture that leaves room for labels on both sides


def svg(label: str, height: int, parts: Sequence[str]) -> str:
    size = f'viewBox="0 0 640 {height}" width="640" style="max-width:100%;height:auto"'
    text = 'font-size="13" fill="currentColor"'
    return f'<svg role="img" aria-label="{escape(label)}" {size} {text}>{"".join(parts)}</svg>'


def svg_text(x: float, y: float, text: str) -> str:
    return f'<text x="{x}" y="{y}">{escape(text)}</text>'


def html_table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> str:
    def row(tag: str, cells: Sequence[object]) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(str(cell))}</{tag}>" for cell in cells) + "</tr>"

    body = "".join(row("td", cells) for cells in rows)
    return f'<table style="margin-left:0"><thead>{row("th", header)}</thead>{body}</table>'
