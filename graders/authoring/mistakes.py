"""Works out how each known mistake shows, and derives further ones from those declared."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from itertools import permutations

from graders.authoring import solutions, sources
from graders.authoring.declare import Declaration
from graders.checks.model.key import Key
from graders.checks.model.question import Mistake, Question
from graders.checks.text import listed
from graders.checks.values import entries

HIDDEN_CASES_FOR_A_PAIR = 2  # with the public ones, enough to rule out a coincidence


def with_mistakes(
    key: Key, question: Question, declared: Declaration, earlier: Mapping[str, Question]
) -> Question:
    """`earlier` has the questions above this one, with their mistakes worked out."""
    question = replace(question, mistakes=tuple(_declared(key, question, declared)))
    derived = [
        *_pairs(key, question, declared),
        *(_in_updating(key, question) if question.updates else ()),
        *(_inherited(key, question, earlier) if question.is_value else ()),
    ]
    return replace(question, derived=tuple(derived))


def _declared(key: Key, question: Question, declared: Declaration) -> Iterator[Mistake]:
    for mistake in declared.question.mistakes:
        try:
            cell = sources.snippet_cell(declared, mistake.source, question.solution)
            yield _with_symptoms(key, question, replace(mistake, source=cell))
        except Exception as error:
            cause = str(error).removeprefix(f"{question.id}: ")
            said = f'{question.id}: the mistake "{mistake.name}" does not run: {cause}'
            raise ValueError(said) from None


def _pairs(key: Key, question: Question, declared: Declaration) -> Iterator[Mistake]:
    """Two at once: where one is written in terms of `right`, the other can take that place."""
    snippets = [mistake.source for mistake in declared.question.mistakes]
    wraps = ["right" in sources.names_in(snippet) for snippet in snippets]
    cases = question.cases[: len(question.public) + HIDDEN_CASES_FOR_A_PAIR]
    for outer, inner in permutations(range(len(snippets)), 2):
        if question.kind.one_right_value and wraps[outer] and not (wraps[inner] and inner < outer):
            one, other = question.mistakes[inner], question.mistakes[outer]
            cell = sources.snippet_cell(declared, snippets[outer], one.source, "mistaken")
            share = None if one.share is None or other.share is None else one.share * other.share
            hint = f"There are two mistakes here.\n1. {one.hint}\n2. {other.hint}"
            pair = Mistake(f"{one.name}, and {other.name}", cell, hint, share, is_pair=True)
            yield from _if_it_runs(key, replace(question, cases=cases), pair)


def _inherited(key: Key, question: Question, earlier: Mapping[str, Question]) -> Iterator[Mistake]:
    """For a named value: each mistake of the answers that it builds on, made on the way to it."""
    for step in reversed(key.foundations(set(question.builds_on))):
        for mistake in earlier[step.id].mistakes:
            # Its share was set for the other question. Too many things give only 0s and 1s.
            for found in _if_it_runs(key, question, replace(mistake, share=None), step.id):
                if any(entry not in (0, 1) for entry in entries(found.symptoms[0].value)):
                    yield found


def _in_updating(key: Key, question: Question) -> Iterator[Mistake]:
    """A variable can be left as it was, or be updated twice."""
    names = listed(f"`{name}`" for name in question.updates)
    unchanged = f"Your code does not change {names}. Assign the new value to the same name."
    twice = (
        f"The change to {names} was made twice. If you ran this cell twice, restart the kernel "
        "and run all cells."
    )
    yield from _if_it_runs(key, question, Mistake("not updated", "pass", unchanged, 0))
    cell = f"{question.solution}\n{question.solution}"
    yield from _if_it_runs(key, question, Mistake("updated twice", cell, twice))


def _if_it_runs(key: Key, question: Question, mistake: Mistake, at: str = "") -> list[Mistake]:
    """An error has too many possible causes to blame on a mistake that nobody declared."""
    with suppress(Exception):
        found = _with_symptoms(key, question, mistake, at)
        if not any(symptom.error for symptom in found.symptoms):
            return [found]
    return []


def _with_symptoms(key: Key, question: Question, mistake: Mistake, at: str = "") -> Mistake:
    replies = solutions.replies_of(key, question, mistake.source, at)
    return replace(mistake, symptoms=tuple(map(question.symptom, question.cases, replies)))
