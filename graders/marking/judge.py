"""Puts every case to a running submission, public ones first, and makes up its result."""

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from graders.checks.feedback.messages import Finding, Remark, examine
from graders.checks.model.key import Key
from graders.checks.model.question import Question
from graders.checks.reply import Reply
from graders.checks.source.barred import barred_call
from graders.checks.source.program import Line, Program
from graders.checks.text import shorten
from graders.checks.values import show
from graders.errors import Held
from graders.marking.follow_through import Marked
from graders.marking.result import Outcome, Result
from graders.marking.review import review, unplaced_text, written_answers
from graders.marking.verdict import Ruling, observe, rule, rule_as_it_stands
from graders.notebook.supplied import normal
from graders.sandbox.failures import Failures
from graders.sandbox.public_replies import public_replies
from graders.sandbox.session import Session

LONGEST_CODE = 10_000  # characters of one answer that are kept for the pages


def judge(key: Key, session: Session) -> Result:
    public, views = public_replies(key, session)
    # From here on the process knows hidden inputs, so the text that is shown at once is fixed now.
    failures = Failures(session)
    hidden = session.ask({q.id: q.cases[len(public[q.id]) :] for q in key.questions}, views)
    replies = {id: public[id] + hidden[id] for id in public}
    answers = []
    for question in key.autograded:
        id = question.id
        finding = observe(session, question, views.get(id, 0), replies[id])
        if finding.blank and (why := failures.why_undefined(id)):
            finding = Finding(finding.comparisons, quote=why, remarks=(Remark("error", ""),))
        answers.append(Marked(question, replies[id], finding))
    rulings, doubts = _rulings(session, answers, views)
    session.close()

    outcomes = [
        _unless_barred(
            _with_the_work(ruling, answer, public[answer.question.id], session.program), session
        )
        for answer, ruling in zip(answers, rulings, strict=True)
    ]
    written = written_answers(key, session.work, replies)
    figures = {q.id: png for q in key.written if (png := q.kind.png(replies[q.id][0].value))}
    for question in (q for q in key.written if not q.is_value):
        written[question.id] = _figure_code(session.program, question, replies[question.id])
    notes, flags = review(key, session.work, failures, replies, outcomes)
    reasons = tuple(map(shorten, [*flags, *doubts]))
    result = Result("", tuple(outcomes), written, notes, reasons, figures)
    text = unplaced_text(key, session.work, replies)
    return replace(result, unplaced_text=text, unplaced_files=session.work.documents)


def _rulings(
    session: Session, answers: Sequence[Marked], views: Mapping[str, int]
) -> tuple[list[Ruling], list[str]]:
    """One for each answer, and any reasons to doubt them."""
    earlier: dict[str, Marked] = {}
    rulings: dict[str, Ruling] = {}
    doubts = []
    wrong = [each.question.id for each in answers if not each.finding.right]
    try:
        for answer in _in_marking_order(session.program, answers):
            id = answer.question.id
            rulings[id] = ruling = rule(session, answer, views.get(id, 0), earlier, wrong)
            doubts += [ruling.doubt] if ruling.doubt else []
            if answer.question.kind.worked_out:
                earlier[id] = replace(
                    answer, causes=ruling.causes, line=ruling.line, is_faulty=not ruling.is_sound
                )
    except Held as cause:  # what it had earned by itself still stands
        doubts.append(f"It may deserve follow-through, which was cut short: {cause}")
    found = [rulings.get(each.question.id) or rule_as_it_stands(session, each) for each in answers]
    return found, doubts


def _in_marking_order(program: Program, answers: Sequence[Marked]) -> Iterator[Marked]:
    """The lesson's, except that a wrong answer waits for any attempt further down that it uses."""
    waiting = {answer.question.id: answer for answer in answers}

    def with_what_it_uses(id: str) -> Iterator[Marked]:
        answer = waiting.pop(id)
        used = set() if answer.finding.right else program.uses(id)
        for other in [other for other in waiting if other in used]:
            is_attempted = other in waiting and not waiting[other].finding.blank
            if is_attempted and id not in program.uses(other):
                yield from with_what_it_uses(other)
        yield answer

    while waiting:
        yield from with_what_it_uses(next(iter(waiting)))


def _with_the_work(
    ruling: Ruling, answer: Marked, public: Sequence[Reply], program: Program
) -> Outcome:
    """The outcome with the student's code, and with what the pages and Gradescope need."""
    code, line = _code(program, answer.question.id, ruling.line)
    outcome = replace(ruling.outcome, code=code, line=line, digest=_digest(normal(code)))
    if outcome.verdict == "right":
        return outcome
    given = [(show(reply.value), reply.error) for reply in answer.replies]
    group = _digest(ascii(given)) if outcome.verdict == "wrong" else ""
    return replace(outcome, group=group, public_message=_public_message(answer, public))


def _unless_barred(outcome: Outcome, session: Session) -> Outcome:
    """A barred call costs its own question's points, and none of those that build on it."""
    question = session.key.question(outcome.id)
    if not (said := barred_call(session.program, question, session.key.setup)):
        return outcome
    name = "a barred call"
    barred = Outcome(outcome.id, 0, "wrong", said, name, said, diagnosis="named", group=name)
    return replace(barred, code=outcome.code, digest=outcome.digest)


def _figure_code(program: Program, question: Question, replies: Sequence[Reply]) -> str:
    """A figure is marked beside its code, and beside the error if it could not be drawn."""
    if examine(question, replies).blank:
        return ""
    code, failure = _code(program, question.id, None)[0], replies[0].failure
    return f"{code}\n\nIt could not be drawn: {failure}" if failure else code


def _public_message(answer: Marked, replies: Sequence[Reply]) -> str:
    question, finding = answer.question, answer.finding
    if finding.shown is None:  # there is no answer to quote
        return finding.quote
    if question.public or not question.is_value:
        return examine(question, replies).message
    return question.kind.form_complaint(replies[0].value) or ""


def _code(program: Program, id: str, faulty: Line | None) -> tuple[str, int]:
    """The cells that hold the answer and its faulty line, and where in them that line is."""
    cells = sorted(filter(None, {program.cell_of(id), faulty.cell if faulty else None}))
    code, marked = "", 0
    for cell in cells:
        if faulty and faulty.cell == cell:
            marked = code.count("\n") + faulty.number
        code += program.cells[cell].rstrip() + "\n\n"
    return shorten(code.rstrip(), LONGEST_CODE), marked


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:12]
