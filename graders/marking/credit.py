"""How much of a question's points a wrong answer earns, and the sentence that says why."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from graders.checks.compare.comparison import Comparison, Part
from graders.checks.feedback.messages import Finding
from graders.checks.model.question import Question
from graders.checks.reply import Reply

WHOLE = object()  # stands for all of an answer, beside its parts
MOST_FOR_A_WRONG_CASE = 0.8
IN_THE_WRONG_LAYOUT = 0.8  # of what the same values would earn in the right one


@dataclass(frozen=True)
class Credit:
    share: float = 0
    reason: str = ""  # completes "It earns 1 of 2 points, ..."


def credit(
    question: Question, finding: Finding, replies: Sequence[Reply], one_edit_share: float
) -> Credit:
    """The better of what is right in it and what its mistake is worth.

    `one_edit_share` is 0 unless one edit mends it. A share that a mistake declares overrules that.
    """
    mistake = finding.mistake
    flat = Credit(one_edit_share, "since one small change would make it right")
    if mistake and mistake.share is not None:
        flat = Credit(mistake.share, "the share that is set for this mistake")
    return max(flat, _for_what_is_right(question, finding, replies), key=lambda each: each.share)


def explained(question: Question, earned: Credit) -> tuple[float, str]:
    """The score, and a sentence for the feedback."""
    score = min(round(question.points * earned.share, 2), max(0, question.points - 0.01))
    points = f"{question.points:g} point{'s' * (question.points != 1)}"
    return score, f"It earns {score:g} of {points}, {earned.reason}." if score else ""


def _for_what_is_right(question: Question, finding: Finding, replies: Sequence[Reply]) -> Credit:
    """Each case counts alike, and a wrong one earns the share of its values that are right."""
    shown = _shown_to_work(question, finding, replies)

    def counts(part: Part) -> bool:
        if question.is_value:  # 0 and 1 are where intervals get clipped, and where guesses land
            return part.right and part.expected not in (0, 1)
        return part.right and (part.path in shown or part.path[-1:] in shown)

    def share(comparison: Comparison) -> float:
        if comparison.right and WHOLE in shown:
            return 1
        right = sum(map(counts, comparison.parts)) / max(1, len(comparison.parts))
        return min(
            right * (IN_THE_WRONG_LAYOUT if comparison.complaint else 1), MOST_FOR_A_WRONG_CASE
        )

    shares = list(map(share, finding.comparisons))
    passed, cases = shares.count(1), len(shares)
    reason = f"for the {passed} of {cases} cases that it passes"
    if passed < sum(shares):
        reason = (
            f"{reason} and what is right in the others"
            if passed
            else "for the values that are right"
        )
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
