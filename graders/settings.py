"""Finds the course, and reads its `otter_config.json`.

That file holds Otter's own keys, and ours as the configuration of an Otter plugin.
"""

import json
import math
import re
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field
from difflib import get_close_matches
from itertools import takewhile
from pathlib import Path
from typing import Any

from .errors import UserError

ROOT = Path(__file__).resolve().parent.parent  # the checkout, or site-packages
PACKAGED = Path(__file__).resolve().with_name("chapter1")  # where the wheel carries Chapter 1
CHAPTER = PACKAGED if PACKAGED.is_dir() else ROOT  # the course to use outside any other
FILE = "otter_config.json"
PLUGIN = "graders.otter.plugin.Stat418"
PYTHON = "3.15"  # that grades in a container, as otter/image/setup.sh has it

NUMBERS = (int, float)
# A library as pip names it: a name, then any extras and versions. No URL and no option.
LIBRARY = re.compile(r"\w[\w.-]*(\[[\w,-]+\])?( *,? *([<>]=?|[=!~]=) *[\w.*+]+)*", re.ASCII)

Rule = tuple[str, Callable[[Any], bool]]  # what a setting should be, in words and as a test
SWITCH: Rule = "true or false", lambda x: type(x) is bool
POSITIVE: Rule = "a number above 0", lambda x: type(x) in NUMBERS and 0 < x < math.inf
OBJECT: Rule = "an object", lambda x: type(x) is dict

# Otter's other keys steer its own runner and its PDFs, which take no part here.
OTTER_KEYS: dict[str, Rule] = {
    "points_possible": POSITIVE,
    "score_threshold": ("a share such as 0.7", lambda x: type(x) in NUMBERS and 0 < x <= 1),
    **dict.fromkeys(["show_hidden", "show_stdout", "force_public_test_summary"], SWITCH),
    **dict.fromkeys(["logo", "print_score", "print_summary"], SWITCH),
    **dict.fromkeys(["zips", "pdf", "debug"], SWITCH),  # `otter grade` adds these three
    "plugins": ("a list", lambda x: type(x) is list),
}
OUR_KEYS: dict[str, Rule] = {
    "data_folder": ("text in quotes", lambda x: type(x) is str),
    "libraries": (
        'a list of names of libraries, such as ["scikit-learn>=1.4"]',
        lambda x: type(x) is list and all(type(n) is str and LIBRARY.fullmatch(n) for n in x),
    ),
    "limits": OBJECT,
    "one_edit_share": ("a share from 0 to below 1", lambda x: type(x) in NUMBERS and 0 <= x < 1),
    "earlier_handouts": (
        '"hold", "full points" or "grade"',
        lambda x: x in ("hold", "full points", "grade"),
    ),
}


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
    config, ours = _checked(json.loads(content), OTTER_KEYS), {}
    for plugin in (each for each in config.pop("plugins", []) if each != PLUGIN):
        ours = _checked(_checked(plugin, {PLUGIN: OBJECT}).get(PLUGIN, {}), OUR_KEYS)
    limits = Limits(**_checked(ours.pop("limits", {}), dict.fromkeys(asdict(Limits()), POSITIVE)))
    data, libraries = ours.pop("data_folder", ""), tuple(ours.pop("libraries", ()))
    data_folder = folder / Path(data).expanduser() if data else None
    return Settings(config, limits, data_folder, libraries, course, **ours)


def dump_settings(settings: Settings) -> str:
    """For the autograder zip, whose key already holds the data."""
    ours = {name: asdict(settings)[name] for name in OUR_KEYS if name != "data_folder"}
    return json.dumps({**settings.otter, "plugins": [{PLUGIN: ours}]}, indent=2)


def _checked(section: Any, rules: Mapping[str, Rule]) -> dict[str, Any]:
    """The settings that are not null, once each is known to have a known name and a fit value."""
    if not isinstance(section, dict):
        raise ValueError(f"expected an object with the keys {', '.join(rules)}")
    for name, value in section.items():
        if name not in rules:
            close = get_close_matches(name, rules, n=1)
            advice = f'did you mean "{close[0]}"?' if close else f"use {', '.join(rules)}."
            if name in OUR_KEYS:
                advice = f'put it inside "plugins": [{{"{PLUGIN}": {{...}}}}].'
            raise ValueError(f'there is no setting "{name}" here; {advice}')
        wanted, allows = rules[name]
        if value is not None and not allows(value):
            raise ValueError(f'"{name}" should be {wanted}, not {json.dumps(value)}.')
    return {name: value for name, value in section.items() if value is not None}
