"""A list of steps that only grows, from which the present state is worked out.

A *step* is one command, or one action on the marking page. It puts values in *places*, such as one
student's mark for one question. Each value names the values that it replaces. So if two people
change a place without seeing each other's change, it has two values, and nothing is lost.

Undoing is a step that cancels another step. Merging two logs takes the steps of both.
"""

import getpass
import json
import secrets
import sqlite3
from collections import defaultdict
from collections.abc import Mapping
from datetime import datetime
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from ..grades.changes import Change

Address = tuple[str, str, str]  # the kind of value, whose it is ("" for the class), and its name


class Entry(Struct, frozen=True, array_like=True):
    """A value that a step put in a place."""

    step: str
    place: Address
    value: Any
    replaces: tuple[str, ...]  # the steps whose values in this place its author had seen


class Step(Struct, frozen=True):
    id: str
    number: int  # its position in this folder's log, from 1
    time: str
    author: str
    text: str
    entries: tuple[Entry, ...]
    changes: tuple[Change, ...] = ()
    undoes: str = ""  # the id of the step that it cancels
    merged_by: str = ""  # the id of the merge that brought it from another folder
    edits: tuple[str, ...] = ()  # a digest of each edit of marks.csv that it took
    is_merge: bool = False
    is_permanent: bool = False  # it cannot be undone


class Log:
    def __init__(self, db: sqlite3.Connection, types: Mapping[str, Any]) -> None:
        """`types` has the type of each kind of value."""
        self.db = db
        self.steps: dict[str, Step] = {}
        # By kind and owner, then by name, then by step.
        self.entries: dict[tuple[str, str], dict[str, dict[str, Entry]]] = defaultdict(dict)
        self.draft = secrets.token_hex(4)  # the id of the step that is being made
        self.pending: dict[Address, Entry] = {}  # what that step has put so far
        for (stored,) in db.execute("SELECT json FROM steps ORDER BY number"):
            step = msgspec.json.decode(stored, type=Step)
            typed = (
                replace(entry, value=msgspec.convert(entry.value, types[entry.place[0]]))
                for entry in step.entries
            )
            self.steps[step.id] = replace(step, entries=tuple(map(self._index, typed)))
        self._find_undone()

    def _index(self, entry: Entry) -> Entry:
        kind, whose, name = entry.place
        self.entries[kind, whose].setdefault(name, {})[entry.step] = entry
        return entry

    def _find_undone(self) -> None:
        self.undone: set[str] = set()
        for step in reversed(self.steps.values()):
            if step.merged_by in self.undone:
                self.undone.add(step.id)
            elif step.undoes and step.id not in self.undone:
                self.undone.add(step.undoes)

    def current(self, place: Address) -> list[Entry]:
        """The values that nothing has replaced, the latest last."""
        found, replaced = [], set[str]()
        for step, entry in reversed(self.entries[place[:2]].get(place[2], {}).items()):
            if step not in replaced and step not in self.undone:
                found.append(entry)
            if step in replaced or step not in self.undone:  # an undone value replaces nothing
                replaced.update(entry.replaces)
        return found[::-1]

    def values(self, kind: str, whose: str = "") -> dict[str, Any]:
        """The latest value of each place of that kind, by name. None stands for no value."""
        current = ((name, self.current((kind, whose, name))) for name in self.entries[kind, whose])
        return {name: all[-1].value for name, all in current if all and all[-1].value is not None}

    def put(
        self, place: Address, value: Any, replaces: list[Entry] | None = None, again: bool = False
    ) -> None:
        """Adds to the draft step. By default, the value replaces all that is there.

        A value that is there already is put `again` only on request. Then it stays even if the
        step that first put it is undone.
        """
        replaced = self.current(place) if replaces is None else replaces
        if again or ([entry.value for entry in replaced] or [None]) != [value]:
            steps = tuple(entry.step for entry in replaced if entry.step != self.draft)
            steps += self.pending[place].replaces if place in self.pending else ()
            self.pending[place] = self._index(Entry(self.draft, place, value, steps))

    def discard(self, next_id: str = "") -> None:
        """Forgets what was put in the draft step, and starts another."""
        for kind, whose, name in self.pending:
            del self.entries[kind, whose][name][self.draft]
        self.draft, self.pending = next_id or secrets.token_hex(4), {}

    def finish(self, text: str, **details: Any) -> Step:
        """Adds the draft step to the log. `store` must follow."""
        now = datetime.now().astimezone().isoformat(" ", "minutes")
        number, entries = len(self.steps) + 1, tuple(self.pending.values())
        step = replace(Step(self.draft, number, now, _author(), text, entries), **details)
        self.steps[step.id] = step
        self.draft, self.pending = secrets.token_hex(4), {}
        self._find_undone()
        return step

    def store(self, step: Step) -> None:
        self.steps[step.id] = step
        self.db.execute("REPLACE INTO steps VALUES (?, ?)", [step.number, encoded(step)])

    def take_from(self, other: "Log") -> int:
        """Takes the steps that only the other log has, as part of the draft step. Says how many."""
        taken = 0
        for step in other.steps.values():
            ours = self.steps.get(step.id)
            if step.merged_by not in other.undone and (not ours or ours.merged_by in self.undone):
                step = ours or replace(step, number=len(self.steps) + 1)
                entries = tuple(map(self._index, step.entries))
                self.store(replace(step, entries=entries, merged_by=self.draft))
                taken += 1
        return taken

    def places(self, step: Step) -> set[Address]:
        """The places whose values depend on whether that step is undone."""
        parts = [s for s in self.steps.values() if s.merged_by == step.id] if step.is_merge else []
        parts += [self.steps[step.undoes]] if step.undoes in self.steps else []
        return {entry.place for entry in step.entries}.union(*map(self.places, parts))


def encoded(value: object) -> bytes:
    """As JSON. A student's text may hold half of a surrogate pair, which msgspec refuses."""
    try:
        return msgspec.json.encode(value)
    except UnicodeEncodeError:
        return json.dumps(msgspec.to_builtins(value), ensure_ascii=False).encode("utf-8", "replace")


def _author() -> str:
    try:
        return getpass.getuser()
    except (OSError, KeyError):  # a container's user may have no name
        return "unknown"
