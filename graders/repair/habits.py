"""Fixes what keeps an answer from running: a syntax error, a missing name, or a habit from R.

Each fix is new text for some cells, with a sentence for the student. None depends on the key.
"""

import ast
import difflib
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain

from ..checks.reply import Failure
from ..checks.source.names import names_in
from ..checks.source.program import END, START, WORD, Place, Program, Statement, parse
from ..checks.source.trees import tree_of
from .missing_names import R_DISTRIBUTION, R_NAMES
from .replacements import CONFUSED

TOKEN = re.compile(r"\d+\.?\d*|\w+|\S")
DOCSTRING = re.compile(r'"""(?s:.*?)"""')
LIBRARY_WORDS = [*chain(*CONFUSED), "sqrt", "arange", "array", "norm", "beta", "interval", "clip"]
LONGEST_LINE = 300  # characters
SUPPLY = "__supply__"  # the name of `missing_names.supply` where the fixed code runs
# The cells that fixes add: one that runs before the student's, and one that runs after them.
BEFORE, AFTER = START.cell + 1, END.cell - 1


@dataclass(frozen=True)
class Fix:
    place: Place  # of the fault, in the student's own code
    said: str
    cells: Mapping[int, str] = field(default_factory=dict)
    is_a_guess: bool = False  # whether it holds only if the answer then passes more cases
    is_an_import: bool = False

    @property
    def identity(self) -> object:
        """Equal where one change serves both. An import serves wherever its name is used."""
        return self.said if self.is_an_import else (self.place, self.said)


def _from_zero(match: re.Match[str]) -> str:
    return re.sub(r"(?<![\w.:+*/-])[1-9]\b(?![.:])", lambda n: str(int(n[0]) - 1), match[0])


BY_POSITION = "Square brackets on a column look up a row's label. For its position, use `.iloc`."
# What to look for, what it means, what to say, and the errors that it must have caused, if any.
HABITS: Sequence[tuple[str, str | Callable[[re.Match[str]], str], str, Sequence[str]]] = (
    ("[\u201c\u201d\u2018\u2019]", '"', "Python needs plain quotation marks, not curly ones.", ()),
    (r"^(\s*[\w.]+\s*)<-", r"\1=", "Python sets a variable with `=`, not with `<-`.", ()),
    (r"(?<== )(-?\d+),(\d+)\s*$", r"\1.\2", "Write decimals with a point, not a comma.", ()),
    (r"\^", "**", "In Python a power is `**`, as in `p**2`. `^` means something else.", ()),
    (r"%\*%", "@", "In Python a matrix product is `@`, not `%*%`.", ()),
    ("&&", " and ", "Python writes `and`, not `&&`.", ()),
    (r"\|\|", " or ", "Python writes `or`, not `||`.", ()),
    (r"\belse +if\b", "elif", "Python writes `elif`, not `else if`.", ()),
    (r"(?<=\w)\$(\w+)", r'["\1"]', 'In pandas a column is `data["x"]`, not `data$x`.', ()),
    (r"\blower\.tail\b", "lower_tail", "`lower.tail` is from R. SciPy has `cdf` and `sf`.", ()),
    (r"\bin (\w+):(\w+):", r"in range(\1, \2 + 1):", "Python has `range` for `1:n`.", ()),
    (r"(?<=[\w\])])\[[^][]*\]", _from_zero, "Python counts positions from 0.", ["IndexError"]),
    (
        r"""(\w\[["']\w+["']\]|\w\.(?!i?loc|i?at)\w+)\[(?=[\w-])""",
        r"\1.iloc[",
        BY_POSITION,
        ["KeyError"],
    ),
)


def fixes(program: Program, id: str, failure: Failure | None, is_blank: bool) -> Iterator[Fix]:
    """Those that might help, the likeliest first. `failure` is what the answer now raises."""
    own = program.own(id)
    yield from _habits(program, own, failure.error if failure else "")
    for statement in (each for each in own if not each.node):
        yield from _syntax(program, statement)
    if failure and (missing := re.match(r"(?:global )?name '(\w+)' is not", failure.message)):
        yield from _missing(program, own, missing[1])
    if failure and (missing := re.search(r"has no attribute '(\w+)'", failure.message)):
        for meant in difflib.get_close_matches(missing[1], LIBRARY_WORDS, n=2):
            said = f"There is no `.{missing[1]}`. You probably meant `.{meant}`."
            change = partial(re.sub, rf"\.{missing[1]}\b", f".{meant}")
            yield from (replace(x, is_a_guess=True) for x in _rewritten(program, own, change, said))
    yield from set_elsewhere(program, id) if is_blank else _overwritten(program, own, id)


def _lines(program: Program, statements: Sequence[Statement]) -> Iterator[tuple[Place, str]]:
    for each in statements:
        for number, text in enumerate(program.source(each).split("\n"), start=each.start.line):
            yield Place(each.start.cell, number), text


def _rewritten(
    program: Program, own: Sequence[Statement], rewrite: Callable[[str], str], said: str
) -> Iterator[Fix]:
    """With each line of those statements rewritten, up to any comment."""
    cells: dict[int, list[str]] = {}
    places = []
    for place, text in _lines(program, own):
        code, mark, comment = text.partition("#")
        if (new := rewrite(code)) != code:
            lines = cells.setdefault(place.cell, program.sources[place.cell].split("\n"))
            lines[place.line - 1] = new + mark + comment
            places.append(place)
    if places:
        yield Fix(places[0], said, {cell: "\n".join(lines) for cell, lines in cells.items()})


def _habits(program: Program, own: Sequence[Statement], error: str) -> Iterator[Fix]:
    for pattern, meant, said, errors in HABITS:
        if error in errors or not errors:
            for fix in _rewritten(program, own, partial(re.sub, pattern, meant), said):
                if _changes_the_code(program, fix):
                    yield fix


def _changes_the_code(program: Program, fix: Fix) -> bool:
    """As opposed to only a docstring, such as one with p^2 in it."""

    def shape(source: str) -> object:
        tree = parse(source)
        nodes = ast.walk(tree) if tree else ()
        values = (getattr(node, "value", None) for node in nodes)
        return (
            [type(node) for node in ast.walk(tree)] + [x for x in values if type(x) is int]
            if tree
            else DOCSTRING.sub("", source)
        )

    return any(shape(new) != shape(program.sources[cell]) for cell, new in fix.cells.items())


def _missing(program: Program, own: Sequence[Statement], name: str) -> Iterator[Fix]:
    word = re.compile(rf"(?<![\w.]){name}\b")
    place = next((place for place, text in _lines(program, own) if word.search(text)), None)
    if not place or any(program.setting(name)):  # then it is only set too far down
        return
    supplied = f"{program.sources.get(BEFORE, '')}{name} = {SUPPLY}({name!r})\n"
    said = f"`{name}` is used, but it is never imported."
    if is_from_r := name in R_NAMES or bool(R_DISTRIBUTION.fullmatch(name)):
        instead = R_NAMES[name][0] if name in R_NAMES else "the functions in `stats`"
        said = f"`{name}` is not Python. Use {instead}."
    yield Fix(place, said, {BEFORE: supplied}, is_an_import=not is_from_r)
    nearby = {each for _, text in _lines(program, own) for each in WORD.findall(text)}
    others = (nearby | program.answers.keys() | {"len", "range", "np", "stats", "pd"}) - {name}
    for meant in difflib.get_close_matches(
        name, sorted(others), n=2, cutoff=0.5 if len(name) < 4 else 0.7
    ):
        said = f"`{name}` is not defined. You probably meant `{meant}`."
        yield from _rewritten(program, own, partial(word.sub, meant), said)


def set_elsewhere(program: Program, id: str) -> Iterator[Fix]:
    """An answer that is never defined may be inside a function, or have a slightly other name."""
    statements = [each for cell in program.cells for each in program.statements(cell)]
    for each in statements:
        if not isinstance(each.node, ast.FunctionDef) or id not in program.source(each):
            continue
        if id in names_in(*each.node.body).binds:
            body = [node for node in each.node.body if not isinstance(node, ast.Return)]
            last = next(node for node in reversed(body) if id in names_in(node).binds)
            said = f"`{id}` is set inside `{each.node.name}`, so it exists only there. Move it out."
            moved = ast.unparse(ast.Module(body[: body.index(last) + 1], []))
            yield Fix(Place(each.start.cell, last.lineno), said, {AFTER: moved})
    spare = {name: each for each in statements for name in each.binds - program.answers.keys()}
    for name in difflib.get_close_matches(id, sorted(spare), n=1):
        said = f"You named it `{name}`, but it must be named `{id}`."
        yield Fix(spare[name].start, said, {AFTER: f"{id} = {name}"}, is_a_guess=True)


def _overwritten(program: Program, own: Sequence[Statement], id: str) -> Iterator[Fix]:
    """Scratch work may reuse a variable that the answer needs."""
    for each in own:
        for name in sorted(each.binds - each.reads - {*program.answers[id]}):
            is_second = any(other.start.cell < each.start.cell for other in program.setting(name))
            if is_second and isinstance(each.node, ast.Assign | ast.For):
                said = f"This line gives `{name}` a new value, and your answer needs the old one."
                for fix in _rewritten(program, [each], lambda line: "", said):
                    yield replace(fix, is_a_guess=True)


def _syntax(program: Program, broken: Statement) -> Iterator[Fix]:
    """Python often reports a syntax error on the line after its cause, so both are tried."""
    cell, whole = broken.start.cell, program.sources[broken.start.cell].split("\n")
    source = "\n" * (broken.start.line - 1) + program.source(broken)
    lines, failing = source.split("\n"), _failing_line(source)
    filled = [at for at, line in enumerate(lines[:failing]) if line.strip()]
    indents = sorted({line[: len(line) - len(line.lstrip())] for line in lines} | {" " * 4})
    seen: set[str] = set()
    partly: list[Fix] = []  # these leave another syntax error further down
    for at in reversed(filled[-2:] if len(lines) < 200 else []):
        for line, said in _respelled(lines[at][:LONGEST_LINE], indents):
            text = "\n".join([*lines[:at], line, *lines[at + 1 :]])
            fixed = {cell: "\n".join([*whole[:at], line, *whole[at + 1 :]])}
            fix = Fix(Place(cell, at + 1), f"Syntax error: {said}.", fixed)
            if tree := parse(text):
                if (shape := ast.dump(tree)) not in seen:
                    seen.add(shape)
                    yield fix
            elif not partly and not seen and _failing_line(text) > failing:
                partly.append(fix)
    yield from () if seen else partly


def _failing_line(source: str) -> int:
    try:
        tree_of(source)
    except (SyntaxError, ValueError, RecursionError) as error:
        return getattr(error, "lineno", None) or 1
    return 0


def _respelled(line: str, indents: Sequence[str]) -> Iterator[tuple[str, str]]:
    """The line indented otherwise, or with one token more or less."""
    yield from ((indent + line.lstrip(), "a line has the wrong indentation") for indent in indents)
    for token in reversed(list(TOKEN.finditer(line.partition("#")[0]))):
        before, word, after = line[: token.start()], token[0], line[token.end() :]
        for added in ")]}:,*=(\"'":
            yield before + word + added + after, f"a `{added}` is missing"
        yield before + after, f"there is an extra `{word}`"
        yield from ((before + x + after, f"a `{word}` should be `{x}`") for x in ")]")
