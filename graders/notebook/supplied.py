"""Leaves out the handout's own cells where the student's work does not rest on them."""

import re

LONGEST_STUB = 3000  # characters
DOCSTRING = re.compile(r'\n +r?""".*?"""', re.S)
METHOD = r"def \w+\([^\n]*:\n +(?:return )?\.\.\."
STUB = re.compile(
    rf'(\w+) = (?:\.\.\.(?: +# such as "A")?|r"""\n""")'
    rf"|(?=def (\w+)){METHOD}"
    rf"|class (\w+):(?:\n +{METHOD})+"
)


def normal(source: str) -> str:
    """Editors and exports change blank lines and trailing spaces, and nothing else."""
    return "\n".join(filter(None, map(str.rstrip, source.splitlines())))


def stub_of(source: str) -> str:
    """The name, if the cell is a stub with nothing filled in. It may be from any build."""
    found = len(source) < LONGEST_STUB and STUB.fullmatch(DOCSTRING.sub("", normal(source)))
    return "".join(found.groups("")) if found else ""


def needed(cells: dict[int, str], supplied: dict[str, list[str]]) -> list[tuple[int, str]]:
    """Every cell that the student wrote or changed, and those of ours whose names they use.

    An untouched stub is never among them, so it cannot replace an answer in a cell above it.
    """
    provides = {number: supplied.get(normal(source)) for number, source in cells.items()}
    for number, source in cells.items():
        if provides[number] is None and (name := stub_of(source)):
            provides[number] = [] if name in map(stub_of, supplied) else None
    own = " ".join(source for number, source in cells.items() if provides[number] is None)
    mentioned = set(re.findall(r"\w+", own))
    kept = []
    for number, source in reversed(cells.items()):
        names = provides[number]
        if names is None or mentioned.intersection(names):
            kept.append((number, source))
            mentioned.update(re.findall(r"\w+", source))
    return kept[::-1]
