"""Reasons to doubt whose work a file is, or which is their latest, where no site has said."""

from collections.abc import Iterator

from .sites.plain import names_nobody
from .students import Record, Student


def mix_ups(record: Record, doubles: list[Student], assignment: str) -> Iterator[str]:
    """Each is a reason for review. `doubles` are the others whom this student may be."""
    student = record.student
    for other in doubles:
        kept = max(student, other, key=lambda each: (each.number, each.name))
        yield f'It may be the same student as {other}: if so, grade the right file --as "{kept}"'

    *earlier, latest = record.standing_attempts
    replaced = [attempt for attempt in earlier if attempt.files != latest.files]
    if not replaced or latest.order or latest.by_staff:  # the site or the TA has said what it is
        return
    # Saving over "ann.ipynb" is a resubmission. Saving over "hw.ipynb" may not be.
    own_path = "" if names_nobody(student.name, assignment) else latest.source
    elsewhere = [attempt.source for attempt in replaced if attempt.source not in ("", own_path)]
    if any(a.files == latest.files and a.serial < replaced[-1].serial for a in earlier):
        yield (
            "These files were handed in before, and then replaced. If an older download was "
            "graded by mistake, go back with `stat418 remove --latest`"
        )
    elif elsewhere:
        yield (
            f"{latest.source} replaces an earlier {elsewhere[-1]}, and they may be different "
            "students'. If so, run `stat418 remove --latest`, then rename the new one and grade it"
        )
