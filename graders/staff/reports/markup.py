"""Turns code and Markdown into HTML in which nothing can run, link or load."""

import re
from functools import cache, lru_cache
from typing import Any

from markdown_it import MarkdownIt
from markupsafe import Markup, escape
from mdit_py_plugins.dollarmath import dollarmath_plugin
from pygments.lexers.python import PythonLexer
from pygments.token import Comment, Keyword, Name, Number, Operator, String, is_token_subtype

from .maths import typeset

LEXER = PythonLexer(stripnl=False)
STYLES = {Comment: "c", Keyword: "k", Operator.Word: "k", String: "s", Number: "n"}
STYLES |= {Name.Function: "f"}
LONGEST = 20_000  # characters of code to colour: the lexer is slow on some longer text

MATHS: dict[str, Any] = {
    "allow_labels": False,
    "allow_digits": False,  # so that "from $5 to $8" is not a formula
    "double_inline": True,
    "renderer": lambda tex, options: typeset(tex, options["display_mode"]),
}
MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table").use(dollarmath_plugin, **MATHS)
MARKDOWN.disable(["link", "image", "autolink", "reference"])
# Only `code` and $formulas$, so that the stars in 2*3*4 are not taken for italics.
PROSE = MarkdownIt("zero").enable("backticks").use(dollarmath_plugin, **MATHS)


@lru_cache(maxsize=256)
def highlighted(code: str, marked_line: int = 0) -> Markup:
    lines = [""]
    code = code.rstrip("\n")
    tokens = LEXER.get_tokens(code) if len(code) < LONGEST else [(Name, code)]
    for token, text in tokens:
        style = _style(token)
        for at, piece in enumerate(text.split("\n")):
            lines += [""] * (at > 0)
            shown = str(escape(piece))
            lines[-1] += f'<span class="{style}">{shown}</span>' if style and piece else shown
    rows = (
        f"<mark>{line}\n</mark>" if number == marked_line else f"<span>{line}\n</span>"
        for number, line in enumerate(lines if lines[-1] else lines[:-1], start=1)
    )
    return Markup(f'<pre class="code">{"".join(rows)}</pre>')


@cache
def _style(token: Any) -> str:
    return next((style for kind, style in STYLES.items() if is_token_subtype(token, kind)), "")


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
