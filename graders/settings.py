"""Reads `otter_config.json`: Otter's own keys, and ours as the plugin's configuration."""

import json
import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from graders.errors import UserError

ROOT = Path(__file__).resolve().parent.parent  # the checkout, or site-packages
FILE = "otter_config.json"
PLUGIN = "graders.otter.plugin.Stat418"

# Otter's other keys steer its own runner and its PDFs, which take no part here.
OTTER_KEYS = {
    **dict.fromkeys(["points_possible", "score_threshold"], float),
    **dict.fromkeys(["show_hidden", "show_stdout", "force_public_test_summary"], bool),
    **dict.fromkeys(["logo", "print_score", "print_summary"], bool),
    **dict.fromkeys(["zips", "pdf", "debug"], bool),  # `otter grade` adds these three
}
DESCRIPTIONS = {float: "a number above 0", bool: "true or false", str: "a path in quotes"}
DESCRIPTIONS |= {list: "a list", dict: "an object"}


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


def load_settings(path: Path | None = None) -> Settings:
    """From `path`, else from the current folder's file, else the checkout's, else the defaults."""
    path = path or next(filter(Path.exists, [Path(FILE), ROOT / FILE]), None)
    if path is None:
        return Settings()
    try:
        config = _checked(json.loads(path.read_bytes()), OTTER_KEYS | {"plugins": list})
        ours: dict[str, Any] = {}
        for plugin in config.pop("plugins", []):
            ours = {} if plugin == PLUGIN else _checked(plugin, {PLUGIN: dict}).get(PLUGIN, {})
        ours = _checked(ours, {"data_folder": str, "limits": dict})
        limits = _checked(ours.get("limits", {}), dict.fromkeys(asdict(Limits()), float))
        if config.get("score_threshold", 0) > 1:
            raise ValueError('"score_threshold" is a share of the points, such as 0.7')
    except (OSError, ValueError) as error:
        raise UserError(f"Mend {path}: {error}") from None
    folder = ours.get("data_folder")
    return Settings(
        config, Limits(**limits), path.parent / Path(folder).expanduser() if folder else None
    )


def dump_settings(settings: Settings) -> str:
    """For the autograder zip, whose key already holds the data."""
    plugins = [{PLUGIN: {"limits": asdict(settings.limits)}}]
    return json.dumps({**settings.otter, "plugins": plugins}, indent=2)


def _checked(section: Any, types: Mapping[str, type]) -> dict[str, Any]:
    """The settings that are not null, once each is known to have a known name and its type."""
    if not isinstance(section, dict):
        raise ValueError(f"expected an object with the keys {', '.join(types)}")
    for name, value in section.items():
        if name not in types:
            close = get_close_matches(name, types, n=1)
            advice = f'did you mean "{close[0]}"?' if close else f"use {', '.join(types)}."
            raise ValueError(f'there is no setting "{name}"; {advice}')
        positive = type(value) in (int, float) and 0 < value < math.inf
        if value is not None and not (
            positive if types[name] is float else type(value) is types[name]
        ):
            raise ValueError(
                f'"{name}" should be {DESCRIPTIONS[types[name]]}, not {json.dumps(value)}.'
            )
    return {name: value for name, value in section.items() if value is not None}
