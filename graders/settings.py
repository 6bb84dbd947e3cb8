"""Finds the course, and reads its `otter_config.json`.

That file holds Otter's own keys, and ours as the configuration of an Otter plugin.
"""

import json
import math
import re
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from difflib import get_close_matches
from fractions import Fraction
from itertools import takewhile
from pathlib import Path
from typing import Any

from .errors import UserError

ROOT = Path(__file__).resolve().parent.parent  # the checkout, or site-packages
PACKAGED = Path(__file__).resolve().with_name("chapter1")  # where the wheel carries Chapter 1
CHAPTER = PACKAGED if PACKAGED.is_dir() else ROOT  # the course to use outside any other
FILE = "otter_config.json"
PLUGIN = "graders.otter.plugin.Stat418"

# Otter's other keys steer its own runner and its PDFs, which take no part here.
OTTER_KEYS = {
    **dict.fromkeys(["points_possible", "score_threshold"], float),
    **dict.fromkeys(["show_hidden", "show_stdout", "force_public_test_summary"], bool),
    **dict.fromkeys(["logo", "print_score", "print_summary"], bool),
    **dict.fromkeys(["zips", "pdf", "debug"], bool),  # `otter grade` adds these three
}
SHARE = Fraction  # stands for a number from 0 to below 1
OUR_KEYS = {"data_folder": str, "libraries": list, "limits": dict, "one_edit_share": SHARE}
OUR_KEYS |= {"earlier_handouts": str}
EARLIER_HANDOUTS = ("hold", "full points", "grade")
DESCRIPTIONS = {float: "a number above 0", bool: "true or false", str: "text in quotes"}
DESCRIPTIONS |= {list: "a list", dict: "an object", SHARE: "a share from 0 to below 1"}
# A library as pip names it: a name, then any extras and versions. No URL and no option.
LIBRARY = re.compile(r"\w[\w.-]*(\[[\w,-]+\])?( *,? *([<>]=?|[=!~]=) *[\w.*+]+)*", re.ASCII)


@dataclass(frozen=True)
class Limits:
    """Times are CPU time, so that a busy machine changes no grade; only the backstop is not."""

    cell_seconds: float = 30
    call_seconds: float = 10
    submission_seconds: float = 180
    wall_seconds: float = 540  # inside Gradescope's ten minutes
    memory_mb: float = 2048
    threads: float = 64
    output_mb: float = 10
    value_mb: float = 8
    submission_mb: float = 50
    code_mb: float = 1
    disk_mb: float = 200
    files: float = 1000


@dataclass(frozen=True)
class Settings:
    otter: dict[str, Any] = field(default_factory=lambda: {"show_hidden": True})
    limits: Limits = Limits()
    data_folder: Path | None = None
    libraries: tuple[str, ...] = ()  # those that the course needs besides the usual ones
    course: Path = CHAPTER  # the folder with `reference/` and `assignments/`, so with every answer
    one_edit_share: float = 0.5  # of a question's points, for code that one edit makes right
    earlier_handouts: str = "hold"  # what Otter and Gradescope do where `grade` would ask the TA
    python: str = ""  # for the Docker image of an Otter assignment: the version that it asks for


def load_settings(path: Path | None = None) -> Settings:
    """From `path`, else from the current folder's file, else the course's, else the defaults."""
    course = find_course(path)
    path = path or next(filter(_is_ours, [Path(FILE), course / FILE]), None)
    if path is None:
        return Settings(course=course)
    try:
        return parse_settings(path.read_bytes(), path.parent, course)
    except (OSError, ValueError) as error:
        raise UserError(f"Fix {path}: {error}") from None


def _is_ours(path: Path) -> bool:
    """Stock Otter leaves a file of the same name beside an assignment's tests or zip."""
    is_otters = any(path.parent.glob("*autograder_*.zip")) or any(path.parent.glob("tests/q*.py"))
    return path.exists() and (not is_otters or PLUGIN.encode() in path.read_bytes())


def find_course(settings_file: Path | None = None) -> Path:
    """The course that holds that file, else the one that we are inside, else Chapter 1."""
    here = Path.cwd().resolve()
    # A course's code gets run, so a folder further up counts only if it has the same owner.
    above = takewhile(lambda folder: folder.stat().st_uid == here.stat().st_uid, here.parents)
    folders = [*([settings_file.resolve().parent] if settings_file else []), here, *above]
    return next((f for f in folders if any(f.glob("assignments/*/questions.py"))), CHAPTER)


def parse_settings(content: bytes, folder: Path, course: Path) -> Settings:
    """Paths in the file are relative to `folder`. A ValueError says what to fix."""
    config = _checked(json.loads(content), OTTER_KEYS | {"plugins": list})
    ours: dict[str, Any] = {}
    for plugin in config.pop("plugins", []):
        ours = {} if plugin == PLUGIN else _checked(plugin, {PLUGIN: dict}).get(PLUGIN, {})
    ours = _checked(ours, OUR_KEYS)
    limits = _checked(ours.get("limits", {}), dict.fromkeys(asdict(Limits()), float))
    if config.get("score_threshold", 0) > 1:
        raise ValueError('"score_threshold" is a share of the points, such as 0.7')
    libraries = tuple(ours.get("libraries", ()))
    for library in libraries:
        if not (isinstance(library, str) and LIBRARY.fullmatch(library)):
            raise ValueError(
                f'{json.dumps(library)} in "libraries" is not the name of a library. '
                'Write each one like "scikit-learn>=1.4".'
            )
    data = folder / Path(ours["data_folder"]).expanduser() if ours.get("data_folder") else None
    share = ours.get("one_edit_share", Settings.one_edit_share)
    earlier = ours.get("earlier_handouts", Settings.earlier_handouts)
    if earlier not in EARLIER_HANDOUTS:
        raise ValueError(f'"earlier_handouts" should be one of {json.dumps(EARLIER_HANDOUTS)}.')
    return Settings(config, Limits(**limits), data, libraries, course, share, earlier)


def dump_settings(settings: Settings) -> str:
    """For the autograder zip, whose key already holds the data."""
    ours = {
        "libraries": settings.libraries,
        "limits": asdict(settings.limits),
        "one_edit_share": settings.one_edit_share,
        "earlier_handouts": settings.earlier_handouts,
    }
    return json.dumps({**settings.otter, "plugins": [{PLUGIN: ours}]}, indent=2)


def _checked(section: Any, types: Mapping[str, type]) -> dict[str, Any]:
    """The settings that are not null, once each is known to have a known name and its type."""
    if not isinstance(section, dict):
        raise ValueError(f"expected an object with the keys {', '.join(types)}")
    for name, value in section.items():
        if name not in types:
            close = get_close_matches(name, types, n=1)
            advice = f'did you mean "{close[0]}"?' if close else f"use {', '.join(types)}."
            raise ValueError(f'there is no setting "{name}"; {advice}')
        if value is not None and not _fits(value, types[name]):
            raise ValueError(
                f'"{name}" should be {DESCRIPTIONS[types[name]]}, not {json.dumps(value)}.'
            )
    return {name: value for name, value in section.items() if value is not None}


def _fits(value: Any, wanted: type) -> bool:
    if type(value) not in (int, float):
        return type(value) is wanted
    return bool(0 <= value < 1 if wanted is SHARE else wanted is float and 0 < value < math.inf)
