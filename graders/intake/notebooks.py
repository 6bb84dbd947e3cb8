"""Reads a notebook's file into its cells, keeping a bounded amount of what is not code."""

import json
import re
from dataclasses import dataclass, field, replace
from typing import Any

from ..checks.text import EMBEDDED_IMAGE
from ..errors import Held

MAX_JSON_ITEMS = 2_000_000
MAX_CELLS = 10_000
# In characters. Code has a limit of its own, and is never cut.
MAX_PROSE, MAX_ALL_PROSE = 30_000, 1_000_000
MAX_OUTPUT, MAX_ALL_OUTPUT = 3_000, 300_000

COLOUR = re.compile(r"\x1b\[[\d;]*m")
# The first line of a check that accepted an answer: `grader.check`'s, or Otter's own.
ACCEPTED = re.compile(
    r"^(\w[\w. -]{0,99}?)(?:: passed|: answer recorded| results: All test cases passed!)$", re.M
)


@dataclass(frozen=True)
class SavedCell:
    type: str  # "code", "markdown" or "raw"
    source: str
    output: str = ""  # what it printed and showed, as text; an image is "[image]"
    id: str = ""
    ran: bool = False  # whether it was saved as having run without an error
    metadata: dict[str, Any] = field(default_factory=dict)  # its "tags" and "otter", unchecked
    png: str = ""  # the last image that it showed, in base64, unchecked


@dataclass(frozen=True)
class Notebook:
    """What it says about outputs and checks may be out of date or forged."""

    cells: tuple[SavedCell, ...]
    python: str = ""  # the version that last ran it
    accepted: frozenset[str] = frozenset()  # the answers that a check passed or recorded
    assignment: str = ""  # the name that Otter gave it

    def with_card(self, card: str) -> "Notebook":
        """The submission card was the last thing that the student saw, so it overrides a check."""
        listed = re.findall(r"^(\w+): ", card, re.M)
        return replace(self, accepted=self.accepted.difference(listed) | {*ACCEPTED.findall(card)})


def read_notebook(content: bytes) -> Notebook:
    """Reads formats 3 and 4. nbformat would refuse a notebook over metadata that we never use."""
    if sum(map(content.count, b"[{,")) > MAX_JSON_ITEMS:  # each would take 50 bytes or more
        raise Held("has too much output. Its outputs need to be cleared before it is submitted")
    try:
        whole = json.loads(content)
        cells = (whole if "cells" in whole else whole["worksheets"][0])["cells"]
        if len(cells) > MAX_CELLS:
            raise Held(f"has more than {MAX_CELLS:,} cells")
        saved = [_cell(cell) for cell in cells]
    except (ValueError, RecursionError, LookupError, TypeError, AttributeError):
        raise Held("is damaged or incomplete. It needs to be submitted again") from None
    python = _text(_within(whole, "metadata", "language_info", "version"))[:20]
    accepted = frozenset(id for cell in saved for id in ACCEPTED.findall(cell.output))
    assignment = _text(_within(whole, "metadata", "otter", "assignment_name"))
    return Notebook(bounded(saved), python, accepted, assignment)


def bounded(cells: list[SavedCell]) -> tuple[SavedCell, ...]:
    """The longest outputs and prose are cut first, so one huge cell costs the others nothing."""
    sources = [c.source if c.type == "code" else EMBEDDED_IMAGE.sub("", c.source) for c in cells]
    lengths = [len(text) for text, cell in zip(sources, cells, strict=True) if cell.type != "code"]
    prose = _longest_allowed(lengths, MAX_PROSE, MAX_ALL_PROSE)
    output = _longest_allowed([len(cell.output) for cell in cells], MAX_OUTPUT, MAX_ALL_OUTPUT)
    return tuple(
        replace(
            cell,
            source=source if cell.type == "code" else _cut(source, prose),
            output=_cut(cell.output, output),
        )
        for cell, source in zip(cells, sources, strict=True)
    )


def _longest_allowed(lengths: list[int], each: int, together: int) -> int:
    """The length to cut texts to, so that each one and all together are within the limits."""
    while each and sum(min(length, each) for length in lengths) > together:
        each //= 2
    return each


def _cut(text: str, length: int) -> str:
    return text if len(text) <= length else text[:length] + "…"


def _cell(cell: Any) -> SavedCell:
    type = cell["cell_type"] if cell["cell_type"] in ("code", "raw") else "markdown"
    source = "".join(cell.get("source") or cell.get("input") or "").replace("\r\n", "\n")
    outputs = cell["outputs"] if isinstance(cell.get("outputs"), list) else []
    failed = any(_within(output, "ename") for output in outputs)
    images = [_text(_within(output, "data", "image/png")) for output in outputs]
    return SavedCell(
        type,
        source,
        COLOUR.sub("", "\n".join(filter(None, map(_shown, outputs)))),
        _text(cell.get("id") or _within(cell, "metadata", "id"))[:64],  # Colab's is in the metadata
        ran=bool(cell.get("execution_count")) and not failed,
        metadata={k: found for k in ("tags", "otter") if (found := _within(cell, "metadata", k))},
        png=next(filter(None, reversed(images)), ""),
    )


def _shown(output: Any) -> str:
    """An output that is not as the format says is no reason to refuse the work."""
    if error := _text(_within(output, "ename")):
        return f"{error}: {_text(output.get('evalue'))}"
    if any(_within(output, "data", f"image/{kind}") for kind in ("png", "jpeg", "svg+xml")):
        return "[image]"
    text = _within(output, "text") or _within(output, "data", "text/plain")
    return _text(text).replace("\r\n", "\n").rstrip()


def _within(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _text(value: Any) -> str:
    """The format allows a string or a list of lines."""
    parts = value if isinstance(value, list) else [value]
    return "".join(part for part in parts if isinstance(part, str))
