"""Finds students whose work is too alike to be chance. It changes no grade.

Two answers match if they are the same once names, layout and comments are ignored. For each pair
of students, the evidence is a likelihood ratio: how much likelier their matches are if one copied
about half of the other's answers than if they worked alone. A rare match counts for much, a common
one for little, and an answer that differs counts against.
"""

import ast
import math
import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Sequence
from functools import lru_cache
from itertools import combinations

from msgspec import Struct

from graders.checks.source.trees import tree_of
from graders.marking.result import Outcome, Result

from ..assignment import Item

COPIED_SHARE = 0.5
FALSE_ALARMS = 0.01  # at most this many are expected in a class whose answers are independent
MOST_SHARING = 6  # students; two are compared only if they share something that no more have
LONG_CODE = 25  # operations, names and numbers; shorter right answers are naturally alike
PHRASE = 7  # words in a row
# For each kind of match, how many in a class would share one by chance if nobody else has it.
BY_CHANCE = {
    "wrong code": 0.02,
    "code": 0.3,
    "short wrong code": 0.5,
    "wrong results": 1,
    "wording": 1,
}

Trait = tuple[str, str, Hashable]  # a question, a kind of match, and the thing that is shared


class Pair(Struct, frozen=True):
    students: tuple[str, str]
    matches: dict[str, str]  # by question: the kind of match, where it is a rare one
    evidence: float  # the logarithm of the likelihood ratio


def copied_pairs(results: Mapping[str, Result], questions: Sequence[Item]) -> list[Pair]:
    """`results` has one entry for each submission. The strongest evidence comes first."""
    given = {q.id: _phrases(q.prompt) | {_shape(q.reference)} for q in questions}
    traits = {student: _traits(result, given) for student, result in results.items()}
    sharing: dict[Trait, list[str]] = defaultdict(list)
    for student, own in traits.items():
        for trait in own:
            sharing[trait].append(student)

    def compared(one: str, other: str) -> Pair:
        ratios: dict[str, float] = {}
        matches, wording = {}, 0.0
        for trait in sorted(traits[one] & traits[other], key=lambda trait: -BY_CHANCE[trait[1]]):
            question, kind, _ = trait
            chance = min(1, (len(sharing[trait]) - 2 + BY_CHANCE[kind]) / (len(results) - 1))
            if len(sharing[trait]) <= MOST_SHARING:
                matches[question] = kind
                # Phrases overlap, so each word is in several of them.
                wording -= math.log(chance) / PHRASE if kind == "wording" else 0
            if kind != "wording":
                ratios[question] = max(ratios.get(question, 0), 1 / chance)
        both = set.intersection(*({q for q, _, _ in traits[each]} for each in (one, other)))
        code = sum(math.log(COPIED_SHARE * ratios.get(q, 0) + 1 - COPIED_SHARE) for q in both)
        return Pair((one, other), matches, max(code, 0) + wording)

    rare = (students for students in sharing.values() if len(students) <= MOST_SHARING)
    shared = Counter(two for students in rare for two in combinations(students, 2))
    pairs = (compared(*two) for two, traits_shared in shared.items() if traits_shared > 1)
    needed = math.log(max(1, math.comb(len(results), 2)) / FALSE_ALARMS)
    return sorted((pair for pair in pairs if pair.evidence >= needed), key=lambda p: -p.evidence)


def _traits(result: Result, given: Mapping[str, set[Hashable]]) -> set[Trait]:
    """All that another student might share, less what the question or the reference supplies."""
    traits = {trait for outcome in result.outcomes for trait in _code_traits(outcome)}
    traits |= {(id, "wording", p) for id, text in result.written.items() for p in _phrases(text)}
    return {trait for trait in traits if trait[2] not in given.get(trait[0], ())}


def _code_traits(outcome: Outcome) -> list[Trait]:
    is_unusual = outcome.verdict == "wrong" and not outcome.mistake
    size, _ = shape = _shape(outcome.code)
    if size < LONG_CODE:
        return [(outcome.id, "short wrong code", shape)] if size and is_unusual else []
    if not is_unusual:
        return [(outcome.id, "code", shape)]
    results = outcome.group or shape
    return [(outcome.id, "wrong code", shape), (outcome.id, "wrong results", results)]


@lru_cache(maxsize=100_000)
def _shape(code: str) -> tuple[int, int]:
    """The size of some code, and a hash of its parts in any order, without its names or text."""
    try:
        nodes = ast.walk(tree_of(code))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return 0, 0
    parts = Counter(part for node in nodes if (part := _part(node)))
    return parts.total(), hash(frozenset(parts.items()))


def _part(node: ast.AST) -> str:
    match node:
        case ast.Attribute(attr=name) | ast.keyword(arg=str(name)):
            return name
        case ast.Constant(value=int(number) | float(number)):
            return repr(number).removesuffix(".0")
        case ast.Constant() | ast.Expr() | ast.expr_context() | ast.Module() | ast.BinOp():
            return ""  # text may be a docstring, and the rest says nothing that its parts do not
    return type(node).__name__


def _phrases(text: str) -> set[Hashable]:
    words = re.findall(r"\w+", text.casefold())
    return {hash(tuple(words[at : at + PHRASE])) for at in range(len(words) - PHRASE + 1)}
