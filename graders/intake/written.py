"""Sorts the student's own prose into written answers, and what belongs to no question.

A written answer is the string that the student was given, and all that they wrote between its
prompt and the lesson's next heading. Prose anywhere else may be an answer too. So a blank answer
scores 0 without a person only if there is no such prose, and no document beside the notebook.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from ..checks.model.digest import digest
from ..checks.model.key import Key
from ..checks.source.program import parse
from ..notebook.supplied import normal
from .notebooks import SavedCell
from .scripts import TOKEN
from .work import STAMP, Work, defines, handout_cells

PROMPT = re.compile(r"#+ Question\b[^`\n]{0,20}`(\w+)`")
# Such as "Name: ana lopez". A line with no word in it matches too.
NAME_LINE = re.compile(
    r"\W*((\w+ )?(names?|id|netid|student|date|section|e-?mail|course|author|by)\W*:.{0,50})?", re.I
)
CAPITALIZED = re.compile(r"\W*([A-ZÀ-Þ\d]\w*\b[^\w.!?]*){2,8}")  # such as "Ana Lopez, STAT 418"
FUNCTION = re.compile(r"^(?:def|class) .*(?:\n(?:[ \t)].*)?)*", re.M)
GRADER_CALL = re.compile(r"^grader\.\w+\([^#\n]*\)", re.M)
NOT_WORK = re.compile(r"^\w+ *= *[rf]*|print", re.M)  # code that only stores or shows a text
WORD = re.compile(r"[^\W\d_]{2,}")
# Away from a prompt, comments and strings count as prose from this many letters. One that stands
# alone in its cell needs about a sentence. Beside code it needs more, since it usually explains it.
SHORTEST_ALONE, SHORTEST_BESIDE_CODE = 30, 100
LONGEST_PARSED = 10_000  # characters
# The digests of the instructions and the closing cell in the handouts of 0.1 and 0.2.
EARLIER_CELLS = {"6935aebe0a", "23c2ba9530", "7dbe586caa", "5931aff267"}


class Passage(NamedTuple):
    question: str  # the id of the written question that it answers, or ""
    text: str


@dataclass(frozen=True)
class Prose:
    passages: tuple[Passage, ...]

    def answer(self, id: str) -> str:
        """With "" for the id, the prose that belongs to no question."""
        return "\n\n".join(each.text for each in self.passages if each.question == id)

    def spare(self) -> str:
        """Where a missing answer may be. Each question is sure to own only its first passage."""
        firsts = {each.question: each for each in reversed(self.passages) if each.question}
        return "\n\n".join(each.text for each in self.passages if each not in firsts.values())


def read_prose(key: Key, work: Work, values: Mapping[str, object]) -> Prose:
    """`values` has what running the notebook gave each written answer's name."""
    strings = {id: text.strip() for id, text in values.items() if isinstance(text, str)}
    passages = [Passage(id, text) for id, text in strings.items() if text]
    # Above the first question, a short text is a name or a title.
    handout, under, shortest = GivenText(key, work), "", SHORTEST_ALONE
    for cell in work.notebook:
        if cell.type == "code":
            if handout.has_cell(cell.source):
                continue
            owner = min(defines(cell.source) & values.keys(), default=under)
            passages += _in_code(cell.source, owner if owner in values else "", handout, strings)
            continue
        is_ours = handout.has_cell(cell.source) or digest(normal(cell.source)) in EARLIER_CELLS
        lines, is_reworded = [], not is_ours and handout.has_reworded(cell)
        for line in cell.source.split("\n"):
            is_given = is_ours or handout.has_line(line)
            if prompt := PROMPT.match(line):
                under, shortest = prompt[1], 0
            elif (is_given or is_reworded) and line.startswith("#"):
                under = ""
            elif not (is_given or (is_reworded and handout.resembles(line))):
                lines.append((under if under in values and not is_reworded else "", line))
        for owner, group in groupby(lines, key=lambda each: each[0]):
            if _letters(text := "\n".join(line for _, line in group)) >= shortest:
                passages.append(Passage(owner, text.strip()))
    return Prose(tuple(each for each in passages if not _is_only_a_name(each, strings)))


class GivenText:
    """Tells the handout's text from the student's.

    A handout cell that is still in the notebook accounts for its own lines. So where those lines
    appear in another cell too, the student has quoted them, and they stay in the answer.
    """

    def __init__(self, key: Key, work: Work) -> None:
        self.cells, self.comments = handout_cells(key), _handout_comments(key)
        edited = "\n".join(self.cells - {normal(cell.source) for cell in work.notebook})
        # In an export to a script, the lesson's comments look like Markdown.
        self.lines = {tuple(x.split()) for x in [*edited.split("\n"), *self.comments]} - {()}
        self.answers = {name for question in key.autograded for name in question.names}
        self.phrases = _phrases(edited if work.build != key.build else "")  # for an older handout

    def has_cell(self, cell: str) -> bool:
        return normal(cell) in self.cells

    def has_line(self, line: str) -> bool:
        return tuple(line.split()) in self.lines

    def has_reworded(self, cell: SavedCell) -> bool:
        """Whether it is a cell of an older handout, which today's has in slightly other words."""
        return cell.id.startswith("cell-") and self.resembles(cell.source)

    def resembles(self, text: str) -> bool:
        phrases = _phrases(text)
        return len(phrases & self.phrases) > len(phrases) / 2


def _in_code(
    code: str, owner: str, handout: GivenText, strings: Mapping[str, str]
) -> list[Passage]:
    """`owner` is the written question that the cell sets or stands under, if there is one."""
    if STAMP.search(code):
        return []
    code = GRADER_CALL.sub("", code)
    if not owner and _letters(code) < SHORTEST_ALONE:
        return []
    is_answer = not defines(code).isdisjoint(handout.answers)
    if (owner or not is_answer) and parse(code[:LONGEST_PARSED]) is None:
        text, shortest = _as_prose(code, owner, handout), SHORTEST_ALONE
    else:
        said = _words(" ".join(strings.values()))
        comments = _comments_and_strings(FUNCTION.sub("", code))
        text = "\n".join(x for x in comments if x not in handout.comments and _words(x) - said)
        has_code = is_answer or WORD.search(NOT_WORK.sub("", TOKEN.sub("", code)))
        shortest = SHORTEST_BESIDE_CODE if has_code else SHORTEST_ALONE
    if owner and not text and not is_answer and not strings.get(owner):
        # It looks like scratch code, but a word can look like that.
        return [Passage("", _as_prose(code, owner, handout))]
    return [Passage(owner, text)] if owner or _letters(text) >= shortest else []


def _as_prose(code: str, owner: str, handout: GivenText) -> str:
    """The student's own lines, without the answer's name and the quotes around its text."""
    lines = "\n".join(line for line in code.split("\n") if not handout.has_line(line))
    return re.sub(rf'(?m)^{owner} *= *[rf]*("""|["\'“])?|("""|”)$', "", lines).strip()


@lru_cache(maxsize=8)
def _handout_comments(key: Key) -> set[str]:
    return set(_comments_and_strings("\n".join(c.source for c in key.cells if c.type == "code")))


def _comments_and_strings(code: str) -> Iterator[str]:
    """Its comments, and its strings of more than one word."""
    for token in (found[0] for found in TOKEN.finditer(code)):
        if token.startswith("#"):
            yield token.lstrip("# ").rstrip()
        elif token.startswith(("'", '"')) and len(token.split()) > 1:
            yield token.strip("\"'").strip()


def _is_only_a_name(passage: Passage, strings: Mapping[str, str]) -> bool:
    """The answer's own string always counts. Under its prompt, so may "The Bayesian"."""
    return passage.text != strings.get(passage.question) and all(
        NAME_LINE.fullmatch(line) or (not passage.question and CAPITALIZED.fullmatch(line))
        for line in passage.text.split("\n")
    )


def _letters(text: str) -> int:
    return len("".join(WORD.findall(text)))


def _words(text: str) -> set[str]:
    """Without escapes and the fields of f-strings, which Python turns into other characters."""
    return set(re.findall(r"\w+", re.sub(r"\\+\w?|\{[^{}]*\}", " ", text)))


def _phrases(text: str) -> set[tuple[str, ...]]:
    """Each run of three words."""
    words = re.findall(r"\w+", text.lower())
    return set(zip(words, words[1:], words[2:], strict=False))
