"""Tests one answer again, at its stop in the second run, and looks into it if it is still wrong."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any

from graders.checks.feedback.messages import examine
from graders.checks.feedback.tutor import with_observations
from graders.checks.reply import Reply
from graders.checks.source.program import variables
from graders.marking.answer import Answer, Retest
from graders.marking.order import needs_a_new_process
from graders.marking.quoting import Quoting
from graders.marking.reruns import with_reruns
from graders.repair.investigation import Investigation, Investigator, can_be_investigated
from graders.repair.search import BATCH, Request
from graders.sandbox.session import Session
from graders.sandbox.wire import Stopped


def retest(
    session: Session,
    answer: Answer,
    solved: Mapping[str, Investigation],
    also_wrong: Collection[str],
    has_new_code: bool,
) -> Retest:
    """`solved` are the earlier answers of this run for which a fix was found.

    `also_wrong` are the other wrong answers. `has_new_code` says that this run includes parts of
    cells that had a syntax error.
    """
    question, program = answer.question, session.program
    replies, view = answer.replies, answer.view
    # A function that depends on nothing else would only repeat its replies.
    uses = question.builds_on or program.uses(question.id)
    if uses or has_new_code or needs_a_new_process(program, session.key, [question.id]):
        replies, view = _asked_again(session, answer)
    finding, safe = examine(question, replies), Quoting(answer, program).safe
    if not finding.right:
        if (quotable := list(map(safe, replies))) != list(replies):
            replies, finding = quotable, examine(question, quotable)

        def ask_again() -> Reply:
            return session.ask(question, question.cases[:1], view)[0]

        data = variables(session.key.setup)
        finding = with_observations(question, finding, replies, program, data, ask_again)

    found, earlier = Investigation(replies, finding), ""
    # A hidden value is handled the same way whether it is right or not.
    if (answer.is_hidden_value or not finding.right) and can_be_investigated(program, question):
        investigator = Investigator(question, program, _workbench(session, answer, view), safe)
        found = investigator.running(found, answer.is_hidden_value)
        found, earlier = _with_an_earlier_fix(investigator, found, solved)
        # To try hundreds of edits on one hidden value would be to guess it.
        if not (earlier or found.finding.right or answer.is_hidden_value):
            found = investigator.searched(found, also_wrong)
            earlier = _fixed_at_the_same_place(found, solved) if question.is_value else ""
    return Retest(replies, finding, found, earlier)


def _asked_again(session: Session, answer: Answer) -> tuple[Sequence[Reply], int]:
    """In whichever view it passes the most public cases."""
    question = answer.question

    def passed(view: int) -> int:
        replies = session.ask(question, question.public, view)
        return sum(each.right for each in map(question.compare, question.cases, replies))

    views = list(dict.fromkeys([answer.view, *range(session.views.get(question.id, 0))]))
    view = max(views, key=passed) if len(views) > 1 else answer.view
    replies = {question.id: session.ask(question, question.cases, view)}
    return with_reruns(session, replies)[question.id], view


def _workbench(session: Session, answer: Answer, view: int) -> Request:
    """Makes requests about the answer's code. Once the process is stopped, none gets a reply."""
    most = max(BATCH, sum(len(case.calls) for case in answer.question.cases))
    timer = object()  # all the requests share the time of one call, which is only a backstop
    is_stopped = False

    def send(*request: Any) -> list[Reply]:
        nonlocal is_stopped
        try:
            return [] if is_stopped else session.request(list(request), most, timer)
        except Stopped:
            is_stopped = True
            return []

    send("take_apart", answer.question.id, view)
    return lambda *request: send("repair", *request)


def _with_an_earlier_fix(
    investigator: Investigator, found: Investigation, solved: Mapping[str, Investigation]
) -> tuple[Investigation, str]:
    """Also gives the earlier question, if the very changes that fixed it make this one right."""
    program = investigator.program
    own = {statement.start for statement in program.own(investigator.question.id)}
    needed = {fix.identity for fix in found.fixes}
    for earlier, theirs in solved.items():
        if needed <= {fix.identity for fix in theirs.fixes}:
            if found.finding.right and needed:
                return found, earlier
            might = theirs.shared_edit and any(each.start in own for each in program.own(earlier))
            if might and investigator.ask(len(found.replies), earlier).finding.right:
                return replace(found, edit=theirs.shared_edit), earlier
    return found, ""


def _fixed_at_the_same_place(found: Investigation, solved: Mapping[str, Investigation]) -> str:
    """Many edits make one value right, so for values it is enough that the place agrees."""
    at = found.shared_edit and found.shared_edit.place
    return next((id for id, x in solved.items() if x.shared_edit and x.shared_edit.place == at), "")
