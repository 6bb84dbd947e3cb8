"""The temporary folder that a submission runs in, which its code may fill with anything."""

import os
import shutil
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from uuid import uuid4

from ..checks.model.key import Key
from ..errors import Held
from ..intake.files import File
from ..settings import Limits


def fill(folder: Path, key: Key, files: Sequence[File]) -> None:
    """Otter puts its files beside the notebook, and keeps a student's own that are in a folder."""
    (ours := folder if key.otter else folder / "data").mkdir(exist_ok=True)
    theirs = {file.path.as_posix() for file in files if key.otter and file.path.parent.name}
    for name, content in _files(key).items():
        if name not in theirs:
            (ours / name).parent.mkdir(parents=True, exist_ok=True)
            (ours / name).write_bytes(content)
    for file in files:
        # Our data wins, and a name that this file system refuses costs only that file.
        with suppress(OSError, ValueError):
            (folder / file.path).parent.mkdir(parents=True, exist_ok=True)
            with (folder / file.path).open("xb") as copy:
                copy.write(file.content)


def set_up_id(key: Key) -> str:
    """The same, within one run of the grader, for keys with the same set-up and data."""
    return f"set-up-{hash((key.setup, *key.data.items())):x}"


@lru_cache(maxsize=1)
def _files(key: Key) -> dict[str, bytes]:
    """Decoded once for the whole class."""
    return key.files


def check_size(folder: Path, limits: Limits) -> None:
    count = size = 0
    unseen = [str(folder)]
    while unseen:
        try:
            with os.scandir(unseen.pop()) as entries:
                for entry in entries:
                    count, size = count + 1, size + entry.stat(follow_symlinks=False).st_size
                    unseen += [entry.path] if entry.is_dir(follow_symlinks=False) else []
                    if count > 3 * limits.files or size > limits.disk_mb * 1e6:
                        raise wrote_too_much(limits)
        except (FileNotFoundError, NotADirectoryError):
            continue  # its code is still running
        except OSError:
            raise Held("it made folders that are locked or nested too deep") from None


def wrote_too_much(limits: Limits) -> Held:
    """One cause for every check, since which of them notices first is a matter of timing."""
    return Held(
        f"it wrote more than {limits.disk_mb:g} MB, or more than {3 * limits.files:g} files"
    )


def remove(folder: Path) -> None:
    """Every folder inside is first unlocked and moved to the top, as `rmtree` recurses."""
    unseen = [folder]
    while unseen:
        with suppress(OSError):
            for entry in list(os.scandir(unseen.pop())):
                if entry.is_dir(follow_symlinks=False):
                    Path(entry).chmod(0o700)
                    unseen.append(Path(entry).rename(folder / uuid4().hex))
    shutil.rmtree(folder, ignore_errors=True)
