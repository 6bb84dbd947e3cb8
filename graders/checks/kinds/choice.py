"""One letter from a list of options."""

import re
from dataclasses import dataclass, field
from typing import ClassVar

from ..compare.comparison import Comparison
from ..values import Plain, Unordered
from .kind import Kind

# "b", "B.", "(B)" or "Option B", or a letter and then words, as in "B. The MLE."
LETTER = re.compile(
    r"(?:(?:option|answer):? +)?\(?([a-z])(?:[ ).]*|(?:[.):]| [-\u2013\u2014])[ .]*(.+))",
    re.I | re.S,
)
MARKUP = re.compile(r"[*_`'\"\[\]]")  # as in "**B**", which chatbots and Markdown write
ANOTHER = re.compile(r"(?:^|\b(?:or|and) |[,;/] ?)\(?([A-Za-z])(?:[.):]|$)")


@dataclass(frozen=True, kw_only=True)
class Choice(Kind):
    options: dict[str, str] = field(default_factory=dict)  # the text of each, by its letter

    stub: ClassVar[str] = '...  # such as "A"'
    worked_out: ClassVar[bool] = False

    def read(self, got: Plain) -> Plain:
        """The letter that the value stands for, or None unless it stands for exactly one."""
        match got:
            case [only] | Unordered([only]):
                return self.read(only)
            case str() if len(got) < 1000:
                match = LETTER.fullmatch(MARKUP.sub("", got).strip())
                letter, words = (match[1], match[2] or "") if match else ("", got)
                named = {letter, *(ANOTHER.findall(words) if match else [])} - {""}
                quoted = {x for x, text in self.options.items() if _bare(text) == _bare(words)}
                letters = ({each.upper() for each in named} & self.options.keys()) | quoted
                return letters.pop() if len(letters) == 1 else None
        return None

    def compare(self, got: Plain, expected: Plain) -> Comparison:
        return Comparison(self.read(got) == expected, self.form_complaint(got) or "")

    def form_complaint(self, got: Plain) -> str | None:
        if self.read(got):
            return None
        return f"Answer with one letter in quotes: {', '.join(map(repr, self.options))}."


def _bare(text: str) -> str:
    return " ".join(text.casefold().strip("*_`").split()).rstrip(".")
