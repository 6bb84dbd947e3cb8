"""Puts every case to a running submission, public ones first, and makes up its result."""

import traceback
from collections.abc import Sequence
from dataclasses import replace
from functools import singledispatch

from graders.checks.feedback.messages import Finding, Remark, examine
from graders.checks.model.key import Key
from graders.checks.model.question import Question
from graders.checks.reply import BLANK, Reply
from graders.checks.source.barred import barred_call
from graders.checks.source.program import Program
from graders.checks.text import shorten
from graders.errors import Held
from graders.marking.answer import Answer
from graders.marking.follow_through import retests
from graders.marking.reruns import with_reruns
from graders.marking.result import Outcome, Result
from graders.marking.retyped import built_on_theirs
from graders.marking.review import review, written_answers
from graders.marking.verdict import Evidence, outcomes
from graders.marking.wording import code_of
from graders.sandbox.failures import Failures
from graders.sandbox.public_replies import PublicReplies, public_replies
from graders.sandbox.session import Session

TWO_GUESSES = "It has full points. Lower them only if the code looks like two guesses."


@singledispatch  # graders/stock has a judge of its own, for the keys of Otter assignments
def judge(key: Key, session: Session, is_watched: bool = False) -> Result:
    """`is_watched` says that the student can see how long this takes, as on Gradescope."""
    public = public_replies(key, session)
    # From here on the process knows hidden inputs, so the text that is shown at once is fixed now.
    failures = Failures(session)
    replies = {id: list(each) for id, each in public.replies.items()}
    for question in key.questions:
        hidden = question.cases[len(replies[question.id]) :]
        replies[question.id] += session.ask(question, hidden, public.views.get(question.id, 0))
    replies = with_reruns(session, replies)
    answers = {q.id: _answer(q, replies[q.id], public, failures) for q in key.autograded}
    evidence = Evidence(key, session.program, answers)
    doubts = _look_further(session, evidence, is_watched)
    session.close()

    marked = [
        _unless_barred(
            replace(outcome, public_message=_public_message(answers[q.id], public, failures)),
            session,
        )
        for q, outcome in zip(key.autograded, outcomes(evidence), strict=True)
    ]
    written, unplaced = written_answers(key, session.work, replies)
    figures = {q.id: png for q in key.written if (png := q.kind.png(replies[q.id][0].value))}
    for question in (q for q in key.written if not q.is_value):
        written[question.id] = _figure_code(session.program, question, replies[question.id])
    notes, flags = review(key, session.work, failures, replies, marked)
    doubts += filter(None, (_second_chance(evidence, id, replies[id]) for id in answers))
    for id, answer in answers.items():
        compared = (
            c for x in (answer, *evidence.retests.get(id, ())) for c in x.finding.comparisons
        )
        doubts += dict.fromkeys(f"`{id}` {each.doubt}" for each in compared if each.doubt)
    reasons = tuple(map(shorten, [*flags, *doubts]))
    result = Result("", tuple(marked), written, notes, reasons, figures)
    return replace(result, unplaced_text=unplaced, unplaced_files=session.work.documents)


def _answer(
    question: Question, replies: list[Reply], public: PublicReplies, failures: Failures
) -> Answer:
    id, finding = question.id, examine(question, replies)
    if (own := public.in_own_cell.get(id)) and not finding.right and examine(question, own).right:
        return Answer(question, own, examine(question, own))
    if finding.blank and (why := failures.why_undefined(id)):
        finding = Finding(finding.comparisons, True, quote=why, remarks=(Remark("error", ""),))
    return Answer(question, replies, finding, public.views.get(id, 0))


def _look_further(session: Session, evidence: Evidence, is_watched: bool) -> list[str]:
    """Adds to the evidence on the wrong answers. It gives any reasons for a TA to look.

    What happens here depends on hidden verdicts, so nothing here may hold the submission: the
    student would see that at once. Where they can see the time that it takes, a hidden value is
    treated the same whether it is right or not. A multiple choice is never looked at.
    """
    worked = {id: each for id, each in evidence.answers.items() if each.question.kind.worked_out}
    always = {id for id, each in worked.items() if is_watched and each.is_hidden_value}
    try:
        for id, answer in worked.items():
            if id in always or not answer.finding.right:
                evidence.built_on_theirs[id] = built_on_theirs(session, answer, worked)
        for id, retest in retests(session, worked, always):
            evidence.retests.setdefault(id, []).append(retest)
    except Exception as error:  # what it had earned by then still stands
        cause = error if isinstance(error, Held) else traceback.format_exception_only(error)[-1]
        said = "Check whether its wrong answers deserve more partial credit."
        return [f"{said} The autograder could not finish looking at them: {cause}"]
    return []


def _second_chance(evidence: Evidence, id: str, last: Sequence[Reply]) -> str:
    """A hidden value that earned its points at the second try may have been one of two guesses."""
    answer = evidence.answers[id]
    if not answer.is_hidden_value:
        return ""
    if answer.replies is not last:
        return f"`{id}` is right in its own cell, but a later cell changes it. {TWO_GUESSES}"
    is_sound = any(retest.finding.right for retest in evidence.retests.get(id, ()))
    if evidence.follows_through(id) and not (is_sound and evidence.causes(id)):
        return f"`{id}` is wrong, but the error seems to come from an earlier answer. {TWO_GUESSES}"
    return ""


def _unless_barred(outcome: Outcome, session: Session) -> Outcome:
    """A barred call costs its own question's points, and none of those that build on it."""
    question = session.key.question(outcome.id)
    if not (said := barred_call(session.program, question, session.key.setup)):
        return outcome
    name = "a function that is not allowed"
    barred = Outcome(outcome.id, 0, "wrong", said, name, said, diagnosis="named", group=name)
    return replace(barred, code=outcome.code, digest=outcome.digest)


def _figure_code(program: Program, question: Question, replies: Sequence[Reply]) -> str:
    """A figure is marked beside its code, and beside the error if it could not be drawn."""
    if examine(question, replies).blank:
        return ""
    code, failure = code_of(program, question.id)[0], replies[0].failure
    return f"{code}\n\nIt could not be drawn: {failure}" if failure else code


def _public_message(answer: Answer, public: PublicReplies, failures: Failures) -> str:
    """It is shown before grades are published, so it is made from the public replies alone."""
    question = answer.question
    replies = public.replies[question.id]
    if question.public and all(each.right for each in answer.finding.comparisons[: len(replies)]):
        return ""
    if all(reply.value == BLANK.value for reply in replies):
        return failures.why_undefined(question.id) or examine(question, replies).message
    if question.public:
        return examine(question, replies).message
    return question.kind.form_complaint(replies[0].value) or ""
