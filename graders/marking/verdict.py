"""Marks one answer: its verdict, its points and what to tell the student."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from graders.checks.feedback.messages import CHANGES_ARGUMENT, Finding, Remark, examine, picture
from graders.checks.feedback.tutor import with_observations
from graders.checks.model.question import Question
from graders.checks.reply import BLANK, Reply
from graders.checks.source.program import Line, variables
from graders.checks.source.reading import is_attempt
from graders.checks.text import listed
from graders.marking.credit import Credit, credit, explained
from graders.marking.follow_through import Marked, retyped_from, sealed_runs
from graders.marking.result import Outcome
from graders.marking.sealed import SealedRun
from graders.repair.search import can_be_mended
from graders.sandbox.session import Session


class Look(NamedTuple):
    """An answer's replies as it stands, or as it would be with some earlier answers right."""

    run: SealedRun
    replies: Sequence[Reply]
    finding: Finding


class Ruling(NamedTuple):
    outcome: Outcome
    causes: tuple[str, ...] = ()  # the earlier answers that it follows through from
    line: Line | None = None  # that one edit would mend
    is_sound: bool = False  # whether its own code is right, given right earlier answers
    doubt: str = ""  # a reason for a TA to look at it


def observe(session: Session, question: Question, view: int, replies: Sequence[Reply]) -> Finding:
    """All that can be said of an answer before any run is sealed."""
    finding = examine(question, replies)
    if finding.right:
        return finding

    def ask_again() -> Reply:
        return session.ask({question.id: question.cases[:1]}, {question.id: view})[question.id][0]

    data = variables(session.key.setup)
    return with_observations(question, finding, replies, session.program, data, ask_again)


def rule(
    session: Session, answer: Marked, view: int, earlier: Mapping[str, Marked], wrong: Sequence[str]
) -> Ruling:
    """`earlier` have been marked already, and `wrong` are all the answers that are not right."""
    question, replies, finding = answer.question, answer.replies, answer.finding
    own = Look(SealedRun(session, question, view), replies, finding)
    is_stub = finding.blank and session.program.definition(question.id) is None
    if finding.right or not question.kind.worked_out:
        return rule_as_it_stands(session, answer)

    runs = [] if is_stub else list(sealed_runs(session, question, view, earlier))
    faithful = [run for run in runs if _can_be_rebuilt(run, replies[0])]
    doubt = ""
    if runs and not faithful:
        doubt = f"{question.id} may deserve follow-through, but has another value when run again"

    best = own
    for run in faithful:
        again = run.replies()
        look = Look(run, again, examine(question, again))
        if look.finding.right:
            return _follows_through(question, run.replace, earlier)._replace(is_sound=True)
        if best is own or _merit(question, look) > _merit(question, best):
            best = look
    if not finding.blank and (causes := retyped_from(session, question, replies, earlier)):
        return _follows_through(question, causes, earlier)

    worth_a_search = can_be_mended(session.program, question)
    line = best.run.faulty_line(best.finding, wrong) if worth_a_search else None
    if line and (causes := [id for id, other in earlier.items() if other.line == line]):
        return _follows_through(question, causes, earlier)  # the slip is in code that both use
    if best.finding.blank and not line:
        return rule_as_it_stands(session, answer)
    return Ruling(_wrong(session, question, own, best, line), line=line, doubt=doubt)


def rule_as_it_stands(session: Session, answer: Marked) -> Ruling:
    """With no sealed run."""
    question, replies, finding = answer.question, answer.replies, answer.finding
    if finding.right:
        changes = any(reply.changed_argument for reply in replies)
        said = f"{CHANGES_ARGUMENT} This costs nothing here." if changes else ""
        return Ruling(Outcome(question.id, question.points, "right", said), is_sound=True)
    if finding.blank:
        return Ruling(Outcome(question.id, 0, "not answered", finding.message))
    own = Look(SealedRun(session, question, 0), replies, finding)
    return Ruling(_wrong(session, question, own, own, None))


def _can_be_rebuilt(run: SealedRun, reply: Reply) -> bool:
    """Whether a named value's statements, run again with nothing replaced, give that value."""
    kind, value = run.question.kind, reply.value
    if not run.question.is_value or kind.random or not kind.compare(value, value).right:
        return True
    has_no_value = reply.failure is not None or value == BLANK.value
    return has_no_value or kind.compare(replace(run, replace={}).replies()[0].value, value).right


def _merit(question: Question, look: Look) -> tuple[float, bool, int]:
    """Which of two looks shows the student's own fault better."""
    ran = sum(not reply.failure and reply.value is not None for reply in look.replies)
    return credit(question, look.finding, look.replies, 0).share, bool(look.finding.mistake), ran


def _follows_through(
    question: Question, used: Iterable[str], earlier: Mapping[str, Marked]
) -> Ruling:
    causes = dict.fromkeys(cause for id in used for cause in earlier[id].causes or [id])
    said = f"This goes wrong only because of your {listed(causes)}, so it loses no points."
    if all(earlier[cause].finding.right for cause in causes):
        said = (
            f"This is right once your {listed(causes)} comes in the form that its prompt asks for."
        )
    return Ruling(Outcome(question.id, question.points, "follow-through", said), tuple(causes))


def _wrong(
    session: Session, question: Question, own: Look, best: Look, line: Line | None
) -> Outcome:
    """`best` is what gets marked. Only `own` may be quoted."""
    finding = own.finding
    if best.replies != own.replies:
        causes = listed(best.run.replace)
        lead = f"Your {causes} is not charged for again here. Even with a right one, this is wrong."
        safe = [r for r in best.finding.remarks if r.text and not r.from_replies]
        remarks = (Remark("observed", lead), *safe)
        finding = replace(finding, mistake=best.finding.mistake, remarks=remarks)
    elif finding.blank:
        finding = replace(finding, quote=f"{question.id} was never defined.")
    if line:
        finding = finding.pointing_at(line.number, session.program.text(line))
    if any(reply.changed_argument for reply in own.replies):
        finding = finding.adding(Remark("observed", CHANGES_ARGUMENT))

    earned = Credit()
    if is_attempt(session.program, question):
        flat = session.key.one_edit_share if line else 0
        marked = replace(best.finding, mistake=finding.mistake)
        as_it_stands = credit(question, replace(own.finding, mistake=None), own.replies, 0)
        earned = max(
            credit(question, marked, best.replies, flat), as_it_stands, key=lambda c: c.share
        )
    score, why = explained(question, earned)
    return Outcome(
        question.id,
        score,
        "wrong",
        f"{finding.message}\n{why}".strip(),
        finding.mistake.name if finding.mistake else "",
        diagnosis=finding.diagnosis,
        picture=picture(question, own.finding, own.replies),
    )
