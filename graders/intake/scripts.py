"""Cuts a notebook's `.py` export into cells, one for each top-level statement.

Exporters mark cells in several ways or not at all, and a script may not parse. So this goes by
quotes, brackets and indentation alone, in one pass, and a syntax error costs only its statement.
"""

import re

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


def statements(script: str) -> list[str]:
    script = COMMENTED_CELL.sub(lambda cell: re.sub(r"(?m)^# ?", "", cell[1]), script)
    script = COMMENTED_LINE.sub("", script)
    cells: list[list[str]] = [[]]
    depth, taken, decorated = 0, 0, False
    for token in TOKEN.finditer(script):
        at = token.start()
        depth = max(0, depth + (token.lastgroup == "open") - (token.lastgroup == "close"))
        if token.lastgroup == "comment":  # the lesson's text
            cells[-1].append(script[taken:at])
            taken = token.end()
        elif token.lastgroup == "start" and (not depth or SURELY_NEW.match(script, at)):
            if not decorated and not CONTINUES.match(script, at):
                cells[-1].append(script[taken:at])
                cells.append([])
                taken = at
            depth, decorated = 0, script[at] == "@"
    cells[-1].append(script[taken:])
    return [code for cell in cells if (code := "".join(cell).strip("\n"))]
