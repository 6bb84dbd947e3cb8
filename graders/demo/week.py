"""`stat418 demo`: a TA's whole week, from download to gradebook, with a made-up class."""

import os
import re
import shutil
import zipfile
from dataclasses import replace
from itertools import product
from pathlib import Path
from random import Random

from graders.authoring import catalog
from graders.authoring.build import write
from graders.authoring.lesson import filled_in
from graders.checks.model.key import Key
from graders.demo.made_up import made_up_notebook, right_answers
from graders.errors import UserError
from graders.marking.engine import Engine
from graders.sandbox.confine import can_confine
from graders.settings import Settings
from graders.staff.export import export
from graders.staff.grades.marks import MARKS
from graders.staff.reports.pages import FEEDBACK, REPORT
from graders.staff.run import grade_class
from graders.staff.spreadsheet import Sheet, read_sheet
from graders.staff.terminal import say

NOTICE = "MADE-UP.txt"  # also shows that a folder is the demo's own
NOTICE_TEXT = "Every student and mark here is made up. `stat418 demo` writes over this folder.\n"
FIRST_NAMES = ("Amara", "Bo", "Chloé", "Dev", "Emeka", "Farah", "Goran", "Hana")
LAST_NAMES = ("Example", "Madeup", "Placeholder", "Sample")
LEFT_TO_MARK = ("Amara", "Hana")
ABSENTEE = "Noah Noshow"
LATE = "Lena Latecomer"
# Written as a student would write them, for the course that has these questions.
SLIPS = {
    "wald_interval": """\
def wald_interval(k, n, level=0.95):
    p, se = estimate(k, n)
    z = stats.norm.ppf(level)
    return max(0, p - z * se), min(1, p + z * se)""",
    "wilson_interval": """\
def wilson_interval(k, n, level=0.95):
    p, z = k / n, stats.norm.ppf((1 + level) / 2)
    centre = p + z**2 / (2 * n)
    half = z * np.sqrt(p * (1 - p) / n + z**2 / (4 * n))
    scale = 1 + z**2 / n
    return (centre - half) / scale, (centre + half) / scale""",
}


def demo(out: Path, settings: Settings) -> None:
    built, graded = out / "dist", out / "grades"
    download, gradebook = out / "made-up-download.zip", out / "made-up-gradebook.csv"
    late, filled = out / "made-up-late.zip", out / "gradebook-to-upload.csv"
    _claim(out, [built, graded, download, late, gradebook, filled])

    with Engine(settings.limits, confined=can_confine()) as engine:
        say(f"1. Building {', '.join(catalog.names(settings.course))}.")
        keys = [catalog.key_for(name, settings) for name in catalog.names(settings.course)]
        for key in keys:
            write(key, settings, built)
        key = max(keys, key=lambda key: len(key.questions))
        key = replace(key, title=f"{key.title} (a made-up class)")
        students = _made_up_class(key)
        _write_download(download, students)
        _write_download(
            late, {LATE: [(f"{key.name}.ipynb", made_up_notebook(key, Random(2)))]}, 2001
        )
        _write_gradebook(gradebook, key, [*students, LATE, ABSENTEE])
        say(f"2. Grading a made-up class: stat418 grade {key.name} {download} -o {graded}")
        grade_class(key, engine, [download], graded, os.cpu_count() or 1, settings.limits)
        say(f"3. Adding a late arrival: stat418 grade {key.name} {late} -o {graded}")
        grade_class(key, engine, [late], graded, 1, settings.limits)
    say(f"4. Making up marks for the written answers in {graded / MARKS}, as a TA would in Excel.")
    _mark(graded / MARKS)
    say(f"5. Exporting: stat418 export {graded} --gradebook {gradebook} -o {filled}")
    export(graded, filled, gradebook, None)
    say("")
    say("Open these:")
    say(f"{graded / REPORT}, the class report, with links to {graded / FEEDBACK}", "  ")
    say(f"{built / key.name / 'student' / key.name}.ipynb, what a student is given", "  ")
    say(f"To try marking in the browser, run: stat418 mark {graded}")


def _claim(out: Path, products: list[Path]) -> None:
    """Clear away what an earlier demo made, and nothing else."""
    if out.exists() and not (out / NOTICE).exists() and (out.is_file() or any(out.iterdir())):
        raise UserError(f"{out} exists, and is not the demo's. Give another folder with -o.")
    out.mkdir(parents=True, exist_ok=True)
    (out / NOTICE).write_text(NOTICE_TEXT, encoding="utf-8")
    for path in products:
        if path.is_dir():
            shutil.rmtree(path)
        path.unlink(missing_ok=True)


def _made_up_class(key: Key) -> dict[str, list[tuple[str, str]]]:
    """Each student's attempts, the earliest first, as a file's name and text."""
    file, right, rng = f"{key.name}.ipynb", right_answers(key), Random(418)
    last = key.autograded[-1].id
    students = {
        "Rita Right": [(file, filled_in(key, right))],
        "Finn Followthrough": [(file, filled_in(key, right | _costliest_slip(key)))],
        "Sky Slipup": [(file, filled_in(key, right | SLIPS))],
        "Uma Untouched": [(file, filled_in(key, {}))],
        "Sam Syntax": [(file, filled_in(key, right | {last: f"{last} = (1 +"}))],
        "Remy Resubmits": [(file, filled_in(key, {})), (file, made_up_notebook(key, rng))],
        "Pat Printout": [(f"{key.name}.pdf", "%PDF-1.7\n")],
        "Tru Truncated": [(file, filled_in(key, right)[:2000])],
    }
    for first, family in product(FIRST_NAMES, LAST_NAMES):
        students[f"{first} {family}"] = [(file, made_up_notebook(key, rng))]
    return students


def _costliest_slip(key: Key) -> dict[str, str]:
    """A mistake in the answer that the most others build on."""
    code = "\n".join(right_answers(key).values())
    slips = {
        question.id: question.mistakes[0].source for question in key.questions if question.mistakes
    }
    most_used = sorted(slips, key=lambda id: len(re.findall(rf"\b{id}\b", code)))[-1:]
    return {id: slips[id] for id in most_used}


def _write_download(
    path: Path, students: dict[str, list[tuple[str, str]]], first: int = 1001
) -> None:
    """In Brightspace's layout."""
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for number, (name, attempts) in enumerate(students.items()):
            for day, (file, text) in enumerate(attempts, start=19):
                when = f"Sep {day}, 2025 {1 + number % 11}{number * 7 % 60:02} PM"
                folder = f"{first + number}-418 - {name} - {when}"
                archive.writestr(f"{folder}/{file}", text)


def _write_gradebook(path: Path, key: Key, names: list[str]) -> None:
    item = f"{key.name} Points Grade <Numeric MaxPoints:100>"
    header = ["Username", "First Name", "Last Name", item, "End-of-Line Indicator"]
    rows = [[f"#madeup{n}", *name.split(), "", "#"] for n, name in enumerate(names, start=1)]
    path.write_bytes(Sheet(header, rows).content())


def _mark(path: Path) -> None:
    """Longer answers get more. The held work and a few answers are left for the user."""
    sheet = read_sheet(path, lambda columns: "mark" in columns, "marks")
    rows = [sheet.cells(row) for row in sheet.rows]
    written = [row for row in rows if row["status"].startswith("to mark")]
    written = [row for row in written if row["student"].split()[0] not in LEFT_TO_MARK]
    longest = max((len(row["answer"]) for row in written), default=1)
    for row in written:
        share = len(row["answer"]) / longest
        row["mark"] = sheet.number(round(2 * share * float(row["out of"])) / 2)
        row["comment"] = "A made-up comment: " + ("well put." if share > 0.9 else "say more.")
    marked = replace(sheet, rows=[list(row.values()) for row in rows])
    path.write_bytes(marked.content())
