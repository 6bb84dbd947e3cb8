"""Opens a grades folder for one command, bringing it up from format 1 if need be."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from graders.errors import UserError

from .folder import DATABASE, Folder
from .format1 import RESULTS, migrate


def is_grades_folder(path: Path) -> bool:
    return (path / DATABASE).exists() or (path / RESULTS).exists()


@contextmanager
def opened(path: Path, may_be_new: bool = False) -> Iterator[Folder]:
    """No other command can use the folder until the block ends."""
    refusal = UserError(f"{path} is not a folder written by `stat418 grade`.")
    if not (may_be_new or is_grades_folder(path)):
        raise refusal
    with closing(Folder(path)) as folder, folder.writing():
        if folder.is_new and (path / RESULTS).exists():
            migrate(folder)
            folder.commit()
        if folder.is_new and not may_be_new:
            raise refusal
        yield folder
