"""Finds what makes an answer work on the student's machine and not in grading."""

import re
import sys
from collections.abc import Iterator
from functools import cache
from importlib.metadata import packages_distributions
from types import ModuleType

from ..checks.model.question import Question
from ..checks.source.program import MAGIC, Program
from ..checks.source.trees import tree_of
from ..checks.text import shorten
from ..notebook.calls import Names
from .grading import grading, library_name
from .history import history
from .packing import imported, own_modules
from .public import FOLDER, Note, given, is_written

# Names that the oldest libraries we allow have, mostly with no warning, and grading's have not.
# A test compares these with both.
REMOVED = {
    "numpy": "AxisError ComplexWarning Inf Infinity NAN NINF NZERO NaN PINF PZERO RankWarning "
    "alltrue asfarray cast cfloat chararray complex_ cumproduct find_common_type float_ in1d infty "
    "longfloat mat math msort product recfromcsv recfromtxt round_ row_stack sometrue string_ "
    "trapz unicode_",
    "scipy.integrate": "cumtrapz quadrature romberg simps trapz",
    "scipy.special": "btdtr btdtri",
    "scipy.stats": "binom_test find_repeats trapz",
}
INSTEAD = {
    **dict.fromkeys(["Inf", "Infinity", "PINF", "infty"], "np.inf"),
    **dict.fromkeys(["NaN", "NAN"], "np.nan"),
    "trapz": "scipy.integrate.trapezoid",
    "float_": "float",
    "in1d": "np.isin",
    "product": "np.prod",
    "cumproduct": "np.cumprod",
    "math": "Python's own math",
    "simps": "simpson",
    "cumtrapz": "cumulative_trapezoid",
    "binom_test": "binomtest",
}
ONLY_HERE = "This works on your computer, but grading"
HAS_FALLBACK = re.compile(
    r"\bhasattr\(|\bexcept\b.*\b(Import|ModuleNotFound|Attribute)Error|except:"
)
NOT_CODE = re.compile(r'""".*?"""|#[^\n]*', re.S)


def as_grading_allows(question: Question, note: Note, program: Program, names: Names) -> Note:
    """The note, unless it accepts code that only this computer's Python or libraries can run."""
    is_run = note.is_accepted and not is_written(question)
    said = is_run and _why_grading_fails(question.id, program, names)
    return Note("not right yet", said) if said else note


def _why_grading_fails(id: str, program: Program, names: Names) -> str:
    """Why grading could not run the answer, or ""."""
    deprecated = history().deprecations
    names = {**given(), **names}
    code = [program.source(statement) for statement in program.behind(id)]
    modules = [file.read_text("utf-8", "replace") for file in own_modules("\n".join(code), FOLDER)]
    major, minor = grading().libraries["python"]
    # A syntax error costs its whole cell, so more than the answer's own statements matter.
    for source in [*(program.sources[each.start.cell] for each in program.behind(id)), *modules]:
        try:
            tree_of(MAGIC.sub(r"\1", source), python=(major, minor))
        except SyntaxError as error:
            if "Python 3." in error.msg:
                line = source.split("\n")[: error.lineno][-1].strip()
                return (
                    f"{ONLY_HERE} uses an older Python. {error.msg}. "
                    f"Rewrite the code at or just above this line:\n    {line}"
                )
    for source in [*code, *modules]:
        for line in map(str.strip, source.splitlines()):
            if deprecated.get(line):
                return (
                    f"{ONLY_HERE} has newer libraries. Rewrite this line:\n    {shorten(line)}\n"
                    f"The warning was: {shorten(deprecated[line], 400)}"
                )
        if HAS_FALLBACK.search(source := NOT_CODE.sub("", source)):
            continue
        for module, name in _attributes(source, names):
            if name in REMOVED.get(module, "").split():
                advice = f" Use {INSTEAD[name]}." if name in INSTEAD else ""
                return f"{ONLY_HERE} has a newer {module}, with no `{module}.{name}`.{advice}"
        for module in sorted({name.partition(".")[0] for name in imported(source)} - {""}):
            if _grading_lacks(module) and not own_modules(f"import {module}", FOLDER):
                return f"{ONLY_HERE} does not have `{module}`. Write your answer without it."
    return ""


def _attributes(source: str, names: Names) -> Iterator[tuple[str, str]]:
    """Each use of a module's member, as ("numpy", "trapz"), whatever they call the module."""
    dotted = list(imported(source))
    for first, rest in re.findall(r"(?<![\w.])(\w+)((?:\.\w+)+)", source):
        if isinstance(module := names.get(first), ModuleType):
            dotted.append(module.__name__ + rest)
    for parts in (name.split(".") for name in dotted):
        yield from ((".".join(parts[:n]), parts[n]) for n in range(1, len(parts)))


def _grading_lacks(module: str) -> bool:
    libraries = grading().libraries
    if module in sys.stdlib_module_names or library_name(module) in libraries:
        return False
    return not any(library_name(name) in libraries for name in _providers().get(module, []))


_providers = cache(packages_distributions)  # slow, and needed only for an unusual import
