"""Turns code and Markdown into HTML in which nothing can run, link or load."""

import re
import unicodedata
from functools import lru_cache

from markdown_it import MarkdownIt
from markupsafe import Markup, escape
from pygments.lexers.python import PythonLexer
from pygments.token import Comment, Keyword, Name, Number, Operator, String, is_token_subtype

LEXER = PythonLexer(stripnl=False)
STYLES = {Comment: "c", Keyword: "k", Operator.Word: "k", String: "s", Number: "n"}
STYLES |= {Name.Function: "f"}
LONGEST = 20_000  # characters of code to colour: the lexer is slow on some longer text

MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table")
MARKDOWN.disable(["link", "image", "autolink", "reference"])
MATHS = re.compile(r"(`[^`]*`)|\$\$([^$]+)\$\$|\$(?!\s)([^$]+)(?<!\s)\$")
SYMBOLS = {"le": "≤", "ge": "≥", "ne": "≠", "approx": "≈", "pm": "±", "cdot": "·", "mid": "|"}
SYMBOLS |= {"cup": "\u222a", "cap": "∩", "times": "\u00d7", "infty": "∞", "sum": "∑", "sqrt": "√"}
SYMBOLS |= {
    "dots": "…",
    "ldots": "…",
    "sim": "~",
    "in": "∈",
    "lambda": "λ",
    "left": "",
    "right": "",
}


@lru_cache(maxsize=256)
def highlighted(code: str, marked_line: int = 0) -> Markup:
    lines = [""]
    code = code.rstrip("\n")
    tokens = LEXER.get_tokens(code) if len(code) < LONGEST else [(Name, code)]
    for token, text in tokens:
        style = next((style for kind, style in STYLES.items() if is_token_subtype(token, kind)), "")
        for at, piece in enumerate(text.split("\n")):
            lines += [""] * (at > 0)
            shown = str(escape(piece))
            lines[-1] += f'<span class="{style}">{shown}</span>' if style and piece else shown
    rows = (
        f"<mark>{line}\n</mark>" if number == marked_line else f"<span>{line}\n</span>"
        for number, line in enumerate(lines if lines[-1] else lines[:-1], start=1)
    )
    return Markup(f'<pre class="code">{"".join(rows)}</pre>')


@lru_cache(maxsize=256)
def from_markdown(text: str) -> Markup:
    return Markup(MARKDOWN.render(MATHS.sub(lambda m: m[1] or _plain_maths(m[2] or m[3]), text)))


def with_code(message: str) -> Markup:
    """A message's `names` and its indented lines, which quote code, in the type of code."""
    quoted = r"`([^`\n]+)`|^( {2,}\S.*)$"
    return Markup(re.sub(quoted, r"<code>\1\2</code>", str(escape(message)), flags=re.MULTILINE))


def _plain_maths(tex: str) -> str:
    """The simple TeX of a prompt as plain text, since the pages load no typesetter."""
    tex = re.sub(r"\\(?:text|mathrm|operatorname)\{([^{}]*)\}", r"\1", tex)
    tex = re.sub(r"\\frac\{([^{}]*)\}\{([^{}]*)\}", r"(\1) / (\2)", tex)
    tex = re.sub(r"(?<= / )\((\w+)\)", r"\1", tex)
    tex = re.sub(r"\\([a-zA-Z]+)", lambda name: _symbol(name[1]), tex)
    tex = re.sub(r"\\hat *\{?(\w)\}?", "\\1\u0302", tex)
    tex = re.sub(r"_\{?(\d)\}?", lambda digit: "₀₁₂₃₄₅₆₇₈₉"[int(digit[1])], tex)
    tex = re.sub(r"\^\{?(\d)\b\}?", lambda digit: "⁰¹²³⁴⁵⁶⁷⁸⁹"[int(digit[1])], tex)
    return re.sub(r"([*_])", r"\\\1", re.sub(r"\\[ ,;]", " ", tex))


def _symbol(name: str) -> str:
    if name in SYMBOLS:
        return SYMBOLS[name]
    try:
        return unicodedata.lookup(f"GREEK {'CAPITAL' if name.istitle() else 'SMALL'} LETTER {name}")
    except KeyError:
        return f"\\{name}"
