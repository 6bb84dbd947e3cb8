"""Turns the replies to one question into points and a message."""

from collections.abc import Sequence
from dataclasses import replace

from graders.checks.compare import complaint
from graders.checks.diagnosis import Slip
from graders.checks.messages import NOT_ANSWERED, examine, form_complaint
from graders.checks.question import Mistake, Question, Reply
from graders.engine.follow_through import Mistakes, expectations
from graders.engine.key import Key
from graders.engine.result import Outcome


def mark(
    key: Key, question: Question, replies: Sequence[Reply], earlier: Mistakes, code: str
) -> tuple[Outcome, Mistake | Slip | None]:
    """The outcome, and the known mistake that later answers may follow from."""
    finding = examine(question, replies)
    if all(finding.passed):
        return Outcome(question.id, question.points, "right"), None
    if finding.message == NOT_ANSWERED:
        return Outcome(question.id, 0, "not answered", NOT_ANSWERED, "", NOT_ANSWERED), None
    if not finding.mistake and (mistake := _on_top(key, question, replies, earlier)):
        quoted = finding.message.splitlines()[0]
        finding = replace(finding, message=f"{quoted}\n{mistake.hint}", mistake=mistake)
    public = replies[: len(question.public)]
    own = best = Outcome(
        question.id,
        _score(question, replies, finding.passed),
        "wrong",
        finding.message,
        finding.mistake.name if finding.mistake else "",
        examine(question, public).message if public else form_complaint(question, replies[0]),
    )
    sources = (question.against,) if question.against else question.solutions
    for version, expected in expectations(key, question, sources, earlier):
        # Equal values usually show that one answer follows from another. They do not where many
        # answers are right, or where the mistake has made a constant: there the code must call it.
        calls_it = any(used.id in code for used in version.uses)
        if question.against and not calls_it:
            continue
        passed = [_follows(question, *pair) for pair in zip(replies, expected, strict=True)]
        whole = calls_it and all(passed) and not all(reply.error for reply in replies)
        score = question.points if whole else _score(question, replies, passed)
        given = " and ".join(sorted(version.causes))
        if score == question.points:
            message = f"This is right given your {given}, so the points are lost only there."
            return Outcome(
                question.id, score, "follow-through", message, "", own.public_message
            ), None
        if score > best.score:
            message = f"{own.message}\nCases that are right given your {given} have been counted."
            best = replace(own, score=score, message=message)
    return best, finding.mistake


def _on_top(
    key: Key, question: Question, replies: Sequence[Reply], earlier: Mistakes
) -> Mistake | None:
    """A mistake of the question's own that explains the replies together with earlier ones."""
    if not question.against and not any(reply.error for reply in replies):
        for mistake in question.mistakes:
            for _, expected in expectations(key, question, (mistake.source,), earlier):
                if all(_follows(question, *pair) for pair in zip(replies, expected, strict=True)):
                    return mistake
    return None


def _follows(question: Question, reply: Reply, expected: Reply) -> bool:
    try:
        return not complaint(question.kind, reply, expected)
    except (LookupError, TypeError, ValueError):
        return False  # the mistake has left nothing of the right shape to judge against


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
