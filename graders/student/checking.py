"""`grader.check`: the kernel's answer, and whatever would make the card or the grade differ."""

from dataclasses import replace

from ..checks.model.question import Question
from ..checks.source.program import WORD
from ..checks.text import listed
from ..intake.work import Work
from ..notebook.calls import Names
from . import public
from .differences import difference
from .hand_in import reminder
from .history import history
from .portable import obstacle
from .public import Note, handout, label
from .saving import for_a_check


def note_in_kernel(question: Question, names: Names) -> Note:
    saved, note = for_a_check(), _with_causes(question, names)
    work = saved.work if saved else Work({}, [], [])
    is_current = saved and not saved.unsaved(history())
    differs = difference(question, history(), work if is_current else None, note.is_accepted)
    if question.kind.marked_by_hand and question.is_value:
        # Grading reads a written answer from its cell's text, even if that cell cannot run.
        note = public.note_on_writing(
            question.id, work, None if differs else names.get(question.id)
        )
        differs = None if note.is_accepted and is_current else differs
    if differs:
        note = replace(Note("not checked") if differs.spoils_check else note, warning=differs.text)
    return replace(note, text=f"{note.text}\n{reminder(saved)}".strip())


def _with_causes(question: Question, names: Names) -> Note:
    id, program, key = question.id, history().program, handout()
    if program.definition(question.names[0]) and history().answering_cell(id) is None:
        return Note("not answered yet")  # starter code may fail in any way
    history().deprecations.forget("")
    note = public.quick_check(id, names)
    if note.status in ("not answered yet", "not right yet", "answer recorded"):
        words = set(WORD.findall(" ".join(case.call for case in question.cases)))
        in_cases = {x for x in question.builds_on if (words - {*question.names}) & {*key.names[x]}}
        used = (each for each in key.questions if each.id in program.uses(id) | in_cases)
        if failing := [q for q in used if not public.quick_check(q.id, names).is_accepted]:
            ids = {each.id for each in failing}
            first = [each for each in failing if not ids & program.uses(each.id)] or failing
            said = (
                f"Fix {listed(map(label, first))} first, because this answer uses "
                f"{'it' if len(first) == 1 else 'them'}. Then run this answer's cell again."
            )
            status = "answer recorded" if note.is_accepted else "not right yet"
            # A hint would blame this answer for the earlier mistake.
            return Note(status, note.quote, warning=said)  # type: ignore[arg-type]
    note = public.check(id, names) if note.status == "not right yet" or question.barred else note
    is_code = not (question.kind.marked_by_hand and question.is_value)
    if note.is_accepted and is_code:
        said = obstacle(id, program, names, history().deprecations)
        return Note("not right yet", said) if said else note
    return note
