"""Works out one student's grade, and everything that leaves it in doubt."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from msgspec.structs import astuple, replace

from graders.marking.result import Result

from ..students import Attempt, StudentWork
from ..terminal import points_text
from .grade import Answer, Doubt, Grade, Scored
from .marks import REVIEW, TOTAL, UNMARKED, About, Decision, Marking, marking_of
from .policy import days_late
from .reviews import identity_doubts, reasons_to_review

if TYPE_CHECKING:
    from ..book import Book

HANDOUT_CHOICES = {
    "full": "gives those students full points for it",
    "excuse": "gives those students the same percentage for it as for their other answers",
    "as-graded": "grades it like everyone else's",
}


def grade_of(book: "Book", work: StudentWork) -> Grade:
    # A group's marks and policies count for each member, whose own marks come first.
    ids = [student.id for student in (work.student, work.group) if student]
    policy, due = book.policy, book.policy.due_for(*ids)
    attempts = [_scored(book, work, ids, attempt, due) for attempt in work.active_attempts]
    at = len(attempts) - 1
    is_timed = bool(due) and all(each.attempt.time for each in attempts)
    if is_timed and at and (graded := [n for n in range(at + 1) if not attempts[n].result.held]):
        at = max(reversed(graded), key=lambda n: _likely_total(attempts[n], attempts))
    chosen = attempts[at]

    conflicts = (policy.conflicts.get(id, []) + book.unmerged.get(id, []) for id in ("", *ids))
    doubts = [Doubt("conflict", "", reason) for reasons in conflicts for reason in reasons]
    if chosen.attempt.files is not None and book.is_outdated(ids[-1], chosen.attempt):
        doubts.append(Doubt("regrade", "", "it was graded with another version of the answer key"))
    reviews = list(identity_doubts(book, work, attempts))
    if (total := chosen.markings.get(TOTAL, UNMARKED).score) is not None:
        chosen = replace(chosen, earned=total, penalty=0.0)  # no other mark can change it now
    else:
        doubts += _doubts_about_marks(book, chosen, attempts[at + 1 :])
        reviews += reasons_to_review(book, ids, chosen, attempts, is_timed)
        chosen = replace(chosen, penalty=min(chosen.penalty, chosen.earned))
    if reviews:
        review = _marking(book, ids, REVIEW, book.about(REVIEW, chosen.attempt, reviews))
        chosen = replace(chosen, markings=chosen.markings | {REVIEW: review})
        if not (review.mark and review.mark.settled):
            doubts.append(Doubt("review", REVIEW, " ".join(reviews)))

    return Grade(  # type: ignore[misc]
        *astuple(chosen),
        work=work,
        attempts=tuple(attempts),
        due=due,
        is_extended=due != policy.due,
        late_rate=policy.late_penalty,
        adjustment=policy.adjustment_for(*ids),
        reviews=tuple(reviews),
        doubts=tuple(sorted(doubts, key=lambda doubt: doubt.cause == "to mark")),
        members=tuple([grade_of(book, member) for member in book.members.get(ids[0], ())]),
    )


def _scored(book: "Book", work: StudentWork, ids: list[str], attempt: Attempt, due: str) -> Scored:
    result, answers, markings = book.result(attempt), dict(book.unmarked_answers(attempt)), {}
    for subject in {subject: None for id in ids for subject in book.log.entries["mark", id]}:
        if subject == TOTAL or subject in answers:
            marking = markings[subject] = _marking(book, ids, subject, book.about(subject, attempt))
            if marking.why and _is_for_removed_work(book, work, ids, subject):
                markings[subject] = replace(marking, why="")
    for id in answers.keys() & {*markings, *book.policy.everyone, *result.asked_differently}:
        answers[id] = _with_marks(book, answers[id], markings.get(id, UNMARKED), result)
    for id in result.asked_differently.keys() & answers.keys():
        if (decision := answers[id].decision) and decision.chosen == "excuse":
            others = [answer for answer in answers.values() if not answer.note]
            possible = sum(answer.question.points for answer in others)
            share = sum(answer.score or 0 for answer in others) / possible if possible else 1
            answers[id] = replace(answers[id], score=round(share * answers[id].question.points, 2))
    earned = round(sum([answer.score or 0 for answer in answers.values()]), 2)
    days = days_late(attempt.time, due)
    penalty = round(days * book.policy.late_penalty / 100 * book.points, 2)
    return Scored(attempt, result, tuple(answers.values()), markings, days, earned, penalty)


def _marking(book: "Book", ids: list[str], subject: str, about: About) -> Marking:
    """The student's own, or else their group's."""
    for id in ids:
        marking = marking_of(book, id, subject, about)
        if marking.mark or marking.stale or marking.conflicting:
            break
    return marking


def _is_for_removed_work(book: "Book", work: StudentWork, ids: list[str], subject: str) -> bool:
    """Whether the only marks on that subject are for attempts that have been removed."""
    kept = [book.about(subject, a) for a in work.attempts if a.result and not a.removed]
    is_any_removed = any(attempt.removed for attempt in work.attempts)
    return is_any_removed and not any(book.marks_on(id, subject, k) for id in ids for k in kept)


def _with_marks(book: "Book", answer: Answer, marking: Marking, result: Result) -> Answer:
    question, decision, note = answer.question, None, ""
    score = answer.score if marking.score is None else marking.score
    if (why := result.asked_differently.get(question.id)) and marking.score is None:
        name = f"{question.id} was {why} after handout {result.handout}"
        text = f"{question.id} was {why} after these students got their handout"
        chosen = book.policy.decisions.get(name, "")
        decision = Decision(question.id, name, text, HANDOUT_CHOICES, chosen)
        if chosen in ("full", "excuse"):
            given = "full points" if chosen == "full" else "your average on the others"
            score = question.points
            note = f"This question was {why} after you got the handout, so you get {given}."
    least = min(book.policy.everyone.get(question.id, 0), question.points)
    lifted = least == question.points > 0 if score is None else least > score
    comments = marking.mark.comments(book.comments) if marking.mark else ()
    work = (question, answer.outcome, answer.text, answer.figure)
    return Answer(*work, least if lifted else score, marking, comments, lifted, decision, note)


def _likely_total(scored: Scored, attempts: Sequence[Scored]) -> float:
    """For choosing among attempts. An unmarked answer is guessed to earn what another attempt's
    was given. Otherwise a low mark on one attempt would simply make the other one count.
    """

    def guess(at: int, answer: Answer) -> float:
        if answer.is_marked or answer.lifted or not (answer.outcome or answer.is_written_or_drawn):
            return answer.score or 0
        marks = (other.answers[at].marking.score for other in reversed(attempts))
        return next(x for x in (*marks, answer.score, answer.question.points) if x is not None)

    return round(sum(guess(*each) for each in enumerate(scored.answers)) - scored.penalty, 2)


def _doubts_about_marks(book: "Book", chosen: Scored, later: Sequence[Scored]) -> Iterator[Doubt]:
    if doubt := _doubt_about(book, TOTAL, chosen.markings.get(TOTAL, UNMARKED)):
        yield doubt
    elif chosen.result.held and any(answer.score is None for answer in chosen.answers):
        yield Doubt("held", TOTAL, chosen.result.held)
    for answer in chosen.answers:
        if answer.marking is UNMARKED and answer.score is not None and not answer.decision:
            continue
        id = answer.question.id
        if book.policy.everyone.get(id, -1) >= answer.question.points or answer.note:
            continue
        # This answer is blank. If the only mark is for a later attempt, the blank still gets 0.
        is_stale_blank = answer.score == 0 and answer.marking.why
        is_for_later = is_stale_blank and any(each.markings[id].mark for each in later)
        if not is_for_later and (doubt := _doubt_about(book, id, answer.marking)):
            yield doubt
        elif answer.decision and not answer.decision.chosen:
            yield Doubt("decide", id, answer.decision.text)
        elif answer.score is None and not chosen.result.held:
            yield Doubt("to mark", id, id)


def _doubt_about(book: "Book", subject: str, marking: Marking) -> Doubt | None:
    if marking.conflicting:
        scores = ((m.score(marking.about, book.comments), by) for m, by in marking.conflicting)
        marks = (f"{'no mark' if x is None else points_text(x)} ({by})" for x, by in scores)
        return Doubt("conflict", subject, f"{subject} was given {' and also '.join(marks)}")
    if marking.decision and not marking.decision.chosen:
        return Doubt("decide", subject, marking.decision.text)
    if marking.mark and not book.disputed_comments.isdisjoint(marking.mark.labels):
        return Doubt("conflict", "", f"a saved comment on {subject} was given different points")
    return Doubt("changed", subject, marking.why) if marking.why else None
