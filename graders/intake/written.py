"""Finds a written answer: whatever the student wrote between its prompt and the next one.

Students write in the string that they are given, but also in a new Markdown cell, in the prompt's
own cell, in a comment, or in a string whose quotes do not match. So this takes every line there
that the handout did not have.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from ..checks.model.key import Key
from ..checks.source.program import parse
from .notebooks import SavedCell
from .scripts import statements
from .work import Work, defines

PROMPT = re.compile(r"^#+ Question\b[^`\n]{0,20}`(\w+)`.*", re.M)
HANDOUT_CELL = re.compile(r"cell-(\d{1,6})")  # the ids that a handout gives its cells, in order
SENTENCE = re.compile(r"#|[\"'](?:[^\"'\s]+\s+){3}|\"\"\"|'''")  # a comment, or words in quotes
GRADER_CALL = re.compile(r"grader\.\w+\([^#]*\)")
LONGEST_PARSED = 10_000  # characters
QUOTES = re.compile(r"""^["'“”]{1,3}|["'“”]{3}$|”$""")


def written_answer(key: Key, work: Work, id: str, given: object) -> str:
    """`given` is the value that running the notebook gave the answer's name."""
    value = given if isinstance(given, str) else ""
    ours = {tuple(line.split()) for cell in key.cells for line in cell.source.splitlines()}
    ours.discard(())
    others = {question.id for question in key.questions} - {id}
    cells = list(_cells_of(id, work.notebook, others))
    older = _lesson_cells(cells) if work.build != key.build else set()
    prose, doubtful = [value.strip()], []
    for cell in cells:
        lines = [
            line
            for line in cell.source.split("\n")
            if tuple(line.split()) not in ours and not GRADER_CALL.fullmatch(line.strip())
        ]
        if cell.type == "code" and id in defines(cell.source):
            prose.append("\n".join(_beyond(value, id, lines)))
        elif cell.id in older:  # another build's lesson, whose words may differ from today's
            doubtful += _unlike_lesson(key, lines) if cell.type != "code" else []
        elif cell.type != "code" or _has_prose("\n".join(lines)):
            prose.append("\n".join(lines))
        else:
            doubtful += lines
    # Scratch code and the like are shown only where the answer would otherwise be taken for blank.
    return "\n\n".join(filter(None, map(str.strip, prose))) or "\n".join(doubtful).strip()


def _lesson_cells(cells: list[SavedCell]) -> set[str]:
    """The ids of the handout's cells, except the stub and the check that follow the prompt."""
    numbers = {int(found[1]): c for c in cells if (found := HANDOUT_CELL.fullmatch(c.id))}
    first = min(numbers, default=0)
    stub = first + 1 if numbers and PROMPT.match(numbers[first].source) else first
    return {cell.id for number, cell in numbers.items() if number not in (stub, stub + 1)}


def _cells_of(id: str, notebook: tuple[SavedCell, ...], others: set[str]) -> Iterator[SavedCell]:
    """Those under its prompt, or under its stub if the prompt is gone, and any that set it."""
    cells = [part for cell in notebook for part in _cut_at_prompts(cell)]
    prompts = [PROMPT.match(cell.source) if cell.type != "code" else None for cell in cells]
    has_prompt = any(prompt and prompt[1] == id for prompt in prompts)
    inside = False
    for cell, prompt in zip(cells, prompts, strict=True):
        defined = defines(cell.source) if cell.type == "code" else set()
        if prompt:
            inside = prompt[1] == id
        elif not has_prompt and (id in defined or defined & others):
            inside = id in defined
        if not defined & others:
            if inside or id in defined:
                yield cell
        elif inside and has_prompt:
            yield replace(cell, source=_without(others, cell.source))
        elif id in defined:
            own = (code for code in statements(cell.source) if id in defines(code))
            yield replace(cell, source="\n".join(own))


def _without(answers: set[str], source: str) -> str:
    """Less the statements that set those answers. A sentence may only look like one."""
    setting = (code for code in statements(source) if defines(code.partition("\n")[0]) & answers)
    theirs = {line for code in setting if parse(code[:LONGEST_PARSED]) for line in code.split("\n")}
    return "\n".join(line for line in source.split("\n") if not line or line not in theirs)


def _cut_at_prompts(cell: SavedCell) -> list[SavedCell]:
    """Exports to a script join neighbouring Markdown cells, and so may a student."""
    starts = [] if cell.type == "code" else [m.start() for m in PROMPT.finditer(cell.source)]
    edges = sorted({0, *starts, len(cell.source)})
    return [replace(cell, source=cell.source[a:b]) for a, b in pairwise(edges)]


def _beyond(value: str, id: str, lines: list[str]) -> Iterator[str]:
    """The lines of a cell that sets the answer, bare of Python, apart from what the value says."""
    said = _words(value)
    for line in lines:
        text = re.sub(rf"^\s*{id}\s*\+?=\s*\(?(?:[rfRF]{{1,2}}(?=[\"']))?", "", line).strip()
        words = _words(re.sub(r"\{[^{}]*\}|^[rf]+(?=[\"'])|[\"')]\.\w+\(.*", " ", text))
        if not line.strip():
            yield ""
        elif text.startswith("#") and text not in value:
            yield text.lstrip("# ")
        elif words - said:
            yield QUOTES.sub("", text).strip().lstrip("# ")


def _unlike_lesson(key: Key, lines: list[str]) -> list[str]:
    """The lines in which most pairs of neighbouring words are nowhere in today's lesson."""

    def pairs(text: str) -> set[tuple[str, str]]:
        return set(pairwise(re.findall(r"\w+", text.lower())))

    if not any(map(str.strip, lines)):
        return []
    ours = pairs(" ".join(cell.source for cell in key.cells))
    return [line for line in lines if len(pairs(line) - ours) > 2 * len(pairs(line) & ours)]


def _has_prose(code: str) -> bool:
    return bool(SENTENCE.search(code)) or parse(code[:LONGEST_PARSED]) is None


def _words(text: str) -> set[str]:
    """Escapes are left out, since Python has already turned some of them into other characters."""
    return set(re.findall(r"\w+", re.sub(r"\\+\w?", " ", text)))
