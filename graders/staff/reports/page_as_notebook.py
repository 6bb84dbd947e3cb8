"""A feedback page as a notebook, for a site that must give back the type of file that it took."""

import base64
import html
import json
import re

# The page is ours, and all of a student's text in it is escaped, so patterns can find its tags.
PROSE = re.compile(r'<(p|blockquote) class="[^"]*\bprose">.*?</\1>', re.DOTALL)
PICTURE = re.compile(r"<svg\b.*?</svg>", re.DOTALL)
FORMULA = re.compile(r'<math\b[^>]*? alttext="([^"]*)">.*?</math>', re.DOTALL)
SOURCE = "# Your feedback is below. Running this cell would clear it."
KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


def page_as_notebook(page: str) -> bytes:
    """Jupyter drops style sheets, SVG and MathML from a notebook that it did not run itself."""
    body = page.partition("<body>")[2].rpartition("</body>")[0]
    body = PROSE.sub(lambda prose: prose[0].replace("\n", "<br>"), body)
    body = PICTURE.sub(lambda svg: _as_image(svg[0]), body)
    body = FORMULA.sub(_as_tex, body)
    # These classes keep text between two dollar signs from being typeset as a formula.
    whole = f'<div class="tex2jax_ignore mathjax_ignore">{body}</div>'
    shown = {"output_type": "display_data", "metadata": {}, "data": {"text/html": whole}}
    cell = {"cell_type": "code", "source": SOURCE, "execution_count": None, "outputs": [shown]}
    notebook = {"cells": [cell | {"metadata": {}}], "metadata": {"kernelspec": KERNEL}}
    return json.dumps(notebook | {"nbformat": 4, "nbformat_minor": 4}).encode()


def _as_tex(formula: re.Match[str]) -> str:
    tex = html.escape(html.unescape(formula[1]))
    return f'<span class="tex2jax_process mathjax_process">${tex}$</span>'


def _as_image(svg: str) -> str:
    svg = svg.replace("<svg", '<svg xmlns="http://www.w3.org/2000/svg"', 1)
    source = f"data:image/svg+xml;base64,{base64.b64encode(svg.encode()).decode()}"
    return f'<img alt="A picture of your answer" style="background-color: white" src="{source}">'
