"""Finds which of the marks in the record counts for one piece of work."""

from dataclasses import replace
from typing import TYPE_CHECKING

from ..students import Attempt
from ..terminal import points_text
from .grade import Decision, Marking
from .marks import TOTAL, About, Given, Mark, about_answer, about_attempt, score_of

if TYPE_CHECKING:
    from ..book import Book


def about_of(book: "Book", subject: str, attempt: Attempt) -> About:
    """For any subject but REVIEW, which also depends on the reasons."""
    result = book.result(attempt)
    if question := book.questions.get(subject):
        return about_answer(question, attempt, result)
    if subject == TOTAL:
        return about_attempt(attempt, start=result.total, out_of=book.points)
    return about_attempt(attempt)


def marking_of(book: "Book", id: str, subject: str, about: About) -> Marking:
    entries = book.log.current(("mark", id, subject))
    here = [entry for entry in entries if entry.value.may_be_for(about)]
    if not here:
        for entry in reversed(entries):
            if (score := score_of(entry.value.mark, entry.value.about, book.comments)) is not None:
                why = f"{subject} was marked {points_text(score)}, but that was for other work"
                return Marking(about, stale=entry.value.mark, why=why, step=entry.step)
        return Marking(about)
    given: Given = here[-1].value
    step = here[-1].step
    if len(here) > 1:
        marks = [entry.value.mark for entry in here]
        scores = {(score_of(e.value.mark, e.value.about, book.comments)) for e in here}
        if len(scores) > 1 or len({mark.settled for mark in marks}) > 1:
            steps = (book.log.steps.get(entry.step) for entry in here)
            rivals = tuple((mark, step) for mark, step in zip(marks, steps, strict=True) if step)
            return Marking(about, rivals=rivals, step=step)
        # The score is not in doubt, so the student gets everyone's comments.
        comment = " ".join(dict.fromkeys(mark.comment for mark in marks if mark.comment))
        is_unsure = all(entry.value.is_unsure for entry in here)
        given = Given(replace(given.mark, comment=comment), given.about, is_unsure)
    return _for_this_work(book, subject, given, about, step)


def _for_this_work(book: "Book", subject: str, given: Given, about: About, step: str) -> Marking:
    """The question's points, or the autograder's score, may have changed since it was given."""
    mark, then, decision = given.mark, given.about, None
    score = score_of(mark, then, book.comments)
    if given.is_unsure and (mark.settled or score is not None):
        why = f"the mark for {subject} may have been meant for the student's other work"
        return Marking(about, stale=mark, why=why, step=step)
    if score is None:
        return Marking(about, None if mark == Mark() else mark, step=step)
    scale = about.out_of / then.out_of if then.out_of else 1
    if then.out_of != about.out_of:
        decision = _points_decision(book, subject, then.out_of, about.out_of)
        if not decision.chosen:
            return Marking(about, stale=mark, decision=decision, step=step)
        score = min(score * (scale if decision.chosen == "rescale" else 1), about.out_of)
        added = sum(comment.points for comment in mark.comments(book.comments))
        mark = replace(mark, points=round(score - added, 2))
    score = score_of(mark, about, book.comments)
    # Partial credit for a wrong answer must not hold a student down once the key finds it right.
    has_risen = about.start > then.start * scale + 0.01
    if has_risen and mark.points is not None and (score or 0) < about.start:
        why = f"the autograder now gives {points_text(about.start)} for {subject}, above its mark"
        return Marking(about, stale=mark, why=why, decision=decision, step=step)
    return Marking(about, mark, score, decision=decision, step=step)


def _points_decision(book: "Book", subject: str, before: float, now: float) -> Decision:
    old, new = points_text(before), points_text(now)
    topic = f"{old} to {new} points"
    text = f"{subject} was marked out of {old}, and is now out of {new}"
    choices = {
        "rescale": f"multiplies each mark by {new}/{old}",
        "keep": f"keeps each mark as it is, up to {new}",
    }
    return Decision(subject, topic, text, choices, book.chosen(subject, topic))


def handout_decision(book: "Book", subject: str, handout: str, why: str) -> Decision:
    """For a question that was "added" or "changed" after the student's handout was built."""
    topic = f"{why} after handout {handout}"
    text = f"{subject} was {why} after these students got their handout"
    choices = {
        "full": "gives them full points for it",
        "excuse": "gives them the same percentage for it as for their other answers",
        "as-graded": "grades it like everyone else's",
    }
    return Decision(subject, topic, text, choices, book.chosen(subject, topic))
