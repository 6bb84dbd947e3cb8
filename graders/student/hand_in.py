"""The last cell: save, pack, rehearse grading on the packed files, and only then write the zip."""

import contextlib
import io
import tempfile
import zipfile
from collections.abc import Iterable, Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

from ..checks.text import listed, shorten
from ..errors import Held
from ..intake.work import CHECKS_FILE
from ..notebook.calls import Names
from ..notebook.supplied import normal
from ..sandbox.sandbox import Sandbox
from . import packing, public
from .cards import Check, Progress, Section, Summary
from .grading import grading
from .history import History
from .rehearsal import Rehearsal, rehearse, stage
from .saving import Saved, on_screen
from .stop import Stop
from .summary import sections

FOLDER = public.FOLDER
MOST_NAMED = 6  # of the files in the zip


def usual_zip() -> Path:
    return FOLDER / f"{public.handout().name}-submission.zip"


def hand_in(
    target: Path,
    names: Names,
    history: History,
    progress: Progress,
    *,
    notebook: Path | None,
    files: Iterable[Path],
    pdf: Mapping[str, Any] | None,
    link: bool,
) -> Summary:
    """`notebook` overrides the one on the screen. `pdf` has Otter's options, if one is wanted."""
    if target.suffix.lower() != ".zip" and target.exists():
        raise Stop(f"The zip would replace {target.name}. Give it a name that ends in .zip.")
    try:
        for earlier in (usual_zip(), target):  # first, so that no failure leaves one to hand in
            earlier.unlink(missing_ok=True)
        with stage() as sandbox:
            saved = on_screen(FOLDER, public.handout().name, history, progress.say)
            saved = Saved(notebook, notebook.read_bytes()) if notebook else saved
            packed = _files_to_pack(saved, files)
            remarks = [] if pdf is None else _add_pdf(packed, saved, pdf, progress)
            progress.say(f"Running {saved.path.name} from the top, as grading will…")
            submission = packing.zipped(packed)
            parts, passed = _review(submission, sandbox, names, history, progress)
        _write(target, packing.zipped({CHECKS_FILE: passed.encode()}, onto=submission))
        history.cells_at_hand_in = len(history.program.cells)
    except OSError as error:
        raise Stop(f"No zip was made. {error}") from None
    more = [f"{len(packed) - MOST_NAMED} more files"] * (len(packed) > MOST_NAMED)
    holds = f"It holds {listed([*list(packed)[:MOST_NAMED], *more])}."
    inside = target.is_relative_to(FOLDER)
    return Summary(
        target.relative_to(FOLDER).as_posix() if inside else str(target),
        f"{holds} If you change anything, run this cell again.",
        (*parts, *remarks),
        link and inside,
    )


def lacks_change(zip: Path, id: str, history: History) -> bool:
    """Whether the answer rests on code that was run after the zip was made, and is not in it."""
    try:
        packed = _code_in(zip, zip.stat().st_mtime_ns)
    except (OSError, zipfile.BadZipFile, IndexError):
        return False
    run = history.program
    since = (each for each in run.behind(id) if each.start.cell >= history.cells_at_hand_in)
    return any(f"\n{normal(run.source(each))}\n" not in packed for each in since)


@lru_cache(maxsize=1)
def _code_in(zip: Path, modified: int) -> str:
    """Of the notebook, which is packed first. `modified` is only for the cache."""
    with zipfile.ZipFile(zip) as archive:
        notebook = Saved(zip, archive.read(archive.namelist()[0]))
    return "\n".join(["", *map(normal, notebook.code), ""])


def _files_to_pack(saved: Saved, extra: Iterable[Path]) -> dict[str, bytes]:
    own = packing.contents([*packing.own_files("\n".join(saved.code), FOLDER), *extra], FOLDER)
    left_out = {saved.path.name, CHECKS_FILE, *grading().data}
    return {saved.path.name: saved.content} | {n: own[n] for n in own if n not in left_out}


def _review(
    submission: bytes, sandbox: Sandbox, names: Names, history: History, progress: Progress
) -> tuple[list[Section], str]:
    """The card's sections, and the checks that passed. It never stops the zip from being made."""
    try:
        rehearsal = rehearse(submission, sandbox, history, progress.say)
        return list(sections(rehearsal, names, history)), _passed(rehearsal)
    except Held as cause:
        said = f"It will get no score until a TA has looked at it, since {cause}."
        return [Section("Grading cannot run this", said, worrying=True)], ""
    except Exception as error:
        said = f"Use the checks above instead. The cause: {type(error).__name__}: {error}"
        return [Section("It could not be run from the top here", shorten(said), worrying=True)], ""


def _passed(rehearsal: Rehearsal) -> str:
    """As their checks would show it. Should grading disagree, this gets a TA to look."""
    notes = ((each, rehearsal.notes[each.id]) for each in public.handout().autograded)
    checks = (Check(each.id, each.points, note) for each, note in notes)
    return "".join(f"{check!r}\n" for check in checks if check.passed_all)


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
            return [Section("No PDF could be made, and grading needs none", cause)]
    return []


def _write(target: Path, content: bytes) -> None:
    """Whole or not at all."""
    partial = target.with_name(f".{target.name}.part")
    try:
        partial.write_bytes(content)
        partial.replace(target)
    finally:
        partial.unlink(missing_ok=True)
