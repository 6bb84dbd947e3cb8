"""Writes the files that `build` generates, and keeps any that a person has edited since."""

import json
from collections.abc import Mapping
from contextlib import suppress
from itertools import count
from pathlib import Path

from graders.files import digest_of_bytes, write

RECORD = ".generated.json"  # a digest of each file, as `build` last wrote it in that folder


def write_all(folder: Path, files: Mapping[str, bytes]) -> list[tuple[Path, Path]]:
    """Replaces the last build's files. Returns each edited file, and where it was moved to."""
    before, now = {}, {name: _digest(name, content) for name, content in files.items()}
    with suppress(OSError, ValueError):
        before = json.loads((folder / RECORD).read_bytes())
    moved = []
    for name in sorted({*before, *now}):
        path = folder / name
        if not path.is_file() or not path.resolve().is_relative_to(folder.resolve()):
            continue
        # Version 0.2 kept no record, so any of its notebooks may have been edited.
        is_unknown = not before and path.suffix != ".ipynb"
        if is_unknown or _digest(name, path.read_bytes()) in (before.get(name), now.get(name)):
            path.unlink()
        else:
            copies = (path.with_stem(f"{path.stem}-edited-{number}") for number in count(1))
            moved.append((path, path.rename(next(copy for copy in copies if not copy.exists()))))
    for name, content in files.items():
        write(folder / name, content)
    write(folder / RECORD, json.dumps(now, indent=0, sort_keys=True).encode() + b"\n")
    return moved


def _digest(name: str, content: bytes) -> str:
    """A notebook that was only run and saved has not been edited."""
    with suppress(ValueError, LookupError, TypeError):
        if name.endswith(".ipynb"):
            sources = ("".join(cell["source"]).strip() for cell in json.loads(content)["cells"])
            content = json.dumps([*filter(None, sources)]).encode()
    return digest_of_bytes(content)[:10]
