"""Names and writes files so that none takes another's place, and none is left half written."""

from collections.abc import Iterable
from itertools import chain, count
from pathlib import Path

from graders.errors import UserError


def told_apart(names: Iterable[str]) -> list[str]:
    """The names with repeats numbered, even for a file system that ignores case."""
    taken: dict[str, str] = {}
    for name in names:
        choices = chain([name], (f"{name} ({number})" for number in count(2)))
        free = next(choice for choice in choices if choice.casefold() not in taken)
        taken[free.casefold()] = free
    return list(taken.values())


def write_together(files: Iterable[tuple[Path, str]]) -> None:
    """No file is replaced until all have been written in full beside their places."""
    drafts: dict[Path, Path] = {}
    try:
        for path, text in files:
            path.parent.mkdir(parents=True, exist_ok=True)
            drafts[path] = path.with_name(f".{path.name}.part")
            drafts[path].write_text(text, encoding="utf-8", errors="replace", newline="")
        for path in list(drafts):
            drafts[path].replace(path)
            del drafts[path]
    except OSError as error:
        raise UserError(
            f"Cannot write {path}: {error.strerror}. If it is open in Excel, close it."
        ) from error
    finally:
        for draft in filter(Path.is_file, drafts.values()):
            draft.unlink()
