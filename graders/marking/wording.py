"""Writes each kind of outcome: what the student is told, beside their own code."""

import hashlib
from collections.abc import Sequence
from dataclasses import replace

from graders.checks.feedback.messages import CHANGES_ARGUMENT, Finding, Remark, picture
from graders.checks.model.digest import digest
from graders.checks.model.question import Question
from graders.checks.source.program import Place, Program
from graders.checks.source.reading import builds_on_the_right_answers
from graders.checks.text import listed, shorten
from graders.checks.values import show
from graders.marking.answer import Answer, Retest
from graders.marking.credit import Credit
from graders.marking.result import Outcome
from graders.notebook.supplied import normal
from graders.repair.advice import advice

LONGEST_CODE = 10_000  # characters of one answer that are kept for the pages


def right(answer: Answer, program: Program) -> Outcome:
    changes = any(reply.changed_argument for reply in answer.replies)
    said = f"{CHANGES_ARGUMENT} You lose no points for this." if changes else ""
    return with_code(Outcome(answer.question.id, answer.question.points, "right", said), program)


def follow_through(answer: Answer, causes: Sequence[str], program: Program) -> Outcome:
    question = answer.question
    said = only_inherited(causes)
    outcome = Outcome(question.id, question.points, "follow-through", said, causes=tuple(causes))
    return with_code(outcome, program)


def only_inherited(causes: Sequence[str]) -> str:
    """For an answer that is wrong only because those earlier ones are."""
    why = "This answer passes when your earlier answers are not rounded and have the form asked for"
    if causes:
        why = f"The error comes from a mistake that cost you points in {_named(causes, 'or')}"
    return f"Right method. {why}. You keep these points."


def not_only_inherited(causes: Sequence[str]) -> str:
    """The opening for an answer that also has a mistake of its own."""
    return (
        f"Your mistake in {_named(causes)} costs no points here. We corrected your earlier "
        "answers and ran this one again. It has a separate mistake:\n"
    )


def not_answered(answer: Answer, program: Program) -> Outcome:
    question = answer.question
    outcome = Outcome(question.id, 0, "not answered", "This question was not answered.")
    return with_code(replace(outcome, expected=_expected(question)), program)


def wrong(
    answer: Answer, retest: Retest, earned: Credit, causes: Sequence[str], program: Program
) -> Outcome:
    """The example, the picture and the points all come from that one retest."""
    question, found = answer.question, retest.investigation
    start = retest.finding
    if start.blank:  # the first run knows why it was never defined
        undefined = Finding(start.comparisons, quote=f"`{question.id}` was never defined.")
        start = answer.finding if answer.finding.remarks else undefined
        found = found if found.fixes else replace(found, finding=start)
    finding = advice(start, found, program, gives_the_fix=True)
    if finding.diagnosis == "none" and (right := builds_on_the_right_answers(program, question)):
        said = f"Calling {_named(right)} is right. Check the arguments, and how you use the result."
        finding = finding.adding(Remark("observed", said))
    if any(reply.changed_argument for reply in answer.replies):
        finding = finding.adding(Remark("observed", CHANGES_ARGUMENT))
    lead = not_only_inherited(causes) if causes else ""
    score = min(round(question.points * earned.share, 2), max(0, question.points - 0.01))
    outcome = Outcome(
        question.id,
        score,
        "wrong",
        lead + finding.message,
        finding.mistake.name if finding.mistake else "",
        diagnosis=finding.diagnosis,
        picture=picture(question, found.finding, found.replies),
        group=digest([(show(reply.value), reply.error) for reply in retest.replies]),
        credit=earned.reason if score else "",
        expected=_expected(question),
        causes=tuple(causes),
    )
    return with_code(outcome, program, next((fix.place for fix in found.changes), None))


def with_code(outcome: Outcome, program: Program, faulty: Place | None = None) -> Outcome:
    code, line = code_of(program, outcome.id, faulty)
    return replace(outcome, code=code, line=line, digest=_digest(normal(code)))


def code_of(program: Program, id: str, faulty: Place | None = None) -> tuple[str, int]:
    """The cells that hold the answer and its faulty line, and where in them that line is."""
    cells = {program.cell_of(name) for name in program.answers[id]} | {faulty and faulty.cell}
    code, marked = "", 0
    for cell in sorted(cell for cell in cells if cell and cell in program.sources):
        if faulty and faulty.cell == cell:
            marked = code.count("\n") + faulty.line
        code += program.sources[cell].rstrip() + "\n\n"
    return shorten(code.rstrip(), LONGEST_CODE), marked


def _expected(question: Question) -> str:
    """The right letter or value. A function has no single one."""
    if not question.is_value or not question.kind.one_right_value:
        return ""
    if question.options:
        letter = question.cases[0].expected
        return f"{letter}. {question.options[letter]}"
    values = [(case.call, question.kind.describe(case.expected)) for case in question.cases]
    return ", ".join(f"{name} = {value}" if len(values) > 1 else value for name, value in values)


def _named(ids: Sequence[str], joining: str = "and") -> str:
    return listed((f"`{id}`" for id in ids), joining)


def _digest(code: str) -> str:
    """Marks in older grades folders are tied to this, so it must not change."""
    return hashlib.sha256(code.encode(errors="replace")).hexdigest()[:12]
