"""Turns code, Markdown and TeX into HTML in which nothing can run, link or load."""

import html
import keyword
import re
from functools import lru_cache
from typing import Any
from xml.etree.ElementTree import tostring

from markdown_it import MarkdownIt
from markupsafe import Markup, escape
from mdit_py_plugins.dollarmath import dollarmath_plugin

# Each group is named after its class in page.css. Pygments would take as long as all else that is
# done to a submission after it has run. A string needs no end, so no text is searched twice.
TOKEN = re.compile(
    r"(?P<c>#.*)"
    r"""|(?P<s>(?P<long>'''|\""")[\s\S]*?(?:(?P=long)|\Z)|'(?:\\.|[^'\n])*'?|"(?:\\.|[^"\n])*"?)"""
    rf"|\b(?:(?P<k>{'|'.join(keyword.kwlist)})\b|(?P<n>\d[\w.]*)|(?<=def )(?P<f>\w+))"
)
LONGEST_FORMULA = 2_000  # characters
MACRO = re.compile(r"\\(def|(re)?new(command|environment))")  # a few can expand without limit
# TeX can ask for links and styles too, and the formula may be a student's.
ATTRIBUTES = {"display", "displaystyle", "scriptlevel", "mathvariant", "linethickness"}
ATTRIBUTES |= {"accent", "stretchy", "fence", "form", "movablelimits", "columnalign", "width"}


@lru_cache(maxsize=1024)
def _typeset(tex: str, display: bool) -> str:
    """As MathML, which needs no script or network. Bad TeX is shown as it was typed."""
    from latex2mathml.converter import convert_to_element  # slow to import, and often not needed

    as_typed = f"<code>{html.escape(tex)}</code>"
    if len(tex) > LONGEST_FORMULA or MACRO.search(tex):
        return as_typed
    try:
        formula = convert_to_element(tex, display="block" if display else "inline")
    except Exception:  # the library has many exceptions for bad TeX, with no common base
        return as_typed
    for element in formula.iter():
        element.attrib = {name: text for name, text in element.items() if name in ATTRIBUTES}
        # The library keeps symbols as entities. Its own way to print them would unescape "<" too.
        element.text = html.unescape(element.text or "")
    formula.set("alttext", tex)
    return tostring(formula, encoding="unicode", method="html")


MATHS: dict[str, Any] = {
    "allow_labels": False,
    "allow_digits": False,  # so that "from $5 to $8" is not a formula
    "double_inline": True,
    "renderer": lambda tex, options: _typeset(tex, options["display_mode"]),
}
MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table").use(dollarmath_plugin, **MATHS)
MARKDOWN.disable(["link", "image", "autolink", "reference"])
# Only `code` and $formulas$, so that the stars in 2*3*4 are not taken for italics.
PROSE = MarkdownIt("zero").enable("backticks").use(dollarmath_plugin, **MATHS)


def highlighted(code: str, marked_line: int = 0) -> Markup:
    def coloured(token: re.Match[str]) -> str:
        parts = token[0].split("\n")
        return "\n".join([f'<span class="{token.lastgroup}">{part}</span>' for part in parts])

    text = html.escape(code.replace("\r\n", "\n").rstrip("\n"), quote=False)
    rows = (
        f"<mark>{line}\n</mark>" if number == marked_line else f"<span>{line}\n</span>"
        for number, line in enumerate(TOKEN.sub(coloured, text).split("\n"), start=1)
    )
    return Markup(f'<pre class="code">{"".join(rows)}</pre>')


@lru_cache(maxsize=256)
def from_markdown(text: str) -> Markup:
    return Markup(MARKDOWN.render(text))


@lru_cache(maxsize=256)
def with_maths(text: str) -> Markup:
    """What a student or a TA wrote, with its code and formulas set as such."""
    return Markup(PROSE.renderInline(text) if "$" in text or "`" in text else escape(text))


def with_code(message: str) -> Markup:
    """An autograder's message, with its `names` and its indented lines shown as code."""
    quoted = r"`([^`\n]+)`|^( {2,}\S.*)$"
    return Markup(re.sub(quoted, r"<code>\1\2</code>", str(escape(message)), flags=re.MULTILINE))


def without_score(message: str) -> str:
    """Results stored by version 0.2 state a score, which a mark may since have replaced."""
    return re.sub(r"\s*It earns [\d.]+ of [\d.]+ points?, .*", "", message)
