"""Leaves out the handout's own cells where the student's work does not rest on them."""

import re


def normal(source: str) -> str:
    """Editors and exports change blank lines and trailing spaces, and nothing else."""
    return "\n".join(filter(None, map(str.rstrip, source.splitlines())))


def needed(cells: dict[int, str], supplied: dict[str, list[str]]) -> list[tuple[int, str]]:
    """Every cell that the student wrote or changed, and those of ours whose names they use."""
    provides = {number: supplied.get(normal(source)) for number, source in cells.items()}
    own = " ".join(source for number, source in cells.items() if provides[number] is None)
    mentioned = set(re.findall(r"\w+", own))
    kept = []
    for number, source in reversed(cells.items()):
        names = provides[number]
        if names is None or mentioned.intersection(names):
            kept.append((number, source))
            mentioned.update(re.findall(r"\w+", source))
    return kept[::-1]
