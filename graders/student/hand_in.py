"""The last cell: save, pack, run the packed files as grading will, and only then write the zip."""

import io
import json
import tempfile
from collections.abc import Iterable
from contextlib import closing, redirect_stdout
from pathlib import Path

from ..checks.text import listed, shorten
from ..errors import Held
from ..files import digest, digest_of_bytes, write
from ..intake.work import CHECKS_FILE
from ..intake.written import GRADER_CALL
from ..notebook.calls import Names
from ..notebook.supplied import normal
from ..sandbox.sandbox import Sandbox
from . import packing
from .cards import Progress, Section
from .grading import grading
from .public import FOLDER, handout
from .saving import Saved, for_the_zip
from .stop import Stop
from .summary import Summary, summary_of
from .trial_run import trial_run

MOST_NAMED = 6  # of the files in the zip
# The last zip's path and the digest of its work. It outlasts the kernel, and a renamed zip.
LAST_ZIP = Path(__file__).parents[1] / "last_zip.json"


def hand_in(
    zip: str | None,
    notebook: str | None,
    files: Iterable[str],
    pdf: dict[str, bool] | None,
    link: bool,
    names: Names,
    progress: Progress,
) -> None:
    """Paths are as the student gave them. `pdf` has Otter's options, if a PDF is wanted."""
    usual = FOLDER / f"{handout().name}-submission.zip"
    target = (FOLDER / (zip or usual)).resolve()
    inside = target.is_relative_to(FOLDER)
    name = target.relative_to(FOLDER).as_posix() if inside else str(target)
    if target != usual and target.exists() and not packing.is_our_zip(target):
        raise Stop(f"No zip was made, because it would replace {name}. Choose another name.")
    for earlier in (usual, target):  # first, so that no failure leaves one to submit
        earlier.unlink(missing_ok=True)
    with closing(Sandbox(protections=[], hidden=[], single=True)) as sandbox:
        sandbox.expect(handout().setup)  # its libraries load while the notebook is saved
        saved = for_the_zip(progress.say)
        saved = Saved(FOLDER / notebook, (FOLDER / notebook).read_bytes()) if notebook else saved
        packed = {saved.path.name: saved.content} | _own_files(saved, files)
        remarks = _add_pdf(packed, saved.path, pdf, progress) if pdf else []
        progress.say(f"Running {saved.path.name} from the top, as grading will…")
        summary = _summary(packed, sandbox, names, progress)
    more = [f"{len(packed) - MOST_NAMED} more files"] * (len(packed) > MOST_NAMED)
    contents = Section("In the zip", listed([*list(packed)[:MOST_NAMED], *more]))
    card = summary.card(name, *remarks, contents)
    shown = "".join(f"{id}: {note.status}\n" for id, note in summary.notes.items()) + f"\n{card}\n"
    write(target, packing.zipped(packed | {CHECKS_FILE: shown.encode(errors="replace")}))
    write(LAST_ZIP, json.dumps([name, _digest(saved)]).encode())
    progress.end(card, is_ready=not summary.to_do, link_to=name if link and inside else "")


def reminder(saved: Saved | None) -> str:
    """What a check says if a zip was made, and the notebook on the screen is not the one in it."""
    if not saved or not LAST_ZIP.exists():
        return ""
    name, packed = json.loads(LAST_ZIP.read_bytes())
    if saved.unsaved() or _digest(saved) != packed:
        return f"{name} does not have your latest work. When you finish, run the last cell again."
    moved = f"{name} is no longer in this folder. If you cannot find it, run the last cell again."
    return "" if (FOLDER / name).exists() else moved


def _digest(saved: Saved) -> str:
    """Of all that grading reads. Outputs, empty cells and calls of `grader` are left out."""
    cells = ((c.type, normal(GRADER_CALL.sub("", c.source))) for c in saved.work.notebook)
    files = {name: digest_of_bytes(content) for name, content in _own_files(saved).items()}
    return digest([cell for cell in cells if cell[1]], files)


def _own_files(saved: Saved, extra: Iterable[str] = ()) -> dict[str, bytes]:
    own = packing.own_files("\n".join(saved.work.cells.values()), extra, FOLDER)
    return {n: own[n] for n in own if n not in {saved.path.name, CHECKS_FILE, *grading().data}}


def _summary(files: dict[str, bytes], sandbox: Sandbox, names: Names, shown: Progress) -> Summary:
    """It never stops the zip from being made."""
    try:
        return summary_of(*trial_run(files, sandbox, shown.say), names)
    except Held as cause:
        said = f"It would get no score until a TA looks at it, because {cause}."
        return Summary("fix the problem below", [Section("Grading cannot run this zip", said)])
    except Exception as error:
        said = shorten(f"This is not your mistake. The cause: {type(error).__name__}: {error}")
        failed = Section("The notebook could not be run from the top on this computer", said)
        return Summary("restart the kernel, run all cells, and read each check", [failed])


def _add_pdf(
    packed: dict[str, bytes], notebook: Path, options: dict[str, bool], progress: Progress
) -> list[Section]:
    """Otter makes it with LaTeX, which few students have and grading does not need."""
    from otter.export import export_notebook

    progress.say("Making the PDF…")
    with tempfile.TemporaryDirectory() as folder, redirect_stdout(io.StringIO()):
        made = Path(folder, f"{notebook.stem}.pdf")
        try:
            export_notebook(str(notebook), str(made), **options)
            packed[made.name] = made.read_bytes()
        except Exception as error:
            cause = shorten(str(error).strip().partition("\n")[0], 120)
            return [Section("No PDF could be made. Grading does not need one", cause)]
    return []
