"""Turns the replies to one question into points and a message."""

from collections.abc import Sequence

from graders.checks.diagnosis import Slip
from graders.checks.key import Key
from graders.checks.messages import NOT_ANSWERED, examine, form_complaint
from graders.checks.question import Mistake, Question, Reply
from graders.intake.work import mentions
from graders.marking.follow_through import Mistakes, Version, agreement, versions
from graders.marking.result import Outcome


def mark(
    key: Key, question: Question, replies: Sequence[Reply], earlier: Mistakes, code: str
) -> tuple[Outcome, Mistake | Slip | None]:
    """The outcome, and the known mistake that later answers may follow from."""
    finding = examine(question, replies)
    if all(finding.passed):
        return Outcome(question.id, question.points, "right"), None
    if finding.message == NOT_ANSWERED:
        return Outcome(question.id, 0, "not answered", NOT_ANSWERED, "", NOT_ANSWERED), None
    id, public = question.id, replies[: len(question.public)]
    shown = examine(question, public).message if public else form_complaint(question, replies[0])

    inherited = _inherited(key, question, earlier, mentions(code))
    for version, named in inherited.items():
        if _follows(key, question, replies, version, named):
            said = f"This is right given your {_causes(version)}, so points are lost only there."
            return Outcome(id, question.points, "follow-through", said, "", shown), None

    score, mistake = _score(question, replies, finding.passed), finding.mistake
    if mistake:
        return Outcome(id, score, "wrong", finding.message, mistake.name, shown), mistake
    said, counted = finding.message, ""
    if mistake := _on_top(key, question, replies, earlier):
        said = f"{said.splitlines()[0]}\n{mistake.hint}"
    for version in inherited:
        given = _score(question, replies, list(agreement(key, version, question, replies)))
        if given > score:
            score, counted = given, f"\nCases that are right given your {_causes(version)} count."
    return Outcome(
        id, score, "wrong", said + counted, mistake.name if mistake else "", shown
    ), mistake


def _inherited(
    key: Key, question: Question, earlier: Mistakes, words: set[str]
) -> dict[Version, bool]:
    """The versions that the answer may be, and whether its code names what each rests on.

    Equal values usually show that one answer follows from another, but not where many answers are
    right, nor where the answers in between are. There the code must name the earlier one.
    """
    sources = (question.against,) if question.against else question.solutions
    return {
        version: named
        for version in versions(key, question.id, sources, earlier)
        if (named := bool(version.ancestors & words))
        or (not question.against and all(used.id in earlier for used in version.uses))
    }


def _follows(
    key: Key, question: Question, replies: Sequence[Reply], version: Version, named: bool
) -> bool:
    """If the mistake has made the answer a constant, the code must name it too."""
    if all(reply.error for reply in replies) or not all(agreement(key, version, question, replies)):
        return False
    return named or _score(question, replies, [True] * len(replies)) > 0


def _on_top(
    key: Key, question: Question, replies: Sequence[Reply], earlier: Mistakes
) -> Mistake | None:
    """A mistake of the question's own that explains the replies together with earlier ones."""
    if not question.against and not any(reply.error for reply in replies):
        for mistake in question.mistakes:
            for version in versions(key, question.id, (mistake.source,), earlier):
                if all(agreement(key, version, question, replies)):
                    return mistake
    return None


def _causes(version: Version) -> str:
    return " and ".join(sorted(version.causes))


def _score(question: Question, replies: Sequence[Reply], passed: Sequence[bool]) -> float:
    """The share of cases passed, once there is evidence that the answer computes something.

    A constant, or a table of the public cases, cannot give two different right answers to hidden
    cases. Boundaries are no evidence: at 0 and 1, many wrong formulas agree with the right one.
    """
    evidence = {
        repr(reply.value)
        for case, reply, ok in zip(question.cases, replies, passed, strict=True)
        if ok and not case.public and not case.edge
    }
    if len(evidence) < 2 and not question.is_value:
        return 0
    return question.points if all(passed) else round(question.points * sum(passed) / len(passed), 2)
