"""The files of `autograder.zip`: Otter's layout, around our engine and the key."""

import hashlib
import re
from collections.abc import Sequence
from pathlib import Path

from graders.checks.model.key import Key, dump_key
from graders.settings import FILE, ROOT, Settings, dump_settings

OURS = "files/stat418"  # Otter's Dockerfile copies no other folder that we may fill
KEY = f"{OURS}/key.json"
FINGERPRINT = f"{OURS}/fingerprint"
ENGINE = (
    "graders/__init__.py",
    "graders/errors.py",
    "graders/settings.py",
    *(
        f"graders/{part}/**/*.py"
        for part in ("checks", "notebook", "repair", "intake", "sandbox", "marking")
    ),
    "graders/stock/*.py",
    "graders/otter/*.py",
)


def autograder_files(key: Key, settings: Settings) -> dict[str, str]:
    return {
        **recipe(settings.libraries),
        **{f"{OURS}/{name}": text for name, text in engine_files().items()},
        "tests/README": f"Otter needs this folder. The cases are in {KEY}.\n",
        FILE: dump_settings(settings),
        KEY: dump_key(key),
        FINGERPRINT: fingerprint(),
    }


def recipe(libraries: Sequence[str], python: str = "") -> dict[str, str]:
    """The files that an image is built from.

    Only a stock Otter assignment gives `python`. If it names versions, our pins are dropped.
    """
    paths = sorted(Path(__file__).with_name("image").iterdir())
    files = {path.name: _text(path) for path in paths if path.is_file()}
    files["setup.sh"] = files["setup.sh"].replace("3.13", python or "3.13")
    if python and re.search("[<>=@]", "".join(libraries)):
        files["requirements.txt"] = re.sub(r"(?m)^([\w.-]+)==\S+", r"\1", files["requirements.txt"])
    files["requirements.txt"] += "".join(f"{library}\n" for library in libraries)
    return files


def engine_files() -> dict[str, str]:
    """The part of this package that runs in a container."""
    return {path.relative_to(ROOT).as_posix(): _text(path) for path in _files(*ENGINE)}


def fingerprint() -> str:
    """Of the engine. A key can be trusted to mean the same only to the engine that it came with."""
    return hashlib.sha256("\0".join(engine_files().values()).encode()).hexdigest()[:10]


def _files(*patterns: str) -> list[Path]:
    return [path for pattern in patterns for path in sorted(ROOT.glob(pattern))]


def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8")
