"""How much of a question's points a wrong answer earns, and the sentence that says why."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from graders.checks.compare.comparison import Comparison, Part
from graders.checks.feedback.messages import Finding
from graders.checks.model.question import Question
from graders.checks.reply import Reply
from graders.checks.source.program import Program
from graders.checks.source.reading import (
    builds_on_the_right_answers,
    ignores_an_input,
    is_attempt,
    operations,
)
from graders.repair.investigation import Investigation

WHOLE = object()  # stands for all of an answer, beside its parts
MOST_FOR_A_WRONG_ANSWER = 0.8
IN_THE_WRONG_LAYOUT = 0.8  # of what the same values would earn in the right one
FOR_RIGHT_STEPS = 0.35
FEWEST_RIGHT_STEPS = 2  # one alone is too often luck
FOR_ONE_OPERATION = 0.1  # at most, where the solution is a full attempt
FOR_A_GOOD_START = 0.25
OPERATIONS_IN_A_FULL_ATTEMPT = 3
IF_IT_DID_NOT_RUN = 0.75  # of what it earns once it has been made to run


@dataclass(frozen=True, order=True)
class Credit:
    share: float = 0
    reason: str = ""  # a sentence for the student, with no score in it


def credit(question: Question, found: Investigation, one_edit_share: float) -> Credit:
    """Code that had to be fixed before it ran is marked by what it then does, and earns less."""
    if found.finding.right:
        return Credit(one_edit_share, "After the fix, your answer passes every test case.")
    earned = max(_grounds(question, found, one_edit_share), key=lambda each: each.share)
    if found.fixes:
        return replace(earned, share=min(earned.share * IF_IT_DID_NOT_RUN, one_edit_share))
    return earned


def for_its_effort(
    earned: Credit, found: Investigation, program: Program, question: Question
) -> Credit:
    """A line that is thrown together earns little, even if it matches a known mistake.

    A full attempt that starts well earns a little, even if none of its values is right.
    """
    if not question.kind.worked_out:
        return earned
    if not is_attempt(program, question):
        return Credit()
    id, mistake = question.id, found.finding.mistake
    size = math.inf if question.is_value else operations(program, id)
    solution = Program({1: question.solution}, program.answers)
    if size == 1 and operations(solution, id) >= OPERATIONS_IN_A_FULL_ATTEMPT:
        return min(
            earned,
            Credit(FOR_ONE_OPERATION, "Your code does only one calculation, so it earns little."),
        )
    if mistake and mistake.share is not None:
        return earned
    if not mistake and ignores_an_input(program, id):
        return min(earned, Credit(FOR_A_GOOD_START, "Your function ignores one of its inputs."))
    starts_well = found.steps.different or builds_on_the_right_answers(program, question)
    is_hidden_value = question.is_value and not question.public  # any guess can call a function
    if starts_well and not is_hidden_value and size >= OPERATIONS_IN_A_FULL_ATTEMPT:
        return max(
            earned,
            Credit(FOR_A_GOOD_START, "One of your steps is right."),
        )
    return earned


def _grounds(question: Question, found: Investigation, one_edit_share: float) -> Iterator[Credit]:
    """Each reason to give credit. A share that the instructor declared overrules our own."""
    right = _for_what_is_right(question, found.finding, found.replies)
    yield replace(right, share=min(right.share, MOST_FOR_A_WRONG_ANSWER))
    mistake = found.finding.mistake
    if mistake and mistake.share is not None and not (mistake.is_pair and found.edit):
        yield Credit(mistake.share, "An answer with this mistake keeps part of its points.")
    elif found.edit:
        yield Credit(one_edit_share, "One small change would make your answer right.")
    elif found.steps.different >= FEWEST_RIGHT_STEPS:
        yield Credit(FOR_RIGHT_STEPS, "Some of your steps are right.")


def _for_what_is_right(question: Question, finding: Finding, replies: Sequence[Reply]) -> Credit:
    """Each case counts alike, and a wrong one earns the share of its values that are right."""
    shown = _shown_to_work(question, finding, replies)

    def counts(part: Part) -> bool:
        if question.is_value:  # 0 and 1 are where intervals get clipped, and where guesses land
            return part.right and part.expected not in (0, 1)
        return part.right and (part.path in shown or part.path[-1:] in shown)

    def share(comparison: Comparison) -> float:
        if comparison.right and (WHOLE in shown or question.is_value):
            return 1
        right = sum(map(counts, comparison.parts)) / max(1, len(comparison.parts))
        if comparison.complaint:
            # An extra number beside a hidden one is a second guess. In an update, the rows and
            # columns are the task.
            is_hedged = question.is_value and not question.public and len(comparison.parts) == 1
            right *= 0 if is_hedged else 0.5 if question.updates else IN_THE_WRONG_LAYOUT
        return min(right, MOST_FOR_A_WRONG_ANSWER)

    shares = list(map(share, finding.comparisons))
    passed, cases = shares.count(1), len(shares)
    reason = "Part of your result is right."
    if passed and not question.is_value:
        reason = f"Your answer passes {passed} of {cases} test cases"
        reason += ", and is partly right on others." if passed < sum(shares) else "."
    return Credit(sum(shares) / cases, reason)


def _shown_to_work(question: Question, finding: Finding, replies: Sequence[Reply]) -> set[object]:
    """The columns and entries that are really computed, and WHOLE if whole answers are.

    Each must have two different right values on hidden cases, which a constant or a table of the
    public cases cannot. Boundaries are no evidence, since many wrong formulas are right there.
    """
    values = defaultdict(set)
    for case, reply, comparison in zip(question.cases, replies, finding.comparisons, strict=True):
        if not case.public and not case.edge:
            for place, value in _right_values(reply, comparison):
                values[place].add(repr(value))
    return {place for place, different in values.items() if len(different) > 1}


def _right_values(reply: Reply, comparison: Comparison) -> Iterator[tuple[object, object]]:
    if comparison.right:
        yield WHOLE, reply.value
    columns = defaultdict(list)
    for part in comparison.parts:
        columns[part.path[-1:]].append(part)
        if part.right and len(part.path) > 1:
            yield part.path, part.got
    for column, parts in columns.items():
        if all(part.right for part in parts):
            yield column, [part.got for part in parts]
