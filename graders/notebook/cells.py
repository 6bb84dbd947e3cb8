"""Runs a notebook from the top, one statement at a time, so that a failure costs only itself."""

import __future__

import ast
import inspect
import linecache
import re
import sys
from collections.abc import Callable, Collection, Iterator
from functools import cache
from types import CodeType, ModuleType
from typing import Any, cast

from ..checks.reply import Failure
from ..checks.source.names import names_in
from ..checks.source.program import Place
from ..checks.source.trees import tree_of
from .answers import BUILTINS, Answers
from .calls import Names, failure, silenced

NOTEBOOK = ModuleType("__main__")  # a process runs one notebook
HANDOUT_IMPORT = re.compile(r"from (stat418_[\w.]+) import")
WRAPPING_MAGIC = re.compile(r"\A(\s*)%%(time|capture)\b.*")
LATE_ANNOTATIONS = __future__.annotations.compiler_flag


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
    answers: Answers,
    *,
    may_run: Callable[[Place], bool],
    failed: Callable[[Failure], None],
    output_limit: float,
    as_otter: Callable[[str], None] | None = None,
) -> Iterator[Place]:
    """Pauses before each cell and each statement, and gives its place.

    `may_run` is asked just before each step, and `answers` is told of what the step did.
    For an Otter assignment, `as_otter` prepares each cell, and an error ends the whole cell.
    """
    names = _prepare([source for _, source in cells])
    results: list[Any] = []  # of the cells that showed one, the latest first
    flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
    for number, source in cells:
        file = f"<cell {number}>"
        yield Place(number)
        if as_otter:
            as_otter(source)
        try:
            statements = _parse(source, file) if may_run(Place(number)) else []
        except (SyntaxError, ValueError, RecursionError) as error:
            failed(failure(error, names))
            continue
        for statement in statements:
            place, code = Place(number, statement.lineno, statement.col_offset), None
            yield place
            if not may_run(place):
                continue
            try:
                with silenced(output_limit):
                    code = _compile(statement, file, flags | _annotation_flags(statement, names))
                    flags |= LATE_ANNOTATIONS * _asks_for_late_annotations(statement)
                    result = _run(code, names)
                if statement is statements[-1] and not source.rstrip().endswith(";"):
                    results = _remember(result, results, names)
            except BaseException as error:
                failed(failure(error, names))
                if as_otter:
                    break
            if code:
                answers.after_statement(place, code)
        answers.after_cell()


def _compile(statement: ast.stmt, file: str, flags: int) -> CodeType:
    """An expression keeps its value, for `_`."""
    tree: ast.Module | ast.Expression = ast.Module([statement], [])
    if isinstance(statement, ast.Expr):
        tree = ast.Expression(statement.value)
    mode = "exec" if isinstance(tree, ast.Module) else "eval"
    return cast(CodeType, compile(tree, file, mode, flags))


def _asks_for_late_annotations(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.ImportFrom) and statement.module == "__future__"


def _annotation_flags(statement: ast.stmt, names: Names) -> int:
    """From Python 3.14, a type hint may name something that was never imported."""
    if not isinstance(statement, ast.FunctionDef | ast.ClassDef):
        return 0
    functions = [each for each in (statement, *statement.body) if isinstance(each, ast.FunctionDef)]
    hints = [x for f in functions for x in (f.returns, *(a.annotation for a in f.args.args)) if x]
    return LATE_ANNOTATIONS if names_in(*hints).reads - names.keys() - BUILTINS else 0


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
        return tree_of(source, file).body
    except SyntaxError:
        from IPython.core.inputtransformer2 import TransformerManager

        blank_lines = source[: len(source) - len(source.lstrip())].count("\n")  # which it drops
        return tree_of("\n" * blank_lines + TransformerManager().transform_cell(source), file).body


@cache
def shell() -> Any:
    """IPython, for magics. It is slow to start and most notebooks have none, so it starts late."""
    from IPython.core.interactiveshell import InteractiveShell
    from traitlets.config import Config

    config = Config({"HistoryManager": {"enabled": False}})
    before = dict(vars(NOTEBOOK))
    ipython: Any = InteractiveShell.instance(user_module=NOTEBOOK, config=config)
    # Code must see the same names whether or not IPython has started. Magics need only these.
    history = {name: vars(NOTEBOOK)[name] for name in ("_ih", "_oh", "_dh")}
    vars(NOTEBOOK).clear()
    vars(NOTEBOOK).update(history | before)
    ipython.system = lambda command: None  # `!pip` and `%pip` install nothing
    ipython.enable_matplotlib = lambda gui=None: (None, "agg")
    return ipython
