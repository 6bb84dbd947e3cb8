"""Compares an assignment with its last build, and remembers each handout that was built.

Two files beside the lesson hold digests: `accepted.json` has each question as it was last built,
and `handouts.json` has what each handout asked.
"""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from textwrap import indent
from typing import TypeVar

import msgspec

from graders.checks.model.digest import digest
from graders.checks.model.key import Handout, Key, prompt_digest
from graders.checks.model.question import Case, Question
from graders.errors import UserError
from graders.files import write

FILE, HANDOUTS = "accepted.json", "handouts.json"
Stored = TypeVar("Stored")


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
    before, record = _read(folder / FILE, dict[str, Accepted]), _record(key)
    for id in (question.id for question in key.autograded):
        now, then = record[id], before.get(id)
        if then and then.prompt == now.prompt and (now.contradicts(then) or then.stub != now.stub):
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
    now, answered_anew = key.handouts[-1], _new_answers(key, folder)
    earlier = []
    for handout in (each for each in _handouts(key, folder) if each.id != now.id):
        changed = {id: why for id, why in handout.changes.items() if why == "changed"}
        since = handout.changes | answered_anew | changed
        changes: dict[str, str] = {}
        for id in (id for id in now.prompts if id in since and id in handout.prompts):
            rests_on_a_change = any(each in changes for each in key.question(id).builds_on)
            if handout.asks(id) != now.asks(id) or rests_on_a_change:
                changes[id] = since[id]
        earlier.append(replace(handout, changes=changes))
    return replace(key, handouts=(*earlier, now))


def changes(key: Key, folder: Path) -> Iterator[str]:
    """What has changed since the last build, and what that means for students who have it."""
    if not (handouts := _handouts(key, folder)):
        return
    last, now, answered_anew = handouts[-1], key.handouts[-1], _new_answers(key, folder)
    decision = "For those with an earlier handout, a TA makes one choice in `stat418 decide`."
    for id in now.prompts:
        if id not in last.prompts:
            yield f"{id} was added. {decision}"
        elif answered_anew.get(id) == "reordered":
            yield f"{id}: the options were reordered. Each student is graded by their own copy."
        elif id in answered_anew and any(id in each.changes for each in key.handouts):
            yield f"{id}: both question and answer differ from an earlier handout's. {decision}"
        elif id in answered_anew:
            yield f"{id}: only the answer changed. Run `stat418 grade` again to regrade everyone."
        elif last.prompts[id] != now.prompts[id]:
            yield f"{id}: only the wording changed. Earlier handouts are graded as before."
    for id in sorted(last.prompts.keys() - now.prompts.keys()):
        yield f"{id} was removed. It no longer counts for any student."


def accept(key: Key, folder: Path) -> None:
    """One line for each question or handout, so that a change reads well in a diff."""
    lines = (msgspec.json.encode({id: each})[1:-1] for id, each in _record(key).items())
    handouts = map(msgspec.json.encode, key.handouts)
    write(folder / HANDOUTS, b"[\n" + b",\n".join(handouts) + b"\n]\n")
    write(folder / FILE, b"{\n" + b",\n".join(lines) + b"\n}\n")


def _new_answers(key: Key, folder: Path) -> dict[str, str]:
    """The questions to which an answer that was right at the last build may now be wrong."""
    before, record, found = _read(folder / FILE, dict[str, Accepted]), _record(key), {}
    for question in (question for question in key.questions if question.id in before):
        then, now = before[question.id], record[question.id]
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


def _record(key: Key) -> dict[str, Accepted]:
    prompts, data = key.prompts, digest(key.data)
    stubs = {cell.answers: cell.source for cell in key.cells}
    return {
        question.id: Accepted(
            prompt_digest(prompts[question.id]),
            digest(stubs[question.id]),
            [
                f"{digest([case.call, data])}:{digest(_answer(question, case))}"
                for case in question.cases
            ],
            digest(_solution(question)),
        )
        for question in key.questions
    }


def _solution(question: Question) -> str:
    """That of a multiple choice is the text of its right option."""
    return question.options[question.cases[0].expected] if question.options else question.solution


def _answer(question: Question, case: Case) -> object:
    return question.rubric or [question.standard(case), case.refused]


def _read(path: Path, form: type[Stored]) -> Stored:
    try:
        return msgspec.json.decode(path.read_bytes(), type=form) if path.exists() else form()
    except msgspec.DecodeError as error:
        raise UserError(f"{path} is damaged ({error}). Restore it from a backup.") from None
