"""The zip that returns everyone's feedback through the course site."""

import zipfile
from datetime import datetime
from pathlib import Path

from graders.errors import UserError
from graders.files import replacing

from .book import Book
from .downloads.sites import SITES
from .grades.policy import time_text
from .reports.pages import feedback_path


def check_can_return(book: Book) -> None:
    site, policy = SITES.get(book.site), book.policy
    if book.facts.by_otter or not (site and site.feedback):
        able = ", ".join(name for name, site in SITES.items() if site.feedback)
        raise UserError(f"A zip of feedback is for work that `stat418 grade` took from {able}.")
    times = {f"the extension of {book.roll.shown(id)}": t for id, t in policy.extensions.items()}
    for what, time in (times | {"the assignment": policy.due}).items():
        if time and datetime.fromisoformat(time).timestamp() + 60 > datetime.now().timestamp():
            raise UserError(
                f"Feedback explains the answers, and {what} is open until {time_text(time)}. "
                "Export without --feedback until then."
            )


def write_feedback_zip(book: Book, out: Path) -> tuple[int, list[str]]:
    """Only for students who have a grade: the others' pages may yet change.

    Returns how many pages it has, and what the TA must return in some other way.
    """
    site, by_hand, returned = SITES[book.site], [], 0
    assert site.feedback
    with replacing(out) as stream, zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for grade in (grade for grade in book.grades.values() if grade.total is not None):
            page = feedback_path(book, grade)
            file = site.feedback(grade.student, grade.work.attempts[-1], page.read_bytes())
            if file and grade.student.number:
                archive.writestr(*file)
                returned += 1
            else:
                by_hand.append(f"{grade.student}: {page}")
            others = (member for member in grade.members if member.total != grade.total)
            by_hand += [f"{m.student}: say why their grade is not their group's" for m in others]
    return returned, by_hand
