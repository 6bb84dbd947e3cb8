"""`stat418 demo`: a TA's whole week, from download to gradebook, with a made-up class."""

import os
import shutil
import zipfile
from dataclasses import replace
from pathlib import Path

from graders.authoring import catalog
from graders.authoring.build import write
from graders.checks.model.key import Key
from graders.errors import UserError
from graders.marking.engine import Engine
from graders.sandbox.confine import can_confine
from graders.settings import Settings
from graders.staff import actions
from graders.staff.book import Book
from graders.staff.export import export
from graders.staff.grades.marks import Mark, SavedComment
from graders.staff.opening import opened
from graders.staff.reports.pages import FEEDBACK, REPORT
from graders.staff.run import grade_class
from graders.staff.spreadsheet import Sheet
from graders.staff.terminal import say

from .made_up import read_samples
from .students import DUE, LATE, Submission, essays, made_up_class

NOTICE = "MADE-UP.txt"  # also shows that a folder is the demo's own
NOTICE_TEXT = "Every student and mark here is made up. `stat418 demo` writes over this folder.\n"
LEFT_TO_MARK = ("Amara", "Dev", "Hana")
ABSENTEE = "Noah Noshow"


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
        submissions = made_up_class(key)
        names = list(dict.fromkeys(each.student for each in submissions))
        _write_download(download, [each for each in submissions if each.student != LATE], names)
        _write_download(late, [each for each in submissions if each.student == LATE], names)
        _write_gradebook(gradebook, key, [*names, ABSENTEE])
        say(f"2. Grading a made-up class: stat418 grade {key.name} {download} -o {graded}")
        grade_class(key, engine, [download], graded, os.cpu_count() or 1, settings.limits)
        say(f"3. Adding late work: stat418 grade {key.name} {late} -o {graded}")
        grade_class(key, engine, [late], graded, 1, settings.limits)
    with opened(graded) as book:
        say(f'4. Setting a late penalty: stat418 policy {graded} --due "{DUE}" --late-penalty 10')
        actions.set_policy(book, due=DUE, late_penalty=10)
        say("5. Grading most of the written answers, as a TA would. A few are left for you.")
        _mark(book)
    say(f"6. Exporting: stat418 export {graded} --gradebook {gradebook} -o {filled}")
    export(graded, filled, gradebook, None)
    say("")
    say("Open these:")
    say(f"{graded / REPORT}, the class report, with links to {graded / FEEDBACK}", "  ")
    say(f"{built / key.name / 'student' / key.name}.ipynb, what a student is given", "  ")
    say(f"To try marking in the browser, run: stat418 mark {graded}")


def _claim(out: Path, products: list[Path]) -> None:
    """Deletes what an earlier demo made, and nothing else."""
    if out.exists() and not (out / NOTICE).exists() and (out.is_file() or any(out.iterdir())):
        raise UserError(f"{out} exists, and the demo did not make it. Give another folder with -o.")
    out.mkdir(parents=True, exist_ok=True)
    (out / NOTICE).write_text(NOTICE_TEXT, encoding="utf-8")
    for path in products:
        if path.is_dir():
            shutil.rmtree(path)
        path.unlink(missing_ok=True)


def _write_download(path: Path, submissions: list[Submission], names: list[str]) -> None:
    """In Brightspace's layout."""
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, day, file, content in submissions:
            number = names.index(name)
            when = f"Sep {day}, 2025 {1 + number % 11}{number * 7 % 60:02} PM"
            archive.writestr(f"{1001 + number}-418 - {name} - {when}/{file}", content)


def _write_gradebook(path: Path, key: Key, names: list[str]) -> None:
    item = f"{key.name} Points Grade <Numeric MaxPoints:100>"
    header = ["Username", "First Name", "Last Name", item, "End-of-Line Indicator"]
    rows = [[f"#madeup{n}", *name.split(), "", "#"] for n, name in enumerate(names, start=1)]
    path.write_bytes(Sheet(header, rows).content())


def _mark(book: Book) -> None:
    """An answer that is not one of the demo's own, as in another course, gets full points."""
    texts = read_samples("comments.txt")
    deserved = {text: labels for text, (_, labels) in essays().items()}
    for student, grade in list(book.grades.items()):
        for answer in grade.answers if grade.work.name.split()[0] not in LEFT_TO_MARK else ():
            if answer.score is None and answer.is_written_or_drawn:
                id, labels = answer.question.id, tuple(deserved.get(answer.text, ()))
                comments = [SavedComment(label, id, -1, texts[label][0]) for label in labels]
                mark = Mark(None if labels else answer.question.points, labels=labels)
                actions.give(book, id, {student: mark}, comments)
