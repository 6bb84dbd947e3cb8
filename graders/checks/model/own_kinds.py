"""Kinds that an instructor wrote. Each travels in the key as the text of its class."""

import sys
from functools import cache
from types import ModuleType

from .. import kinds
from ..compare.comparison import Comparison
from ..kinds import Kind
from ..text import shorten
from ..values import Plain, entries, is_number

CHECKS = kinds.__name__.rpartition(".")[0]  # a handout gives the package another name
# What a few lines written for the right sort of value raise when they meet another sort.
WRONG_SORT = (ArithmeticError, AttributeError, LookupError, TypeError, ValueError)
FAILED = "lost points because the instructor's class {} failed on it ({}). Check if it is right."


@cache
def own_kind(name: str, source: str) -> type[Kind]:
    """The class that `source` defines. It may use all that `declare` offers of the kinds."""
    module = sys.modules[f"own_kind_{name}"] = ModuleType(f"own_kind_{name}")  # for `dataclass`
    vars(module).update({each: getattr(kinds, each) for each in kinds.__all__})
    source = source.replace("from graders.checks", f"from {CHECKS}")
    exec(compile(source, f"<{name}>", "exec"), vars(module))
    written: type[Kind] = getattr(module, name)

    def compare(self: Kind, got: Plain, expected: Plain) -> Comparison:
        try:
            return written.compare(self, got, expected)
        except WRONG_SORT as error:
            cause = shorten(f"{type(error).__name__}: {error}", 100)
            # Numbers may be right, in a form that the class did not expect.
            doubt = FAILED.format(name, cause) * any(map(is_number, entries(got)))
            return Comparison(
                False, f"That is not the type of value asked for ({cause}).", (), doubt
            )

    def read(self: Kind, got: Plain) -> Plain:
        try:
            return written.read(self, got)
        except WRONG_SORT:
            return got

    return type(name, (written,), {"compare": compare, "read": read, "__module__": module.__name__})
