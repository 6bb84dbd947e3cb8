"""`grader.check`: the kernel's answer, and whatever would make the card or the grade differ."""

from dataclasses import replace

from ..checks.model.question import Question
from ..checks.source.program import WORD, Program
from ..checks.text import listed
from ..intake.work import Work
from ..notebook.calls import Names
from . import public
from .differences import difference
from .hand_in import reminder
from .history import history
from .portable import as_grading_allows
from .public import Note, handout, label
from .saving import for_a_check


def note_in_kernel(question: Question, names: Names) -> Note:
    saved, note = for_a_check(), _note(question, names)
    work = saved.work if saved else Work({}, [], [])
    is_current = saved and not saved.unsaved()
    differs = difference(question, work if is_current else None, note.is_accepted)
    if public.is_written(question):
        # Grading reads a written answer from its cell's text, even if that cell cannot run.
        value = None if differs else names.get(question.id)
        note = public.note_on_writing(question.id, work, value)
        differs = None if note.is_accepted and is_current else differs
    if differs and differs.stops_check:
        advice = question.kind.form_complaint(None) if question.options else ""
        note = Note("not checked", advice or "", warning=differs.text)
    elif differs:
        note = replace(note, warning=f"{differs.text}\n{note.warning}".strip())
    return replace(note, text=f"{note.text}\n{reminder(saved)}".strip())


def _note(question: Question, names: Names) -> Note:
    """On the answer that the kernel has."""
    id, program = question.id, history().program
    if program.definition(question.names[0]) and history().answering_cell(id) is None:
        return Note("not answered yet")  # starter code may fail in any way
    history().deprecations.reset_for("")
    note = public.check(id, names)
    if note.status != "passed" and (first := _to_fix_first(question, program, names)):
        said = (
            f"Fix {listed(map(label, first))} first, because this answer uses "
            f"{'it' if len(first) == 1 else 'them'}. Then run this answer's cell again."
        )
        # A hint would blame this answer for the earlier mistake.
        return Note(note.status if note.is_accepted else "not right yet", note.quote, warning=said)
    return as_grading_allows(question, note, program, names)


def _to_fix_first(question: Question, program: Program, names: Names) -> list[Question]:
    """The failing answers that it or its test cases use, but for those that use another of them."""
    key = handout()
    words = set(WORD.findall(" ".join(case.call for case in question.cases))) - {*question.names}
    in_cases = {id for id in question.builds_on if words.intersection(key.names[id])}
    used = (each for each in key.questions if each.id in program.uses(question.id) | in_cases)
    failing = {q.id: q for q in used if not public.quick_check(q.id, names).is_accepted}
    causes = [each for id, each in failing.items() if not failing.keys() & program.uses(id)]
    return causes or list(failing.values())
