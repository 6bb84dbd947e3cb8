"""What can be seen in a wrong answer's replies, where no known mistake explains them."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from ..compare.comparison import Comparison, Part
from ..kinds import Kind
from ..model.question import Case, Question
from ..reply import Reply
from ..text import listed
from ..values import Opaque, Unfinished, entries, is_number, show

INNERMOST = slice(-1, None)
MOST_NAMED = 3  # wrong parts
FEWEST_FOR_A_PATTERN = 3  # different expected numbers, or two where only public cases were asked
UNCALLED = ("function", "method", "builtin_function_or_method")
FEATURES = {  # of a case's text
    r"np\.array\(": "a NumPy array",
    r"\blambda\b": "a function as an argument",
    r"[(\[ ]-\d": "a negative number",
}
RELATIONS: dict[str, Callable[[float], float]] = {
    "the square": lambda x: x * x,
    "the square root": lambda x: math.sqrt(abs(x)),
    "the reciprocal": lambda x: 1 / x if x else math.inf,
    "the logarithm": lambda x: math.log(x) if x > 0 else -math.inf,
}


class Judged(NamedTuple):
    case: Case
    reply: Reply
    comparison: Comparison


def wrong_parts(kind: Kind, judged: Sequence[Judged]) -> str | None:
    """Names the few entries, rows or columns that are wrong, if the others never are."""
    parts = [part for each in judged for part in each.comparison.parts]
    ran = [each.comparison for each in judged if not each.reply.failure]
    failing = [comparison.parts for comparison in ran if not comparison.right]
    wrong = [part.path for part in parts if not part.right]
    if not wrong or not all(failing) or not all(part.path for part in parts):
        return None

    def cleared(piece: slice) -> int:
        named = {path[piece] for path in wrong}
        return sum(part.path[piece] not in named for part in parts) * (len(named) <= MOST_NAMED)

    # A part goes by its innermost step (a column), its outermost (a row) or its whole path.
    piece = max(INNERMOST, slice(1), slice(None), key=cleared)
    if cleared(piece):
        named = dict.fromkeys(path[piece] for path in wrong)
        names = listed(" of ".join(map(kind.name_part, reversed(path))) for path in named)
        in_rows = piece == INNERMOST and len(wrong[0]) > 1 and wrong[0][-1].noun == "entry"
        said = f"{'in the rows, ' * in_rows}{names} {'is' if len(named) == 1 else 'are'} wrong"
        return f"{said[0].upper()}{said[1:]}, and the other values are right."
    for end, said in [
        (0, "The first {} is right, and it goes wrong after that."),
        (-1, "The last {} is right, but it goes wrong before that."),
    ]:
        if all(
            part.right for found in failing for part in found if part.path[0] == found[end].path[0]
        ):
            return said.format(parts[0].path[0].noun)
    return None


def observations(question: Question, judged: Sequence[Judged]) -> Iterator[str]:
    """Sentences that are true of these replies, the most helpful first."""
    wrong = [each for each in judged if not each.comparison.right]
    valued = [each for each in wrong if not each.reply.failure and not each.case.refused]
    parts = [part for each in valued for part in each.comparison.parts if not part.right]
    if any(_is_unfinished(each.reply) for each in wrong):
        yield "Your answer is unfinished: there is still a `...` in it."
        return
    given = (entry for each in valued for entry in entries(each.reply.value))
    if any(isinstance(entry, Opaque) and entry.type in UNCALLED for entry in given):
        yield "That is a function, not its result. Call it by adding parentheses: `f()`."
    yield from _where(judged)
    for each in valued:
        if any(isinstance(x, float) and math.isnan(x) for x in entries(each.reply.value)):
            yield f"{each.case.call} gives nan (not a number): a step has no result, as 0 / 0 has."
            break
    if len(valued) == len(judged) > 2 and len({repr(each.reply.value) for each in valued}) == 1:
        yield "Your function returns the same result for every input."
    if len(valued) < len(wrong) or any(each.comparison.complaint for each in wrong):
        return
    if parts and all(is_number(x) and abs(x) < 1e150 for p in parts for x in (p.got, p.expected)):
        yield from _patterns(parts, len(judged))
    pairs = [(each.reply.value, question.standard(each.case)) for each in wrong]
    if not question.is_value and (said := question.kind.observe(pairs)):
        yield said
    everything = [part.expected for each in judged for part in each.comparison.parts]
    are_shares = len(everything) > 4 and all(is_number(x) and 0 <= x <= 1 for x in everything)
    if are_shares and any(is_number(p.got) and (p.got < 0 or p.got > 1) for p in parts):
        yield "A right result is between 0 and 1, and some of yours are not. Check your formula."


def _is_unfinished(reply: Reply) -> bool:
    if reply.failure:
        return "ellipsis" in reply.failure.message
    return any(isinstance(entry, Unfinished) for entry in entries(reply.value))


def _where(judged: Sequence[Judged]) -> Iterator[str]:
    """The sort of input that it fails on, if it is right on the others."""
    wrong = [each.case for each in judged if not each.comparison.right]
    right = [each.case for each in judged if each.comparison.right and not each.case.edge]
    if not right or any(each.reply.failure and each.reply.failure.stopped for each in judged):
        return
    if all(case.edge for case in wrong):
        edges = dict.fromkeys(case.edge for case in wrong)
        yield f"Your function is right except where {', and where '.join(edges)}."
        return
    right = [each.case for each in judged if each.comparison.right]
    for pattern, what in FEATURES.items():
        have, others = (
            {bool(re.search(pattern, c.call)) for c in cases} for cases in (wrong, right)
        )
        if len(right) > 1 and (have, others) == ({True}, {False}):
            yield f"Your function is wrong only when it is given {what}."
            return
        if len(wrong) > 1 and (have, others) == ({False}, {True}):
            yield f"Your function is right only when it is given {what}."
            return


def _patterns(parts: Sequence[Part], cases: int) -> Iterator[str]:
    """One simple relation between every wrong number and the expected one."""
    pairs = [(part.got, part.expected) for part in parts]
    several = len({expected for _, expected in pairs}) >= min(FEWEST_FOR_A_PATTERN, max(2, cases))
    for said, relation in RELATIONS.items():
        if several and all(_close(got, relation(expected)) for got, expected in pairs):
            yield f"Each wrong number is {said} of the right one."
            return
    got, expected = max(pairs, key=lambda pair: abs(pair[1]))
    ratio, offset = got / expected if expected else 0, got - expected
    if several and ratio and all(_close(theirs, ratio * ours) for theirs, ours in pairs):
        yield f"Each wrong number is {show(ratio)} times the right one."
    elif several and all(_close(theirs - ours, offset) for theirs, ours in pairs):
        yield f"Each wrong number is {show(abs(offset))} too {'large' if offset > 0 else 'small'}."


def _close(a: float, b: float) -> bool:
    return math.isclose(a, b, rel_tol=1e-4, abs_tol=1e-12)
