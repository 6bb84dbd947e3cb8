"""Runs a notebook from the top, one statement at a time, so that a failure costs only itself."""

import __future__

import ast
import builtins
import inspect
import linecache
import re
import sys
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import cache
from types import CodeType, FunctionType, ModuleType
from typing import Any, cast

from ..checks.reply import Failure
from ..checks.source.program import Line
from .calls import Names, failure, silenced

Place = tuple[int, int]  # a cell's number, and a statement's number within it

NOTEBOOK = ModuleType("__main__")  # a process runs one notebook
HANDOUT_IMPORT = re.compile(r"from (stat418_[\w.]+) import")
WRAPPING_MAGIC = re.compile(r"\A(\s*)%%(time|capture)\b.*")


@dataclass(frozen=True)
class Answer:
    value: Any
    line: Line  # of the statement that gave it that value
    # The notebook's names, in each state that the answer may need, likeliest first. A later cell
    # may reuse `z`, `np` or a helper's name for something else, or may correct one of them. Only
    # trying each view tells which.
    views: list[Names]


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
    wanted: Mapping[str, bool],
    *,
    may_run: Callable[[Place], bool],
    failed: Callable[[int, Failure], None],
    output_limit: float,
) -> dict[str, Answer]:
    """The last definition of each name in `wanted`, which says whether it is to be a function.

    `may_run` is asked before each step.
    """
    names = _prepare([source for _, source in cells])
    values: Names = {}
    lines: dict[str, Line] = {}
    seen: dict[str, Names] = {}  # by each answer, when its cell ended
    read: set[str] = set()  # by any of the notebook's functions
    results: list[Any] = []  # of the cells that showed one, the latest first
    flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
    for number, source in cells:
        before = dict(values)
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
                    code = _compile(statement, file, flags)
                    flags |= code.co_flags & __future__.annotations.compiler_flag
                    read |= _read_within(code)
                    result = _run(code, names)
                if position == len(statements) and not source.rstrip().endswith(";"):
                    results = _remember(result, results, names)
            except BaseException as error:
                failed(number, failure(error, names))
            for name in filter(names.__contains__, wanted):
                # `odds = odds(0.2)` uses an answer; it does not withdraw it.
                is_new = name not in values or values[name] is not names[name]
                if is_new and (
                    callable(names[name]) or not (wanted[name] and callable(values.get(name)))
                ):
                    values[name], lines[name] = names[name], Line(number, statement.lineno)
        seen |= {n: dict(names) for n in values if n not in before or before[n] is not values[n]}
    return {
        name: Answer(value, lines[name], _views(seen[name], names, read, values))
        for name, value in values.items()
    }


def defining_lines(view: Names) -> dict[str, Line]:
    """Where each of the notebook's plain functions in that view was defined."""
    codes = {name: value.__code__ for name, value in view.items() if type(value) is FunctionType}
    return {
        name: Line(int(cell[1]), code.co_firstlineno)
        for name, code in codes.items()
        if (cell := re.fullmatch(r"<cell (\d+)>", code.co_filename))
    }


def enter(view: Names) -> None:
    vars(NOTEBOOK).clear()
    vars(NOTEBOOK).update(view)


def _compile(statement: ast.stmt, file: str, flags: int) -> CodeType:
    """An expression keeps its value, for `_`."""
    tree: ast.Module | ast.Expression = ast.Module([statement], [])
    if isinstance(statement, ast.Expr):
        tree = ast.Expression(statement.value)
    mode = "exec" if isinstance(tree, ast.Module) else "eval"
    return cast(CodeType, compile(tree, file, mode, flags))


def _run(code: CodeType, names: Names) -> Any:
    """As in Jupyter, a statement may use `await`."""
    result = eval(code, names)
    awaits = code.co_flags & inspect.CO_COROUTINE
    return _event_loop().run_until_complete(result) if awaits else result


@cache
def _event_loop() -> Any:
    import asyncio  # slow, and seldom needed

    return asyncio.new_event_loop()


def _remember(result: Any, earlier: list[Any], names: Names) -> list[Any]:
    """Jupyter's `_`, `__` and `___`, which it leaves alone once the student has set one."""
    if result is None or isinstance(result, Inert):
        return earlier
    latest, blanks = [result, *earlier[:2]], ["_", "__", "___"]
    ours = dict(zip(blanks, earlier, strict=False))
    if all(names.get(blank) is ours.get(blank) for blank in blanks):
        names.update(zip(blanks, latest, strict=False))
    return latest


def _views(then: Names, final: Names, read: set[str], answers: Names) -> list[Names]:
    """Up to three different views, from the names when the answer's cell ended and at the end.

    The first is as that cell left them, except that the student's helper functions are in their
    last versions. The second is exactly as it left them. The third is as the notebook ended.
    """
    shadowing = (read & vars(builtins).keys()) - then.keys()
    later = {name: value for name, value in final.items() if name not in shadowing}
    at_check = later | {name: then[name] for name in read & then.keys()}
    at_check |= {name: value for name, value in answers.items() if callable(value)}
    helpers = {n: v for n, v in later.items() if _is_own(v) and _is_own(then.get(n))}
    views = (at_check | helpers, at_check, dict(final))
    return list({tuple(id(view.get(name)) for name in read): view for view in views}.values())


def _read_within(code: CodeType) -> set[str]:
    inner = (constant for constant in code.co_consts if isinstance(constant, CodeType))
    return {name for each in inner for name in (*each.co_names, *_read_within(each))}


def _is_own(value: Any) -> bool:
    return callable(value) and getattr(value, "__module__", "") == "__main__"


def _prepare(sources: list[str]) -> Names:
    sys.modules["__main__"] = NOTEBOOK
    inert: Any = Inert()
    sys.modules |= dict.fromkeys(["otter", *HANDOUT_IMPORT.findall("\n".join(sources))], inert)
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
    before = dict(vars(NOTEBOOK))
    ipython: Any = InteractiveShell.instance(user_module=NOTEBOOK, config=config)
    # IPython's own `open` would not find the course's files, and `_remember` keeps the rest.
    for name in ("open", "_", "__", "___"):
        vars(NOTEBOOK).pop(name, None)
    vars(NOTEBOOK).update(before)
    ipython.system = lambda command: None  # `!pip` and `%pip` install nothing
    ipython.enable_matplotlib = lambda gui=None: (None, "agg")
    return ipython
