"""Compares an assignment with its last build, and remembers each handout that was built.

Two files beside the lesson hold digests: `accepted.json` has each question as it was last built,
and `handouts.json` has what each handout asked.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from textwrap import indent

import msgspec

from graders.checks.model.digest import digest
from graders.checks.model.key import Handout, Key, prompt_digest
from graders.checks.model.question import Question
from graders.errors import UserError
from graders.files import write

FILE, HANDOUTS = "accepted.json", "handouts.json"


class Accepted(msgspec.Struct, frozen=True):
    prompt: str
    stub: str
    cases: list[str]  # each is the digest of a call, a colon, and the digest of what it gives
    solution: str = ""

    @property
    def answers(self) -> dict[str, str]:
        return dict(case.partition(":")[::2] for case in self.cases)

    def contradicts(self, other: "Accepted") -> bool:
        """A case that was added, dropped or run on other data shows no change in the answer."""
        ours, theirs = self.answers, other.answers
        return any(ours[call] != theirs[call] for call in ours.keys() & theirs.keys())


def unmatched_prompts(key: Key, folder: Path) -> Iterator[str]:
    """A problem for each answer that has changed while its prompt has not."""
    for question, then, now in _then_and_now(key, folder):
        id, is_different = question.id, now.contradicts(then) or then.stub != now.stub
        if is_different and then.prompt == now.prompt and not question.kind.marked_by_hand:
            changed = "signature" if then.stub != now.stub else "expected values"
            yield (
                f"{id}: its {changed} changed, but its prompt did not. If the question is now "
                f"different, edit the prompt. If the prompt is still right, run `stat418 build "
                f"{key.name} --accept`.\n" + indent(key.prompts[id], "    | ", lambda line: True)
            )


def with_earlier_handouts(key: Key, folder: Path) -> Key:
    """A question has changed for a handout if both its answer and what was asked have changed.

    What was asked includes the earlier questions that it builds on.
    """
    now, new_answers = key.handouts[-1], _new_answers(key, folder)
    earlier = []
    for handout in (each for each in _handouts(key, folder) if each.id != now.id):
        changed = {id: why for id, why in handout.changes.items() if why == "changed"}
        since = handout.changes | new_answers | changed
        changes: dict[str, str] = {}
        for id in (id for id in now.prompts if id in since and id in handout.prompts):
            uses_a_change = any(each in changes for each in key.question(id).builds_on)
            if handout.asks(id) != now.asks(id) or uses_a_change:
                changes[id] = since[id]
        earlier.append(replace(handout, changes=changes))
    return replace(key, handouts=(*earlier, now))


def changes(key: Key, folder: Path) -> Iterator[str]:
    """What has changed since the last build, and what that means for students who have it."""
    if not (handouts := _handouts(key, folder)):
        return
    last, now, new_answers = handouts[-1], key.handouts[-1], _new_answers(key, folder)
    decision = "For those with an earlier handout, a TA makes one choice in `stat418 decide`."
    for id in now.prompts:
        if id not in last.prompts:
            yield f"{id} was added. {decision}"
        elif new_answers.get(id) == "reordered":
            yield f"{id}: the options were reordered. Each student is graded by their own copy."
        elif id in new_answers and any(id in each.changes for each in key.handouts):
            yield f"{id}: both question and answer differ from an earlier handout's. {decision}"
        elif id in new_answers:
            yield f"{id}: only the answer changed. Run `stat418 grade` again to regrade everyone."
        elif last.prompts[id] != now.prompts[id]:
            yield f"{id}: only the wording changed. Earlier handouts are graded as before."
    for id in sorted(last.prompts.keys() - now.prompts.keys()):
        yield f"{id} was removed. It no longer counts for any student."


def accept(key: Key, folder: Path) -> None:
    """One line for each question or handout, so that a change reads well in a diff."""
    lines = (msgspec.json.encode({q.id: _record(key, q)})[1:-1] for q in key.questions)
    handouts = map(msgspec.json.encode, key.handouts)
    write(folder / HANDOUTS, b"[\n" + b",\n".join(handouts) + b"\n]\n")
    write(folder / FILE, b"{\n" + b",\n".join(lines) + b"\n}\n")


def _new_answers(key: Key, folder: Path) -> dict[str, str]:
    """The questions to which an answer that was right at the last build may now be wrong."""
    found = {}
    for question, then, now in _then_and_now(key, folder):
        is_rewritten = then.solution != now.solution
        if question.is_value:
            is_new = [*then.answers.values()] != [*now.answers.values()]
        else:
            is_new = now.contradicts(then) or (is_rewritten and not {*now.cases} <= {*then.cases})
        if is_new:
            found[question.id] = "reordered" if question.options and not is_rewritten else "changed"
    return found


def _handouts(key: Key, folder: Path) -> list[Handout]:
    """Version 0.2 kept only the prompts of the last build's autograded questions."""
    before = _read(folder / FILE, dict[str, Accepted])
    if (folder / HANDOUTS).exists() or not before:
        return _read(folder / HANDOUTS, list[Handout])
    now = key.handouts[-1]
    prompts = {question.id: now.prompts[question.id] for question in key.written}
    prompts |= {id: each.prompt for id, each in before.items()}
    return [replace(now, id="0.2", prompts=prompts)]


def _then_and_now(key: Key, folder: Path) -> Iterator[tuple[Question, Accepted, Accepted]]:
    """Each question that the last build had too, with its record from then and from now."""
    before = _read(folder / FILE, dict[str, Accepted])
    return ((q, before[q.id], _record(key, q)) for q in key.questions if q.id in before)


def _record(key: Key, question: Question) -> Accepted:
    """The solution of a multiple choice is the text of its right option."""
    stub = next(cell.source for cell in key.cells if cell.answers == question.id)
    options, data = question.options, _digest_of_data(key)
    solution = options[question.cases[0].expected] if options else question.solution
    cases = [
        f"{digest([c.call, data])}:{digest(question.rubric or [question.standard(c), c.refused])}"
        for c in question.cases
    ]
    return Accepted(prompt_digest(key.prompts[question.id]), digest(stub), cases, digest(solution))


@lru_cache(maxsize=1)
def _digest_of_data(key: Key) -> str:
    return digest(key.data)


def _read[Stored](path: Path, form: type[Stored]) -> Stored:
    try:
        return msgspec.json.decode(path.read_bytes(), type=form) if path.exists() else form()
    except msgspec.DecodeError as error:
        raise UserError(f"{path} is damaged ({error}). Restore it from a backup.") from None
