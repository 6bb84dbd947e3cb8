"""Turns the replies to one question into points and a message."""

from collections.abc import Sequence

from graders.checks.diagnosis import Slip
from graders.checks.messages import NOT_ANSWERED, examine, form_complaint
from graders.checks.question import Mistake, Question, Reply
from graders.engine.follow_through import Mistakes, Version, agreement, versions
from graders.engine.key import Key
from graders.engine.result import Outcome
from graders.engine.work import mentions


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

    # Equal values usually show that one answer follows from another. They do not where many
    # answers are right, where the answers in between are right, or where the mistake has made a
    # constant. There, the student's code must name the earlier answer.
    def calls(version: Version) -> bool:
        return bool(version.ancestors & mentions(code))

    sources = (question.against,) if question.against else question.solutions
    inherited = [
        version
        for version in versions(key, id, sources, earlier)
        if calls(version) or (not question.against and all(u.id in earlier for u in version.uses))
    ]
    varied = bool(inherited) and _score(question, replies, [True] * len(replies)) > 0
    ran = not all(reply.error for reply in replies)
    for version in inherited:
        if ran and (varied or calls(version)) and all(agreement(key, version, question, replies)):
            message = (
                f"This is right given your {_causes(version)}, so the points are lost only there."
            )
            return Outcome(id, question.points, "follow-through", message, "", shown), None

    score, message, mistake = (
        _score(question, replies, finding.passed),
        finding.message,
        finding.mistake,
    )
    if not mistake:
        if mistake := _on_top(key, question, replies, earlier):
            message = f"{message.splitlines()[0]}\n{mistake.hint}"
        counted = ""
        for version in inherited:
            given = _score(question, replies, list(agreement(key, version, question, replies)))
            if given > score:
                score, counted = (
                    given,
                    f"\nCases that are right given your {_causes(version)} count.",
                )
        message += counted
    return Outcome(id, score, "wrong", message, mistake.name if mistake else "", shown), mistake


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
