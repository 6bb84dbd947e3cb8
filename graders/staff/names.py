"""Names of people and of files. Sites, gradebooks and TAs all write the same name differently."""

import os
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable
from itertools import chain, count


def words_of(name: str) -> list[str]:
    """Without case, accents or punctuation."""
    letters = unicodedata.normalize("NFKD", re.sub(r"['\u2019]", "", name).casefold())
    plain = "".join(c for c in letters if not unicodedata.combining(c))
    return re.findall(r"[^\s!-/:-@\[-`{-~]+", plain)


def spellings(name: str) -> set[str]:
    """The name's words run together, in each usual order: "Ann Lee" is "leeann" on Canvas."""
    words = words_of(name)
    if all(map(str.isdigit, words)):  # the order matters in 1_2
        return {" ".join(words)} - {""}
    return {"".join(sorted(words))} | {"".join(words[n:] + words[:n]) for n in range(len(words))}


def agree(one: str, other: str) -> bool:
    """Whether two names can be one person's. Either may have more words, or be missing."""
    shorter, longer = sorted((set(words_of(one)), set(words_of(other))), key=len)
    return shorter <= longer or not spellings(one).isdisjoint(spellings(other))


class NameIndex[Named]:
    """Finds things by any spelling of their names."""

    def __init__(self, named: Iterable[tuple[str, Named]]) -> None:
        self.by_spelling = defaultdict(list)
        for name, thing in named:
            for spelling in spellings(name):
                self.by_spelling[spelling].append(thing)

    def find(self, name: str) -> list[Named]:
        found = (self.by_spelling.get(spelling, ()) for spelling in sorted(spellings(name)))
        return list(dict.fromkeys(chain.from_iterable(found)))


def free_name(name: str, is_taken: Callable[[str], bool]) -> str:
    """The name, or else the first of "name (2)", "name (3)" and so on that is not taken."""
    choices = chain([name], (f"{name} ({number})" for number in count(2)))
    return next(choice for choice in choices if not is_taken(choice))


def name_as_text(name: str) -> str:
    """A file's name read as UTF-8, even where the locale says that names are ASCII."""
    return os.fsencode(name).decode("utf-8", "replace")


def text_as_name(text: str) -> str:
    return os.fsdecode(text.encode())
