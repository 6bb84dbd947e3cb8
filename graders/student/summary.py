"""Words the card that the hand-in cell ends with."""

from collections.abc import Collection, Iterator

from ..checks.compare.plain import plain
from ..checks.model.question import Question
from ..checks.text import shorten
from ..checks.values import show
from ..notebook.calls import Names
from . import public
from .cards import Section
from .grading import grading
from .history import History
from .portable import obstacle
from .rehearsal import Rehearsal

MOST_FAILURES = 5
QUOTED = 70  # characters of a written answer


def sections(rehearsal: Rehearsal, names: Names, history: History) -> Iterator[Section]:
    """What needs the student's attention comes first."""
    key, notes = public.handout(), rehearsal.notes
    wrong = {id: note.text for id, note in notes.items() if note.status == "not right yet"}
    blank = [id for id, note in notes.items() if note.status == "not answered yet"]
    doubts = {
        question.id: doubt
        for question in key.questions
        if notes[question.id].status == "passed"
        and (doubt := _doubt(question, rehearsal, names, history))
    }
    fine = [q for q in key.questions if q.id not in {*wrong, *blank, *doubts}]
    checked = [q.id for q in fine if q.public and not q.kind.marked_by_hand]
    filled = [q.id for q in fine if q.id not in checked]

    def counted(heading: str, ids: Collection[str]) -> str:
        return f"{heading}: {len(ids)} of {len(notes)}"

    if wrong:
        builds = any(wrong.keys() & rehearsal.session.program.uses(id) for id in wrong)
        said = "One that is wrong only because of an earlier answer loses nothing." * builds
        yield Section(counted("Not right yet", wrong), said, _grouped(wrong), worrying=True)
    if blank:
        yield Section(counted("Not answered", blank), ", ".join(blank), worrying=True)
    if doubts:
        yield Section(counted("May lose points", doubts), "", _grouped(doubts), worrying=True)
    if checked:
        said = "Grading tries each function on more inputs than its check does."
        yield Section(counted("Checked and right", checked), said)
    if filled:
        read = [(id, _as_read(key.question(id), rehearsal)) for id in filled]
        yield Section(counted("Only filled in, and graded later", filled), details=read)
    yield from _failures(rehearsal, told="\n".join(wrong.values()))


def _as_read(question: Question, rehearsal: Rehearsal) -> str:
    """What grading will take for the answer, so that the student can see that it is theirs."""
    if question.kind.marked_by_hand:
        return shorten(" ".join(rehearsal.notes[question.id].text.split()), QUOTED)
    return show(rehearsal.replies[question.id][0].value)


def _grouped(texts: dict[str, str]) -> list[tuple[str, str]]:
    """Each text once, after all the answers that it is said of."""
    distinct = dict.fromkeys(texts.values())
    return [(", ".join(id for id in texts if texts[id] == text), text) for text in distinct]


def _doubt(question: Question, rehearsal: Rehearsal, names: Names, history: History) -> str:
    """About an answer that passed in the rehearsal, which had the student's own libraries."""
    id, value = question.id, rehearsal.replies[question.id][0].value
    if question.kind.marked_by_hand and question.is_value:
        return ""
    unchecked = question.is_value and not question.public and question.kind.one_right_value
    if unchecked and names.get(id, ...) is not ... and show(plain(names[id])) != show(value):
        return (
            f"It was {show(plain(names[id]))} when you last ran it, but it is {show(value)} when "
            "the notebook runs from the top. That is what will be graded."
        )
    return obstacle(id, rehearsal.session.program, names, history.deprecated)


def _failures(rehearsal: Rehearsal, told: str) -> Iterator[Section]:
    """The statements that failed, apart from those that the `told` text has."""
    session, failures = rehearsal.session, rehearsal.failures
    texts = [failed.describe(numbered=False) for failed in failures.all]
    if untold := [text for text in texts if text not in told]:
        more = [f"And {len(untold) - MOST_FAILURES} more."] * (len(untold) > MOST_FAILURES)
        details = [("", text) for text in [*untold[:MOST_FAILURES], *more]]
        yield Section("Code that failed", "It costs only the answers that need it.", details)
    full, ours = grading().limits, session.limits
    if (session.skipped or session.stopped) and ours != full:
        yield Section(
            "About the time limit",
            f"To be quick, this cell stops code after {ours.cell_seconds:g} s. Grading allows "
            f"{full.cell_seconds:g} s for a cell and {full.call_seconds:g} s for a call, so code "
            "that is slow but not endless may finish there.",
        )
