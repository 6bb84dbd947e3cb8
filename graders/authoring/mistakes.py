"""Works out how each known mistake shows, and derives further ones from those declared."""

from collections.abc import Iterator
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


def declared_mistakes(key: Key, question: Question, declared: Declaration) -> Iterator[Mistake]:
    for mistake in declared.question.mistakes:
        try:
            cell = sources.snippet_cell(declared, mistake.source, question.solution)
            yield _with_symptoms(key, question, replace(mistake, source=cell))
        except Exception as error:
            cause = str(error).removeprefix(f"{question.id}: ")
            said = f'{question.id}: the mistake "{mistake.name}" does not run: {cause}'
            raise ValueError(said) from None


def paired_mistakes(key: Key, question: Question, declared: Declaration) -> Iterator[Mistake]:
    """Two at once: where one is written in terms of `right`, the other can take that place."""
    snippets = [mistake.source for mistake in declared.question.mistakes]
    wraps = ["right" in sources.names_in(snippet) for snippet in snippets]
    brief = replace(
        question, cases=question.cases[: len(question.public) + HIDDEN_CASES_FOR_A_PAIR]
    )
    for outer, inner in permutations(range(len(snippets)), 2):
        if question.kind.one_right_value and wraps[outer] and not (wraps[inner] and inner < outer):
            first, second = question.mistakes[inner], question.mistakes[outer]
            cell = sources.snippet_cell(declared, snippets[outer], first.source, "mistaken")
            share = (
                None if first.share is None or second.share is None else first.share * second.share
            )
            hint = f"There are two mistakes here.\n1. {first.hint}\n2. {second.hint}"
            pair = Mistake(f"{first.name}, and {second.name}", cell, hint, share, is_pair=True)
            yield from _if_it_runs(key, brief, pair)


def inherited_mistakes(key: Key, question: Question, earlier: list[Question]) -> Iterator[Mistake]:
    """For a named value: each mistake of the answers that it builds on, made on the way to it."""
    for step in reversed(earlier):
        for mistake in step.mistakes:
            unpriced = replace(mistake, share=None)  # the share was set for another question
            for found in _if_it_runs(key, question, unpriced, step.id):
                if any(entry not in (0, 1) for entry in entries(found.symptoms[0].value)):
                    yield found


def update_mistakes(key: Key, question: Question) -> Iterator[Mistake]:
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
