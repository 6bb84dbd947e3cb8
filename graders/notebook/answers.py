"""Keeps track of a notebook's answers while it runs, since later cells may reuse their names."""

import builtins
import pickle
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import tee
from types import CodeType, FunctionType, ModuleType
from typing import Any

from ..checks.source.program import END, Place
from .calls import Names, names_in_code

BUILTINS = frozenset(vars(builtins))


class Answers:
    def __init__(self, names: Names, wanted: Mapping[str, bool]) -> None:
        """`names` are the notebook's. `wanted` says of each answer whether it is a function."""
        self.names, self.wanted = names, wanted
        self.values: Names = {}
        self.places: dict[str, Place] = {}  # of the statement that last set or changed each
        self._contents: dict[str, int] = {}  # of the values that can be changed in place
        self._at_cell_end: dict[str, Names] = {}  # for each answer, the names when its cell ended
        self._modules: Names = {}  # each name that has stood for a module
        self._read: set[str] = set()  # by any of the notebook's functions

    def after_statement(self, place: Place, code: CodeType) -> None:
        inner = (each for each in code.co_consts if isinstance(each, CodeType))
        self._read.update(*map(names_in_code, inner))
        for name in self.wanted.keys() & self.names.keys():
            value = self.names[name]
            if name in self.values and self.values[name] is value:
                continue
            # `odds = odds(0.2)` uses an answer; it does not withdraw it.
            if callable(value) or not (self.wanted[name] and callable(self.values.get(name))):
                self._set(name, value)
                self.places[name] = place
                self._at_cell_end.pop(name, None)
        mentioned = {id(self.names.get(name)) for name in code.co_names}
        self._note_changes(place, [n for n in self._contents if id(self.values[n]) in mentioned])

    def after_cell(self) -> None:
        self._modules |= {n: x for n, x in self.names.items() if type(x) is ModuleType}
        for name in self.values.keys() - self._at_cell_end.keys():
            self._at_cell_end[name] = dict(self.names)

    def where_set(self) -> dict[str, Place]:
        """END is for a value that was changed by a statement which does not name it."""
        self._note_changes(END, list(self._contents))
        # A `...` that was left may stand before the statement which was meant to count, and failed.
        return {name: at for name, at in self.places.items() if self.values[name] is not ...}

    def value(self, name: str) -> Any:
        if isinstance(found := self.values[name], Iterator):  # reading it would use it up
            self.values[name], found = tee(found)
            self.names[name] = self.values[name]
        return found

    def replace(self, name: str, value: Any) -> None:
        for names in (self.names, *self._at_cell_end.values()):
            names[name] = value
        self._set(name, value)

    def views(self, name: str) -> list[Names]:
        """The notebook's names in each state that a function may need, the likeliest first.

        A later cell may reuse `z`, `np` or a helper's name for something else, or may correct one
        of them. The first view is as the function's cell left the names, but with the last version
        of each helper. The second is exactly as that cell left them. The third is as they are now.
        The fourth undoes scratch work such as `stats = summary(...)` above the function.
        """
        then, read = self._at_cell_end.get(name, self.names), self._read
        shadowing = (read & BUILTINS) - then.keys()
        later = {each: value for each, value in self.names.items() if each not in shadowing}
        at_check = later | {each: then[each] for each in read & then.keys()}
        at_check |= {each: value for each, value in self.values.items() if callable(value)}
        helpers = {
            each: later[each]
            for each in read & later.keys() - self.values.keys()
            if _is_own(later[each]) and _is_own(then.get(each))
        }
        views = (at_check | helpers, at_check, dict(self.names), at_check | self._modules)
        return list({tuple(id(view.get(each)) for each in read): view for view in views}.values())

    @contextmanager
    def in_view(self, name: str, number: int) -> Iterator[None]:
        """A named value needs no view. Afterwards the notebook's names are as they were."""
        if not name:  # a test of Otter's, which may change them
            yield
            return
        before = dict(self.names)
        if self.wanted.get(name):
            views = self.views(name)
            self.names.clear()
            self.names.update(views[number % len(views)])
        try:
            yield
        finally:
            self.names.clear()
            self.names.update(before)

    def helper_places(self) -> dict[str, Place]:
        """Where each of the notebook's plain functions, as it is now, was defined."""
        codes = {n: f.__code__ for n, f in self.names.items() if type(f) is FunctionType}
        return {
            name: Place(int(code.co_filename[6:-1]), code.co_firstlineno)
            for name, code in codes.items()
            if code.co_filename.startswith("<cell ")
        }

    def _set(self, name: str, value: Any) -> None:
        self.values[name] = value
        self._contents.pop(name, None)
        if name in self.wanted and (hasattr(type(value), "__setitem__") or isinstance(value, set)):
            self._contents[name] = _content(value)

    def _note_changes(self, place: Place, names: list[str]) -> None:
        for name in names:
            if (content := _content(self.values[name])) != self._contents[name]:
                self._contents[name], self.places[name] = content, place


def _content(value: Any) -> int:
    with suppress(Exception):
        return hash(pickle.dumps(value))
    return 0


def _is_own(value: Any) -> bool:
    return callable(value) and getattr(value, "__module__", "") == "__main__"
