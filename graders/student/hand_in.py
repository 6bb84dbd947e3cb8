"""The last cell: save, pack, run the packed files as grading will, and only then write the zip."""

import contextlib
import hashlib
import io
import json
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from ..checks.text import listed, shorten
from ..errors import Held
from ..intake.work import CHECKS_FILE
from ..intake.written import GRADER_CALL
from ..notebook.calls import Names
from ..notebook.supplied import normal
from ..sandbox.sandbox import Sandbox
from . import packing, summary
from .cards import Progress, Section, Summary
from .grading import grading
from .history import history
from .public import FOLDER, Note, handout
from .rehearsal import rehearse, stage
from .saving import Saved, for_the_zip
from .stop import Stop

MOST_NAMED = 6  # of the files in the zip
# The last zip's path and the digest of its work. It outlasts the kernel, and a renamed zip.
LAST_ZIP = Path(__file__).parents[1] / "last_zip.json"


def usual_zip() -> Path:
    return FOLDER / f"{handout().name}-submission.zip"


def hand_in(
    target: Path,
    names: Names,
    progress: Progress,
    *,
    notebook: Path | None,
    files: Iterable[Path],
    pdf: Mapping[str, Any] | None,
    link: bool,
) -> Summary:
    """`notebook` overrides the one on the screen. `pdf` has Otter's options, if one is wanted."""
    inside = target.is_relative_to(FOLDER)
    name = target.relative_to(FOLDER).as_posix() if inside else str(target)
    try:
        if target != usual_zip() and target.exists() and not packing.is_our_zip(target):
            raise Stop(f"No zip was made, because it would replace {name}. Choose another name.")
        for earlier in (usual_zip(), target):  # first, so that no failure leaves one to submit
            earlier.unlink(missing_ok=True)
        with stage() as sandbox:
            saved = for_the_zip(progress.say)
            saved = Saved(notebook, notebook.read_bytes()) if notebook else saved
            packed = {saved.path.name: saved.content} | _own_files(saved, files)
            remarks = [] if pdf is None else _add_pdf(packed, saved, pdf, progress)
            progress.say(f"Running {saved.path.name} from the top, as grading will…")
            submission = packing.zipped(packed)
            to_do, parts, notes = _review(submission, sandbox, names, progress)
        more = [f"{len(packed) - MOST_NAMED} more files"] * (len(packed) > MOST_NAMED)
        contents = Section("In the zip", listed([*list(packed)[:MOST_NAMED], *more]))
        card = Summary(to_do, name, (*parts, *remarks, contents), link and inside)
        shown = "".join(f"{id}: {note.status}\n" for id, note in notes.items()) + f"\n{card!r}\n"
        _write(target, packing.zipped(packed | {CHECKS_FILE: shown.encode(errors="replace")}))
        _write(LAST_ZIP, json.dumps([name, _digest(saved)]).encode())
    except OSError as error:
        raise Stop(f"No zip was made. {error}") from None
    return card


def reminder(saved: Saved | None) -> str:
    """What a check says if a zip was made, and the notebook on the screen is not the one in it."""
    if not saved or not LAST_ZIP.exists():
        return ""
    name, packed = json.loads(LAST_ZIP.read_bytes())
    if saved.unsaved(history()) or _digest(saved) != packed:
        return f"{name} does not have your latest work. When you finish, run the last cell again."
    if not (FOLDER / name).exists():
        return (
            f"{name} is no longer in this folder. If you cannot find it, run the last cell again."
        )
    return ""


def _digest(saved: Saved) -> str:
    """Of all that grading reads. Outputs, empty cells and calls of `grader` are left out."""
    cells = ((c.type, normal(GRADER_CALL.sub("", c.source))) for c in saved.work.notebook)
    files = {name: hashlib.sha256(data).digest() for name, data in _own_files(saved, []).items()}
    return hashlib.sha256(ascii([[cell for cell in cells if cell[1]], files]).encode()).hexdigest()


def _own_files(saved: Saved, extra: Iterable[Path]) -> dict[str, bytes]:
    code = "\n".join(saved.work.cells.values())
    own = packing.contents([*packing.own_files(code, FOLDER), *extra], FOLDER)
    return {n: own[n] for n in own if n not in {saved.path.name, CHECKS_FILE, *grading().data}}


def _review(
    submission: bytes, sandbox: Sandbox, names: Names, progress: Progress
) -> tuple[str, list[Section], dict[str, Note]]:
    """What is left to do, the card's sections, and its note on each answer.

    It never stops the zip from being made.
    """
    try:
        rehearsal = rehearse(submission, sandbox, history(), progress.say)
        notes = summary.notes(rehearsal, names)
        return *summary.contents(rehearsal, notes), notes
    except Held as cause:
        said = f"It would get no score until a TA looks at it, because {cause}."
        return "fix the problem below", [Section("Grading cannot run this zip", said)], {}
    except Exception as error:
        said = shorten(f"This is not your mistake. The cause: {type(error).__name__}: {error}")
        failed = Section("The notebook could not be run from the top on this computer", said)
        return "restart the kernel, run all cells, and read each check", [failed], {}


def _add_pdf(
    packed: dict[str, bytes], saved: Saved, options: Mapping[str, Any], progress: Progress
) -> list[Section]:
    """Otter makes it with LaTeX, which few students have and grading does not need."""
    from otter.export import export_notebook

    progress.say("Making the PDF…")
    with tempfile.TemporaryDirectory() as folder, contextlib.redirect_stdout(io.StringIO()):
        made = Path(folder, saved.path.stem + ".pdf")
        try:
            export_notebook(str(saved.path), str(made), **options)
            packed[made.name] = made.read_bytes()
        except Exception as error:
            cause = shorten(str(error).strip().partition("\n")[0], 120)
            return [Section("No PDF could be made. Grading does not need one", cause)]
    return []


def _write(target: Path, content: bytes) -> None:
    """Whole or not at all."""
    partial = target.with_name(f".{target.name}.part")
    try:
        partial.write_bytes(content)
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)
