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
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

import msgspec

from ..grades.changes import Change

Address = tuple[str, str, str]  # the kind of value, whose it is ("" for the class), and its name


@dataclass(frozen=True)
class Step:
    id: str
    time: str
    author: str
    text: str
    changes: tuple[Change, ...] = ()
    undoes: str = ""  # the id of the step that it cancels
    merged_by: str = ""  # the id of the merge that brought it from another folder
    edits: tuple[str, ...] = ()  # a digest of each edit of marks.csv that it took
    is_merge: bool = False
    is_permanent: bool = False  # it cannot be undone
    number: int = 0  # its position in this folder's log, from 1
    is_undone: bool = False


@dataclass(frozen=True, slots=True)
class Entry:
    """A value that a step put in a place."""

    step: str
    value: Any
    replaces: tuple[str, ...]  # the steps whose values in this place its author had seen


class Log:
    def __init__(self, db: sqlite3.Connection, types: Mapping[str, Any]) -> None:
        """`types` has the type of each kind of value."""
        self.db, self.types = db, types
        self.steps: dict[str, Step] = {}
        self.places: dict[str, list[Address]] = {}  # those that each step wrote to
        self.entries: dict[tuple[str, str], dict[str, list[Entry]]] = defaultdict(dict)
        self.undone: set[str] = set()
        self.draft = secrets.token_hex(4)  # the id of the step that is being made
        self.pending: dict[Address, Entry] = {}  # what that step has put so far
        for step, entries in db.execute("SELECT step, entries FROM steps ORDER BY rowid"):
            self._load(msgspec.json.decode(step, type=Step), entries)
        self._find_undone()

    def _load(self, step: Step, entries: bytes) -> None:
        self.steps[step.id] = replace(step, number=len(self.steps) + 1)
        self.places[step.id] = []
        for kind, whose, name, value, replaces in msgspec.json.decode(entries):
            entry = Entry(step.id, msgspec.convert(value, self.types[kind]), tuple(replaces))
            self.entries[kind, whose].setdefault(name, []).append(entry)
            self.places[step.id].append((kind, whose, name))

    def _find_undone(self) -> None:
        self.undone = set()
        for step in reversed(self.steps.values()):
            if step.merged_by in self.undone:
                self.undone.add(step.id)
            elif step.undoes and step.id not in self.undone:
                self.undone.add(step.undoes)

    def current(self, place: Address) -> list[Entry]:
        """The values that nothing has replaced, the latest last."""
        found: list[Entry] = []
        replaced: set[str] = set()
        for entry in reversed(self.entries[place[:2]].get(place[2], ())):
            if entry.step in replaced or entry.step not in self.undone:
                found += [] if entry.step in replaced else [entry]
                replaced.update(entry.replaces)
        return found[::-1]

    def values(self, kind: str, whose: str = "") -> dict[str, Any]:
        """The latest value of each place of that kind, by name. None stands for no value."""
        current = ((name, self.current((kind, whose, name))) for name in self.entries[kind, whose])
        return {name: all[-1].value for name, all in current if all and all[-1].value is not None}

    def put(
        self,
        place: Address,
        value: Any,
        replaces: Iterable[Entry] | None = None,
        again: bool = False,
    ) -> None:
        """Adds to the draft step. By default, the value replaces all that is there.

        A value that is there already is put `again` only on request. Then it stays even if the
        step that first put it is undone.
        """
        replaced = self.current(place) if replaces is None else list(replaces)
        if not again and ([entry.value for entry in replaced] or [None]) == [value]:
            return
        steps = [entry.step for entry in replaced if entry.step != self.draft]
        entries = self.entries[place[:2]].setdefault(place[2], [])
        if place in self.pending:
            steps += entries.pop().replaces
        self.pending[place] = Entry(self.draft, value, tuple(steps))
        entries.append(self.pending[place])

    def discard(self, next_id: str = "") -> None:
        """Forgets what was put in the draft step, and starts another."""
        for place in self.pending:
            self.entries[place[:2]][place[2]].pop()
        self.draft, self.pending = next_id or secrets.token_hex(4), {}

    def finish(self, text: str, **details: Any) -> Step:
        """Adds the draft step to the log. `store` must follow."""
        now = datetime.now().astimezone().isoformat(" ", "minutes")
        step = Step(self.draft, now, _author(), text, number=len(self.steps) + 1)
        self.steps[step.id] = step = replace(step, **details)
        self.places[step.id] = list(self.pending)
        self.draft, self.pending = secrets.token_hex(4), {}
        self._find_undone()
        return step

    def store(self, step: Step) -> None:
        self.steps[step.id] = step
        query = "INSERT INTO steps VALUES (?, ?, ?) ON CONFLICT (id) DO UPDATE SET step = ?"
        self.db.execute(query, [step.id, encoded(step), self._entries_of(step), encoded(step)])

    def _entries_of(self, step: Step) -> bytes:
        return encoded(
            [
                (kind, whose, name, entry.value, entry.replaces)
                for kind, whose, name in self.places[step.id]
                for entry in self.entries[kind, whose][name]
                if entry.step == step.id
            ]
        )

    def take_from(self, other: "Log") -> int:
        """Takes the steps that only the other log has, as part of the draft step. Says how many."""
        taken = 0
        for step in other.steps.values():
            ours = self.steps.get(step.id)
            if step.merged_by not in other.undone and (not ours or ours.merged_by in self.undone):
                if not ours:
                    self._load(step, other._entries_of(step))
                self.store(replace(self.steps[step.id], merged_by=self.draft))
                taken += 1
        return taken

    def reach(self, step: Step) -> set[Address]:
        """The places whose values depend on whether that step is undone."""
        parts = [s for s in self.steps.values() if s.merged_by == step.id] if step.is_merge else []
        undone = [self.steps[step.undoes]] if step.undoes in self.steps else []
        return set(self.places[step.id]).union(*map(self.reach, [*parts, *undone]))


def encoded(value: object) -> bytes:
    """As JSON. A student's text may hold half of a surrogate pair, which msgspec would refuse."""
    return json.dumps(msgspec.to_builtins(value), ensure_ascii=False).encode("utf-8", "replace")


def _author() -> str:
    try:
        return getpass.getuser()
    except (OSError, KeyError):  # a container's user may have no name
        return "unknown"
