"""Notices a question whose answers changed while its prompt did not.

`accepted.json`, beside the lesson, records digests of each question as it was last built.
"""

from collections.abc import Iterator
from pathlib import Path
from textwrap import indent

import msgspec

from graders.authoring.digest import digest
from graders.checks.model.key import Key
from graders.errors import UserError

FILE = "accepted.json"


class Accepted(msgspec.Struct, frozen=True):
    prompt: str
    stub: str
    cases: list[str]  # each is the digest of a call, a colon, and the digest of what it gives


def unmatched_prompts(key: Key, folder: Path) -> Iterator[str]:
    """A case that was added, dropped or run on other data shows no change in the answer."""
    before, prompts = _read(folder / FILE), key.prompts
    for id, now in _record(key).items():
        if not (then := before.get(id)) or then.prompt != now.prompt:
            continue
        gave = dict(case.partition(":")[::2] for case in then.cases)
        gives = dict(case.partition(":")[::2] for case in now.cases)
        differs = any(gave[call] != gives[call] for call in gave.keys() & gives.keys())
        if differs or then.stub != now.stub:
            changed = "signature" if then.stub != now.stub else "expected values"
            yield (
                f"{id}: its {changed} changed, and its prompt did not. Edit the prompt or, if it "
                f"still holds, run `stat418 build {key.name} --accept`.\n"
                + indent(prompts[id], "    | ", lambda line: True)
            )


def accept(key: Key, folder: Path) -> None:
    """One line for each question, so that a change reads well in a diff."""
    lines = (msgspec.json.encode({id: each})[1:-1] for id, each in _record(key).items())
    (folder / FILE).write_bytes(b"{\n" + b",\n".join(lines) + b"\n}\n")


def _record(key: Key) -> dict[str, Accepted]:
    prompts, data = key.prompts, digest(key.data)
    stubs = {cell.answers: cell.source for cell in key.cells}
    return {
        question.id: Accepted(
            digest(prompts[question.id]),
            digest(stubs[question.id]),
            [
                f"{digest([case.call, data])}:{digest([question.standard(case), case.refused])}"
                for case in question.cases
            ],
        )
        for question in key.autograded
    }


def _read(path: Path) -> dict[str, Accepted]:
    try:
        return msgspec.json.decode(path.read_bytes(), type=dict[str, Accepted])
    except FileNotFoundError:
        return {}
    except msgspec.DecodeError as error:
        raise UserError(f"{path} is damaged ({error}). Restore it, or delete it.") from None
