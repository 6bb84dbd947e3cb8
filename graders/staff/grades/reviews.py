"""Reasons for a person to check a score before it is exported. Each is a sentence or two."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from graders.checks.text import count, shorten

from ..downloads.sites.plain import names_nobody
from ..students import StudentWork
from ..terminal import points_text
from .grade import Scored
from .policy import time_text

if TYPE_CHECKING:
    from ..book import Book

GO_BACK = "`stat418 remove FOLDER STUDENT --latest`"


def identity_doubts(book: "Book", work: StudentWork, attempts: Sequence[Scored]) -> Iterator[str]:
    """Reasons to doubt whose work a file is, or which is their latest, where no site has said."""
    student = work.submitter
    for other in book.duplicates.get(student.id, ()):
        yield (
            f"This may be the same student as {other}. If so, grade the right file with --as "
            f'"{max(student, other, key=lambda each: each.number or "")}", or remove the wrong one.'
        )
    *earlier, latest = attempts
    new = latest.attempt
    if not earlier or new.order or new.by_staff:  # the site or the TA has said which is latest
        return
    previous = earlier[-1]
    # Saving over "ann.ipynb" is a resubmission. Saving over "hw.ipynb" may not be.
    own_path = "" if names_nobody(student.name, book.assignment.name) else new.source
    if (source := previous.attempt.source) not in ("", own_path):
        yield (
            f"{new.source} replaces {source}, but they may be two students' files. If so, run "
            f"{GO_BACK}, then rename the new file and grade it again."
        )
    elif _may_be_older(latest, previous):
        yield (
            "These files replaced the ones that you graded before, but they may be an older "
            f"version. If you graded an old download by mistake, run {GO_BACK}."
        )


def _may_be_older(latest: Scored, previous: Scored) -> bool:
    new, old = latest.attempt, previous.attempt
    if new.came_back or new.serial == old.serial:  # two TAs took in one each
        return True
    is_same = [(a.outcome and a.outcome.score, a.text) for a in latest.answers] == [
        (a.outcome and a.outcome.score, a.text) for a in previous.answers
    ]
    is_newer = new.zipped > old.zipped > "" and latest.result.total >= previous.result.total
    return not (new.source or new.is_accepted or is_same or is_newer)


def reasons_to_review(
    book: "Book", ids: list[str], chosen: Scored, attempts: Sequence[Scored], is_timed: bool
) -> Iterator[str]:
    """A reason is left out if checking it could not change the grade."""
    attempt, result, policy = chosen.attempt, chosen.result, book.policy
    is_dealt_with = policy.takes_points_off(*ids) or any(id in policy.extensions for id in ids)
    if policy.late_penalty and attempt.late and not attempt.time and not is_dealt_with:
        yield (
            "The site says that this was late, but not by how much, so no points were taken off. "
            "To take some off, use `stat418 policy --adjust`."
        )
    if any(each.penalty for each in attempts):
        yield from _misspelled_extensions(book, ids[0])
    if result.held or attempt.files is None:  # format 1 did not withhold a flagged score
        return
    # Most work has no reason for review, and this saves looking at each answer.
    is_plain = len(attempts) == 1 and not result.flags and any(x.score for x in result.outcomes)
    if not is_plain and any(x.lost_points and not x.is_marked for x in chosen.answers):
        answered, most = _answered(chosen), max(map(_answered, attempts))
        yield from (f"{flag.rstrip('.')}." for flag in result.flags)
        if not answered:
            yield "Nothing is answered, so this may be the wrong upload."
        elif 2 * answered < most:
            answers = count(answered, "answer")
            yield f"This has {answers} and another attempt has {most}. It may be the wrong upload."
    if not is_timed or len(attempts) == 1 or any(x.score is None for x in chosen.answers):
        return
    for other in attempts:
        may_be_better = other.attempt.order > attempt.order or other.penalty < chosen.penalty
        if may_be_better and (best := _best_case(other)) > _best_case(chosen):
            unmarked = (
                f'{x.question.id}: "{shorten(x.text)}"' for x in other.answers if x.score is None
            )
            why = other.result.held or f"nobody has marked {', '.join(unmarked) or 'it'}"
            yield (
                f"This attempt earns {points_text(_best_case(chosen))}. The one of "
                f"{time_text(other.attempt.time)} could earn up to {points_text(best)}, but {why}. "
                "If that one earns more, give its score as the student's total."
            )


def _misspelled_extensions(book: "Book", id: str) -> Iterator[str]:
    for name in book.awaited:
        if id in (student.id for student in book.roster.similar(name)):
            yield (
                f'This work is late, and "{name}" has an extension but no work. If that is this '
                "student, give the extension again under the name that is shown here."
            )


def _answered(scored: Scored) -> int:
    autograded = sum([outcome.verdict != "not answered" for outcome in scored.result.outcomes])
    written = {*scored.result.written.items(), *scored.result.figures.items()}
    return autograded + len({id for id, answer in written if answer})


def _best_case(scored: Scored) -> float:
    """The score if every answer that has no score earned all of its points."""
    scores = (x.question.points if x.score is None else x.score for x in scored.answers)
    return round(sum(scores) - scored.penalty, 2)
