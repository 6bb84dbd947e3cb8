"""Small helpers for the sentences that students read."""

import re
from collections.abc import Iterable

UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")
EMBEDDED_IMAGE = re.compile(r"data:image/[\w+]+;base64,[\w+/=]+")
ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth")


def shorten(text: str, limit: int = 300) -> str:
    """Students' text, made fit to print and to store: no control codes or half characters."""
    return UNPRINTABLE.sub("?", text[:limit]) + "..." * (len(text) > limit)


def listed(words: Iterable[str], joining: str = "and") -> str:
    """Such as "a, b and c"."""
    *most, last = words
    return f"{', '.join(most)} {joining} {last}" if most else last


def nth(noun: str, position: int) -> str:
    """Such as "the third row", for position 2."""
    if position < len(ORDINALS):
        return f"the {ORDINALS[position]} {noun}"
    return f"the {noun} at position {position}"


def count(number: float, noun: str, plural: str = "") -> str:
    """Such as "1 point" or "2.5 points". Give `plural` where adding an s is not enough."""
    return f"{number:,g} {noun if number == 1 else plural or noun + 's'}"
