"""Runs a notebook from the top, one statement at a time, so that a failure costs only itself."""

import __future__

import ast
import builtins
import linecache
import re
import sys
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cache
from types import ModuleType
from typing import Any

from .calls import Names, failure, silenced
from .question import Reply

Place = tuple[int, int]  # a cell's number, and a statement's number within it

NOTEBOOK = ModuleType("__main__")  # a process runs one notebook
HANDOUT_PACKAGE = "stat418_checks"
WRAPPING_MAGIC = re.compile(r"\A(\s*)%%(time|capture)\b.*")


@dataclass(frozen=True)
class Answer:
    value: Any
    then: Names  # the notebook's names when the answer's cell ended


class Inert:
    """Stands in for `grader` and Otter, whose checks and exports have no part in grading."""

    def __getattr__(self, name: str) -> "Inert":
        if name.startswith("__"):
            raise AttributeError(name)
        return self

    def __call__(self, *args: Any, **kwargs: Any) -> "Inert":
        return self


def run_cells(
    cells: Collection[tuple[int, str]],
    wanted: Collection[str],
    *,
    may_run: Callable[[Place], bool],
    failed: Callable[[int, Reply], None],
    output_limit: float,
) -> dict[str, Answer]:
    """The last definition of each wanted name. `may_run` is asked before each step."""
    names = _prepare()
    answers: dict[str, Answer] = {}
    flags = 0
    for number, source in cells:
        defined: Names = {}
        file = f"<cell {number}>"
        try:
            statements = _parse(source, file) if may_run((number, 0)) else []
        except (SyntaxError, ValueError, RecursionError) as error:
            failed(number, failure(error, names))
            continue
        for position, statement in enumerate(statements, start=1):
            if not may_run((number, position)):
                continue
            try:
                with silenced(output_limit):
                    code = compile(ast.Module([statement], []), file, "exec", flags)
                    flags |= code.co_flags & __future__.annotations.compiler_flag
                    exec(code, names)
            except BaseException as error:
                failed(number, failure(error, names))
            for name in filter(names.__contains__, wanted):
                before = defined.get(name, answers[name].value if name in answers else ...)
                # `odds = odds(0.2)` uses an answer; it does not withdraw it.
                if names[name] is not before and (callable(names[name]) or not callable(before)):
                    defined[name] = names[name]
        answers |= {name: Answer(value, dict(names)) for name, value in defined.items()}
    return answers


def restore(answer: Answer, final: Names, late: bool) -> None:
    """Give the notebook the names that it ended with, or those the answer saw at its check.

    A later cell may reuse `z` or `np` for something else, or may correct a constant; only trying
    both tells which. The student's own functions have their last definition either way.
    """
    names = final
    if not late:
        later = {name: value for name, value in final.items() if name not in vars(builtins)}
        corrected = {n: v for n, v in later.items() if _is_own(v) and _is_own(answer.then.get(n))}
        names = later | answer.then | corrected
    vars(NOTEBOOK).clear()
    vars(NOTEBOOK).update(names)


def _is_own(value: Any) -> bool:
    return callable(value) and getattr(value, "__module__", "") == "__main__"


def _prepare() -> Names:
    sys.modules["__main__"] = NOTEBOOK
    inert: Any = Inert()
    sys.modules |= dict.fromkeys(["otter", HANDOUT_PACKAGE, f"{HANDOUT_PACKAGE}.notebook"], inert)
    vars(NOTEBOOK).update(grader=inert, display=inert, get_ipython=shell)
    return vars(NOTEBOOK)


def _parse(source: str, file: str) -> list[ast.stmt]:
    source = WRAPPING_MAGIC.sub(r"\1", source)
    linecache.cache[file] = (len(source), None, source.splitlines(keepends=True), file)
    try:
        return ast.parse(source, file).body
    except SyntaxError:
        from IPython.core.inputtransformer2 import TransformerManager

        blank_lines = source[: len(source) - len(source.lstrip())].count("\n")  # which it drops
        return ast.parse(
            "\n" * blank_lines + TransformerManager().transform_cell(source), file
        ).body


@cache
def shell() -> Any:
    """IPython, for magics. It is slow to start and most notebooks have none, so it starts late."""
    from IPython.core.interactiveshell import InteractiveShell
    from traitlets.config import Config

    config = Config({"HistoryManager": {"enabled": False}})
    ipython: Any = InteractiveShell.instance(user_module=NOTEBOOK, config=config)
    ipython.system = lambda command: None  # `!pip` and `%pip` install nothing
    ipython.enable_matplotlib = lambda gui=None: (None, "agg")
    return ipython
