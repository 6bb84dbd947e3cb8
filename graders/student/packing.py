"""Makes the zip to submit: the notebook, and the student's own files that it needs."""

import io
import re
import sys
import time
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from ..intake.work import CHECKS_FILE

IMPORT = re.compile(
    r"(?:^|[;:])[ \t]*(?:from +([\w.]+) +)?import +(\([^()]*\)|[\w., *]+)", re.MULTILINE
)
QUOTED = re.compile(r"""["']([^"'\n]{1,200}\.\w{1,8})["']""")  # text that may name a file
NOT_DATA = {".ipynb", ".zip", ".png", ".pdf", ".html"}
LARGEST_DATA = 10_000_000  # bytes


def imported(source: str) -> Iterator[str]:
    """Dotted names: `from scipy import stats` gives "scipy.stats"."""
    for module, names in IMPORT.findall(source):
        for words in filter(None, map(str.split, names.strip("()").split(","))):
            yield f"{module}.{words[0]}" if module else words[0]


def own_modules(source: str, folder: Path) -> list[Path]:
    """The files in `folder` that code imports, and those that they import. A package goes whole."""
    found: dict[Path, None] = {}
    sources = [source]
    while sources:
        for name in sorted({name.partition(".")[0] for name in imported(sources.pop())}):
            for file in _files_of(name, folder):
                if file not in found:
                    found[file] = None
                    sources.append(file.read_text("utf-8", "replace"))
    return list(found)


def own_files(source: str, extra: Iterable[str], folder: Path) -> dict[str, bytes]:
    """Their modules, the files that their code names, and the `extra` files and folders.

    They are given by their names in the zip. What lies outside `folder` goes in at the top.
    """
    modules = [*sorted(folder.glob("*.py")), *own_modules(source, folder)]
    code = "\n".join([source, *(file.read_text("utf-8", "replace") for file in modules)])
    named = (folder / re.sub("^~", lambda _: str(Path.home()), x) for x in QUOTED.findall(code))
    found: dict[str, bytes] = {}
    paths = [*modules, *filter(_is_data, named), *(folder / name for name in extra)]
    for path in map(Path.resolve, paths):
        top = folder if path.is_relative_to(folder) else path.parent
        for file in filter(Path.is_file, sorted(path.rglob("*"))) if path.is_dir() else [path]:
            found[file.relative_to(top).as_posix()] = file.read_bytes()
    return found


def zipped(files: Mapping[str, bytes], dated: bool = True) -> bytes:
    """A file that starts with `#!` is marked as a program."""
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in sorted(files.items()):
            entry = zipfile.ZipInfo(name, time.localtime()[:6]) if dated else zipfile.ZipInfo(name)
            entry.external_attr = (0o100755 if content.startswith(b"#!") else 0o100644) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED, compresslevel=1)
    return buffer.getvalue()


def is_our_zip(path: Path) -> bool:
    content = io.BytesIO(path.read_bytes())  # Windows cannot delete a file that is still open
    return zipfile.is_zipfile(content) and CHECKS_FILE in zipfile.ZipFile(content).namelist()


def _files_of(module: str, folder: Path) -> list[Path]:
    if not module.isidentifier() or module.startswith("stat418_"):
        return []
    # It may have come from a subfolder that they put on the path, though not from a library's.
    loaded = Path(getattr(sys.modules.get(module), "__file__", None) or folder / "none").resolve()
    libraries = "site-packages" in loaded.parts or module in sys.stdlib_module_names
    if loaded.is_relative_to(folder) and not libraries:
        folder = loaded.parents[1] if loaded.stem == "__init__" else loaded.parent
    return [*folder.glob(f"{module}.py"), *sorted(folder.glob(f"{module}/**/*.py"))]


def _is_data(file: Path) -> bool:
    try:
        ordinary = file.suffix.lower() not in NOT_DATA and not file.name.startswith(".")
        return ordinary and file.is_file() and file.stat().st_size <= LARGEST_DATA
    except (OSError, ValueError):  # it only looked like a file's name
        return False
