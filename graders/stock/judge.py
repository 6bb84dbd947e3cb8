"""Grades one submission to an Otter assignment: its tests, then follow-through, then review."""

import re
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from itertools import compress
from pathlib import PurePath

from graders.checks.model.digest import digest
from graders.checks.source.program import END
from graders.checks.text import count, listed, shorten
from graders.errors import Held
from graders.marking.judge import judge
from graders.marking.result import Outcome, Result
from graders.marking.review import MAX_NOTES, lack_in
from graders.marking.wording import LONGEST_CODE, not_only_inherited, only_inherited
from graders.notebook.supplied import normal
from graders.sandbox.failures import Failures
from graders.sandbox.session import Session

from .checks import Check, checks_in
from .model import OtterKey, words_in
from .scoring import Faults, message, run_tests, score
from .written import with_manual_answers

BLANK = re.compile(r"(^ *|= *|return +)\.\.\. *$", re.M)
OPENS_NOTEBOOK = re.compile(r"""\bNotebook\((?:["'](.+?\.ipynb))?""")


@judge.register
def _judge(key: OtterKey, session: Session, is_watched: bool = False) -> Result:
    work = session.work
    if key.required_name and work.saved.assignment not in ("", key.required_name):
        raise Held(f"it is the notebook for {work.saved.assignment}, not {key.required_name}")
    checks = checks_in(key, session)
    faults = {check: run_tests(session, check.question, check.place) for check in checks}
    session.run_to(END)
    flags = [*work.flags, *_test_again_at_the_end(session, faults)]
    session.close()
    outcomes = {check.question.id: _outcome(check, faults[check]) for check in checks}
    try:
        for outcome in _follow_through(key, session, faults):
            outcomes[outcome.id] = outcome
    except Held as cause:
        said = "Check whether one mistake cost points in several questions."
        flags.append(f"{said} The autograder could not finish checking that: {cause}")
    lost = [check for check in checks if outcomes[check.question.id].score < check.question.points]
    notes = tuple(failed.describe() for failed in Failures(session).all[:MAX_NOTES])
    flags += _flags(session, lost, faults)
    ordered = tuple(outcomes[question.id] for question in key.autograded)
    return with_manual_answers(Result("", ordered, notes=notes, flags=tuple(flags)), key, session)


def _test_again_at_the_end(session: Session, faults: dict[Check, Faults]) -> Iterator[str]:
    """Otter tests there if a check did not run. None runs in a notebook that was renamed."""
    opens = OPENS_NOTEBOOK.search("\n".join(session.cells.values()))
    is_renamed = not opens or opens[1] not in (None, PurePath(session.work.path).name)
    for check, before in faults.items():
        question, failed_cells = check.question, {place.cell for place in session.failures}
        if any(before) and check.place != END and (is_renamed or check.place.cell in failed_cells):
            after = run_tests(session, question, END)
            if score(question, after) > score(question, before):
                faults[check] = after
                yield (
                    f"{question.id} scored less at its `grader.check` cell than at the end of the "
                    "notebook, and was given the higher score. Check that the answer earns it."
                )


def _follow_through(
    key: OtterKey, first: Session, faults: dict[Check, Faults]
) -> Iterator[Outcome]:
    """A second run, in which each wrong answer is replaced by the solution once it is tested."""
    wrong = [check for check in faults if any(faults[check])]
    while wrong and not wrong[-1].is_attempted:
        wrong.pop()
    if not key.solved or len(wrong) < 2:
        return
    sent = 0  # how many of the master's cells the process has been given
    causes: dict[Check, list[str]] = {}  # the questions whose own mistakes made each one wrong
    with closing(first.again()) as session:
        for check, before in list(faults.items())[: list(faults).index(wrong[-1]) + 1]:
            question = check.question
            after = run_tests(session, question, check.place)
            if check not in wrong or question.solved_by <= sent:
                continue
            used = [each for each in causes if words_in(check.code) & {*each.question.names}]
            blamed = list(dict.fromkeys(id for each in used or causes for id in causes[each]))
            if blamed and check.is_attempted and score(question, after) > score(question, before):
                yield _with_follow_through(check, before, after, blamed)
            causes[check] = [question.id] if any(after) or not check.is_attempted else blamed
            for at in range(sent, sent := question.solved_by):
                session.replace([(str(at), key.solved[at])], [])
            session.replace([], question.names)


def _outcome(check: Check, faults: Faults) -> Outcome:
    question, code = check.question, shorten(check.code, LONGEST_CODE)
    points = score(question, faults)
    outcome = Outcome(question.id, points, "right", code=code, digest=digest(normal(code)))
    if not any(faults):
        return outcome
    outcome = replace(outcome, message=message(question, faults), diagnosis="observed")
    if not points and BLANK.search(code):
        said = "This question was not answered: your code still has `...` in it."
        return replace(outcome, verdict="not answered", message=f"{said}\n{outcome.message}")
    outcome = replace(outcome, verdict="wrong", group=digest(ascii(faults)))
    passes = f"Your answer passes {faults.count(None)} of {count(len(faults), 'test case')}."
    if points:
        return replace(outcome, credit=passes)
    passes += " This question gives points only if all of them pass." * question.all_or_nothing
    return replace(outcome, message=f"{outcome.message.rstrip()}\n{passes}")


def _with_follow_through(check: Check, before: Faults, after: Faults, causes: list[str]) -> Outcome:
    """Text is quoted from the first run, since the second one has been given solutions."""
    outcome = replace(_outcome(check, after), causes=tuple(causes))
    if not any(after):
        return replace(outcome, verdict="follow-through", message=only_inherited(causes))
    own = [first if second else None for first, second in zip(before, after, strict=True)]
    failed = message(check.question, own if any(own) else before)
    return replace(outcome, message=not_only_inherited(causes) + failed)


def _flags(session: Session, lost: Sequence[Check], faults: dict[Check, Faults]) -> list[str]:
    """Why points may have been lost through no fault of the student's."""
    ids: dict[str, list[str]] = {}  # by reason
    for check in lost:
        question, work = check.question, session.work
        earlier = (failure for at, failure in session.failures.items() if at < check.place)
        lacks = (
            f"The notebook {what} ({shorten(' '.join(failure.message.split()), 110)})"
            for failure in (*earlier, *filter(None, faults[check]))
            if (what := lack_in(failure, work))
        )
        fails_public = any(case.public for case in compress(question.cases, faults[check]))
        is_stale = fails_public and question.id in work.saved.accepted
        stale = "The student's own check passed, but it fails when the notebook runs from the top"
        if reason := next(lacks, stale if is_stale else ""):
            ids.setdefault(reason, []).append(question.id)
    return [f"{listed(each)} lost points. {reason}" for reason, each in ids.items()]
