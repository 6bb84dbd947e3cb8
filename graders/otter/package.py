"""The files of `autograder.zip`: Otter's layout, around our engine and the key."""

import marshal
import re
import sys
from collections.abc import Sequence
from functools import cache
from importlib.util import MAGIC_NUMBER, source_hash
from pathlib import Path, PurePosixPath

from graders.checks.model.key import Key, dump_key
from graders.files import digest
from graders.settings import FILE, PYTHON, ROOT, Settings, dump_settings

OURS = "files/stat418"  # Otter's Dockerfile copies no other folder that we may fill
KEY = f"{OURS}/key.json"
FINGERPRINT = f"{OURS}/fingerprint"
ENGINE = "errors files settings checks notebook repair intake sandbox marking stock otter"


def autograder_files(key: Key, settings: Settings) -> dict[str, bytes]:
    files = {
        **recipe(settings.libraries),
        **{f"{OURS}/graders/{name}": text for name, text in source_files(ENGINE).items()},
        "tests/README": f"Otter needs this folder. The cases are in {KEY}.\n",
        FILE: dump_settings(settings),
        KEY: dump_key(key),
        FINGERPRINT: fingerprint(),
    }
    return {name: text.encode() for name, text in files.items()} | _bytecode()


@cache
def _bytecode() -> dict[str, bytes]:
    """Or each submission's container would compile the engine. The format is that of PEP 552.

    Python ignores such a file if the source beside it differs, or if it is for another version.
    """
    files = {}
    for name, text in source_files(ENGINE).items():
        header = MAGIC_NUMBER + b"\3\0\0\0" + source_hash(text.encode())
        path = PurePosixPath(OURS, "graders", name)
        cached = path.parent / "__pycache__" / f"{path.stem}.{sys.implementation.cache_tag}.pyc"
        files[str(cached)] = header + marshal.dumps(compile(text, name, "exec", optimize=0))
    return files


def recipe(libraries: Sequence[str], python: str = "") -> dict[str, str]:
    """The files that an image is built from.

    Only a stock Otter assignment gives `python`. If it names versions, our pins are dropped.
    """
    paths = sorted(Path(__file__).with_name("image").iterdir())
    files = {path.name: path.read_text(encoding="utf-8") for path in paths if path.is_file()}
    files["setup.sh"] = files["setup.sh"].replace(PYTHON, python or PYTHON)
    if python and re.search("[<>=@]", "".join(libraries)):
        files["requirements.txt"] = re.sub(r"(?m)^([\w.-]+)==\S+", r"\1", files["requirements.txt"])
    files["requirements.txt"] += "".join(f"{library}\n" for library in libraries)
    return files


@cache
def source_files(parts: str) -> dict[str, str]:
    """The text of those parts of `graders`, by path. Spaces separate their names."""
    top, wanted = ROOT / "graders", ["__init__", *parts.split()]
    paths = {path.relative_to(top).as_posix(): path for path in top.rglob("*.py")}
    names = sorted(name for name in paths if re.split("[/.]", name)[0] in wanted)
    return {name: paths[name].read_text(encoding="utf-8") for name in names}


def fingerprint() -> str:
    """Of the engine. A key can be trusted to mean the same only to the engine that it came with."""
    return digest(source_files(ENGINE))
