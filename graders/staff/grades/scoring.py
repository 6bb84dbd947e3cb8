"""Works out one student's grade, and everything that leaves it in doubt."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import reduce
from operator import add
from typing import TYPE_CHECKING

from graders.marking.result import Result

from ..assignment import Assignment
from ..students import Attempt, StudentWork
from ..terminal import points_text
from .grade import UNMARKED, Answer, Doubt, Grade, Marking, Scored
from .markings import handout_decision, marking_of
from .marks import REVIEW, TOTAL, Mark, about_attempt, score_of
from .policy import days_late
from .reviews import mix_ups, reasons_to_review

if TYPE_CHECKING:
    from ..book import Book


def unmarked_answers(assignment: Assignment, result: Result) -> tuple[Answer, ...]:
    outcomes, answers = {outcome.id: outcome for outcome in result.outcomes}, []
    for question in assignment.questions:
        outcome = outcomes.get(question.id)
        text, drawn = result.written.get(question.id, ""), result.figures.get(question.id, "")
        by_hand = None if text or drawn or result.held else 0  # a blank needs no marking
        answers.append(
            Answer(question, outcome, text, drawn, outcome.score if outcome else by_hand)
        )
    return tuple(answers)


def grade_of(book: "Book", work: StudentWork) -> Grade:
    # A group's marks and policies count for each member, whose own marks come first.
    ids = [student.id for student in (work.student, work.group) if student]
    due = book.policy.due_for(*ids)
    standing = work.standing_attempts
    markings = [_markings(book, work, ids, attempt) for attempt in standing]
    attempts = [_scored(book, a, given, due) for a, given in zip(standing, markings, strict=True)]
    at = len(attempts) - 1
    is_timed = bool(due) and all(attempt.time for attempt in standing)
    if is_timed and at and (graded := [n for n in range(at + 1) if not attempts[n].result.held]):
        at = max(reversed(graded), key=lambda n: _worth(attempts[n], attempts))
    chosen, given = attempts[at], markings[at]

    total = given.get(TOTAL, UNMARKED)
    doubts = list(_doubts_about_folder(book, work, ids, chosen.attempt))
    reviews = list(mix_ups(book, work, attempts))
    if total.score is not None:  # no other mark can change the grade now
        earned, penalty = total.score, 0.0
    else:
        earned, penalty = chosen.earned, min(chosen.penalty, chosen.earned)
        doubts += _doubts_about_marks(book, chosen, total, attempts[at + 1 :])
        reviews += reasons_to_review(book, ids, chosen, attempts, is_timed)
    if reviews:
        about = about_attempt(chosen.attempt, *reviews)
        given[REVIEW] = review = _own_or_groups([marking_of(book, i, REVIEW, about) for i in ids])
        if not (review.mark and review.mark.settled):
            doubts.append(Doubt("review", REVIEW, " ".join(reviews)))
    doubts.sort(key=lambda doubt: doubt.cause == "to mark")

    adjustments = list(filter(None, map(book.policy.adjustments.get, ids)))
    return Grade(
        work=work,
        attempts=tuple(attempts),
        attempt=chosen.attempt,
        result=chosen.result,
        answers=chosen.answers,
        markings=given,
        overall=total.mark,
        review=given.get(REVIEW, UNMARKED).mark,
        due=due,
        is_extended=due != book.policy.due,
        days_late=chosen.days_late,
        late_rate=book.policy.late_penalty,
        earned=earned,
        penalty=penalty,
        adjustment=reduce(add, adjustments) if adjustments else None,
        reviews=tuple(reviews),
        doubts=tuple(doubts),
        members=tuple(grade_of(book, member) for member in book.members.get(ids[0], ())),
    )


def _markings(
    book: "Book", work: StudentWork, ids: list[str], attempt: Attempt
) -> dict[str, Marking]:
    markings = {}
    for subject in {subject: None for id in ids for subject in book.log.entries["mark", id]}:
        if subject == TOTAL or subject in book.questions:
            about = book.about(subject, attempt)
            marking = _own_or_groups([marking_of(book, id, subject, about) for id in ids])
            if marking.why and _is_for_removed_work(book, work, ids, subject):
                marking = replace(marking, why="")
            markings[subject] = marking
    return markings


def _own_or_groups(markings: list[Marking]) -> Marking:
    own, groups = markings[0], markings[-1]
    return own if own.mark or own.stale or own.rivals else groups


def _is_for_removed_work(book: "Book", work: StudentWork, ids: list[str], subject: str) -> bool:
    """A mark stays with its attempt, so one on a removed attempt says nothing of the others."""
    marked = [e.value for id in ids for e in book.log.current(("mark", id, subject))]
    kept = [book.about(subject, a) for a in work.attempts if a.result and not a.removed]
    is_any_removed = any(attempt.removed for attempt in work.attempts)
    return is_any_removed and not any(given.may_be_for(k) for given in marked for k in kept)


def _scored(book: "Book", attempt: Attempt, markings: dict[str, Marking], due: str) -> Scored:
    result, policy = book.result(attempt), book.policy
    special = markings.keys() | policy.everyone.keys() | result.asked_differently.keys()
    answers = [
        _with_marks(book, answer, markings.get(answer.question.id, UNMARKED), result)
        if answer.question.id in special
        else answer
        for answer in book.unmarked_answers(attempt)
    ]
    if result.asked_differently:
        answers = _with_excused_scored(answers)
    days = days_late(attempt.time, due)
    penalty = round(days * policy.late_penalty / 100 * book.points, 2)
    return Scored(attempt, result, tuple(answers), days, penalty)


def _with_marks(book: "Book", answer: Answer, marking: Marking, result: Result) -> Answer:
    question, decision, note = answer.question, None, ""
    score = answer.score if marking.score is None else marking.score
    if (why := result.asked_differently.get(question.id)) and marking.score is None:
        decision = handout_decision(book, question.id, result.handout, why)
        if decision.chosen in ("full", "excuse"):
            given = "full points" if decision.chosen == "full" else "your average on the others"
            score = question.points
            note = f"This question was {why} after you got the handout, so you get {given}."
    least = min(book.policy.everyone.get(question.id, 0), question.points)
    lifted = least == question.points > 0 if score is None else least > score
    comments = marking.mark.comments(book.comments) if marking.mark else ()
    work = (question, answer.outcome, answer.text, answer.figure)
    return Answer(*work, least if lifted else score, marking, comments, lifted, decision, note)


def _with_excused_scored(answers: list[Answer]) -> list[Answer]:
    def is_excused(answer: Answer) -> bool:
        return bool(answer.decision and answer.decision.chosen == "excuse")

    others = [answer for answer in answers if not answer.note]
    possible = sum(answer.question.points for answer in others)
    share = sum(answer.score or 0 for answer in others) / possible if possible else 1
    return [
        replace(answer, score=round(share * answer.question.points, 2))
        if is_excused(answer)
        else answer
        for answer in answers
    ]


def _worth(scored: Scored, attempts: Sequence[Scored]) -> float:
    """For choosing among attempts. An unmarked answer is guessed to earn what another attempt's
    was given. Otherwise a low mark on one attempt would simply make the other one count.
    """

    def guess(at: int, answer: Answer) -> float:
        if answer.is_marked or answer.lifted or not (answer.outcome or answer.is_written_or_drawn):
            return answer.score or 0
        marks = (other.answers[at].marking.score for other in reversed(attempts))
        return next(x for x in (*marks, answer.score, answer.question.points) if x is not None)

    return round(sum(guess(*each) for each in enumerate(scored.answers)) - scored.penalty, 2)


def _doubts_about_folder(
    book: "Book", work: StudentWork, ids: list[str], attempt: Attempt
) -> Iterator[Doubt]:
    for id in ("", *ids):
        yield from (Doubt("conflict", "", reason) for reason in book.conflicts.get(id, ()))
        yield from (Doubt("conflict", "", reason) for reason in book.unmerged.get(id, ()))
    if attempt.files is not None and book.is_outdated(ids[-1], attempt):
        yield Doubt("regrade", "", "it was graded with another version of the answer key")


def _doubts_about_marks(
    book: "Book", chosen: Scored, total: Marking, later: Sequence[Scored]
) -> Iterator[Doubt]:
    if doubt := _doubt_about(book, TOTAL, total):
        yield doubt
    elif chosen.result.held and any(answer.score is None for answer in chosen.answers):
        yield Doubt("held", TOTAL, chosen.result.held)
    for at, answer in enumerate(chosen.answers):
        if answer.marking is UNMARKED and answer.score is not None and not answer.decision:
            continue
        id = answer.question.id
        if book.policy.everyone.get(id, -1) >= answer.question.points or answer.note:
            continue
        doubt = _doubt_about(book, id, answer.marking)
        # A mark for a later answer that came too late to count is no reason to doubt a blank.
        if answer.score == 0 and answer.marking.why and any(x.answers[at].mark for x in later):
            doubt = None
        if doubt:
            yield doubt
        elif answer.decision and not answer.decision.chosen:
            yield Doubt("decide", id, answer.decision.text)
        elif answer.score is None and not chosen.result.held:
            yield Doubt("to mark", id, id)


def _doubt_about(book: "Book", subject: str, marking: Marking) -> Doubt | None:
    def shown(mark: Mark) -> str:
        score = score_of(mark, marking.about, book.comments)
        return "no mark" if score is None else points_text(score)

    if marking.rivals:
        marks = (f"{shown(m)} ({step.author}, {step.time[:16]})" for m, step in marking.rivals)
        return Doubt("conflict", subject, f"{subject} was given {' and also '.join(marks)}")
    if marking.decision and not marking.decision.chosen:
        return Doubt("decide", subject, marking.decision.text)
    if marking.mark and not book.disputed_comments.isdisjoint(marking.mark.labels):
        return Doubt("conflict", "", f"a saved comment on {subject} was given different points")
    return Doubt("changed", subject, marking.why) if marking.why else None
