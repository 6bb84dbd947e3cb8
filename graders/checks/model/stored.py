"""Dataclasses as JSON and back. Each object is written with the name of its class."""

import json
from collections.abc import Callable, Iterable
from dataclasses import fields
from functools import cache
from typing import Any, get_origin

TAG = "__class__"


def _as_json(instance: Any) -> dict[str, Any]:
    return {TAG: type(instance).__name__, **vars(instance)}


dumps = json.JSONEncoder(default=_as_json, separators=(",", ":")).encode


def loader(classes: Iterable[type], **options: Any) -> Callable[[str], Any]:
    """A function that reads what `dumps` wrote, and can make nothing but those classes."""
    by_name = {cls.__name__: cls for cls in classes}

    def restored(data: dict[str, Any]) -> Any:
        if TAG not in data:
            return data
        cls = by_name[data.pop(TAG)]
        return cls(**data | {name: tuple(data[name]) for name in _tuples(cls) if name in data})

    return json.JSONDecoder(object_hook=restored, **options).decode


@cache
def _tuples(cls: type) -> list[str]:
    """The fields that JSON turns into lists."""
    return [field.name for field in fields(cls) if get_origin(field.type) is tuple]
