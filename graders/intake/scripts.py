"""Cuts a notebook's `.py` export into cells, one for each top-level statement or text.

Exporters mark cells in several ways or not at all, and a script may not parse. So this goes by
quotes, brackets and indentation alone, in one pass, and a syntax error costs only its statement.
"""

import re

from .notebooks import SavedCell

TOKEN = re.compile(
    r"""(?P<start>^(?=[^\s\#)\]}]))|(?P<comment>^\#.*\n?)|\#.*|\\\n.|(?P<open>[(\[{])|(?P<close>[)\]}])"""
    r"""|(?P<long>'''|"{3})(?:[^\\]|\\[\s\S])*?(?:(?P=long)|\\?\Z)"""
    r"""|'(?:[^'\\\n]|\\[\s\S])*'?|"(?:[^"\\\n]|\\[\s\S])*"?""",
    re.MULTILINE,
)
CONTINUES = re.compile(r"(else|elif|except|finally)\b")
SURELY_NEW = re.compile(r"def |class |\w{1,99} = ")  # even after a bracket that was never closed
# Colab comments out the whole of a cell that begins with a magic; jupytext, a magic's line.
COMMENTED_CELL = re.compile(
    r"^# Commented out IPython.*\n# %%(?:time|capture)\b.*\n((?:#.*\n?)*)", re.M
)
COMMENTED_LINE = re.compile(r"^# %time ", re.M)
# What exporters write between cells, and above the first.
MARKER = re.compile(r"#(?: ?%%.*| In\[[\d ]*\]:| [+-]|!.*|.*coding: .*)?\s*")
JUPYTEXT_HEADER = re.compile(r"^# ---\n# jupyter:\n(?:#  .*\n)*# ---$", re.M)
LONE_STRING = re.compile(r'"""((?:(?!""").)*)"""', re.S)  # how Colab writes a Markdown cell


def script_cells(script: str) -> list[SavedCell]:
    script = COMMENTED_CELL.sub(lambda cell: re.sub(r"(?m)^# ?", "", cell[1]), script)
    script, cells = JUPYTEXT_HEADER.sub("", script), []
    for code, comments in _split(COMMENTED_LINE.sub("", script)):
        if text := LONE_STRING.fullmatch(code):
            cells.append(SavedCell("markdown", text[1]))
        elif code:
            cells.append(SavedCell("code", code))
        lines = ("\n" if MARKER.fullmatch(c) else c[1:].removeprefix(" ") for c in comments)
        if prose := "".join(lines).strip():
            cells.append(SavedCell("markdown", prose))
    return cells


def _split(script: str) -> list[tuple[str, list[str]]]:
    """Each top-level statement, with the unindented comments that are in it or follow it."""
    parts: list[tuple[list[str], list[str]]] = [([], [])]
    depth, taken, decorated = 0, 0, False
    for token in TOKEN.finditer(script):
        at, (code, comments) = token.start(), parts[-1]
        depth = max(0, depth + (token.lastgroup == "open") - (token.lastgroup == "close"))
        if token.lastgroup == "comment":
            code.append(script[taken:at])
            comments.append(token[0])
            taken = token.end()
        elif token.lastgroup == "start" and (not depth or SURELY_NEW.match(script, at)):
            if not decorated and not CONTINUES.match(script, at):
                code.append(script[taken:at])
                parts.append(([], []))
                taken = at
            depth, decorated = 0, script[at] == "@"
    parts[-1][0].append(script[taken:])
    return [("".join(code).strip("\n"), comments) for code, comments in parts]
