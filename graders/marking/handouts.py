"""Grades each student by the handout that they had, which may be older than the key."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace

from graders.checks.model.key import Handout, Key, handout_id, prompt_digest
from graders.checks.model.question import Question, Symptom
from graders.checks.text import count
from graders.intake.work import Work, defines
from graders.marking.result import Outcome, Result

PROMPT = re.compile(r"#+ Question \d+: `(\w+)`.*\n(?s:(.*))")
OPTION = re.compile(r"\n\n\*\*([A-Z])\.\*\* ")


def graded_as_asked(key: Key, work: Work, grade: Callable[[Key], Result]) -> Result:
    """The result of `grade`, with the questions that this student was asked differently.

    Multiple choice is graded by the letters in the student's own notebook.
    """
    texts = (cell.source.strip() for cell in work.notebook if cell.type == "markdown")
    own = {found[1]: found[2].strip() for found in map(PROMPT.match, texts) if found}
    handout, differences = _differences(key, work, own)
    relabelled, notes = {}, []
    for question in key.questions:
        id = question.id
        stem, *parts = OPTION.split(own.get(id, ""))
        options = dict(zip(parts[::2], parts[1::2], strict=True))
        if not (theirs := _with_their_letters(question, options)):
            continue
        is_same = prompt_digest(stem) == prompt_digest(OPTION.split(key.prompts[id])[0])
        if is_same or differences.get(id) == "reordered":
            differences.pop(id, None)
        elif id not in differences:  # it was reworded, and the same letter is still right
            continue
        if theirs is not question:
            relabelled[id] = theirs
            notes.append(
                f"The options of Question {question.number} were changed after you got your "
                "notebook. Your answer was graded by the letters in your own notebook."
            )
    if relabelled:
        key = replace(key, questions=tuple(relabelled.get(q.id, q) for q in key.questions))
    # Without their own copy of the options, we cannot tell what a letter means.
    differences = {id: why.replace("reordered", "changed") for id, why in differences.items()}
    result = grade(key)
    return replace(
        result,
        notes=(*result.notes, *notes),
        handout=handout if differences else "",
        asked_differently=differences,
    )


def decided_by_setting(key: Key, result: Result, setting: str) -> Result:
    """For Otter and Gradescope, where the `earlier_handouts` setting stands in for the TA."""
    if not result.asked_differently or setting == "grade":
        return result
    if setting == "hold" or result.handout not in {each.id for each in key.handouts}:
        return Result(
            held=f"it is not the current handout. {' '.join(result.handout_notes)} Students: copy "
            "your answers into the current handout and submit again, or ask the course staff. "
            'Staff: use `stat418 grade`, or set "earlier_handouts" in otter_config.json'
        )
    outcomes = []
    for outcome in result.outcomes:
        if why := result.asked_differently.get(outcome.id):
            points = key.question(outcome.id).points
            said = f"This question was {why} after you got your notebook, so you get "
            said += f"{count(points, 'point')} for it."
            outcome = Outcome(outcome.id, points, "right", said)
        outcomes.append(outcome)
    return replace(result, outcomes=tuple(outcomes), notes=(*result.notes, *result.handout_notes))


def _differences(key: Key, work: Work, own: Mapping[str, str]) -> tuple[str, dict[str, str]]:
    """The id of the student's handout, and what has happened since to each question."""
    stamp = handout_id(work.build)
    digests = {id: prompt_digest(prompt) for id, prompt in own.items()}
    if not key.handouts or not (stamp or own):
        return "", {}

    # The prompts count for more than the stamp, which a student may paste in from a new handout.
    def likeness(handout: Handout) -> tuple[int, bool]:
        return len(digests.items() & handout.prompts.items()), handout.id == stamp

    handout = max(key.handouts, key=likeness)
    known = {q.id: "added" for q in key.questions if q.id not in handout.prompts}
    known |= handout.changes
    if any(each.id == stamp for each in key.handouts):
        return handout.id, known

    # `build` has no record of this handout, so any prompt that differs may have another answer.
    present = {*own, *(name for code in work.cells.values() for name in defines(code))}
    unknown = {}
    for question in (q for q in key.questions if q.id in handout.prompts):
        if present.isdisjoint([question.id, *question.names]):
            unknown[question.id] = "added"
        elif digests.get(question.id) not in (None, handout.prompts[question.id]):
            unknown[question.id] = "changed"
    return (stamp or "unknown" if unknown else handout.id), known | unknown


def _with_their_letters(question: Question, options: dict[str, str]) -> Question | None:
    """The multiple choice as their notebook has it. None if its right option is not there."""
    letters = {
        ours: theirs
        for ours, text in question.options.items()
        for theirs, shown in options.items()
        if f"{shown.strip()}\n".startswith(f"{text.strip()}\n")  # they may have typed below it
    }
    case = question.cases[0]
    right = [letters[x] for x in (case.expected, *case.also) if x in letters] if letters else []
    if not right:
        return None
    if list(letters.items()) == [(x, x) for x in options]:
        return question
    mistakes = [
        replace(mistake, symptoms=(Symptom(letters[letter]),))
        for mistake in question.mistakes
        if (letter := str(mistake.symptoms[0].value)) in letters
    ]
    return replace(
        question,
        kind=replace(question.kind, options=options),  # type: ignore[call-arg]
        cases=(replace(case, expected=right[0], also=tuple(right[1:])),),
        mistakes=tuple(mistakes),
        solution=f"{question.id} = {right[0]!r}",
    )
